// Steers round faults in LLVM's code generator, mostly with inline assembly that is empty.
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"
#include "ir/bridge.h"
#include "ir/emit.h"

#include <string.h>

// With these, the operand comes back as it is, in a vector or a scalar register.
#define VECTOR_COPY "=v,0"
#define SCALAR_COPY "=s,0"

enum { REGISTER_BITS = 32, WIDEST_BITS = 128 };

// It has no effects, so it keeps nothing else from being optimised.
static LLVMValueRef build_hidden(LLVMValueRef before, LLVMValueRef value, const char *constraints) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeRef signature = LLVMFunctionType(type, &type, 1, false);
  LLVMValueRef assembly = LLVMGetInlineAsm(signature, "", 0, constraints, strlen(constraints),
                                           false, false, LLVMInlineAsmDialectATT, false);
  LLVMValueRef call = LLVMBuildCall2(build_before(before), signature, assembly, &value, 1, "");
  llvm_mark_call_pure(call);
  return call;
}

// It fails on an arithmetic fence around a value that all lanes share.
static void replace_fence(LLVMValueRef call) {
  replace_instruction(call, build_hidden(call, LLVMGetOperand(call, 0), VECTOR_COPY));
}

// On gfx11 a trap is a sequence of blocks. If it is the last of its own block, LLVM goes on from
// the end of the function, and leaves pseudo-instructions in the blocks between.
static void follow_trap(LLVMValueRef call) {
  build_assembly(LLVMGetNextInstruction(call), function_type("v", ""), "", "", NULL);
}

// Replaces an operand, or each element of one that is a vector.
static void change_operand(LLVMValueRef instruction, unsigned operand,
                           LLVMValueRef (*change)(LLVMValueRef before, LLVMValueRef value)) {
  LLVMValueRef whole = LLVMGetOperand(instruction, operand);
  LLVMTypeRef type = LLVMTypeOf(whole);
  bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
  LLVMValueRef result = is_vector ? whole : change(instruction, whole);
  LLVMBuilderRef builder = build_before(instruction);
  for (unsigned i = 0; is_vector && i < LLVMGetVectorSize(type); i++) {
    LLVMValueRef element = LLVMBuildExtractElement(builder, whole, constant_i32(i), "");
    result =
        LLVMBuildInsertElement(builder, result, change(instruction, element), constant_i32(i), "");
  }
  LLVMSetOperand(instruction, operand, result);
}

static LLVMValueRef hide_if_zero(LLVMValueRef before, LLVMValueRef value) {
  if (!LLVMIsNull(value)) {
    return value;
  }
  LLVMValueRef word = build_hidden(before, constant_i32(0), SCALAR_COPY);
  return emit_cast(LLVMBitCast, emit_resize(word, integer_type(bits_of(value)), false),
                   LLVMTypeOf(value));
}

// It takes 0 - x, and so -x + 0, for -x. That has the wrong sign where x is 0.
static void hide_zero_terms(LLVMValueRef sum) {
  bool keeps_signs = (LLVMGetFastMathFlags(sum) & LLVMFastMathNoSignedZeros) == 0;
  for (unsigned i = 0; keeps_signs && i < operand_count(sum); i++) {
    if (LLVMIsAConstant(LLVMGetOperand(sum, i))) {
      change_operand(sum, i, hide_if_zero);
    }
  }
}

static LLVMValueRef hide_if_float(LLVMValueRef before, LLVMValueRef value) {
  bool is_float = LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
  return is_float ? build_hidden(before, value, VECTOR_COPY) : value;
}

// It makes one instruction of (half)(x * y), which adds 0 to the product, and so loses a -0.
static void hide_narrowed_value(LLVMValueRef conversion) {
  change_operand(conversion, 0, hide_if_float);
}

static bool operands_fit(LLVMValueRef division, unsigned bits, bool is_signed) {
  return llvm_significant_bits(LLVMGetOperand(division, 0), division, is_signed) <= bits &&
         llvm_significant_bits(LLVMGetOperand(division, 1), division, is_signed) <= bits;
}

static LLVMValueRef hide_if_whole_registers(LLVMValueRef before, LLVMValueRef value) {
  bool is_whole = bits_of(value) == REGISTER_BITS || bits_of(value) == WORD_BITS;
  return is_whole ? build_hidden(before, value, VECTOR_COPY) : value;
}

// It divides as floats where both operands have 24 bits and a sign, even in an unsigned division.
// With a reciprocal that is off by one unit, that is exact only up to 22 bits.
static void hide_range_of_dividend(LLVMValueRef division, bool is_signed) {
  enum { TEMPTING_BITS = 25, EXACT_BITS = 22 };
  if (operands_fit(division, TEMPTING_BITS, true) &&
      !operands_fit(division, EXACT_BITS + is_signed, is_signed)) {
    change_operand(division, 0, hide_if_whole_registers);
  }
}

// At -O0 it cannot select the division of an integer of some odd widths. Returns the new division.
static LLVMValueRef widen_division(LLVMValueRef division, bool is_signed) {
  LLVMTypeRef type = LLVMTypeOf(division);
  if (!is_integer(type) || bits_in(type) == REGISTER_BITS || bits_in(type) >= WORD_BITS) {
    return division;
  }
  LLVMTypeRef wide = integer_type(bits_in(type) < REGISTER_BITS ? REGISTER_BITS : WORD_BITS);
  build_before(division);
  Value x = emit_resize(LLVMGetOperand(division, 0), wide, is_signed);
  Value y = emit_resize(LLVMGetOperand(division, 1), wide, is_signed);
  Value result = emit_binary(LLVMGetInstructionOpcode(division), x, y);
  replace_instruction(division, emit_resize(result, type, false));
  return result;
}

static void mend_division(LLVMValueRef division, bool is_signed) {
  LLVMValueRef widened = widen_division(division, is_signed);
  if (LLVMIsAInstruction(widened)) {
    hide_range_of_dividend(widened, is_signed);
  }
}

// It divides the distance by the width too late to do so without a library.
static void widen_funnel_shift(LLVMValueRef call, bool is_left) {
  LLVMTypeRef type = LLVMTypeOf(call);
  if (!is_integer(type) || bits_in(type) <= WORD_BITS || bits_in(type) >= WIDEST_BITS) {
    return;
  }
  build_before(call);
  Value operands[3];
  for (unsigned i = 0; i < LENGTH(operands); i++) {
    operands[i] = emit_resize(LLVMGetOperand(call, i), integer_type(WIDEST_BITS), false);
  }
  unsigned padding = WIDEST_BITS - bits_in(type);
  operands[1] = emit_with_constant(LLVMShl, operands[1], padding);
  operands[2] = emit_with_constant(LLVMURem, operands[2], bits_in(type));
  operands[2] = emit_with_constant(LLVMAdd, operands[2], is_left ? 0 : padding);
  Value result = emit_intrinsic(is_left ? "fshl" : "fshr", NULL, operands, LENGTH(operands));
  replace_instruction(call, emit_resize(result, type, false));
}

static void avoid_fault(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMFAdd || opcode == LLVMFSub) {
    hide_zero_terms(instruction);
  } else if (opcode == LLVMFPTrunc) {
    hide_narrowed_value(instruction);
  } else if (opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMUDiv || opcode == LLVMURem) {
    mend_division(instruction, opcode == LLVMSDiv || opcode == LLVMSRem);
  } else if (calls_intrinsic(instruction, "llvm.fsh")) {
    widen_funnel_shift(instruction, calls_intrinsic(instruction, "llvm.fshl."));
  } else if (calls_intrinsic(instruction, "llvm.arithmetic.fence.")) {
    replace_fence(instruction);
  } else if (calls_function(instruction, "llvm.trap")) {
    follow_trap(instruction);
  } else {
    hide_small_variable(instruction, "", VECTOR_COPY);
  }
}

void amdgcn_avoid_faults(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      avoid_fault(instruction);
    }
  }
}
