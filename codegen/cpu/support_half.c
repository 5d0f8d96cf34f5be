// What 16-bit floating point needs on a processor that has few instructions for it, or none.
#include "codegen/cpu/kernel.h"
#include "codegen/machine.h"
#include "ir/emit.h"

// On AArch64, LLVM's minimum and maximum of bfloat16 let a signalling NaN through.
static void pass_over_nans(LLVMValueRef call) {
  for (unsigned i = 0; i < 2; i++) {
    LLVMBuilderRef builder = build_before(call);
    LLVMValueRef x = LLVMGetOperand(call, i);
    LLVMSetOperand(call, i,
                   LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, x, x, ""),
                                   LLVMGetOperand(call, 1 - i), x, ""));
  }
}

// The code generator's calls do not exist yet, so the helpers are asked for by name, and exported
// to keep the optimiser from dropping them.
static void link_helpers(Unit *unit) {
  static const char *const HELPERS[] = {"__extendhfsf2", "__truncsfhf2", "__truncdfhf2",
                                        "__truncsfbf2", "__truncdfbf2"};
  for (size_t i = 0; i < LENGTH(HELPERS); i++) {
    declare_function(unit->module, HELPERS[i], function_type("v", ""));
  }
  link_library(unit, "cpu-half");
  for (size_t i = 0; i < LENGTH(HELPERS); i++) {
    LLVMSetLinkage(LLVMGetNamedFunction(unit->module, HELPERS[i]), LLVMExternalLinkage);
  }
}

void cpu_support_half(Unit *unit) {
  bool is_used = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      is_used |= involves_type(instruction, is_16_bit_float);
      if (calls_intrinsic(instruction, "llvm.minimumnum.") ||
          calls_intrinsic(instruction, "llvm.maximumnum.")) {
        pass_over_nans(instruction);
      }
    }
  }
  if (lower_narrow_fma(unit, is_16_bit_float)) {
    link_library(unit, "narrow_fma");
  }
  if (is_used) {
    link_helpers(unit);
  }
}

// ---- Bfloat16 as the upper half of a float ----

enum { HALF_BITS = 16, CUDA_NAN = 0x7fff };

// An element type, in the shape of a value.
static LLVMTypeRef shaped_like(Value model, LLVMTypeRef element) {
  LLVMTypeRef type = LLVMTypeOf(model);
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind
             ? LLVMVectorType(element, LLVMGetVectorSize(type))
             : element;
}

static Value emit_with_each(LLVMOpcode opcode, Value words, uint32_t number) {
  LLVMTypeRef type = LLVMTypeOf(words);
  Value operand = LLVMGetTypeKind(type) == LLVMVectorTypeKind
                      ? emit_broadcast(constant_i32(number), LLVMGetVectorSize(type))
                      : constant_i32(number);
  return emit_binary(opcode, words, operand);
}

static Value emit_rounded(Value real, LLVMTypeRef type) {
  Value bits = emit_cast(LLVMBitCast, real, shaped_like(real, integer_type(32)));
  Value upper = emit_with_each(LLVMLShr, bits, HALF_BITS);
  Value bias = emit_with_each(LLVMAdd, emit_with_each(LLVMAnd, upper, 1), INT16_MAX);
  Value rounded = emit_with_each(LLVMLShr, emit_binary(LLVMAdd, bits, bias), HALF_BITS);
  Value not_a_number = emit_with_each(LLVMOr, LLVMConstNull(LLVMTypeOf(bits)), CUDA_NAN);
  Value result = emit_select(emit_is_nan(real), not_a_number, rounded);
  return emit_cast(LLVMBitCast,
                   emit_cast(LLVMTrunc, result, shaped_like(real, integer_type(HALF_BITS))), type);
}

static Value round_as_integer(Value instruction) {
  if (!involves_type(instruction, is_bfloat16_type)) {
    return NULL;
  }
  LLVMTypeRef floats = shaped_like(instruction, float_type());
  if (LLVMIsAFPTruncInst(instruction) && LLVMTypeOf(LLVMGetOperand(instruction, 0)) == floats) {
    return emit_rounded(LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction));
  }
  if (!LLVMIsABinaryOperator(instruction)) {
    return NULL;
  }
  Value x = emit_cast(LLVMFPExt, LLVMGetOperand(instruction, 0), floats);
  Value y = emit_cast(LLVMFPExt, LLVMGetOperand(instruction, 1), floats);
  Value result = emit_binary(LLVMGetInstructionOpcode(instruction), x, y);
  return emit_rounded(result, LLVMTypeOf(instruction));
}

void cpu_round_bfloat16(Unit *unit) {
  rewrite_instructions(unit, round_as_integer);
}
