// Opens a vendor's library, and fills in a table of its functions.
#include "runtime/library.h"

#include "runtime/error.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

// The loader's message begins with the file that it could not use, which may be a dependency.
static bool is_simply_absent(const char *file, const char *reason) {
  size_t length = strlen(file);
  return strncmp(reason, file, length) == 0 && strstr(reason + length, "No such file");
}

gpucc_status library_open(const char *description, const char *const *files, void **library) {
  for (const char *const *file = files; *file; file++) {
    *library = dlopen(*file, RTLD_NOW | RTLD_LOCAL);
    if (*library) {
      return GPUCC_OK;
    }
    // A file that is there and broken is what the user needs to hear of.
    const char *reason = dlerror();
    if (file == files || !is_simply_absent(*file, reason)) {
      error_set("no %s: %s", description, reason);
    }
  }
  return GPUCC_ERROR_NO_DEVICE;
}

gpucc_status library_bind(const char *description, void *library, const LibrarySymbol *symbols,
                          size_t count) {
  for (const LibrarySymbol *symbol = symbols; symbol < symbols + count; symbol++) {
    *symbol->slot = dlsym(library, symbol->name);
    if (!*symbol->slot) {
      return FAIL(GPUCC_ERROR_NO_DEVICE, "the %s is too old: it lacks %s", description,
                  symbol->name);
    }
  }
  return GPUCC_OK;
}

void library_pin_runtime(void) {
  static const char INSIDE = 0;
  Dl_info library;
  if (dladdr(&INSIDE, &library) && !dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD)) {
    dlerror(); // It is the main program.
  }
}
