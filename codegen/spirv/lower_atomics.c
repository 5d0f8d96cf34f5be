// LLVM's code generator makes an atomic load or store a plain one, and gives a fence no memory to
// order. It is exact with calls that name SPIR-V's instructions.
#include "codegen/spirv/device/instructions.h"
#include "codegen/spirv/passes.h"
#include "ir/bridge.h"
#include "ir/pointers.h"

#include <string.h>

static const char *const UPDATES[] = {
    [LLVMAtomicRMWBinOpXchg] = "Exchange", [LLVMAtomicRMWBinOpAdd] = "IAdd",
    [LLVMAtomicRMWBinOpSub] = "ISub",      [LLVMAtomicRMWBinOpAnd] = "And",
    [LLVMAtomicRMWBinOpOr] = "Or",         [LLVMAtomicRMWBinOpXor] = "Xor",
    [LLVMAtomicRMWBinOpMax] = "SMax",      [LLVMAtomicRMWBinOpMin] = "SMin",
    [LLVMAtomicRMWBinOpUMax] = "UMax",     [LLVMAtomicRMWBinOpUMin] = "UMin",
    [LLVMAtomicRMWBinOpFAdd] = "FAddEXT"};

static LLVMValueRef scope_of(LLVMValueRef atomic) {
  LLVMValueRef address = accessed_address(atomic);
  if (address && LLVMTypeOf(address) == pointer_type_in(SPACE_SHARED)) {
    return constant_i32(SCOPE_WORKGROUP);
  }
  bool is_system_wide = LLVMGetAtomicSyncScopeID(atomic) == sync_scope(SYSTEM_SCOPE);
  return constant_i32(is_system_wide ? SCOPE_CROSS_DEVICE : SCOPE_DEVICE);
}

// As the Itanium ABI spells a parameter.
static const char *mangle(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
    return LLVMGetIntTypeWidth(type) == 32 ? "i" : "l";
  }
  return LLVMGetTypeKind(type) == LLVMFloatTypeKind ? "f" : "d";
}

// A pointer among the arguments points to `type`.
static LLVMValueRef call_instruction(LLVMValueRef before, const char *name, LLVMTypeRef result,
                                     LLVMTypeRef type, const Values *arguments) {
  Text symbol = {0};
  text_print(&symbol, "_Z%zu%s", strlen(name), name);
  ARRAY(LLVMTypeRef) types = {0};
  FOR_EACH (argument, *arguments) {
    LLVMTypeRef own = LLVMTypeOf(*argument);
    PUSH(types, own);
    if (LLVMGetTypeKind(own) == LLVMPointerTypeKind) {
      text_print(&symbol, "PU3AS%u%s", LLVMGetPointerAddressSpace(own), mangle(type));
    } else {
      text_print(&symbol, "%s", mangle(own));
    }
  }
  LLVMValueRef function =
      declare_function(LLVMGetGlobalParent(function_of(before)), symbol.bytes,
                       LLVMFunctionType(result, types.items, (unsigned)types.count, false));
  return build_call(build_before(before), function, arguments->items);
}

static void lower_fence(LLVMValueRef fence) {
  Values arguments = {0};
  PUSH(arguments, scope_of(fence));
  PUSH(arguments, constant_i32(SEMANTICS_SEQUENTIAL | SEMANTICS_ALL_MEMORY));
  replace_instruction(
      fence, call_instruction(fence, "__spirv_MemoryBarrier", LLVMTypeOf(fence), NULL, &arguments));
}

// Only the first element of its pair is used.
static void lower_swap(LLVMValueRef swap, Values *arguments) {
  PUSH(*arguments, constant_i32(SEMANTICS_RELAXED));
  PUSH(*arguments, LLVMGetOperand(swap, 2));
  PUSH(*arguments, LLVMGetOperand(swap, 1));
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(swap, 1));
  LLVMValueRef found =
      call_instruction(swap, "__spirv_AtomicCompareExchange", type, type, arguments);
  while (LLVMGetFirstUse(swap)) {
    replace_instruction(LLVMGetUser(LLVMGetFirstUse(swap)), found);
  }
  LLVMInstructionEraseFromParent(swap);
}

static void lower_access(LLVMValueRef atomic) {
  Values arguments = {0};
  PUSH(arguments, accessed_address(atomic));
  PUSH(arguments, scope_of(atomic));
  PUSH(arguments, constant_i32(SEMANTICS_RELAXED));
  if (LLVMIsAAtomicCmpXchgInst(atomic)) {
    lower_swap(atomic, &arguments);
    return;
  }
  const char *name = "Load";
  LLVMTypeRef type = LLVMTypeOf(atomic);
  if (!LLVMIsALoadInst(atomic)) {
    bool is_store = LLVMIsAStoreInst(atomic);
    LLVMValueRef value = LLVMGetOperand(atomic, is_store ? 0 : 1);
    name = is_store ? "Store" : UPDATES[LLVMGetAtomicRMWBinOp(atomic)];
    type = LLVMTypeOf(value);
    PUSH(arguments, value);
  }
  replace_instruction(atomic, call_instruction(atomic, format("__spirv_Atomic%s", name),
                                               LLVMTypeOf(atomic), type, &arguments));
}

void spirv_lower_atomics(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values atomics = find_instructions(function, llvm_is_atomic);
    FOR_EACH (atomic, atomics) {
      (LLVMIsAFenceInst(*atomic) ? lower_fence : lower_access)(*atomic);
    }
  }
}
