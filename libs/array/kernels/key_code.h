// A reversible code that turns the bits of any element into an unsigned number of the same width,
// such that the numbers are in the order wanted. Sorts, and scans for extremes, work on these, and
// so need kernels for each width and not for each type.
#ifndef LIBS_ARRAY_KERNELS_KEY_CODE_H
#define LIBS_ARRAY_KERNELS_KEY_CODE_H

#include <gpucc/array_types.h>

#include <stdint.h>

// 0 for an integer type. `bytes` is the type's size, which a kernel knows as a constant.
static inline int fraction_bits(gpucc_type type, int bytes) {
  if (bytes == sizeof(uint16_t) && type >= GPUCC_HALF) {
    return type == GPUCC_HALF ? 10 : 7;
  }
  if (bytes >= (int)sizeof(float) && type >= GPUCC_FLOAT) {
    return bytes == sizeof(float) ? 23 : 52;
  }
  return 0;
}

// All zeros leave the bits as they are.
typedef struct {
  uint64_t sign;      // of a float, whose bits rise with its magnitude
  uint64_t magnitude; // the bits below it, which a negative float has inverted
  uint64_t reversal;  // all ones to reverse the order
  uint64_t offset;    // turns the circle of numbers until the first element is at 0
} KeyCode;

// Only the element's own width of each result has a meaning.
#define KEY_FOLD(Word, code, bits)                                                                 \
  ((bits) & (Word)(code).sign ? (bits) ^ (Word)(code).magnitude : (bits))

#define DEFINE_KEY_CODE(Word, encode, decode)                                                      \
  static inline Word encode(KeyCode code, Word bits) {                                             \
    return (KEY_FOLD(Word, code, bits) ^ (Word)code.reversal) + (Word)code.offset;                 \
  }                                                                                                \
  static inline Word decode(KeyCode code, Word key) {                                              \
    Word folded = (key - (Word)code.offset) ^ (Word)code.reversal;                                 \
    return KEY_FOLD(Word, code, folded);                                                           \
  }

DEFINE_KEY_CODE(uint32_t, encode_32, decode_32)
DEFINE_KEY_CODE(uint64_t, encode_64, decode_64)

#endif
