// Moves `__constant__` variables to the constant bank. Those that do not fit stay in global memory,
// where they mean the same.
#include "codegen/ptx/passes.h"
#include "ir/bridge.h"

enum { BANK_BYTES = 64 * 1024 };

void ptx_place_constants(Unit *unit) {
  uint64_t used = 0;
  FOR_EACH_GLOBAL (global, unit->module) {
    if (!is_in_section(global, CONSTANT_SECTION)) {
      continue;
    }
    LLVMSetSection(global, "");
    // Whatever the order, no variable needs more padding than its alignment.
    uint64_t bytes = size_of(global, LLVMGlobalGetValueType(global)) + LLVMGetAlignment(global);
    if (used + bytes <= BANK_BYTES) {
      used += bytes;
      llvm_move_global(global, SPACE_CONSTANT);
    }
  }
}
