// Takes a .metallib apart, and accounts for each of its bytes. It shares nothing with gpucc's
// writer but SHA-256, and accepts what Apple's compiler writes for macOS.
#ifndef TESTS_METAL_COMMON_CONTAINER_H
#define TESTS_METAL_COMMON_CONTAINER_H

#include "fatbin/sha256.h"
#include "tests/metal/executor.h"

enum { FUNCTION_KERNEL = 2, UUID_BYTES = 16 };

typedef struct {
  const unsigned char *bytes;
  uint64_t size;
} Span;

typedef struct {
  unsigned major, minor;
} Version;

typedef struct {
  const char *name;
  unsigned type;
  Version air, language;
  Digest hash;
  Span module; // with its wrapper and padding
} ContainerFunction;

typedef struct {
  unsigned patch;            // the container's version is 1.2.patch
  Version macos;             // 0.0 before 1.2.6
  const unsigned char *uuid; // or null
  ContainerFunction *functions;
  size_t function_count;
} Container;

// The result points into the file. Free its `functions`, even after a failure.
bool read_container(Span file, Container *container, ExecutorError *error);

// The major version of the first macOS with that version of AIR, or 0 if there is none.
unsigned macos_of_air(Version air);

#endif
