// Turns a module of AIR into what common/compiled.h describes. It is a program of its own, so that
// no test has LLVM in its process.
#ifndef TESTS_METAL_TRANSLATOR_TRANSLATOR_H
#define TESTS_METAL_TRANSLATOR_TRANSLATOR_H

#include "ir/llvm.h"
#include "support/map.h"
#include "tests/metal/common/compiled.h"

typedef struct {
  LLVMModuleRef module;
  LLVMValueRef kernel, services;
  Description description;
  Map ranks; // of the calls of barriers and SIMD functions
} Translation;

// Ends the program with a message.
__attribute__((format(printf, 1, 2))) _Noreturn void refuse(const char *pattern, ...);

// The steps, in their order.
void read_metadata(Translation *translation, const char *name);
void place_variables(Translation *translation);
void rank_waits(Translation *translation);
void check_accesses(Translation *translation);
void lower_calls(Translation *translation);
void add_entry(Translation *translation);
void emit_shared_object(LLVMModuleRef module, const char *path);

// What follows "air." in the name of the function that an instruction calls, or null.
const char *air_callee(LLVMValueRef instruction);

LLVMValueRef add_export(LLVMModuleRef module, const char *name, LLVMValueRef value);

// These build at the builder's place.
LLVMValueRef build_service(const Translation *translation, Service service, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count);
void build_notice(const Translation *translation, Service service, uint64_t number);

// Gives the host's address, in the same address space. `service` is that to read or to write.
LLVMValueRef build_access(const Translation *translation, Service service, LLVMValueRef pointer,
                          LLVMValueRef size, unsigned alignment);

#endif
