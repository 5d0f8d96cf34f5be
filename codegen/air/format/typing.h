// What the files that make the typed form share. After an error they go on with stand-ins, so that
// only the end needs to look for one.
#ifndef CODEGEN_AIR_FORMAT_TYPING_H
#define CODEGEN_AIR_FORMAT_TYPING_H

#include "codegen/air/format/typed.h"
#include "support/map.h"

typedef struct {
  TypedModule *module;
  LLVMValueRef kernel;
  Values functions; // the originals of the module's
  Map counterparts; // from LLVM's types, locals and constants to ours
  Map symbols;      // from its variables and functions to their addresses
  Map metadata;
  TypeList function_types;
  LLVMValueRef instruction; // the one that an error is blamed on
  bool has_failed;
} Typing;

static inline void *map_get_pointer(const Map *map, const void *key) {
  return (void *)(uintptr_t)map_get(map, key); // NOLINT(performance-no-int-to-ptr)
}

static inline void map_set_pointer(Map *map, const void *key, void *pointer) {
  map_set(map, key, (uintptr_t)pointer);
}

// Reports what Metal cannot take, if it is the kernel's first error.
__attribute__((format(printf, 2, 3))) void refuse_for_air(Typing *typing, const char *pattern, ...);

Type *typed_type(Typing *typing, LLVMTypeRef original);
Type *typed_pointer(Typing *typing, Type *pointee, unsigned space);
Type *typed_signature(Typing *typing, LLVMValueRef function);

// Each adds to the module what it lacks. A local may be asked for before its definition.
Value *typed_value(Typing *typing, LLVMValueRef original);
Value *typed_variable(Typing *typing, LLVMValueRef original);
Value *typed_function(Typing *typing, LLVMValueRef original);

void type_body(Typing *typing, LLVMValueRef original, Function *function);
void type_named_metadata(Typing *typing);

#endif
