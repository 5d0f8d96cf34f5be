// Links libraries of device code into a module.
#include "codegen/machine.h"
#include "ir/bridge.h"
#include "support/file.h"

#include <llvm-c/BitReader.h>

// A function is inlined only into one with the same attributes of these kinds.
static void match_attributes(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    remove_attribute(function, "target-cpu");
    remove_attribute(function, "target-features");
    if (!LLVMIsDeclaration(function)) {
      add_attribute(function, "no-builtins");
    }
  }
}

void link_library_file(Unit *unit, const char *path) {
  LLVMMemoryBufferRef buffer = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message)) {
    report_error(NOWHERE, "cannot read '%s': %s", path, message);
    LLVMDisposeMessage(message);
    return;
  }
  // This reads the body of a function only when the linker asks for it.
  LLVMModuleRef library = NULL;
  if (LLVMGetBitcodeModuleInContext2(llvm_context(), buffer, &library) ||
      !llvm_link_needed(unit->module, library)) {
    report_error(NOWHERE, "cannot link the device library '%s'", path);
    return;
  }
  match_attributes(unit->module);
}

void link_library(Unit *unit, const char *name) {
  link_library_file(unit, installed_path(format("lib/gpucc/%s.bc", name)));
}

void link_portable_maths(Build *build) {
  build->maths = "libclc";
  link_library(&build->unit, "maths");
}
