// The bitcode of LLVM 14.
#ifndef CODEGEN_AIR_FORMAT_BITCODE_H
#define CODEGEN_AIR_FORMAT_BITCODE_H

#include "codegen/air/format/bitstream.h"
#include "codegen/air/format/typed.h"

// With Apple's wrapper and its padding.
Text air_write_bitcode(const TypedModule *module);

// The records inside a function's block. `first_local` is the number of its first value.
void air_write_body(Bitstream *stream, const Function *function, unsigned first_local);

// 0 is none.
static inline unsigned encode_alignment(unsigned bytes) {
  return bytes > 0 ? __builtin_ctz(bytes) + 1 : 0;
}

// The magnitude, and then the sign in the lowest bit.
static inline uint64_t encode_signed(uint64_t bits) {
  return (int64_t)bits < 0 ? (-bits << 1) | 1 : bits << 1;
}

#endif
