// SHA-256, as in FIPS 180-4. The runtime may depend on no library that has it.
#ifndef FATBIN_SHA256_H
#define FATBIN_SHA256_H

#include <stddef.h>

enum { DIGEST_BYTES = 32 };

typedef struct {
  unsigned char bytes[DIGEST_BYTES];
} Digest;

typedef struct {
  const void *bytes;
  size_t size;
} Piece;

// The hash of the pieces, one after the other.
Digest sha256(const Piece *pieces, size_t count);

#endif
