// The constants of the encoding, which the reader and the writer share.
#ifndef FATBIN_FORMAT_H
#define FATBIN_FORMAT_H

#include <stddef.h>
#include <stdint.h>

// The high bit and the line ending show when a transfer has treated the file as text.
#define FATBIN_MAGIC "\x89GPUCC\r\n"

enum {
  MAGIC_BYTES = 8,
  VERSION_OFFSET = 8,
  CHECKSUM_OFFSET = 12,
  SIZE_OFFSET = 16,
  HEADER_BYTES = 32,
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

// The CRC-32 of a whole fat binary, which covers every byte after the checksum's own field.
uint32_t fatbin_checksum(const unsigned char *fatbin, size_t size);

#endif
