// An image is an ELF shared object that needs nothing but the C library.
#include "codegen/cpu/link.h"

#include "codegen/lld.h"
#include "ir/llvm.h"
#include "support/file.h"
#include "support/temporary.h"

#include <llvm-c/Object.h>

#include <errno.h>
#include <string.h>

// The maths here is exact, so every C library gives the same results. Only processors without the
// instructions need it.
static const char *const IMPORTS[] = {
    "memcpy", "memmove", "memset",    "ceil",       "ceilf",  "floor",      "floorf",
    "fma",    "fmaf",    "frexp",     "frexpf",     "ldexp",  "ldexpf",     "nearbyint",
    "rint",   "rintf",   "round",     "nearbyintf", "roundf", "trunc",      "truncf",
    "fmax",   "fmaxf",   "roundeven", "fmin",       "fminf",  "roundevenf",
};

bool cpu_is_imported(const char *name) {
  return IS_AMONG(name, IMPORTS);
}

static bool is_undefined(LLVMBinaryRef binary, LLVMSymbolIteratorRef symbol) {
  LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
  LLVMMoveToContainingSection(section, symbol);
  bool is_in_no_section = LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
  LLVMDisposeSectionIterator(section);
  return is_in_no_section;
}

// Whatever else the code generator has called would be missing when the image is loaded.
static bool check_imports(const Text *object) {
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(object->bytes, object->size, "", false);
  char *message = NULL;
  LLVMBinaryRef binary = LLVMCreateBinary(buffer, llvm_context(), &message);
  if (!binary) {
    return report_error(NOWHERE, "internal fault: the CPU object is invalid: %s", message);
  }
  LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
  // The first symbol is the source file's name.
  for (LLVMMoveToNextSymbol(symbol); !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol);
       LLVMMoveToNextSymbol(symbol)) {
    const char *name = LLVMGetSymbolName(symbol);
    if (is_undefined(binary, symbol) && !cpu_is_imported(name)) {
      report_error(NOWHERE, "the CPU code needs the helper '%s', which gpucc does not have", name);
    }
  }
  LLVMDisposeSymbolIterator(symbol);
  LLVMDisposeBinary(binary);
  LLVMDisposeMemoryBuffer(buffer);
  return error_count() == 0;
}

static bool link_shared(const char *emulation, const char *output, Strings inputs) {
  Strings command = {0};
  PUSH_STRINGS(command, "ld.lld", "--shared", "--threads=1", "-m", emulation, "-o", output);
  strings_extend(&command, inputs.items, inputs.count);
  const char *complaint = lld_link(&command);
  return !complaint || report_error(NOWHERE, "cannot link the CPU image: %s", complaint);
}

// The linker records a need for a library only if it is given one. An empty one of the right name
// serves for any processor and any version.
static const char *create_libm_stand_in(const char *emulation) {
  const char *empty = temporary_file("empty", "", 0);
  const char *library = empty ? temporary_path("libm.so") : NULL;
  Strings inputs = {0};
  PUSH_STRINGS(inputs, "--soname=libm.so.6", empty);
  return library && link_shared(emulation, library, inputs) ? library : NULL;
}

bool cpu_link(const Text *object, const char *emulation, Text *image) {
  const char *libm = check_imports(object) ? create_libm_stand_in(emulation) : NULL;
  const char *input = libm ? temporary_file("kernels.o", object->bytes, object->size) : NULL;
  if (!input) {
    return false;
  }
  const char *output = temporary_path("kernels.so");
  Strings inputs = {0};
  PUSH_STRINGS(inputs, "--Bsymbolic", "--eh-frame-hdr", "-z", "noexecstack", input, libm);
  return link_shared(emulation, output, inputs) &&
         (read_file(output, image) ||
          report_error(NOWHERE, "cannot read the linked CPU image: %s", strerror(errno)));
}
