// The files that gpucc-info looks into. Their bytes last until it ends.
#ifndef TOOLS_INFO_INPUT_H
#define TOOLS_INFO_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
  const char *start;
  size_t size;
} Bytes;

typedef struct {
  const char *path;
  Bytes contents;
} Input;

// Each returns null, or why it cannot. The first also reads pipes, and "-" for standard input. The
// second is for a path that a file gives, and opens only a regular file.
const char *load_input(Input *input);
const char *load_member(Input *input);

static inline Bytes bytes_from(Bytes bytes, size_t offset) {
  return (Bytes){bytes.start + offset, bytes.size - offset};
}

static inline bool bytes_start_with(Bytes bytes, const char *prefix) {
  return bytes.size >= strlen(prefix) && memcmp(bytes.start, prefix, strlen(prefix)) == 0;
}

#endif
