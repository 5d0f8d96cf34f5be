// Every maths function of the builtin table, against the host's library in long double.
#include <math.h>

enum { SAMPLES = 4096 };

#define CALL_1(function, x) function((x)[0])
#define CALL_2(function, x) function((x)[0], (x)[1])
#define CALL_3(function, x) function((x)[0], (x)[1], (x)[2])

#define BUILTIN(name, result, parameters, effect, description)

#ifdef __GPUCC__

// The float results are made twice, to test both spellings.
#define MATHS(name, arity, description)                                                            \
  __global__ void test_##name(const double (*in)[3], double (*out)[3]) {                           \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                                                 \
    const float narrow[] = {(float)in[i][0], (float)in[i][1], (float)in[i][2]};                    \
    _Static_assert(sizeof CALL_##arity(name, narrow) == sizeof(float), "it follows its type");     \
    out[i][0] = CALL_##arity(name, in[i]);                                                         \
    out[i][1] = CALL_##arity(name, narrow);                                                        \
    out[i][2] = CALL_##arity(name##f, narrow);                                                     \
  }
#define EXACT_MATHS(name, arity, intrinsic, description) MATHS(name, arity, description)
#include <gpucc/device/builtins.def>

// The two share their work where the library can.
#define TEST_SINCOS(name, result)                                                                  \
  __global__ void name(const double (*in)[3], double (*out)[3]) {                                  \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                                                 \
    double wide[2];                                                                                \
    float narrow[2][2];                                                                            \
    sincos(in[i][0], &wide[0], &wide[1]);                                                          \
    sincosf((float)in[i][0], &narrow[0][0], &narrow[0][1]);                                        \
    const float x = (float)in[i][0];                                                               \
    narrow[1][1] = cos(x);                                                                         \
    narrow[1][0] = sin(x);                                                                         \
    out[i][0] = wide[result];                                                                      \
    out[i][1] = narrow[0][result];                                                                 \
    out[i][2] = narrow[1][result];                                                                 \
  }
TEST_SINCOS(paired_sin, 0)
TEST_SINCOS(paired_cos, 1)

#else
#include "harness.h"
#include "maths.h"

#include <float.h>

static long double rsqrtl_reference(long double x) {
  return 1 / sqrtl(x);
}

// Reducing the argument first keeps the zeros exact.
static long double sinpil_reference(long double x) {
  long double half_turns = rintl(x);
  return x == 0 ? x : sinl(M_PIl * (x - half_turns)) * (fmodl(half_turns, 2) == 0 ? 1 : -1);
}

static long double cospil_reference(long double x) {
  return sinpil_reference(0.5L - fabsl(fmodl(x, 2)));
}

#define rsqrtl rsqrtl_reference
#define sinpil sinpil_reference
#define cospil cospil_reference

typedef struct {
  const char *name;
  gpucc_status (*launch)(gpucc_config config, const double (*in)[3], double (*out)[3]);
  long double (*reference)(const long double *x);
  bool is_exact;
} Function;

#define MATHS(name, arity, description)                                                            \
  static long double reference_##name(const long double *x) {                                      \
    return CALL_##arity(name##l, x);                                                               \
  }
#define EXACT_MATHS(name, arity, intrinsic, description) MATHS(name, arity, description)
#include <gpucc/device/builtins.def>

#define BUILTIN(name, result, parameters, effect, description)
#define MATHS(name, arity, description) {#name, test_##name##_launch, reference_##name, false},
#define EXACT_MATHS(name, arity, intrinsic, description)                                           \
  {#name, test_##name##_launch, reference_##name, true},
static const Function FUNCTIONS[] = {
    {"paired sin", paired_sin_launch, reference_sin, false},
    {"paired cos", paired_cos_launch, reference_cos, false},
#include <gpucc/device/builtins.def>
};

// The largest bound that the CUDA programming guide gives for one of these is 5, for erfc.
static const double MAX_ULPS = 5;
// A correctly rounded result, with room for the reference's own rounding.
static const double EXACT_ULPS = 0.501;

static double error_in_ulps(double got, long double wanted, bool is_float) {
  double rounded = is_float ? (float)wanted : (double)wanted;
  if (!isfinite(rounded) || !isfinite(got)) {
    return got == rounded || (isnan(got) && isnan(rounded)) ? 0 : INFINITY;
  }
  int least = is_float ? FLT_MIN_EXP : DBL_MIN_EXP;
  int exponent = wanted != 0 && ilogbl(wanted) + 1 > least ? ilogbl(wanted) + 1 : least;
  return (double)ldexpl(fabsl(got - wanted), (is_float ? FLT_MANT_DIG : DBL_MANT_DIG) - exponent);
}

static double sample(int index) {
  static const double SPECIAL[] = {0,     1,    -1,       0.5,       -2.5, 1e-42, 1e30, 3,   1e-310,
                                   1e300, 88.5, INFINITY, -INFINITY, NAN,  -1e9,  1.5,  -0.0};
  if (index < (int)(LENGTH(SPECIAL) * LENGTH(SPECIAL))) {
    return SPECIAL[random_bits() % LENGTH(SPECIAL)];
  }
  double fraction = (random_bits() + random_bits() / 0x1p32) / 0x1p31 - 1;
  return ldexp(fraction, (int)(random_bits() % 16) - 6);
}

// Returns whether the function is within its bound.
static bool check(const Function *function, double in[][3], double out[][3]) {
  double bound = function->is_exact ? EXACT_ULPS : MAX_ULPS;
  for (int i = 0; i < SAMPLES; i++) {
    for (int form = 0; form < 3; form++) {
      long double x[3];
      for (int k = 0; k < 3; k++) {
        x[k] = form > 0 ? (float)in[i][k] : in[i][k];
      }
      long double wanted = function->reference(x);
      double error = error_in_ulps(out[i][form], wanted, form > 0);
      // C leaves open which of two zeros fmin and fmax give.
      bool has_zero_of_x = x[0] == 0 && x[1] != 0 && wanted == 0;
      if (error > bound || (has_zero_of_x && !signbit(out[i][form]) != !signbit(wanted))) {
        fprintf(stderr, "%s%s(%Lg, %Lg, %Lg) is %.17g, not %.17Lg: %g ulps\n", function->name,
                form > 0 ? "f" : "", x[0], x[1], x[2], out[i][form], wanted, error);
        return false;
      }
    }
  }
  return true;
}

int main(void) {
  static double in[SAMPLES][3];
  static double out[SAMPLES][3];
  for (int i = 0; i < SAMPLES * 3; i++) {
    in[i / 3][i % 3] = sample(i / 3);
  }
  const void *in_buffer = UPLOAD(in);
  bool passed = true;
  for (size_t i = 0; i < LENGTH(FUNCTIONS); i++) {
    void *out_buffer = OUTPUT(out);
    OK(FUNCTIONS[i].launch(gpucc_cover_1d(SAMPLES, 128), in_buffer, out_buffer));
    DOWNLOAD(out, out_buffer);
    passed &= check(&FUNCTIONS[i], in, out);
  }
  return !passed;
}
#endif
