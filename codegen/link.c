// Reads and links the objects that LLVM's code generators make.
#include "codegen/link.h"

#include "codegen/lld.h"
#include "ir/llvm.h"
#include "support/file.h"
#include "support/temporary.h"

#include <errno.h>
#include <string.h>

bool visit_symbols(const Text *object, SymbolVisitor *visit, void *context) {
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(object->bytes, object->size, "", false);
  char *message = NULL;
  LLVMBinaryRef binary = LLVMCreateBinary(buffer, llvm_context(), &message);
  if (!binary) {
    return report_error(NOWHERE, "internal fault: the object is invalid: %s", message);
  }
  LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary); // null if there is none
  for (; symbol && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol);
       LLVMMoveToNextSymbol(symbol)) {
    visit(binary, symbol, context);
  }
  LLVMDisposeSymbolIterator(symbol);
  LLVMDisposeBinary(binary);
  LLVMDisposeMemoryBuffer(buffer);
  return error_count() == 0;
}

bool link_shared(const char *output, Strings arguments) {
  Strings command = {0};
  PUSH_STRINGS(command, "ld.lld", "--shared", "--threads=1", "-o", output);
  strings_extend(&command, arguments.items, arguments.count);
  const char *complaint = lld_link(&command);
  return !complaint || report_error(NOWHERE, "cannot link the image: %s", complaint);
}

bool link_image(const Text *object, Strings arguments, Text *image) {
  const char *input = temporary_file("kernels.o", object->bytes, object->size);
  if (!input) {
    return false;
  }
  const char *output = temporary_path("kernels.so");
  Strings all = {0};
  PUSH(all, input);
  strings_extend(&all, arguments.items, arguments.count);
  return link_shared(output, all) &&
         (read_file(output, image) ||
          report_error(NOWHERE, "cannot read the linked image: %s", strerror(errno)));
}
