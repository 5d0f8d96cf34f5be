// Running passes, and the passes that serve every target.
#ifndef IR_PASSES_H
#define IR_PASSES_H

#include "ir/portable.h"
#include "ir/signature.h"

// One step of a pipeline: a function of ours, or a pipeline of LLVM's in `opt`'s syntax. A function
// that finds a fault in the input reports it.
typedef struct {
  const char *name;
  void (*run)(Unit *unit);
  const char *llvm_pipeline;
} Pass;

// Runs each pass between the two below. Stops, and returns false, after one that reports an error.
bool run_passes(Unit *unit, const Pass *passes, size_t count);

#define RUN_PASSES(unit, passes) run_passes((unit), (passes), LENGTH(passes))

// These go around a pass, which may have others inside it. The second verifies the module, prints
// it if --dump-after asks, and returns false after any error.
void begin_pass(const char *name);
bool finish_pass(const Unit *unit);

// For when all passes have run. Reports an error if --dump-after names none of them.
bool check_dump_request(const Settings *settings);

void run_llvm_pipeline(Unit *unit, const char *pipeline);
void run_llvm_function_pipeline(Unit *unit, LLVMValueRef function, const char *pipeline);

// For a pipeline with passes that reason about a whole module. They assume that it has one thread,
// so this hides from them who uses the variables that change.
void run_llvm_module_pipeline(Unit *unit, const char *pipeline);

#define INSTCOMBINE "instcombine<no-verify-fixpoint>"

// A front end replaces `noalias` with this before any pass runs.
#define RESTRICT_ATTRIBUTE "gpucc.restrict"

// Turn `restrict` parameters into alias scopes: those of inner functions before inlining, and
// those of kernels after it, when more accesses can be traced to them.
void lower_restrict_in_functions(Unit *unit);
void lower_restrict_in_kernels(Unit *unit);

// Inlines the functions that are `alwaysinline`. If one would grow past MAX_INLINED_SIZE, it
// reports an error and ends the program.
void inline_marked(Unit *unit);

// Inlines all calls but those that ask not to be, and those that would copy too much.
void opt_inline(Unit *unit);

// Inlines the functions that pass a test, and their callers, whatever they ask for.
void inline_into_kernels(Unit *unit, bool (*test)(LLVMValueRef function));

// Copies to the stack each struct argument that a kernel may change.
void lower_changed_arguments(Unit *unit);

// Has each function but a kernel copy its struct arguments itself, from a plain pointer.
void lower_by_value_calls(Unit *unit);

// Turns memcpy, memmove and memset into loads and stores, as wide as the alignment allows.
void lower_copies(Unit *unit);

// Fixes as bytes the offsets and sizes that another data layout would change. Call it while the
// module still has the portable one.
void lower_layout(Unit *unit);

// Replaces the uses of a kernel's parameters with reads of an argument block.
void read_arguments(LLVMValueRef kernel, const Signature *signature, LLVMBuilderRef builder,
                    LLVMValueRef block);

// Gives the shared variables that a kernel's body uses their places in a block, whose address is a
// parameter or comes before all of them. Returns the offset of dynamic shared memory.
uint64_t place_shared_variables(LLVMValueRef kernel, LLVMValueRef block);

// Computes as integers the addresses that are offsets from a constant number.
void lower_absolute_addresses(Unit *unit);

// Converts to integers of under 32 bits, and to bfloat16, as nvcc does.
void lower_narrow_conversions(Unit *unit);

// Changes the operand of a conversion to bfloat16 so that going through float rounds only once.
void round_integer_to_odd(LLVMValueRef conversion);

// Makes an fma of each product and sum of floats or doubles that may be fused, so that a driver
// need not choose.
void fuse_arithmetic(Unit *unit);

// The types for which a processor has an fma.
typedef enum { FUSES_NOTHING, FUSES_FLOAT_AND_DOUBLE, FUSES_HALF_TOO, FUSES_BFLOAT16_TOO } Fusion;

// Fuses what may be fused, and forbids any more. What LLVM or an assembler would choose depends on
// the code around, and all variants of a kernel must round alike.
void settle_arithmetic(Unit *unit, Fusion fusion);

// Makes stack arrays whose size has turned out constant into ordinary stack objects.
void lower_stack_arrays(Unit *unit);

#endif
