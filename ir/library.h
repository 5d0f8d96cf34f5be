// Libraries of device code, which are files of bitcode.
#ifndef IR_LIBRARY_H
#define IR_LIBRARY_H

#include <llvm-c/Types.h>

// The path of one of gpucc's own.
const char *library_path(const char *name);

// Reads only the declarations. Gives null after an error.
LLVMModuleRef library_open(const char *path);

// Gives the module the definitions that it lacks, as internal ones, and disposes of the library.
void library_link(LLVMModuleRef module, LLVMModuleRef library);

#endif
