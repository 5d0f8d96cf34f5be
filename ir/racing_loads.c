// Finds the loads that may see a store of another thread while a block is between two barriers, and
// so give its threads different values from one address.
//
// That is a race, but a common one, as in `if (*found) return;`. Each thread must go its own
// way with what it has read. A load and a store are taken to meet if their
// addresses have an origin in common.
#include "ir/divergence.h"
#include "ir/pointers.h"
#include "ir/portable.h"

typedef struct {
  const Map *resumptions;
  Map seen;
  Values instructions;
} Interval;

static void gather(Interval *interval, LLVMBasicBlockRef block) {
  FOR_EACH_IN_BLOCK (instruction, block) {
    PUSH(interval->instructions, instruction);
  }
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
    if (!map_has(interval->resumptions, next) && map_add(&interval->seen, next)) {
      gather(interval, next);
    }
  }
}

static void note_written(Map *written, LLVMValueRef instruction) {
  LLVMValueRef address = written_address(instruction);
  if (address) {
    Origins origins = origins_of(address);
    FOR_EACH (origin, origins) {
      map_add(written, *origin);
    }
  }
}

// Only this block writes its shared memory. Other blocks may be anywhere in the kernel.
static bool may_race(LLVMValueRef load, const Map *written_here, const Map *written_anywhere) {
  Origins origins = origins_of(accessed_address(load));
  FOR_EACH (origin, origins) {
    if (map_has(is_shared_variable(*origin) ? written_here : written_anywhere, *origin)) {
      return true;
    }
  }
  return origins.count == 0;
}

static void search_interval(LLVMBasicBlockRef start, const Map *resumptions,
                            const Map *written_anywhere, Values *loads) {
  Interval interval = {.resumptions = resumptions};
  gather(&interval, start);
  Map written_here = {0};
  FOR_EACH (instruction, interval.instructions) {
    note_written(&written_here, *instruction);
  }
  FOR_EACH (instruction, interval.instructions) {
    if (LLVMIsALoadInst(*instruction) && may_race(*instruction, &written_here, written_anywhere)) {
      PUSH(*loads, *instruction);
    }
  }
}

Values find_racing_loads(LLVMValueRef function, const Map *resumptions) {
  Map written = {0};
  FOR_EACH_INSTRUCTION (instruction, function) {
    note_written(&written, instruction);
  }
  Values loads = {0};
  FOR_EACH_BLOCK (block, function) {
    if (block == LLVMGetEntryBasicBlock(function) || map_has(resumptions, block)) {
      search_interval(block, resumptions, &written, &loads);
    }
  }
  return loads;
}
