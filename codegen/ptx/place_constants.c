// Moves `__constant__` variables to the constant bank. Those that do not fit stay in global memory,
// where they mean the same.
#include "codegen/ptx/passes.h"

enum { SPACE_CONSTANT = 4, BANK_BYTES = 64 * 1024 };

static void move_to_bank(LLVMModuleRef module, LLVMValueRef global) {
  LLVMValueRef moved =
      LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(global), "", SPACE_CONSTANT);
  LLVMSetInitializer(moved, LLVMGetInitializer(global));
  LLVMSetGlobalConstant(moved, true);
  LLVMSetLinkage(moved, LLVMGetLinkage(global));
  LLVMSetAlignment(moved, LLVMGetAlignment(global));
  LLVMSetExternallyInitialized(moved, LLVMIsExternallyInitialized(global));
  const char *name = format("%s", name_of(global));
  LLVMReplaceAllUsesWith(global, LLVMConstAddrSpaceCast(moved, pointer_type()));
  LLVMDeleteGlobal(global);
  rename_value(moved, name);
}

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
      move_to_bank(unit->module, global);
    }
  }
}
