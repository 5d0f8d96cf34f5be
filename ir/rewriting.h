// What passes that change types and expand operations need, and LLVM's C API lacks.
#ifndef IR_REWRITING_H
#define IR_REWRITING_H

#include <llvm-c/Types.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// 0 for a pointer or an aggregate.
unsigned llvm_primitive_bits(LLVMTypeRef type);

// How many of the lowest bits of an integer or an address are known to be zero where an instruction
// uses it.
unsigned llvm_known_trailing_zeros(LLVMValueRef integer, LLVMValueRef user);

const char *llvm_opcode_name(LLVMValueRef instruction);

// Without the types that LLVM appends.
const char *llvm_intrinsic_name(unsigned id);

// Whether a call is of an intrinsic that treats each element of its vectors alike and apart.
bool llvm_works_by_lane(LLVMValueRef call);

LLVMValueRef llvm_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                  LLVMValueRef *arguments, size_t count);

// An instruction's operation and flags, with another type and operands. A call must be of an
// intrinsic.
LLVMValueRef llvm_build_like(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMTypeRef result,
                             LLVMValueRef *operands);

// The bytes that a getelementptr adds, be it an instruction or a constant.
LLVMValueRef llvm_build_offset(LLVMBuilderRef builder, LLVMValueRef address);

// The instruction that a constant expression stands for.
LLVMValueRef llvm_build_expression(LLVMBuilderRef builder, LLVMValueRef expression);

// Whether an instruction involves neither memory nor other threads, and always ends.
bool llvm_only_computes(LLVMValueRef instruction);

// Whether the alias scopes of two accesses say that they are to different memory.
bool llvm_scopes_differ(LLVMValueRef access, LLVMValueRef other);

// Replaces a division or a remainder with a loop of shifts and subtractions.
void llvm_expand_division(LLVMValueRef instruction);

// Moves a function's name, body and attributes to a new one of another type. The parameters lose
// their attributes, and the body still uses the old ones.
LLVMValueRef llvm_move_to_new_function(LLVMValueRef function, LLVMTypeRef type);

// Drops unreachable blocks, and puts each of the others after those that dominate it.
void llvm_sort_blocks(LLVMValueRef function);

// Folds instructions and drops unused ones, but never makes one.
void llvm_simplify_instructions(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
