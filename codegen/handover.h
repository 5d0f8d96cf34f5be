// The stages that back ends share if they hand basic IR (ir/basic.h) to a driver's own compiler.
#ifndef CODEGEN_HANDOVER_H
#define CODEGEN_HANDOVER_H

#include "codegen/backend.h"

// One of the two functions is null.
typedef struct {
  const char *name;
  void (*run)(Unit *unit);
  void (*run_on_build)(Build *build);
} Stage;

// As run_passes.
void run_stages(Build *build, const Stage *stages, size_t count);

// A `costs` hook. Nothing is known of the device, so nothing is merged.
Costs costs_of_any_gpu(const Target *target);

// A `configure` hook, for an optimiser that knows only that the target is a GPU.
void configure_for_any_gpu(Build *build);

// Defines the builtins of arithmetic and of memory: from the back end's library if it has them.
void link_arithmetic(Build *build, const char *own_library);

// Makes a trap call TRAP_FUNCTION, and return from the kernel.
void lower_traps(Build *build);

// Gives the build its block of data. The log must have been linked.
void move_variables_to_data(Build *build);

// Cleans up after the builtins have been inlined.
void tidy(Unit *unit);

// Leaves no jump into a loop, and no inline assembly.
void make_structured(Unit *unit);

#endif
