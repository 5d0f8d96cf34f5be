// The compiler's view of the table in include/gpucc/device/builtins.def.
#ifndef IR_BUILTINS_H
#define IR_BUILTINS_H

#include <llvm-c/Types.h>

#include <stddef.h>

#define BUILTIN_PREFIX "gpucc."

typedef enum {
  EFFECT_INDEX,    // none; the result stays the same for the life of a thread
  EFFECT_DEVICE,   // none; the result is the same for all threads of a device
  EFFECT_PURE,     // none; the result depends on the arguments alone
  EFFECT_MATHS,    // likewise, and a maths library defines it
  EFFECT_ACCESS,   // reads or writes what its pointers point to, and keeps none of them
  EFFECT_LOG,      // writes to the runtime's log; codegen/device/log.c defines it for every target
  EFFECT_FENCE,    // orders the thread's accesses to memory
  EFFECT_BARRIER,  // waits for other threads, and orders accesses to memory
  EFFECT_EXCHANGE, // waits for other threads, and orders nothing
  EFFECT_TILES,    // any of those; no pass of a back end sees it, as codegen/tiles.h explains
} Effect;

typedef struct {
  const char *name; // without the prefix
  const char *result, *parameters, *description;
  Effect effect;
  // For the rows MATHS and EXACT_MATHS:
  unsigned bits;
  const char *family;    // "sin" for both sin and sinf
  const char *intrinsic; // what portable IR calls instead, or null
} Builtin;

// The table starts with the twelve index builtins: x, y and z of thread index, block index, block
// size and grid size.
enum { AXIS_COUNT = 3, INDEX_BUILTIN_COUNT = 12 };
extern const Builtin BUILTINS[];
extern const size_t BUILTIN_COUNT;

// Each gives null if there is no such builtin.
const Builtin *builtin_named(const char *name);
const Builtin *builtin_of_function(LLVMValueRef function);
const Builtin *builtin_of_call(LLVMValueRef instruction);

// The type of a builtin whose parameters and result are numbers.
LLVMTypeRef builtin_type(const Builtin *builtin);

// The function that portable IR calls for such a builtin.
LLVMValueRef builtin_declare(LLVMModuleRef module, const Builtin *builtin);

// Gives a builtin's declaration the attributes that tell LLVM of its effect.
void builtin_describe(LLVMValueRef function, const Builtin *builtin);

#endif
