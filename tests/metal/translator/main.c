// Usage: translate MODULE KERNEL OUTPUT
#include "support/process.h"
#include "tests/metal/translator/translator.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>

#include <stdio.h>
#include <stdlib.h>

void refuse(const char *pattern, ...) {
  Text message = {0};
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(&message, pattern, arguments);
  va_end(arguments);
  fprintf(stderr, "%s\n", text_string(&message));
  exit(EXIT_FAILURE);
}

// Apple's reader is of about that age, and LLVM 22 would accept much that it cannot read.
static void verify_with_llvm_14(const char *path) {
  const char *program = find_program("opt-14");
  if (!program) {
    refuse("opt-14, of the package llvm-14, is not in PATH");
  }
  Strings command = {0};
  PUSH_STRINGS(command, program, "-mtriple=x86_64", "-passes=verify", "-disable-output", path);
  Text output = {0};
  if (!run_program(&command, &output) || output.size > 0) {
    refuse("LLVM 14 rejects the module: %s", text_string(&output));
  }
}

static LLVMModuleRef read_module(const char *path) {
  LLVMMemoryBufferRef buffer = NULL;
  LLVMModuleRef module = NULL;
  char *message = NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message) ||
      LLVMParseBitcodeInContext2(llvm_context(), buffer, &module)) {
    refuse("LLVM 22 cannot read the module");
  }
  LLVMStripModuleDebugInfo(module);
  return module;
}

int main(int count, char **arguments) {
  if (count != 4) {
    refuse("usage: translate MODULE KERNEL OUTPUT");
  }
  verify_with_llvm_14(arguments[1]);
  Translation translation = {.module = read_module(arguments[1])};
  read_metadata(&translation, arguments[2]);
  place_variables(&translation);
  translation.services = add_export(translation.module, SERVICES_SYMBOL,
                                    LLVMConstNull(LLVMArrayType2(pointer_type(), SERVICE_COUNT)));
  rank_waits(&translation);
  check_accesses(&translation);
  lower_calls(&translation);
  add_entry(&translation);
  char *message = NULL;
  if (LLVMVerifyModule(translation.module, LLVMReturnStatusAction, &message)) {
    refuse("a function of AIR is used with the wrong types: %s", message);
  }
  emit_shared_object(translation.module, arguments[3]);
  return error_count() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
