// CUDA's threads wait for each other more freely than most hardware allows: a barrier does not
// count those that have returned, the lanes of one warp operation may be at different calls, and
// one thread may spin until another stores. A kernel that may do what its target cannot is made to
// take turns. It becomes a loop, in which each thread runs up to its next wait, and then all meet
// in one place to settle who goes on. That is slower, so other kernels stay as they are.
#ifndef IR_WAITS_H
#define IR_WAITS_H

#include "ir/divergence.h"
#include "ir/portable.h"

// On a function of gpucc's whose stores no kernel reads, and whose spinning is safe on any
// hardware.
#define SELF_CONTAINED_ATTRIBUTE "gpucc.self-contained"

// What a target's own barriers and warp operations can do.
typedef enum {
  // Both need every thread of the block.
  WAITS_IN_LOCKSTEP,
  // A warp operation serves whichever lanes of a warp are at it.
  WAITS_BY_WARP,
  // Also, a barrier passes over threads that have returned.
  WAITS_OF_THE_LIVING,
} WaitAbility;

// Whether a thread could learn, by repeating an instruction, that another has stored.
bool may_watch_others(LLVMValueRef instruction);

// The accesses by which a thread may wait for that.
Values find_polls(LLVMValueRef kernel);

bool waits_for_block(LLVMValueRef instruction);

// As find_racing_loads. It starts a block after each barrier.
Values find_loads_racing_between_barriers(LLVMValueRef kernel);

// Whether some threads may store and return while others go to a barrier.
bool stores_on_the_way_out(LLVMValueRef kernel, const Divergence *divergence);

// Inlines all that may wait. This must come first.
void inline_waits(Unit *unit);

// The instructions at which a thread must give way; most often none. Threads' indices, barriers
// and warp operations must still be builtins.
Values plan_turns(LLVMValueRef kernel, WaitAbility ability);

// Leaves calls of a scheduler (ir/device/turn.h), which link_turns then defines. That adds a little
// shared memory, and calls builtins with all threads of the block.
void lower_turns(LLVMValueRef kernel, const Values *plan);
void link_turns(Unit *unit);

// All of these, for each kernel.
void lower_waits(Unit *unit, WaitAbility ability);

#endif
