// Metal's atomics are calls, on 32 bits and relaxed.
#include "codegen/air/passes.h"
#include "ir/bridge.h"
#include "ir/pointers.h"
#include "ir/spaces.h"

static const char *const UPDATES[] = {
    [LLVMAtomicRMWBinOpXchg] = "xchg",  [LLVMAtomicRMWBinOpAdd] = "add.u",
    [LLVMAtomicRMWBinOpSub] = "sub.u",  [LLVMAtomicRMWBinOpAnd] = "and.u",
    [LLVMAtomicRMWBinOpOr] = "or.u",    [LLVMAtomicRMWBinOpXor] = "xor.u",
    [LLVMAtomicRMWBinOpMax] = "max.s",  [LLVMAtomicRMWBinOpMin] = "min.s",
    [LLVMAtomicRMWBinOpUMax] = "max.u", [LLVMAtomicRMWBinOpUMin] = "min.u",
    [LLVMAtomicRMWBinOpFAdd] = "add"};

static bool is_in(Value access, unsigned space) {
  return LLVMTypeOf(accessed_address(access)) == pointer_type_in(space);
}

static bool is_lacking(Value update) {
  return LLVMGetAtomicRMWBinOp(update) == LLVMAtomicRMWBinOpFAdd && is_in(update, SPACE_SHARED);
}

bool air_is_wide_atomic(Value instruction) {
  return accessed_address(instruction) && llvm_is_atomic(instruction) &&
         llvm_accessed_bytes(instruction) > sizeof(uint32_t);
}

// A wide one that is left is a volatile access, which dispatch_on_spaces has made atomic.
void air_limit_atomics(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values accesses = find_instructions(function, air_is_wide_atomic);
    FOR_EACH (access, accesses) {
      llvm_make_non_atomic(*access);
    }
  }
  lower_to_word_atomics(unit, is_lacking);
}

static Value emit_fence(void) {
  Values arguments = {0};
  PUSH(arguments, constant_i32(AIR_ALL_MEMORY));
  PUSH(arguments, constant_i32(AIR_SEQUENTIAL));
  PUSH(arguments, constant_i32(AIR_SCOPE_DEVICE));
  return air_call(after_prefix(FENCE_FUNCTION, "air."), LLVMVoidTypeInContext(llvm_context()),
                  &arguments);
}

// `operands` are those between the address and the order.
static Value emit_atomic(Value atomic, const char *operation, LLVMTypeRef type,
                         const Values *operands) {
  bool is_shared = is_in(atomic, SPACE_SHARED);
  Values arguments = {0};
  PUSH(arguments, accessed_address(atomic));
  FOR_EACH (operand, *operands) {
    PUSH(arguments, *operand);
  }
  PUSH(arguments, constant_i32(AIR_RELAXED));
  PUSH(arguments, constant_i32(is_shared ? AIR_SCOPE_THREADGROUP : AIR_SCOPE_DEVICE));
  PUSH(arguments, LLVMConstAllOnes(integer_type(1))); // volatile, as in all of Apple's own code
  return air_call(
      format("atomic.%s.%s.%s", is_shared ? "local" : "global", operation, air_suffix(type)),
      LLVMIsAStoreInst(atomic) ? LLVMTypeOf(atomic) : type, &arguments);
}

// It is called weak, but Apple's own code takes it to have swapped if it gives the expected value.
// Only the first element of the instruction's pair is used.
static void lower_swap(Value swap) {
  LLVMTypeRef word = integer_type(32);
  Value expected = LLVMBuildAlloca(build_before(first_instruction(function_of(swap))), word, "");
  LLVMBuildStore(build_before(swap), LLVMGetOperand(swap, 1), expected);
  Values operands = {0};
  PUSH(operands, expected);
  PUSH(operands, LLVMGetOperand(swap, 2));
  PUSH(operands, constant_i32(AIR_RELAXED));
  Value found = emit_atomic(swap, "cmpxchg.weak", word, &operands);
  while (LLVMGetFirstUse(swap)) {
    replace_instruction(LLVMGetUser(LLVMGetFirstUse(swap)), found);
  }
  LLVMInstructionEraseFromParent(swap);
}

static Value emit_simple_atomic(Value atomic) {
  Values operands = {0};
  if (LLVMIsALoadInst(atomic)) {
    return emit_atomic(atomic, "load", LLVMTypeOf(atomic), &operands);
  }
  bool is_store = LLVMIsAStoreInst(atomic);
  PUSH(operands, LLVMGetOperand(atomic, is_store ? 0 : 1));
  return emit_atomic(atomic, is_store ? "store" : UPDATES[LLVMGetAtomicRMWBinOp(atomic)],
                     LLVMTypeOf(operands.items[0]), &operands);
}

static void lower_atomic(Value atomic) {
  build_before(atomic);
  if (LLVMIsAAtomicCmpXchgInst(atomic)) {
    lower_swap(atomic);
  } else {
    replace_instruction(atomic,
                        LLVMIsAFenceInst(atomic) ? emit_fence() : emit_simple_atomic(atomic));
  }
}

void air_lower_atomics(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values atomics = find_instructions(function, llvm_is_atomic);
    FOR_EACH (atomic, atomics) {
      lower_atomic(*atomic);
    }
  }
}

static bool is_fence(Value instruction) {
  return calls_function(instruction, FENCE_FUNCTION);
}

const AirVersion *air_version_for(LLVMValueRef kernel) {
  return &AIR_VERSIONS[reaches_instruction(kernel, is_fence) ? AIR_WITH_FENCES : AIR_OLDEST];
}
