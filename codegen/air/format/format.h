// Apple's formats. Metal reads the bitcode of LLVM 14, with typed pointers, which no later LLVM can
// write.
#ifndef CODEGEN_AIR_FORMAT_FORMAT_H
#define CODEGEN_AIR_FORMAT_FORMAT_H

#include "codegen/air/version.h"
#include "ir/llvm.h"

// A kernel with all that it reaches, as LLVM 14 would have it.
typedef struct TypedModule TypedModule;

// Takes the functions, variables and declarations that a kernel reaches, and from its module the
// triple, the data layout and the named metadata. Of the nodes of `air.kernel` it takes the one
// that starts with this kernel. What LLVM 14 lacks or Metal is not known to take is an error at its
// source line, and the result is then null.
TypedModule *air_type_module(LLVMValueRef kernel);

// As text that LLVM 14 can assemble, and as the same with the marks of codegen/marks.h.
void air_print_module(const TypedModule *module, Text *text);
void air_print_marked_module(const TypedModule *module, Text *text);

// A .metallib, with a function for each module.
void air_write_library(const AirVersion *version, TypedModule *const *modules, size_t count,
                       Text *library);

#endif
