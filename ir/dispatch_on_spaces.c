// Some hardware has an instruction for each address space, and its compiler cannot choose one for
// an atomic on a generic pointer.
#include "ir/bridge.h"
#include "ir/pointers.h"
#include "ir/spaces.h"

enum { ALL_SPACES = 1 << SPACE_GLOBAL | 1 << SPACE_SHARED | 1 << SPACE_PRIVATE };

// A bit for each.
static unsigned possible_spaces(LLVMValueRef pointer) {
  Origins origins = origins_of(pointer);
  unsigned spaces = 0;
  FOR_EACH (origin, origins) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(*origin));
    if (is_stack_object(*origin)) {
      spaces |= 1U << SPACE_PRIVATE;
    } else if (!LLVMIsNull(*origin) && !LLVMIsUndef(*origin)) {
      spaces |= space == SPACE_GENERIC ? ALL_SPACES : 1U << space;
    }
  }
  return spaces != 0 ? spaces : ALL_SPACES;
}

// In CUDA such an access sees other blocks' stores, which takes an atomic one to pass a cache.
static bool passes_caches(LLVMValueRef access) {
  size_t bytes = llvm_accessed_bytes(access);
  LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  bool is_narrow_load =
      LLVMIsALoadInst(access) && (type == integer_type(8) || type == integer_type(16));
  return llvm_is_volatile(access) && LLVMGetAlignment(access) >= bytes &&
         (is_narrow_load || type == integer_type(32) || type == integer_type(64) ||
          kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMPointerTypeKind);
}

static void specialise(LLVMValueRef access, unsigned space) {
  if (space == SPACE_PRIVATE) {
    if (llvm_is_atomic(access)) {
      llvm_make_non_atomic(access);
    }
    return;
  }
  if (!llvm_is_atomic(access)) {
    LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
  }
  LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0,
                 LLVMBuildPointerCast(build_before(access), accessed_address(access),
                                      pointer_type_in(space), ""));
}

LLVMValueRef split_on_space(LLVMValueRef access, LLVMValueRef actual_space, unsigned space) {
  LLVMBasicBlockRef head = LLVMGetInstructionParent(access);
  LLVMBasicBlockRef if_elsewhere = llvm_split_block_before(access, "elsewhere");
  LLVMBasicBlockRef join = llvm_split_block_before(LLVMGetNextInstruction(access), "join");
  LLVMBasicBlockRef if_there = LLVMInsertBasicBlockInContext(llvm_context(), if_elsewhere, "there");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
  LLVMBuilderRef builder = build_at_end(head);
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, actual_space, constant_i32(space), ""),
                  if_there, if_elsewhere);

  LLVMValueRef copy = LLVMInstructionClone(access);
  LLVMInsertIntoBuilder(build_at_end(if_there), copy);
  LLVMBuildBr(builder, join);
  if (LLVMGetFirstUse(access)) {
    LLVMValueRef result =
        LLVMBuildPhi(build_before(LLVMGetFirstInstruction(join)), LLVMTypeOf(access), "");
    LLVMReplaceAllUsesWith(access, result);
    LLVMAddIncoming(result, (LLVMValueRef[]){copy, access},
                    (LLVMBasicBlockRef[]){if_there, if_elsewhere}, 2);
  }
  return copy;
}

static void dispatch(LLVMValueRef access) {
  LLVMValueRef address = accessed_address(access);
  unsigned spaces = possible_spaces(address);
  // Shared memory has no cache, so there a volatile access can stay as it is, like a private one.
  if (!llvm_is_atomic(access) && (spaces & 1U << SPACE_SHARED)) {
    spaces = (spaces & ~(1U << SPACE_SHARED)) | 1U << SPACE_PRIVATE;
  }
  LLVMValueRef actual = NULL;
  for (; (spaces & (spaces - 1)) != 0; spaces &= spaces - 1) {
    if (!actual) {
      LLVMValueRef ask = declare_function(LLVMGetGlobalParent(function_of(access)), SPACE_FUNCTION,
                                          function_type("i", "p"));
      actual = build_call(build_before(access), ask, &address);
    }
    unsigned space = (unsigned)__builtin_ctz(spaces);
    specialise(split_on_space(access, actual, space), space);
  }
  specialise(access, (unsigned)__builtin_ctz(spaces));
}

void dispatch_on_spaces(Unit *unit) {
  Values accesses = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (accessed_address(instruction) &&
          (llvm_is_atomic(instruction) || passes_caches(instruction))) {
        PUSH(accesses, instruction);
      }
    }
  }
  FOR_EACH (access, accesses) {
    dispatch(*access);
  }
}
