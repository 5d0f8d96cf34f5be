// Half precision, single and paired. The tests are shared with bfloat16.c.
#include <cuda_fp16.h>

typedef __half Narrow;
typedef __half2 Pair;

#define FORMAT BINARY16
#define NAMED(before, after) before##half##after
#define BOTH_HALVES __half2half2

#include "narrow_arithmetic.h"
#include "narrow_conversions.h"
#include "narrow_threads.h"

TEST(known_encodings) {
  SAME(__half_as_ushort(__float2half(FLOAT(1))), 0x3c00);
  SAME(__half_as_ushort(__float2half(FLOAT(0.1F))), 0x2e66);
  SAME(__half_as_ushort(__float2half(FLOAT(65519.996F))), 0x7bff);
  SAME(__half_as_ushort(__float2half(FLOAT(65520))), 0x7c00);
  SAME(__half_as_ushort(__float2half(FLOAT(-0x1p-25F))), 0x8000);
  SAME(__half_as_ushort(__float2half(FLOAT(0x1.8p-24F))), 0x0002);
}

TEST(known_encodings_with_doubles) {
  // By way of a float, this would round twice and come out as 1.
  SAME(__half_as_ushort(__double2half(DOUBLE(1 + 0x1p-11 + 0x1p-40))), 0x3c01);
}

TEST(other_names) {
  HAS_TYPE(__float2half(1), half);
  HAS_TYPE(__float2half2_rn(1), half2);
}
