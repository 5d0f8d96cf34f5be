// A code object is an ELF shared object that needs nothing from outside.
#include "codegen/amdgcn/passes.h"
#include "codegen/link.h"

#include <llvm-c/Object.h>

#include <string.h>

// A kernel's descriptor starts with the size of its static shared memory, in 32 bits.
#define DESCRIPTOR_SUFFIX ".kd"

static uint32_t read_first_word(LLVMBinaryRef binary, LLVMSymbolIteratorRef symbol) {
  LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
  LLVMMoveToContainingSection(section, symbol);
  uint64_t offset = LLVMGetSymbolAddress(symbol) - LLVMGetSectionAddress(section);
  uint32_t word = 0;
  memcpy(&word, LLVMGetSectionContents(section) + offset, sizeof word);
  LLVMDisposeSectionIterator(section);
  return word;
}

// LLVM orders and pads shared variables as it likes, so only the descriptor has the true size.
static void read_descriptor(LLVMBinaryRef binary, LLVMSymbolIteratorRef symbol, void *entries) {
  const char *name = LLVMGetSymbolName(symbol);
  if (!ends_with(name, DESCRIPTOR_SUFFIX)) {
    return;
  }
  name = copy_string(name, strlen(name) - strlen(DESCRIPTOR_SUFFIX));
  FOR_EACH (entry, *(Entries *)entries) {
    if (equal(entry->symbol, name)) {
      entry->shared_bytes = read_first_word(binary, symbol);
    }
  }
}

bool amdgcn_link_image(Build *build, const Text *object, Text *image) {
  Strings options = {0};
  PUSH(options, "--no-undefined");
  return visit_symbols(object, read_descriptor, &build->entries) &&
         link_image(object, options, image);
}
