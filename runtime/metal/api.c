// Loads Apple's libraries, and registers the selectors.
#include "runtime/metal/api.h"

#include "runtime/library.h"

// macOS also looks for a bare name in the current folder. Other systems do not, and there a bare
// name lets a substitute be found.
#ifdef __APPLE__
#define FILE_IN(folder, name) folder name
#else
#define FILE_IN(folder, name) name
#endif
#define LIBRARY(name) FILE_IN("/usr/lib/", name)
#define FRAMEWORK(name) FILE_IN("/System/Library/Frameworks/" name ".framework/", name)

#define SYMBOL(name) {#name, (void **)&metal.name}

enum { MAX_SYMBOLS = 5 };

static const struct {
  const char *description, *file;
  LibrarySymbol symbols[MAX_SYMBOLS];
} LIBRARIES[] = {
    {"Objective-C runtime of macOS",
     LIBRARY("libobjc.A.dylib"),
     {SYMBOL(objc_getClass), SYMBOL(sel_registerName), SYMBOL(objc_msgSend),
      SYMBOL(objc_autoreleasePoolPush), SYMBOL(objc_autoreleasePoolPop)}},
    {"system library",
     LIBRARY("libSystem.B.dylib"),
     {SYMBOL(dispatch_data_create), SYMBOL(dispatch_release)}},
    {"Foundation framework", FRAMEWORK("Foundation"), {{0}}},
    // Without it, Metal may show no device to a program that has no windows.
    {"CoreGraphics framework", FRAMEWORK("CoreGraphics"), {{0}}},
    {"IOKit framework",
     FRAMEWORK("IOKit"),
     {SYMBOL(IOServiceMatching), SYMBOL(IOServiceGetMatchingService),
      SYMBOL(IORegistryEntryCreateCFProperty), SYMBOL(IOObjectRelease)}},
    {"Metal framework", FRAMEWORK("Metal"), {SYMBOL(MTLCopyAllDevices)}},
};

MetalApi metal;

static gpucc_status open_library(const char *description, const char *file,
                                 const LibrarySymbol *symbols) {
  size_t count = 0;
  while (count < MAX_SYMBOLS && symbols[count].name) {
    count++;
  }
  void *library = NULL;
  gpucc_status status = library_open(description, (const char *[]){file, NULL}, &library);
  return status == GPUCC_OK ? library_bind(description, library, symbols, count) : status;
}

#define REGISTER_MESSAGE(message, spelling, ...)                                                   \
  metal.message.send = (__typeof__(metal.message.send))metal.objc_msgSend;                         \
  metal.message.selector = metal.sel_registerName(spelling);

gpucc_status metal_open(void) {
  for (size_t i = 0; i < sizeof LIBRARIES / sizeof *LIBRARIES; i++) {
    gpucc_status status =
        open_library(LIBRARIES[i].description, LIBRARIES[i].file, LIBRARIES[i].symbols);
    if (status != GPUCC_OK) {
      return status;
    }
  }
  METAL_MESSAGES(REGISTER_MESSAGE)
  return GPUCC_OK;
}

Object metal_string(const char *text) {
  return SEND(metal.objc_getClass("NSString"), make_string, text);
}

const char *metal_error_text(Object error) {
  const char *text = SEND(SEND(error, description), text);
  return text ? text : "Metal gives no reason";
}
