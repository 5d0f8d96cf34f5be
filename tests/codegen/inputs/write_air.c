// Usage: write_air LIBRARY < MODULE.ll > TEXT
// Hands codegen/air/format a module as it is, so that a test can give it what no kernel would. Each
// function that is defined and external counts as a kernel.
#include "codegen/air/format/format.h"
#include "support/file.h"

#include <llvm-c/IRReader.h>
#include <stdio.h>

static const AirVersion VERSION = {
    .macos = 14, .air = {2, 6}, .language = {3, 1}, .container = {1, 2, 7}};

int main(int argc, char **argv) {
  LLVMMemoryBufferRef input = NULL;
  LLVMModuleRef module = NULL;
  char *message = "usage: write_air LIBRARY";
  if (argc != 2 || LLVMCreateMemoryBufferWithSTDIN(&input, &message) ||
      LLVMParseIRInContext2(llvm_context(), input, &module, &message)) {
    fprintf(stderr, "%s\n", message);
    return EXIT_BAD_COMMAND;
  }
  LLVMDisposeMemoryBuffer(input);
  ARRAY(TypedModule *) kernels = {0};
  Text text = {0};
  FOR_EACH_FUNCTION (function, module) {
    bool is_kernel =
        !LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage;
    TypedModule *kernel = is_kernel ? air_type_module(function) : NULL;
    if (kernel) {
      air_print_module(kernel, &text);
      PUSH(kernels, kernel);
    }
  }
  fputs(text_string(&text), stdout);
  Text library = {0};
  air_write_library(&VERSION, kernels.items, kernels.count, &library);
  if (!write_file(argv[1], library.bytes, library.size)) {
    perror(argv[1]);
    return EXIT_BAD_COMMAND;
  }
  return error_count() > 0 ? EXIT_INPUT_FAULT : 0;
}
