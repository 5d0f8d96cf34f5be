// The arithmetic of scans. The kind is a constant in each kernel, so only one case of each of these
// functions remains there.
#ifndef LIBS_ARRAY_KERNELS_SCAN_TOTALS_H
#define LIBS_ARRAY_KERNELS_SCAN_TOTALS_H

#include "scan_jobs.h"
#include "words.h"

typedef struct {
  Combining combining;
  unsigned bytes; // of an element
} Kind;

// The bits of a running total: 64 for elements of that size, and otherwise 32. For every kind, 0 is
// the total of nothing.
typedef uint64_t Total;

static __forceinline__ bool is_wide(Kind kind) {
  return kind.bytes == sizeof(uint64_t);
}

static __forceinline__ unsigned total_bytes(Kind kind) {
  return is_wide(kind) ? sizeof(uint64_t) : sizeof(uint32_t);
}

static __forceinline__ Total combine(Kind kind, Total earlier, Total later) {
  if (kind.combining == ADD_INTEGERS) {
    return is_wide(kind) ? earlier + later : (uint32_t)earlier + (uint32_t)later;
  }
  if (kind.combining == TAKE_GREATER) {
    return is_wide(kind) ? max(earlier, later) : max((uint32_t)earlier, (uint32_t)later);
  }
#ifndef __GPUCC_AIR__
  if (is_wide(kind)) {
    return __double_as_longlong(__longlong_as_double((int64_t)earlier) +
                                __longlong_as_double((int64_t)later));
  }
#endif
  return __float_as_uint(__uint_as_float((uint32_t)earlier) + __uint_as_float((uint32_t)later));
}

// Narrow keys are compared at the top of their word, where their code's other bits have gone.
static __forceinline__ unsigned spare_bits(Kind kind) {
  return (total_bytes(kind) - kind.bytes) * __CHAR_BIT__;
}

// The test of a constant bit is cheaper. An integer's code has no magnitude to fold, and stays
// right.
static __forceinline__ KeyCode with_known_sign(Kind kind, KeyCode code) {
  code.sign = 1UL << (kind.bytes * __CHAR_BIT__ - 1);
  return code;
}

static __forceinline__ Total total_of(Kind kind, KeyCode code, uint64_t element) {
  if (kind.combining == TAKE_GREATER) {
    code = with_known_sign(kind, code);
    return is_wide(kind) ? encode_64(code, element)
                         : encode_32(code, (uint32_t)element) << spare_bits(kind);
  }
  if (kind.combining == ADD_BFLOATS) {
    return __float_as_uint(__bfloat162float(__ushort_as_bfloat16((uint16_t)element)));
  }
  if (kind.combining == ADD_FLOATS && kind.bytes == sizeof(half)) {
    return __float_as_uint(__half2float(__ushort_as_half((uint16_t)element)));
  }
  return element;
}

static __forceinline__ uint64_t element_of(Kind kind, KeyCode code, Total total) {
  if (kind.combining == TAKE_GREATER) {
    code = with_known_sign(kind, code);
    return is_wide(kind) ? decode_64(code, total)
                         : decode_32(code, (uint32_t)total >> spare_bits(kind));
  }
  if (kind.combining == ADD_BFLOATS) {
    return __bfloat16_as_ushort(__float2bfloat16(__uint_as_float((uint32_t)total)));
  }
  if (kind.combining == ADD_FLOATS && kind.bytes == sizeof(half)) {
    return __half_as_ushort(__float2half(__uint_as_float((uint32_t)total)));
  }
  return total;
}

// Adds an element to a total, and gives the total that belongs at that element.
static __forceinline__ Total advance(Kind kind, KeyCode code, bool is_exclusive, Total *total,
                                     uint64_t element) {
  Total before = *total;
  *total = combine(kind, before, total_of(kind, code, element));
  return is_exclusive ? before : *total;
}

#endif
