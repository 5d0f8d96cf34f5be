// An image is an ELF shared object that needs nothing but the C library.
#include "codegen/cpu/link.h"

#include "codegen/link.h"
#include "support/diagnostic.h"
#include "support/temporary.h"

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
static void check_import(LLVMBinaryRef binary, LLVMSymbolIteratorRef symbol, void *is_first) {
  const char *name = LLVMGetSymbolName(symbol);
  // The first symbol is the source file's name.
  if (!*(bool *)is_first && is_undefined(binary, symbol) && !cpu_is_imported(name)) {
    report_error(NOWHERE, "the CPU code needs the helper '%s', which gpucc does not have", name);
  }
  *(bool *)is_first = false;
}

// The linker records a need for a library only if it is given one. An empty one of the right name
// serves for any processor and any version.
static const char *create_libm_stand_in(const char *emulation) {
  const char *empty = temporary_file("empty", "", 0);
  const char *library = empty ? temporary_path("libm.so") : NULL;
  Strings arguments = {0};
  PUSH_STRINGS(arguments, "-m", emulation, "--soname=libm.so.6", empty);
  return library && link_shared(library, arguments) ? library : NULL;
}

bool cpu_link(const Text *object, const char *emulation, Text *image) {
  bool is_first = true;
  const char *libm =
      visit_symbols(object, check_import, &is_first) ? create_libm_stand_in(emulation) : NULL;
  Strings arguments = {0};
  PUSH_STRINGS(arguments, "-m", emulation, "--Bsymbolic", "--eh-frame-hdr", "-z", "noexecstack",
               libm);
  return libm && link_image(object, arguments, image);
}
