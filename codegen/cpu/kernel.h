// The stages that turn a kernel into an entry point that runs whole blocks on one CPU thread.
#ifndef CODEGEN_CPU_KERNEL_H
#define CODEGEN_CPU_KERNEL_H

#include "codegen/backend.h"
#include "codegen/cpu/device/thread.h"
#include "ir/lanes/vectors.h"
#include "support/map.h"

#define THREAD_FUNCTION "gpucc_cpu_thread"
#define CHECK_FUNCTION "gpucc_cpu_check_access"
#define MULTIPLY_FUNCTION "gpucc_cpu_multiply"
#define YIELD_FUNCTION "gpucc_cpu_yield"

typedef struct {
  Entry *entry;
  unsigned lanes;    // the source's threads whose work each of this kernel's does
  bool is_fallback;  // few launches get past its variant with vectors, so it stays scalar
  LLVMValueRef step; // a Step, which takes the kernel's place
  // The step function's first block. It runs at every resumption, and ends by jumping to the state.
  LLVMBasicBlockRef prologue;
  LLVMValueRef shared_memory, arguments; // their addresses, which the prologue reads first
  Values thread_values;                  // those of the prologue that hold the thread's index
  ARRAY(uint32_t) states;                // other than STATE_START
  bool is_in_step;                       // all threads of a block pass through the same states
  bool has_atomics;
  LLVMValueRef checked_objects; // its CpuObjects, with --check
} CpuKernel;

// Adds an entry before each kernel that can run on vectors, if there is a unit for them. Gives a
// CpuKernel for each of the entries.
CpuKernel *cpu_add_vector_variants(Build *build, const VectorUnit *vectors);

// Whether a thread may be waiting for another's store at this instruction.
bool cpu_may_poll(LLVMValueRef instruction);

// Inlines into the kernels every function that needs to know its thread, and marks with a call of
// YIELD_FUNCTION each place where a thread may wait for another.
void cpu_expose_waits(Unit *unit, const CpuKernel *kernels, size_t count);

// Parts of that. The first takes a kernel that has all its calls of `active_mask` inlined.
void cpu_number_convergence(LLVMValueRef kernel);
void cpu_insert_checks(Unit *unit);

// For --check. The first gives a list with a CpuObject for each of the program's variables but the
// shared ones, and the second a kernel's CpuObjects.
LLVMValueRef cpu_describe_globals(LLVMModuleRef module);
LLVMValueRef cpu_describe_objects(const CpuKernel *kernel, LLVMValueRef globals);

// Links in what a module needs for half and bfloat16.
void cpu_support_half(Unit *unit);

// After optimisation, rounds to bfloat16 with integers. LLVM's generator for x86 would call a
// helper for each lane, and can lose the sign of the result if its magnitude is used too.
void cpu_round_bfloat16(Unit *unit);

// After optimisation, has minima and maxima take -0 to be less than +0.
void cpu_order_zeros(Unit *unit);

// Moves the kernel's body to a step function, whose prologue reads the arguments and indices.
void cpu_create_step(CpuKernel *kernel);

// Makes each yield a return, and saves and restores what lives across it.
void cpu_lower_yields(CpuKernel *kernel, const Settings *settings);

// For a debugger. Call it before the next.
void cpu_describe_variables(const CpuKernel *kernel);

// Gives the kernel's shared variables their places in the block's memory.
void cpu_lower_shared(CpuKernel *kernel);

// Makes scalar conversions from floating point to 32 and 64 bits saturate, as they do on GPUs.
void cpu_saturate_conversions(Unit *unit);

// Creates the entry points, and inlines the loops over blocks and threads into them.
void cpu_create_entries(Unit *unit, const CpuKernel *kernels, size_t count);

// After vectorisation, gives each masked load and store paths for a full mask and an empty one.
void cpu_opt_masked_accesses(Unit *unit);

// What a member of the step function's Thread holds, or its address; computed in the prologue.
LLVMValueRef cpu_read_thread(const CpuKernel *kernel, size_t offset, LLVMTypeRef type);
LLVMValueRef cpu_thread_address(const CpuKernel *kernel, size_t offset);

// A builder at the end of the prologue.
LLVMBuilderRef cpu_build_in_prologue(const CpuKernel *kernel);

#endif
