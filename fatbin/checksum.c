// CRC-32 as in ISO 3309 and zlib. The runtime may not depend on zlib.
#include "fatbin/format.h"

#include <limits.h>

static const uint32_t REFLECTED_POLYNOMIAL = 0xedb88320;

uint32_t fatbin_checksum(const unsigned char *fatbin, size_t size) {
  uint32_t table[UCHAR_MAX + 1];
  for (uint32_t byte = 0; byte <= UCHAR_MAX; byte++) {
    uint32_t remainder = byte;
    for (int bit = 0; bit < CHAR_BIT; bit++) {
      remainder = (remainder >> 1) ^ (remainder & 1 ? REFLECTED_POLYNOMIAL : 0);
    }
    table[byte] = remainder;
  }

  uint32_t sum = UINT32_MAX;
  for (size_t i = SIZE_OFFSET; i < size; i++) {
    sum = (sum >> CHAR_BIT) ^ table[(sum ^ fatbin[i]) & UCHAR_MAX];
  }
  return ~sum;
}
