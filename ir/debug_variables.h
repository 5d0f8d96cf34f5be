// A bridge to LLVM's descriptions of variables, for a debugger.
#ifndef IR_DEBUG_VARIABLES_H
#define IR_DEBUG_VARIABLES_H

#include <llvm-c/Types.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Gives one global variable the description that another has.
void llvm_copy_description(LLVMValueRef from, LLVMValueRef to);

// Each describes a variable of the function of `before` as lying at an offset from `base`. The
// first takes its name and type from a global, and the second gives it three unsigned members x, y
// and z.
void llvm_describe_as_local(LLVMValueRef before, LLVMValueRef base, uint64_t offset,
                            LLVMValueRef global);
void llvm_describe_index(LLVMValueRef before, LLVMValueRef base, uint64_t offset, const char *name);

// Drops the descriptions of globals that have been described as locals, and would hide those.
void llvm_forget_globals(LLVMModuleRef module, unsigned space);

// Stores each value of a variable in a stack object, where it can be read to the end of its scope.
void llvm_move_variables_to_stack(LLVMValueRef function);

// Stores on the stack each variable's address that the entry block computes. LLVM would describe it
// wrongly once its register is spilled.
void llvm_keep_addresses_on_stack(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
