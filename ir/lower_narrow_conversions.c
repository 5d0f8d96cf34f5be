// Makes conversions to and from narrow types give what they give under nvcc.
#include "ir/passes.h"

enum { WIDE_BITS = 32, KEPT_BITS = 16 };

static LLVMValueRef call_intrinsic(LLVMValueRef before, const char *name, LLVMTypeRef *types,
                                   size_t type_count, LLVMValueRef *arguments) {
  LLVMModuleRef module = LLVMGetGlobalParent(function_of(before));
  return build_call(build_before(before), declare_intrinsic(module, name, types, type_count),
                    arguments);
}

static unsigned integer_bits(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

// nvcc converts a float to a `char` or `short` through 32 bits, and programs count on the result
// wrapping round. From half and bfloat16 it saturates instead.
static void convert_to_narrow(LLVMValueRef conversion) {
  LLVMValueRef x = LLVMGetOperand(conversion, 0);
  bool wraps = !is_16_bit_float(LLVMTypeOf(x));
  x = wraps
          ? x
          : LLVMBuildFPExt(build_before(conversion), x, LLVMFloatTypeInContext(llvm_context()), "");
  LLVMTypeRef types[] = {wraps ? integer_type(WIDE_BITS) : LLVMTypeOf(conversion), LLVMTypeOf(x)};
  const char *name = converts_to_signed(conversion) ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
  LLVMValueRef result = call_intrinsic(conversion, name, types, LENGTH(types), &x);
  replace_instruction(conversion,
                      LLVMBuildTrunc(build_before(conversion), result, LLVMTypeOf(conversion), ""));
}

// LLVM converts to bfloat16 through float, which would round twice. So this keeps only the leading
// bits of the integer, and sets the last of those if any that it drops was set.
void round_integer_to_odd(LLVMValueRef conversion) {
  LLVMValueRef x = LLVMGetOperand(conversion, 0);
  LLVMTypeRef type = LLVMTypeOf(x);
  LLVMValueRef one = LLVMConstInt(type, 1, false);
  LLVMValueRef arguments[] = {x, LLVMConstNull(integer_type(1))};
  LLVMValueRef magnitude = LLVMIsASIToFPInst(conversion)
                               ? call_intrinsic(conversion, "llvm.abs", &type, 1, arguments)
                               : x;
  LLVMBuilderRef builder = build_before(conversion);
  arguments[0] = LLVMBuildOr(
      builder, LLVMBuildLShr(builder, magnitude, LLVMConstInt(type, KEPT_BITS, false), ""), one,
      "");
  LLVMValueRef dropped =
      LLVMBuildLShr(builder, LLVMConstAllOnes(type),
                    call_intrinsic(conversion, "llvm.ctlz", &type, 1, arguments), "");
  dropped = LLVMBuildLShr(builder, dropped, one, "");
  LLVMValueRef carried = LLVMBuildAdd(builder, LLVMBuildAnd(builder, x, dropped, ""), dropped, "");
  LLVMSetOperand(conversion, 0,
                 LLVMBuildAnd(builder, LLVMBuildOr(builder, x, carried, ""),
                              LLVMBuildNot(builder, dropped, ""), ""));
}

static void lower_conversion(LLVMValueRef instruction) {
  unsigned bits = integer_bits(instruction);
  if (converts_to_integer(instruction) && bits > 0 && bits < WIDE_BITS) {
    convert_to_narrow(instruction);
  } else if (converts_to_integer(instruction) && bits != WIDE_BITS && bits != 2 * WIDE_BITS) {
    // Code generators cannot saturate to every type.
    replace_instruction(instruction, build_plain_conversion(instruction));
  } else if ((LLVMIsASIToFPInst(instruction) || LLVMIsAUIToFPInst(instruction)) &&
             LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMBFloatTypeKind &&
             integer_bits(LLVMGetOperand(instruction, 0)) >= WIDE_BITS) {
    round_integer_to_odd(instruction);
  } else if (LLVMIsAFPTruncInst(instruction)) {
    // With Clang's flags on it, LLVM would contract (half)(float)x to one rounding.
    replace_instruction(instruction,
                        LLVMBuildFPTrunc(build_before(instruction), LLVMGetOperand(instruction, 0),
                                         LLVMTypeOf(instruction), ""));
  }
}

void lower_narrow_conversions(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      lower_conversion(instruction);
    }
  }
}
