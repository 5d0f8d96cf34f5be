// Only an aligned access of shared memory can move 16 bytes at once. LLVM would align the variables
// itself, but too late for its optimiser, and even where the padding breaks the limit.
#include "codegen/amdgcn/passes.h"

// The variables of the library of waits, and of the turns, come later.
enum { WIDEST_ACCESS = 16, LATER_VARIABLES = 2 };

static bool has_room_for_padding(const Build *build) {
  FOR_EACH (entry, build->entries) {
    Reach reach = reach_of(entry->function);
    uint64_t spare = (reach.shared_variables.count + LATER_VARIABLES) * WIDEST_ACCESS;
    if (lay_out_shared(&reach, NULL) + spare > build->target->backend->max_static_shared_bytes) {
      return false;
    }
  }
  return true;
}

void amdgcn_align_shared(Build *build) {
  if (!has_room_for_padding(build)) {
    return;
  }
  FOR_EACH_GLOBAL (global, build->unit.module) {
    if (is_shared_variable(global) && LLVMGetAlignment(global) < WIDEST_ACCESS &&
        size_of(global, LLVMGlobalGetValueType(global)) >= WIDEST_ACCESS) {
      LLVMSetAlignment(global, WIDEST_ACCESS);
    }
  }
}
