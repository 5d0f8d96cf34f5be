// Copies of a fuzzer's input.
#include "tests/fuzz/fuzz.h"

#include "fatbin/format.h"

#include <string.h>

enum { MAX_SEALED = 8 };

void *exact_copy(const void *bytes, size_t size) {
  void *copy = malloc(size > 0 ? size : 1);
  REQUIRE(copy);
  return memcpy(copy, bytes, size);
}

// The later ones come first, since they may be inside this one.
static void seal(unsigned char *bytes, const unsigned char *end, int count) {
  unsigned char *start = memmem(bytes, (size_t)(end - bytes), FATBIN_MAGIC, MAGIC_BYTES);
  if (count == 0 || !start || end - start < HEADER_BYTES) {
    return;
  }
  seal(start + 1, end, count - 1);
  size_t room = (size_t)(end - start);
  uint64_t claimed = number_at(start + SIZE_OFFSET, sizeof claimed);
  uint32_t checksum = fatbin_checksum(start, claimed < room ? claimed : room);
  memcpy(start + CHECKSUM_OFFSET, &checksum, sizeof checksum);
}

void *sealed_copy(const uint8_t *input, size_t size) {
  unsigned char *copy = exact_copy(input, size);
  seal(copy, copy + size, MAX_SEALED);
  return copy;
}
