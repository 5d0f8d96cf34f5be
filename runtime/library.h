// Opens a vendor's library at run time, so that a program starts on a machine without it.
#ifndef RUNTIME_LIBRARY_H
#define RUNTIME_LIBRARY_H

#include <gpucc/runtime.h>

#include <stddef.h>

typedef struct {
  const char *name;
  void **slot; // gets its address
} LibrarySymbol;

// Opens the first of `files`, a list that ends with null, that the system can load, and keeps it
// for good. If there is none, the message is "no DESCRIPTION: " and the system's reason.
gpucc_status library_open(const char *description, const char *const *files, void **library);

// Finds every symbol. The message says that `description` is too old if it lacks one.
gpucc_status library_bind(const char *description, void *library, const LibrarySymbol *symbols,
                          size_t count);

// Keeps the runtime's own code loaded after a dlclose of the plug-in that it was linked into. Call
// it before anything that outlives a call gets an address in that code, as a thread does.
void library_pin_runtime(void);

#endif
