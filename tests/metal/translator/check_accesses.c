// Has the executor check and translate each access, and keeps instructions from trapping the host.
#include "tests/metal/translator/translator.h"

#include <llvm-c/Target.h>

static bool is_within_variable(LLVMValueRef pointer, uint64_t size, unsigned alignment) {
  return LLVMIsAAllocaInst(pointer) && alignment <= LLVMGetAlignment(pointer) &&
         size <= size_of(function_of(pointer), LLVMGetAllocatedType(pointer));
}

static bool is_service(const Translation *translation, LLVMValueRef pointer) {
  return (LLVMIsAConstantExpr(pointer) ? LLVMGetOperand(pointer, 0) : pointer) ==
         translation->services;
}

static void check_access(const Translation *translation, LLVMValueRef access) {
  bool is_store = LLVMIsAStoreInst(access);
  unsigned operand = is_store ? 1 : 0;
  LLVMValueRef pointer = LLVMGetOperand(access, operand);
  LLVMTypeRef type = LLVMTypeOf(is_store ? LLVMGetOperand(access, 0) : access);
  uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(translation->module), type);
  if (LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic) {
    refuse("AIR has no atomic loads and stores but its functions");
  }
  if (is_within_variable(pointer, size, LLVMGetAlignment(access)) ||
      is_service(translation, pointer)) {
    return;
  }
  build_before(access);
  LLVMSetOperand(access, operand,
                 build_access(translation, is_store ? SERVICE_WRITE : SERVICE_READ, pointer,
                              constant_i64(size), LLVMGetAlignment(access)));
  LLVMSetAlignment(access, 1); // The host's memory may be aligned less than the device's address.
}

// A GPU gives some number where x86 raises a signal.
static void guard_division(LLVMValueRef division, bool is_signed) {
  LLVMBuilderRef builder = build_before(division);
  LLVMTypeRef type = LLVMTypeOf(division);
  LLVMValueRef dividend = LLVMGetOperand(division, 0);
  LLVMValueRef divisor = LLVMGetOperand(division, 1);
  LLVMValueRef traps = LLVMBuildIsNull(builder, divisor, "");
  if (is_signed) {
    LLVMValueRef is_own_negative =
        LLVMBuildICmp(builder, LLVMIntEQ, dividend, LLVMBuildNeg(builder, dividend, ""), "");
    LLVMValueRef by_minus_one =
        LLVMBuildICmp(builder, LLVMIntEQ, divisor, LLVMConstAllOnes(type), "");
    traps =
        LLVMBuildOr(builder, traps, LLVMBuildAnd(builder, is_own_negative, by_minus_one, ""), "");
  }
  LLVMValueRef one = LLVMConstNeg(LLVMConstAllOnes(type));
  LLVMSetOperand(division, 1, LLVMBuildSelect(builder, traps, one, divisor, ""));
}

static void check_instruction(const Translation *translation, LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
  case LLVMStore:
    check_access(translation, instruction);
    break;
  case LLVMSDiv:
  case LLVMSRem:
    guard_division(instruction, true);
    break;
  case LLVMUDiv:
  case LLVMURem:
    guard_division(instruction, false);
    break;
  case LLVMUnreachable:
    build_before(instruction);
    build_notice(translation, SERVICE_UNREACHABLE, 0);
    break;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMFence:
  case LLVMAddrSpaceCast:
    refuse("AIR does not have this instruction: %s", LLVMPrintValueToString(instruction));
  default:
    break;
  }
}

static bool is_idle_cast(LLVMValueRef instruction) {
  return LLVMIsABitCastInst(instruction) &&
         LLVMTypeOf(instruction) == LLVMTypeOf(LLVMGetOperand(instruction, 0));
}

void check_accesses(Translation *translation) {
  FOR_EACH_FUNCTION (function, translation->module) {
    Values casts = find_instructions(function, is_idle_cast);
    FOR_EACH (cast, casts) {
      replace_instruction(*cast, LLVMGetOperand(*cast, 0));
    }
    FOR_EACH_INSTRUCTION (instruction, function) {
      check_instruction(translation, instruction);
    }
  }
}
