// LLVM copies a struct 8 bytes at a time, even one such as float4, which exists to be moved in one
// access of 16.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"

enum { PIECE_BYTES = 16, PIECE_WORDS = 4, MAX_PIECES = 8 };

static unsigned count_pieces(LLVMValueRef instruction) {
  if (!LLVMIsAMemCpyInst(instruction) || llvm_is_volatile(instruction) ||
      !LLVMIsAConstantInt(LLVMGetOperand(instruction, 2)) ||
      parameter_alignment(instruction, 0) < PIECE_BYTES ||
      parameter_alignment(instruction, 1) < PIECE_BYTES) {
    return 0;
  }
  uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 2));
  return bytes % PIECE_BYTES == 0 && bytes / PIECE_BYTES <= MAX_PIECES
             ? (unsigned)bytes / PIECE_BYTES
             : 0;
}

static LLVMValueRef piece_address(LLVMValueRef copy, unsigned operand, unsigned piece) {
  return build_byte_offset(build_before(copy), LLVMGetOperand(copy, operand),
                           constant_i64((uint64_t)piece * PIECE_BYTES));
}

static void widen(LLVMValueRef copy, unsigned count) {
  LLVMBuilderRef builder = build_before(copy);
  LLVMValueRef pieces[MAX_PIECES];
  for (unsigned i = 0; i < count; i++) {
    pieces[i] = LLVMBuildLoad2(builder, LLVMVectorType(integer_type(32), PIECE_WORDS),
                               piece_address(copy, 1, i), "");
  }
  for (unsigned i = 0; i < count; i++) {
    LLVMBuildStore(builder, pieces[i], piece_address(copy, 0, i));
  }
  LLVMInstructionEraseFromParent(copy);
}

void ptx_widen_copies(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (count_pieces(instruction) > 0) {
        widen(instruction, count_pieces(instruction));
      }
    }
  }
}
