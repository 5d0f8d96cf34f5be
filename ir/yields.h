// The parts of making a kernel a state machine: cutting it where a thread gives way to others, and
// finding what the thread must remember there.
#ifndef IR_YIELDS_H
#define IR_YIELDS_H

#include "ir/llvm.h"
#include "support/map.h"

typedef struct {
  uint32_t state;
  LLVMValueRef exit;            // the branch to the resumption, for the caller to replace
  LLVMBasicBlockRef resumption; // empty at first, but for a branch to what follows the yield
} Yield;

typedef struct {
  LLVMBasicBlockRef prologue; // it comes before every resumption
  ARRAY(Yield) all;
  Map numbers; // by resumption block
} Yields;

typedef struct {
  LLVMValueRef value;
  ARRAY(const Yield *) across;
} LiveValue;

typedef ARRAY(LiveValue) LiveValues;

// Cuts a block just before an instruction.
const Yield *add_yield(Yields *yields, LLVMValueRef before, uint32_t state);

// Gives the values that live across a yield, after moving to the prologue those that can be
// computed there. The yields must still be plain branches.
LiveValues find_values_to_keep(const Yields *yields);

// Stores a value at `saved` before each of its yields, and loads it from `restored` after.
void keep_across_yields(const LiveValue *live, LLVMValueRef saved, LLVMValueRef restored);

#endif
