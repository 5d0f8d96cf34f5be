// Running the work of several threads in step, as the lanes of one. That takes two stages. The
// first, here, rewrites a function for one lane so that all lanes take the same way through it. The
// second gives each instruction a copy or a vector element for each lane, and has only data to
// follow: a value differs between lanes if an operand does.
//
// The first stage leaves calls of markers, each with one boolean, which the second replaces.
#ifndef IR_LANES_LANES_H
#define IR_LANES_LANES_H

#include "ir/divergence.h"
#include "ir/portable.h"

typedef enum {
  NOT_A_MARKER,
  // Whether its argument is true in any lane.
  MARKER_ANY,
  // Its argument, if that is the same in all lanes. If not, the lanes must start again one by one.
  MARKER_AGREED,
  // The rest of its block is for the lanes in which its argument is true, which may be none. The
  // others must do nothing that has an effect or could fault, and their values are arbitrary.
  MARKER_MASK,
  // Unless its argument is true in all lanes, they must start again one by one. Only merged
  // variants have it.
  MARKER_REQUIRED,
} Marker;

Marker marker_of(LLVMValueRef instruction);

// Wherever the builder is.
LLVMValueRef emit_marker(Marker marker, LLVMValueRef condition);

// Whether a lane that a mask leaves out may run an instruction all the same.
bool is_harmless_in_any_lane(LLVMValueRef instruction);

// Removes what only tells LLVM of lifetimes, assumptions and scopes, which hold for one lane.
void drop_hints(LLVMValueRef function);

// Gives a function one return, no switches, and loops in LLVM's simplified and closed form. Returns
// null, or why lanes cannot run it in step, which completes "it ...".
const char *prepare_for_lanes(Unit *unit, LLVMValueRef function);

// The blocks by whose end something may have had an effect, so that lanes cannot start again.
Map blocks_after_effects(LLVMValueRef function);

// Finds the guards: tests of indices, before anything has had an effect, on which the lanes of most
// threads agree. Each then branches on MARKER_AGREED, if `may_guard` is null or allows it.
// `sources` are the instructions that differ between lanes by themselves. Returns all that differs.
Divergence mark_guards(LLVMValueRef function, const Values *sources,
                       bool (*may_guard)(LLVMValueRef branch, const void *context),
                       const void *context);

// The last part of that, for a caller that has marked its own. Unmarks those under a mask.
Divergence settle_guards(LLVMValueRef function, const Values *sources, Values guards);

// Turns each branch on which lanes may differ into masks. Every branch that is left is on a value
// that all lanes share, and each block comes after those that dominate it. `differing` is from
// mark_guards. No pass that moves instructions or reasons from them may run before the second
// stage.
void linearize(Unit *unit, LLVMValueRef function, const Divergence *differing);

#endif
