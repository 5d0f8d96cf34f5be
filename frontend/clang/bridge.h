// Runs Clang in this process.
#ifndef FRONTEND_CLANG_BRIDGE_H
#define FRONTEND_CLANG_BRIDGE_H

#include "ir/signature.h"
#include "support/text.h"

#include <llvm-c/Types.h>

// Clang annotates a `__grid_constant__` parameter with this text.
#define GRID_CONSTANT_MARK "gpucc.grid-constant"

#ifdef __cplusplus
extern "C" {
#endif

// The symbol of every `__shared__` variable starts so.
#define SHARED_SYMBOL_PREFIX "gpucc.shared."

typedef struct {
  const char *symbol;
  Location location;
} SharedVariable;

typedef ARRAY(SharedVariable) SharedVariables;

// A function or variable that a file offers to others.
typedef struct {
  const char *symbol;
  const char *type; // as C spells it
  Location location;
  bool is_inline;
} Definition;

typedef ARRAY(Definition) Definitions;

typedef struct {
  Strings arguments; // those of `clang -cc1`, without the input
  const char *path;
  Text contents;
  const char *prelude; // a header that is read before any -D takes effect
  Strings watched_macros;
} ClangInput;

typedef struct {
  LLVMModuleRef module;
  Interface interface;
  Definitions definitions;
  SharedVariables initialised_shared; // which is an error
  Strings included_files;
  Strings tested_macros; // the watched ones that the source mentions
} ClangOutput;

// Each prints Clang's diagnostics, and returns false after an error. A diagnostic that an earlier
// call printed is not printed again.
bool clang_compile_kernels(const ClangInput *input, LLVMContextRef context, ClangOutput *output);
bool clang_compile_plain_c(const ClangInput *input, LLVMContextRef context, ClangOutput *output);

#ifdef __cplusplus
}
#endif

#endif
