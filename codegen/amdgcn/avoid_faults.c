// Steers round faults in LLVM's code generator, mostly with inline assembly that is empty.
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"
#include "ir/bridge.h"

#include <limits.h>
#include <string.h>

// With these, the operand comes back as it is, in a vector or a scalar register.
#define VECTOR_COPY "=v,0"
#define SCALAR_COPY "=s,0"

enum { WORD_BITS = 32 };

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
  unsigned bits = (unsigned)size_of(function_of(before), LLVMTypeOf(value)) * CHAR_BIT;
  LLVMBuilderRef builder = build_before(before);
  return LLVMBuildBitCast(builder, LLVMBuildIntCast2(builder, word, integer_type(bits), false, ""),
                          LLVMTypeOf(value), "");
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

// At -O0 it cannot select the division of an integer of some odd widths.
static void widen_division(LLVMValueRef division, bool is_signed) {
  LLVMTypeRef type = LLVMTypeOf(division);
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) >= WORD_BITS) {
    return;
  }
  LLVMBuilderRef builder = build_before(division);
  LLVMTypeRef word = integer_type(WORD_BITS);
  LLVMValueRef x = LLVMBuildIntCast2(builder, LLVMGetOperand(division, 0), word, is_signed, "");
  LLVMValueRef y = LLVMBuildIntCast2(builder, LLVMGetOperand(division, 1), word, is_signed, "");
  LLVMValueRef result = LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(division), x, y, "");
  replace_instruction(division, LLVMBuildTrunc(builder, result, type, ""));
}

static void avoid_fault(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMFAdd || opcode == LLVMFSub) {
    hide_zero_terms(instruction);
  } else if (opcode == LLVMFPTrunc) {
    hide_narrowed_value(instruction);
  } else if (opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMUDiv || opcode == LLVMURem) {
    widen_division(instruction, opcode == LLVMSDiv || opcode == LLVMSRem);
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
