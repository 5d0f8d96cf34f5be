// A bridge to LLVM's source locations, which its C API can build but hardly read or change.
#ifndef IR_DEBUG_INFO_H
#define IR_DEBUG_INFO_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

// The function that a source location is in.
const char *llvm_source_function_name(LLVMMetadataRef location);

// Gives a generated function debug information, beside that of `original` if it has any.
void llvm_add_artificial_debug_scope(LLVMValueRef function, LLVMValueRef original);

// Reduces debug information to source positions, which need no DWARF sections.
void llvm_keep_only_line_directives(LLVMModuleRef module);

// Makes each basic block seem to have inlined its own copy of each function.
void llvm_separate_inlined_blocks(LLVMValueRef function);

// Says which directory the relative paths of source files start from.
void llvm_set_source_directory(LLVMModuleRef module, const char *directory);

#ifdef __cplusplus
}
#endif

#endif
