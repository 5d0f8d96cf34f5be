// Bfloat16, single and paired. The tests are shared with half.c.
#include <cuda_bf16.h>

typedef __nv_bfloat16 Narrow;
typedef __nv_bfloat162 Pair;

#define FORMAT BFLOAT16
#define NAMED(before, after) before##bfloat16##after
#define BOTH_HALVES __bfloat162bfloat162

#include "narrow_arithmetic.h"
#include "narrow_conversions.h"
#include "narrow_threads.h"

TEST(known_encodings) {
  SAME(__bfloat16_as_ushort(__float2bfloat16(FLOAT(1))), 0x3f80);
  SAME(__bfloat16_as_ushort(__float2bfloat16(FLOAT(0.1F))), 0x3dcd);
  SAME(__bfloat16_as_ushort(__float2bfloat16(FLOAT(0x1.fefffep127F))), 0x7f7f);
  SAME(__bfloat16_as_ushort(__float2bfloat16(FLOAT(0x1.ffp127F))), 0x7f80);
  // Dropping the low bits of this NaN would leave an infinity.
  HOLDS(__hisnan(__float2bfloat16_rz(float_of_bits(UINT(0x7f800001)))));
  // By way of a float, this would round twice, and down.
  SAME(__bfloat16_as_ushort(__int2bfloat16_rn(INT((1 << 30) + (1 << 22) + 1))), 0x4e81);
  SAME(__bfloat16_as_ushort(__float2bfloat16(FLOAT(0x1.8p-133F))), 0x0002);
}

TEST(known_encodings_with_doubles) {
  // By way of a float, this would round twice, and down.
  SAME(__bfloat16_as_ushort(__double2bfloat16(DOUBLE(1 + 0x1p-8 + 0x1p-40))), 0x3f81);
}

TEST(other_names) {
  HAS_TYPE(__float2bfloat16(1), nv_bfloat16);
  HAS_TYPE(__float2bfloat162_rn(1), nv_bfloat162);
}
