// A bridge to LLVM's ways of changing whole functions and modules, and of reading constants.
#ifndef IR_MODULES_H
#define IR_MODULES_H

#include <llvm-c/Target.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

LLVMValueRef llvm_clone_function(LLVMValueRef function);

void llvm_inline_call(LLVMValueRef call);

// Deletes blocks that nothing else branches to or uses.
void llvm_delete_blocks(const LLVMBasicBlockRef *blocks, size_t count);

// Gives every pointer in a module without variables the space that `renumber` chooses. Stack
// objects are in space 0 afterwards, and their users go through a cast. Parameters lose their
// attributes.
void llvm_renumber_spaces(LLVMModuleRef module, unsigned (*renumber)(unsigned space));

// Makes each double, also in a vector or an aggregate, the integer with its bits. The code must not
// compute with any. Variables stay as they are, and a function whose type changes is replaced.
void llvm_replace_doubles(LLVMModuleRef module);

// Changes only the value itself, so the caller must make its operands and users agree.
void llvm_set_type(LLVMValueRef value, LLVMTypeRef type);

// But for debug information, and the one that is named.
void llvm_remove_named_metadata(LLVMModuleRef module, const char *kept);

// Of a function or a call, and of its parameters and result.
void llvm_remove_all_attributes(LLVMValueRef function_or_call);

// LLVMSetFastMathFlags can only add.
void llvm_clear_fast_math_flags(LLVMValueRef instruction);

// The variable that a constant is an address in, and the offset there. Null for another constant.
LLVMValueRef llvm_constant_address(LLVMTargetDataRef layout, LLVMValueRef constant,
                                   int64_t *offset);

// Writes a number or an array of them over zeros. Returns false for anything else.
bool llvm_write_constant(LLVMTargetDataRef layout, LLVMValueRef constant, char *bytes);

// What an atomicrmw stores where it finds `old`.
LLVMValueRef llvm_build_update(LLVMBuilderRef builder, LLVMValueRef update, LLVMValueRef old,
                               LLVMValueRef operand);

#ifdef __cplusplus
}
#endif

#endif
