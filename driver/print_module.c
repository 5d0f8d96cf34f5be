// LLVM IR as text.
#include "driver/print_module.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

void print_module(const Unit *unit, Text *text) {
  if (!unit->settings->debug) {
    LLVMStripModuleDebugInfo(unit->module);
  }
  char *printed = LLVMPrintModuleToString(unit->module);
  text_append(text, printed, strlen(printed));
  LLVMDisposeMessage(printed);
}
