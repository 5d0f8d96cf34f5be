// Checks the contract in ir/basic.h, so that what the passes have missed is an error at its source
// line, and not a code generator's abort or wrong code.
#include "ir/basic/passes.h"
#include "ir/call_chain.h"
#include "ir/rewriting.h"

bool is_basic_type(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind: {
    unsigned bits = bits_in(type);
    return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
  }
  case LLVMHalfTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
  case LLVMPointerTypeKind:
  case LLVMVoidTypeKind:
  case LLVMLabelTypeKind:
    return true;
  default:
    return false;
  }
}

bool is_basic_vector(LLVMTypeRef type, unsigned alignment) {
  LLVMTypeRef element = LLVMGetElementType(type);
  unsigned count = LLVMGetVectorSize(type);
  return (count == 2 || count == 4) && is_basic_type(element) && bits_in(element) > BYTE_BITS &&
         alignment >= bits_in(type) / BYTE_BITS;
}

bool is_byte_offset(Value address) {
  return operand_count(address) == 2 &&
         LLVMGetGEPSourceElementType(address) == integer_type(BYTE_BITS) &&
         LLVMTypeOf(LLVMGetOperand(address, 1)) == integer_type(WORD_BITS);
}

bool is_array_of_integers(Value stack_object) {
  LLVMTypeRef type = LLVMGetAllocatedType(stack_object);
  if (LLVMGetOperand(stack_object, 0) != constant_i32(1) ||
      LLVMGetTypeKind(type) != LLVMArrayTypeKind || LLVMGetArrayLength2(type) == 0) {
    return false;
  }
  LLVMTypeRef element = LLVMGetElementType(type);
  return is_integer(element) && is_basic_type(element) && bits_in(element) > 1;
}

void report_not_basic(Value instruction, const char *reason) {
  const char *intrinsic = intrinsic_of(instruction);
  report_error(location_of(instruction), "this target cannot run '%s': %s",
               *intrinsic ? intrinsic : llvm_opcode_name(instruction), reason);
  report_call_chain(instruction, NULL);
}

static bool is_not_basic(LLVMTypeRef type) {
  return !is_basic_type(type);
}

static bool is_boolean(LLVMTypeRef type) {
  return type == integer_type(1);
}

static bool is_half(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMHalfTypeKind;
}

static bool has_only_basic_types(Value instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    if (!is_basic_type(LLVMTypeOf(LLVMGetOperand(instruction, i)))) {
      return false;
    }
  }
  return is_basic_type(LLVMTypeOf(instruction));
}

static bool is_basic_access(Value access, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
    return is_basic_vector(type, LLVMGetAlignment(access)) && !LLVMGetVolatile(access);
  }
  return is_basic_type(type) && bits_in(type) >= BYTE_BITS;
}

static bool is_basic_intrinsic(Value call) {
  static const char *const ON_REALS[] = {"fabs",  "copysign", "floor", "ceil",   "trunc", "rint",
                                         "round", "sqrt",     "fma",   "minnum", "maxnum"};
  static const char *const ON_INTEGERS[] = {"smin",  "smax", "umin", "umax",
                                            "ctpop", "ctlz", "cttz"};
  return (IS_AMONG(intrinsic_of(call), ON_REALS) || IS_AMONG(intrinsic_of(call), ON_INTEGERS)) &&
         bits_of(call) >= 32;
}

static bool is_basic_call(Value call) {
  Value callee = direct_callee(call);
  for (unsigned i = 0; callee && i < LLVMCountParams(callee); i++) {
    if (by_value_type(callee, i)) {
      return false;
    }
  }
  return callee && has_only_basic_types(call) &&
         (!LLVMGetIntrinsicID(callee) || is_basic_intrinsic(call));
}

static bool is_basic_operation(Value instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMRet:
  case LLVMBr:
  case LLVMPHI:
  case LLVMSelect:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMBitCast:
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFNeg:
  case LLVMFCmp:
    return true;
  case LLVMICmp:
    return !is_boolean(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  case LLVMFPExt:
  case LLVMFPTrunc:
    return LLVMTypeOf(instruction) == float_type() ||
           LLVMTypeOf(LLVMGetOperand(instruction, 0)) == float_type();
  case LLVMGetElementPtr:
    return is_byte_offset(instruction);
  case LLVMAlloca:
    return is_array_of_integers(instruction);
  case LLVMSwitch:
  case LLVMIndirectBr:
  case LLVMCallBr:
  case LLVMVAArg:
  case LLVMFRem:
  case LLVMFreeze:
    return false;
  default:
    return !involves_type(instruction, is_boolean) && !involves_type(instruction, is_half);
  }
}

static bool is_basic(Value instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
    return is_basic_access(instruction, LLVMTypeOf(instruction));
  case LLVMStore:
    return is_basic_access(instruction, LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  case LLVMExtractElement:
  case LLVMInsertElement:
    return LLVMIsAConstantInt(LLVMGetOperand(instruction, operand_count(instruction) - 1)) &&
           !involves_type(instruction, is_not_basic);
  case LLVMAtomicCmpXchg:
    return is_basic_type(LLVMTypeOf(LLVMGetOperand(instruction, 1)));
  case LLVMExtractValue:
    return LLVMIsAAtomicCmpXchgInst(LLVMGetOperand(instruction, 0));
  case LLVMCall:
    return is_basic_call(instruction);
  default:
    return has_only_basic_types(instruction) && is_basic_operation(instruction);
  }
}

void check_basic(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (!is_basic(instruction)) {
        report_not_basic(instruction, "it has no equivalent in simpler operations");
        break;
      }
    }
  }
}
