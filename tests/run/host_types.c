// Vector and 16-bit types, passed between host and kernel. tests/driver/types.test also builds this
// file as C++, and beside CUDA's headers.
#ifdef __GPUCC__

typedef struct {
  char tag;
  half2 pair;
  nv_bfloat16 singles[3];
  double4 wide;
} Mixed;

__global__ void by_value(char3 a, half b, float4 c, nv_bfloat162 d, dim3 e, half2 f, Mixed g,
                         float *out, double *wide) {
  const float values[] = {a.z, b, c.x, c.w, d.x, d.y, e.y, f.y, g.tag, g.pair.y, g.singles[2]};
  memcpy(out, values, sizeof values);
  *wide = g.wide.w;
}

__global__ void narrow(const double *in, half *halves, nv_bfloat16 *bfloats) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  halves[i] = __double2half(in[i]);
  bfloats[i] = __double2bfloat16(in[i]);
}

__global__ void widen(float2 *widened) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  widened[i] =
      make_float2(__ushort_as_half((unsigned short)i), __ushort_as_bfloat16((unsigned short)i));
}

#else
#include "host_types.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 16 };

// harness.h is C only.
#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__))

static void fail(int line) {
  fprintf(stderr, "%s:%d: failed. %s\n", __FILE__, line, gpucc_last_error());
  exit(1);
}

static void *allocate(size_t bytes) {
  void *buffer = NULL;
  EXPECT(gpucc_alloc(&buffer, bytes) == GPUCC_OK);
  return buffer;
}

static bool is_on_metal(void) {
  const gpucc_device_info *info = NULL;
  EXPECT(gpucc_get_device_info(0, &info) == GPUCC_OK);
  return strcmp(info->backend, "metal") == 0;
}

static void test_by_value(void) {
  float got[11];
  double wide = 0;
  double *wide_out = (double *)allocate(sizeof wide);
  float *out = (float *)allocate(sizeof got);
  const dim3 size = {1, 7, 1};
  static Mixed mixed;
  mixed.tag = 9;
  mixed.pair = __floats2half2_rn(0, 10);
  mixed.singles[2] = __float2bfloat16(11);
  mixed.wide.w = 12;
  EXPECT(by_value_launch(gpucc_cover_1d(1, 1), make_char3(0, 0, 1), __float2half(2),
                         make_float4(3, 0, 0, 4), __floats2bfloat162_rn(5, 6), size,
                         __floats2half2_rn(0, 8), mixed, out, wide_out) == GPUCC_OK);
  EXPECT(gpucc_copy(got, out, sizeof got) == GPUCC_OK);
  for (int i = 0; i < 11; i++) {
    EXPECT(got[i] == (float)i + 1);
  }
  EXPECT(gpucc_copy(&wide, wide_out, sizeof wide) == GPUCC_OK && wide == 12);
}

// From IEEE 754's definitions, by the C library's arithmetic.
static double value_of(int bits, int fraction_bits) {
  int bias = (1 << (14 - fraction_bits)) - 1;
  int exponent = (bits & 0x7fff) >> fraction_bits;
  int fraction = bits & ((1 << fraction_bits) - 1);
  double magnitude = exponent == 0
                         ? ldexp(fraction, 1 - bias - fraction_bits)
                         : ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
  if (exponent == 2 * bias + 1) {
    magnitude = fraction == 0 ? INFINITY : NAN;
  }
  return bits >> 15 ? -magnitude : magnitude;
}

static double rounded(double x, int fraction_bits) {
  int bias = (1 << (14 - fraction_bits)) - 1;
  if (!isfinite(x) || x == 0) {
    return x;
  }
  int unit = (ilogb(x) > 1 - bias ? ilogb(x) : 1 - bias) - fraction_bits;
  double result = ldexp(rint(ldexp(x, -unit)), unit);
  return fabs(result) < ldexp(2, bias) ? result : copysign(INFINITY, x);
}

static bool is_same(double x, double y) {
  return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}

// The inputs are the ties between neighbours of one of the types, and the doubles beside them.
static void test_conversions(int fraction_bits, double towards) {
  static double in[COUNT];
  static half halves[COUNT];
  static nv_bfloat16 bfloats[COUNT];
  for (int i = 0; i < COUNT; i++) {
    double next = isinf(value_of(i + 1, fraction_bits))
                      ? 2 * value_of(i, fraction_bits) - value_of(i - 1, fraction_bits)
                      : value_of(i + 1, fraction_bits);
    in[i] = (value_of(i, fraction_bits) + next) / 2;
    in[i] = towards == 0 ? in[i] : nextafter(in[i], towards);
  }
  void *buffers[] = {allocate(sizeof in), allocate(sizeof halves), allocate(sizeof bfloats)};
  EXPECT(!gpucc_copy(buffers[0], in, sizeof in));
  gpucc_status status = narrow_launch(gpucc_cover_1d(COUNT, 256), (double *)buffers[0],
                                      (half *)buffers[1], (nv_bfloat16 *)buffers[2]);
  EXPECT(status == (is_on_metal() ? GPUCC_ERROR_NO_IMAGE : GPUCC_OK));
  EXPECT(!gpucc_copy(halves, buffers[1], sizeof halves) &&
         !gpucc_copy(bfloats, buffers[2], sizeof bfloats));
  for (int i = 0; i < COUNT; i++) {
    EXPECT(is_same(__half2float(__double2half(in[i])), rounded(in[i], 10)));
    EXPECT(is_same(__bfloat162float(__double2bfloat16(in[i])), rounded(in[i], 7)));
    if (status == GPUCC_OK) {
      EXPECT(is_same(__half2float(halves[i]), rounded(in[i], 10)));
      EXPECT(is_same(__bfloat162float(bfloats[i]), rounded(in[i], 7)));
    }
  }
}

static void test_widening(void) {
  static float2 widened[COUNT];
  float2 *out = (float2 *)allocate(sizeof widened);
  EXPECT(!widen_launch(gpucc_cover_1d(COUNT, 256), out));
  EXPECT(!gpucc_copy(widened, out, sizeof widened));
  for (int i = 0; i < COUNT; i++) {
    EXPECT(is_same(widened[i].x, value_of(i, 10)) && is_same(widened[i].y, value_of(i, 7)));
  }
}

int main(void) {
  test_by_value();
  test_widening();
  for (int direction = -1; direction <= 1; direction++) {
    test_conversions(10, direction * 1e300);
    test_conversions(7, direction * 1e300);
  }
}
#endif
