// Follows pointers back to their origins, and forward to their uses.
#include "ir/pointers.h"

#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/portable.h"
#include "support/map.h"

Origins origins_of(LLVMValueRef pointer) {
  Origins origins = {0};
  origins.count = llvm_underlying_objects(pointer, origins.items, MAX_ORIGINS);
  return origins;
}

bool all_origins_are(LLVMValueRef pointer, bool (*test)(LLVMValueRef origin)) {
  Origins origins = origins_of(pointer);
  for (size_t i = 0; i < origins.count; i++) {
    if (!test(origins.items[i])) {
      return false;
    }
  }
  return origins.count > 0;
}

bool is_stack_object(LLVMValueRef origin) {
  return LLVMIsAAllocaInst(origin);
}

bool is_stack_or_shared(LLVMValueRef origin) {
  return is_stack_object(origin) || is_shared_variable(origin);
}

bool is_outside_shared(LLVMValueRef origin) {
  return is_stack_object(origin) ||
         (LLVMIsAGlobalVariable(origin) && !is_shared_variable(origin)) ||
         (LLVMIsAArgument(origin) && is_kernel(LLVMGetParamParent(origin)));
}

bool is_absolute_address(LLVMValueRef origin) {
  return LLVMIsAConstantPointerNull(origin) ||
         (LLVMIsAConstantExpr(origin) && LLVMGetConstOpcode(origin) == LLVMIntToPtr);
}

LLVMValueRef accessed_address(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return LLVMGetOperand(instruction, 0);
  case LLVMStore:
    return LLVMGetOperand(instruction, 1);
  default:
    return NULL;
  }
}

LLVMValueRef written_address(LLVMValueRef instruction) {
  if (LLVMIsAMemIntrinsic(instruction)) {
    return LLVMGetOperand(instruction, 0);
  }
  return LLVMIsALoadInst(instruction) ? NULL : accessed_address(instruction);
}

static bool derived_are_only_read(LLVMValueRef pointer, Map *seen) {
  if (!map_add(seen, pointer)) {
    return true;
  }
  FOR_EACH_USE (use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_harmless = false;
    switch (LLVMIsAConstantExpr(user) ? LLVMGetConstOpcode(user) : LLVMGetInstructionOpcode(user)) {
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
    case LLVMPHI:
    case LLVMSelect:
      is_harmless = derived_are_only_read(user, seen);
      break;
    case LLVMICmp:
    case LLVMLoad:
      is_harmless = true;
      break;
    default:
      is_harmless =
          (LLVMIsAMemCpyInst(user) || calls_function(user, BUILTIN_PREFIX "hinted_load")) &&
          LLVMGetOperand(user, 0) != pointer;
      break;
    }
    if (!is_harmless ||
        (LLVMIsAInstruction(user) && (llvm_is_volatile(user) || llvm_is_atomic(user)))) {
      return false;
    }
  }
  return true;
}

bool is_only_read(LLVMValueRef pointer) {
  Map seen = {0};
  return derived_are_only_read(pointer, &seen);
}
