// The constants of the encoding, which those that read, write and search for it share.
#ifndef FATBIN_FORMAT_H
#define FATBIN_FORMAT_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

// The high bit and the line ending show when a transfer has treated the file as text.
#define FATBIN_MAGIC "\x89GPUCC\r\n"

enum {
  MAGIC_BYTES = 8,
  VERSION_OFFSET = 8,
  CHECKSUM_OFFSET = 12,
  SIZE_OFFSET = 16,
  RESERVED_OFFSET = 24,
  HEADER_BYTES = 32,
  RECORD_HEADER_BYTES = 16,
};

typedef enum {
  RECORD_ORIGIN = 1,
  RECORD_KERNEL = 2,
  RECORD_IMAGE = 3,
  RECORD_VARIANT = 4,
  RECORD_VARIABLE = 5,
  RECORD_DATA = 6,
} RecordTag;

// A reader that does not know a record with this flag must refuse the file. It skips other ones.
enum { RECORD_REQUIRED = 1 };

// 0 if `bytes` is null.
static inline uint64_t number_at(const unsigned char *bytes, size_t width) {
  uint64_t value = 0;
  for (size_t i = 0; bytes && i < width; i++) {
    value |= (uint64_t)bytes[i] << (i * CHAR_BIT);
  }
  return value;
}

// The CRC-32 of a whole fat binary, which covers every byte after the checksum's own field.
uint32_t fatbin_checksum(const unsigned char *fatbin, size_t size);

#endif
