// The codes that put each type's elements in order.
#include "libs/array/key_order.h"

#include "libs/array/types.h"

#include <limits.h>

static uint64_t nans_of_each_sign(gpucc_type type) {
  return ((uint64_t)1 << fraction_bits(type, (int)gpucc_type_size(type))) - 1;
}

// Once its negative half is folded, a float's bits are in order as a signed integer, with NaNs at
// both ends. The offset takes those at the low end round to the high one.
KeyCode ascending_code(gpucc_type type) {
  uint64_t sign = (uint64_t)1 << (gpucc_type_size(type) * CHAR_BIT - 1);
  if (is_float(type)) {
    return (KeyCode){.sign = sign, .magnitude = sign - 1, .offset = sign - nans_of_each_sign(type)};
  }
  return (KeyCode){.offset = is_signed_integer(type) ? sign : 0};
}

// The complement of x + offset is that of x, less the offset.
KeyCode descending_code(gpucc_type type) {
  KeyCode code = ascending_code(type);
  code.reversal = UINT64_MAX;
  code.offset = -code.offset;
  return code;
}

KeyCode descending_code_with_nans_last(gpucc_type type) {
  KeyCode code = descending_code(type);
  code.offset -= 2 * nans_of_each_sign(type);
  return code;
}
