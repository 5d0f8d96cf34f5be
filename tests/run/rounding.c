// Arithmetic and conversions in each rounding mode, against the host's processor in that mode. No
// flag may change them.
// FLAGS: -ffast-math
#include <stdint.h>

enum { SAMPLES = 4096, MODES = 4 };

typedef struct {
  double d[3];
  float f[3];
  int64_t n;
} Input;

typedef union {
  double as_double;
  float as_float;
  uint32_t as_uint32_t;
  uint64_t as_uint64_t;
} Result;

// X(intrinsic, type of the result, arguments, the same in C)
#define EACH_FOR_TYPE(X, T, v, prefix, fused, f)                                                   \
  X(prefix##add, T, (v[0], v[1]), v[0] + v[1])                                                     \
  X(prefix##sub, T, (v[0], v[1]), v[0] - v[1])                                                     \
  X(prefix##mul, T, (v[0], v[1]), v[0] * v[1])                                                     \
  X(prefix##div, T, (v[0], v[1]), v[0] / v[1])                                                     \
  X(prefix##rcp, T, (v[0]), 1 / v[0])                                                              \
  X(prefix##sqrt, T, (v[0]), sqrt##f(v[0]))                                                        \
  X(fused, T, (v[0], v[1], v[2]), fma##f(v[0], v[1], v[2]))                                        \
  X(__##T##2int, uint32_t, (v[0]), saturate(v[0], sizeof(T), 32, true))                            \
  X(__##T##2uint, uint32_t, (v[0]), saturate(v[0], sizeof(T), 32, false))                          \
  X(__##T##2ll, uint64_t, (v[0]), saturate(v[0], sizeof(T), 64, true))                             \
  X(__##T##2ull, uint64_t, (v[0]), saturate(v[0], sizeof(T), 64, false))                           \
  X(__ll2##T, T, (in->n), (T)in->n)                                                                \
  X(__ull2##T, T, (in->n), (T)(Exact)(uint64_t)in->n)
#define EACH_OF_FLOATS(X)                                                                          \
  EACH_FOR_TYPE(X, float, in->f, __f, __fmaf, f)                                                   \
  X(__int2float, float, ((int)in->n), (float)(int)in->n)                                           \
  X(__uint2float, float, ((unsigned)in->n), (float)(Exact)(unsigned)in->n)
#define EACH_OF_DOUBLES(X)                                                                         \
  EACH_FOR_TYPE(X, double, in->d, __d, __fma, )                                                    \
  X(__double2float, float, (in->d[0]), (float)in->d[0])
#define EACH(X) EACH_OF_FLOATS(X) EACH_OF_DOUBLES(X)

#define INDEX(name, T, arguments, reference) INDEX##name,
enum { EACH(INDEX) OPERATIONS };
typedef Result Results[OPERATIONS][MODES];

// The compiler sees these, and may work the results out itself.
static const Input CONSTANTS[] = {
    {{__builtin_nan(""), 1, 1}, {__builtin_nanf(""), 1, 1}, INT64_MAX},
    {{1e30, -1e30, 1}, {1e30F, -1e30F, 1}, -16777217},
    {{-2.5, 3, 1e-30}, {-2.5F, 3, 1e-30F}, 0},
    {{-0.0, 0, 0}, {-0.0F, 0, 0}, INT64_MIN + 1},
};
enum { CONSTANT_COUNT = sizeof CONSTANTS / sizeof *CONSTANTS };

#ifdef __GPUCC__

#define COMPUTE(name, T, arguments, reference)                                                     \
  out[INDEX##name][0].as_##T = name##_rn arguments;                                                \
  out[INDEX##name][1].as_##T = name##_rz arguments;                                                \
  out[INDEX##name][2].as_##T = name##_ru arguments;                                                \
  out[INDEX##name][3].as_##T = name##_rd arguments;

#define DEFINE_KERNELS(name, EACH_OF_THEM)                                                         \
  static __forceinline__ void compute_##name(const Input *in, Results out){EACH_OF_THEM(COMPUTE)}  \
  __global__ void variable_##name(const void *in, void *out) {                                     \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                                                 \
    compute_##name((const Input *)in + i, ((Results *)out)[i]);                                    \
  }                                                                                                \
  __global__ void constant_##name(void *out) {                                                     \
    _Pragma("unroll") for (int i = 0; i < CONSTANT_COUNT; i++) {                                   \
      compute_##name(&CONSTANTS[i], ((Results *)out)[i]);                                          \
    }                                                                                              \
  }
DEFINE_KERNELS(floats, EACH_OF_FLOATS)
DEFINE_KERNELS(doubles, EACH_OF_DOUBLES)

// The square of x needs more bits than a float has, and is `square` without them.
__global__ void unfused(float x, float y, float square, float large, float *out) {
  out[0] = __fmul_rn(x, x) - square;
  out[1] = __fsub_rn(y * y, square);
  out[2] = __fadd_rn(x, large) - large;
  out[3] = __fmaf_rn(x, 1, large) - large;
  out[4] = __fadd_rn(-square * 0x1p-100F * 0x1p-27F, 0);
}

__global__ void widened(int n, double *out) {
  out[0] = __int2double_rn(n);
  out[1] = __uint2double_rn(n);
}

#else
#include "harness.h"
#include "rounding.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>

// x86-64 has no instruction for an unsigned integer, and a compiler's sequence may ignore the mode.
#ifdef __x86_64__
typedef long double Exact;
#else
typedef uint64_t Exact;
#endif

// As PTX's manual defines cvt.
static uint64_t saturate(double x, size_t source_bytes, int bits, bool is_signed) {
  if (isnan(x)) {
    return source_bytes == 4 && bits == 32 ? 0 : (uint64_t)1 << (bits - 1);
  }
  double range = ldexp(1, bits - is_signed);
  double whole = fmax(nearbyint(x), is_signed ? -range : 0);
  if (whole >= range) {
    return UINT64_MAX >> (64 - bits + is_signed);
  }
  return is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

static bool is_same(Result got, Result wanted, const char *type) {
  if (strcmp(type, "float") == 0 && isnan(wanted.as_float)) {
    return isnan(got.as_float);
  }
  if (strcmp(type, "float") == 0 && may_flush(wanted.as_float)) {
    return true;
  }
  if (strcmp(type, "double") == 0 && isnan(wanted.as_double)) {
    return isnan(got.as_double);
  }
  return got.as_uint64_t == wanted.as_uint64_t;
}

// The accesses are volatile to keep the arithmetic between the changes of mode.
static void check(const volatile Input *in, Results got, bool has_doubles) {
  static const int HOST_MODES[MODES] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  for (int mode = 0; mode < MODES; mode++) {
    volatile Results wanted = {0};
    fesetround(HOST_MODES[mode]);
#define COMPUTE(name, T, arguments, reference) wanted[INDEX##name][mode].as_##T = reference;
    EACH(COMPUTE)
    fesetround(FE_TONEAREST);
#define COMPARE(name, T, arguments, reference)                                                     \
  EXPECT(is_same(got[INDEX##name][mode], wanted[INDEX##name][mode], #T),                           \
         "%s_r%c gives %#" PRIx64 ", not %#" PRIx64 ", for %a %a %a, or %a %a %a, or %" PRId64,    \
         #name, "nzud"[mode], got[INDEX##name][mode].as_uint64_t,                                  \
         wanted[INDEX##name][mode].as_uint64_t, in->f[0], in->f[1], in->f[2], in->d[0], in->d[1],  \
         in->d[2], in->n);
    if (!may_flush(in->f[0]) && !may_flush(in->f[1]) && !may_flush(in->f[2])) {
      EACH_OF_FLOATS(COMPARE)
    }
    if (has_doubles) {
      EACH_OF_DOUBLES(COMPARE)
    }
  }
}

// Long runs of equal bits make exact results, ties and carries common.
static int64_t random_integer(void) {
  uint64_t bits = (uint64_t)random_bits() << 32 | random_bits();
  bits = bits >> random_bits() % 64 << random_bits() % 64;
  bits += random_bits() % 4 == 0;
  return (int64_t)(random_bits() % 2 ? bits : -bits);
}

static double random_real(int max_exponent) {
  static const double SPECIAL[] = {0,   -0.0,   INFINITY, -INFINITY, NAN,    1,       -1,
                                   0.5, 0x1p31, 0x1p32,   0x1p63,    0x1p64, -0x1p31, -0x1p63};
  int exponent = 0;
  double fraction = frexp((double)random_integer(), &exponent);
  switch (random_bits() % 8) {
  case 0:
    return SPECIAL[random_bits() % LENGTH(SPECIAL)];
  case 1:
    return ldexp(fraction, max_exponent - (int)(random_bits() % 3));
  case 2:
    return ldexp(fraction, -max_exponent + 4 - (int)(random_bits() % 56));
  case 3:
    return ldexp(fraction, (int)(random_bits() % (2 * max_exponent)) - max_exponent);
  default:
    return ldexp(fraction, (int)(random_bits() % 70) - 4);
  }
}

static Input random_input(void) {
  Input in = {.n = random_integer()};
  for (int i = 0; i < 3; i++) {
    in.d[i] = random_real(random_bits() % 4 ? 1024 : 128);
    in.f[i] = (float)random_real(128);
  }
  if (random_bits() % 4 == 0) {
    in.d[2] = -in.d[0] * in.d[1];
    in.f[2] = -in.f[0] * in.f[1];
  }
  return in;
}

static void test_variables(void) {
  static Input in[SAMPLES];
  static Results got[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) {
    in[i] = random_input();
  }
  void *out = ZEROS(got);
  const void *inputs = UPLOAD(in);
  const gpucc_config config = gpucc_cover_1d(SAMPLES, 128);
  OK(variable_floats_launch(config, inputs, out));
  bool has_doubles = RUNS_UNLESS_ON_METAL(variable_doubles_launch(config, inputs, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < SAMPLES; i++) {
    check(&in[i], got[i], has_doubles);
  }
}

static void test_constants(void) {
  static Results got[CONSTANT_COUNT];
  void *out = ZEROS(got);
  OK(constant_floats_launch(blocks_of(1, 1), out));
  bool has_doubles = RUNS_UNLESS_ON_METAL(constant_doubles_launch(blocks_of(1, 1), out));
  DOWNLOAD(got, out);
  for (int i = 0; i < CONSTANT_COUNT; i++) {
    check(&CONSTANTS[i], got[i], has_doubles);
  }
}

static void test_unfused(void) {
  float got[5];
  float *out = OUTPUT(got);
  OK(unfused_launch(blocks_of(1, 1), 1 + 0x1p-12F, 1 + 0x1p-12F, 1 + 0x1p-11F, 0x1p30F, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < 4; i++) {
    SAME_AT(got, i, 0);
  }
  if (keeps_subnormals()) {
    SAME(got[4], -(1 + 0x1p-11) * 0x1p-127);
  }
}

static void test_widened(void) {
  double got[2];
  double *out = OUTPUT(got);
  if (RUNS_UNLESS_ON_METAL(widened_launch(blocks_of(1, 1), -3, out))) {
    DOWNLOAD(got, out);
    SAME(got[0], -3);
    SAME(got[1], 0x1p32 - 3);
  }
}

int main(void) {
  test_variables();
  test_constants();
  test_unfused();
  test_widened();
}
#endif
