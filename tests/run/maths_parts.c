// The functions that take numbers apart, put them together or classify them, against the host's. A
// program may call each by the language's name, by Clang's builtin, or as it has declared it.
#include "maths/sample.h"

#include <limits.h>
#include <math.h>

enum {
  SAMPLES = 2048,
  REALS = 14,
  WHOLES = 17,
  EDGES = 8,
  EDGE_OF_SUBNORMALS = 7,
  DOUBLE_EDGES = 6
};

typedef struct {
  float narrow[REALS];
  double wide[REALS];
  long narrow_wholes[WHOLES], wide_wholes[WHOLES];
} Results;

// A stored result is read in a statement of its own, after the call.
#define EXAMINE(T, prefix, f)                                                                      \
  do {                                                                                             \
    int stored = 0;                                                                                \
    T whole = 0;                                                                                   \
    int exponent = (n - 8) * (n % 3 == 0 ? 3 : (int)sizeof(T) * n * 2);                            \
    *reals++ = prefix##frexp##f(x, &stored);                                                       \
    *wholes++ = isfinite(x) ? stored : 0;                                                          \
    *reals++ = prefix##modf##f(x, &whole);                                                         \
    *reals++ = whole;                                                                              \
    T remainder = prefix##remquo##f(x, y, &stored);                                                \
    *reals++ = remainder;                                                                          \
    *wholes++ = isnan(remainder) ? 0 : stored % 8;                                                 \
    *reals++ = prefix##ldexp##f(x, exponent);                                                      \
    *reals++ = prefix##scalbn##f(x, n % 2 ? INT_MAX : INT_MIN);                                    \
    *reals++ = prefix##scalbln##f(x, n % 4 ? exponent : exponent * (1L << 32));                    \
    *wholes++ = x == 0 || isnan(x) ? 0 : prefix##ilogb##f(x);                                      \
    T fitting = x > -0x1p63F && x < 0x1p63F ? x : 0;                                               \
    *wholes++ = prefix##lrint##f(fitting);                                                         \
    *wholes++ = prefix##llrint##f(fitting);                                                        \
    *wholes++ = prefix##lround##f(fitting);                                                        \
    *wholes++ = prefix##llround##f(fitting);                                                       \
  } while (0)

#define CLASSIFY(x, y)                                                                             \
  *wholes++ = fpclassify(x);                                                                       \
  *wholes++ = !isnormal(x) + 2 * !isnan(x) + 4 * !isinf(x) + 8 * !isfinite(x) + 16 * !signbit(x);  \
  *wholes++ = isgreater(x, y) | isgreaterequal(x, y) << 1 | isless(x, y) << 2 |                    \
              islessequal(x, y) << 3 | islessgreater(x, y) << 4 | isunordered(x, y) << 5

static void examine_float(const Sample *sample, float *reals, long *wholes) {
  NAME_ARGUMENTS(float, sample->narrow, sample->n);
  EXAMINE(float, , f);
  EXAMINE(float, __builtin_, f);
  CLASSIFY(x, y);
}

static void examine_double(const Sample *sample, double *reals, long *wholes) {
  NAME_ARGUMENTS(double, sample->wide, sample->n);
  EXAMINE(double, , );
  EXAMINE(double, __builtin_, );
  CLASSIFY(x, sample->narrow[1]);
}

#ifdef __GPUCC__
#include <math_constants.h>

#define HAS_TYPE(T, ...) _Static_assert(_Generic(__VA_ARGS__, T: 1, default: 0), #__VA_ARGS__)
HAS_TYPE(float, frexp(1.0F, 0));
HAS_TYPE(double, frexp(1, 0));
HAS_TYPE(float, ldexp(1.0F, 1L));
HAS_TYPE(double, ldexp(1, 1));
HAS_TYPE(float, modf(1.0F, (float *)0));
HAS_TYPE(float, remquo(1.0F, 1, 0));
HAS_TYPE(double, remquo(1.0F, 1.0, 0));
HAS_TYPE(float, jn(1, 1.0F));
HAS_TYPE(float, norm(1, (float *)0));
HAS_TYPE(double, norm4d(1.0F, 1, 1.0, 1));
HAS_TYPE(float, pow(1.0F, 1));
HAS_TYPE(float, pow(1.0F, 1L));
HAS_TYPE(float, pow(1.0F, (char)1));
HAS_TYPE(float, pow(1, 1.0F));
HAS_TYPE(double, pow(1, 1));
HAS_TYPE(double, pow(1U, 1));
HAS_TYPE(double, pow(1.0, 1U));

__global__ void examine_floats(const Sample *samples, void *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Results *results = (Results *)out + i;
  examine_float(&samples[i], results->narrow, results->narrow_wholes);
}

__global__ void examine_doubles(const Sample *samples, void *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Results *results = (Results *)out + i;
  examine_double(&samples[i], results->wide, results->wide_wholes);
}

// What C leaves open is as in CUDA. An int exponent counts in full, though a float cannot hold it.
__global__ void edges(float zero, int odd, int *out) {
  out[0] = ilogb(zero) == INT_MIN && ilogb(NAN + zero) == INT_MIN && FP_ILOGB0 == INT_MIN;
  out[1] = lrint(zero + 1e30F) == LONG_MAX && tgamma(zero + 11) == 3628800;
  out[2] = lround(NAN + zero) == LONG_MIN && llrint(NAN + zero) == LONG_MIN;
  out[3] = isnan(nanf("")) && isnan(jn(-1, zero)) && isnan(yn(-1, zero + 1));
  out[4] = pow(zero - 1, odd) == -1 && pow(zero - 1, -odd) == -1 && pow(zero + 3, 2) == 9;
  out[5] = __builtin_powif(zero + 2, -3) == 0.125F && isnan(CUDART_NAN_F) && isinf(CUDART_INF_F);
  out[6] = CUDART_PI_F == (float)M_PI && CUDART_L2E_F == (float)M_LOG2E &&
           CUDART_MIN_DENORM_F == 0x1p-149F;
  out[EDGE_OF_SUBNORMALS] = fdividef(zero + 1, 0x1p127F) == 0x1p-127F;
}

__global__ void double_edges(float zero, int *out) {
  double sine = 1;
  double cosine = 0;
  __builtin_sincos(zero, &sine, &cosine);
  out[0] = sine == 0;
  out[1] = cosine == 1;
  out[2] = llround(zero - 1e30) == LONG_MIN;
  out[3] = isnan(nan("1"));
  out[4] = CUDART_PI == M_PI;
  out[5] = tgamma(zero + 19.0) == 6402373705728000;
}

float j0f(float x);
double jn(int n, double x);
float ldexpf(float x, int exponent);
double modf(double x, double *whole);

__global__ void declared(float x, float *out) {
  out[0] = j0f(x);
  out[1] = ldexpf(x, 2);
}

__global__ void declared_doubles(float x, double *out) {
  double (*split)(double, double *) = modf;
  out[0] = jn(2, x);
  out[1] = split(x, &out[2]);
  out[3] = __builtin_tgamma(x);
}

#else
#include "maths/arguments.h"
#include "maths_parts.h"

static bool is_same(double got, double wanted) {
  return isnan(wanted) ? isnan(got) : got == wanted && !signbit(got) == !signbit(wanted);
}

static void check_floats(const Sample *sample, const Results *got) {
  Results wanted;
  examine_float(sample, wanted.narrow, wanted.narrow_wholes);
  float x = sample->narrow[0];
  float y = sample->narrow[1];
  if (may_flush(x) || may_flush(y)) {
    return;
  }
  for (int k = 0; k < REALS; k++) {
    EXPECT(is_same(got->narrow[k], wanted.narrow[k]) || may_flush(wanted.narrow[k]),
           "float %d is %a, not %a, for %a %a", k, got->narrow[k], wanted.narrow[k], x, y);
  }
  for (int k = 0; k < WHOLES; k++) {
    EXPECT(got->narrow_wholes[k] == wanted.narrow_wholes[k],
           "integer %d is %ld, not %ld, for the floats %a %a", k, got->narrow_wholes[k],
           wanted.narrow_wholes[k], x, y);
  }
}

static void check_doubles(const Sample *sample, const Results *got) {
  Results wanted;
  examine_double(sample, wanted.wide, wanted.wide_wholes);
  double x = sample->wide[0];
  double y = sample->wide[1];
  for (int k = 0; k < REALS; k++) {
    EXPECT(is_same(got->wide[k], wanted.wide[k]), "double %d is %a, not %a, for %a %a", k,
           got->wide[k], wanted.wide[k], x, y);
  }
  for (int k = 0; k < WHOLES; k++) {
    EXPECT(got->wide_wholes[k] == wanted.wide_wholes[k],
           "integer %d is %ld, not %ld, for the doubles %a %a", k, got->wide_wholes[k],
           wanted.wide_wholes[k], x, y);
  }
}

static void test_against_host(void) {
  static Sample samples[SAMPLES];
  static Results got[SAMPLES];
  for (size_t i = 0; i < SAMPLES; i++) {
    samples[i] = make_sample(i);
  }
  const gpucc_config config = gpucc_cover_1d(SAMPLES, 128);
  const Sample *in = UPLOAD(samples);
  void *out = OUTPUT(got);
  OK(examine_floats_launch(config, in, out));
  bool has_doubles = RUNS_UNLESS_ON_METAL(examine_doubles_launch(config, in, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < SAMPLES; i++) {
    check_floats(&samples[i], &got[i]);
    if (has_doubles) {
      check_doubles(&samples[i], &got[i]);
    }
  }
}

static void test_edges(void) {
  int got[EDGES + DOUBLE_EDGES];
  int *out = OUTPUT(got);
  OK(edges_launch(blocks_of(1, 1), 0, (1 << 25) + 1, out));
  bool has_doubles = RUNS_UNLESS_ON_METAL(double_edges_launch(blocks_of(1, 1), 0, out + EDGES));
  DOWNLOAD(got, out);
  for (int i = 0; i < EDGES + (has_doubles ? DOUBLE_EDGES : 0); i++) {
    if (i != EDGE_OF_SUBNORMALS || keeps_subnormals()) {
      SAME_AT(got, i, 1);
    }
  }
}

static void test_declared(void) {
  float got[2];
  float *out = OUTPUT(got);
  OK(declared_launch(blocks_of(1, 1), 1.25F, out));
  DOWNLOAD(got, out);
  EXPECT(fabs(got[0] - j0(1.25)) < 1e-6 && got[1] == 5, "%g and %g", got[0], got[1]);
}

static void test_declared_doubles(void) {
  const double wanted[] = {jn(2, 1.25), 0.25, 1, tgamma(1.25)};
  double got[LENGTH(wanted)];
  double *out = OUTPUT(got);
  if (!RUNS_UNLESS_ON_METAL(declared_doubles_launch(blocks_of(1, 1), 1.25F, out))) {
    return;
  }
  DOWNLOAD(got, out);
  for (size_t i = 0; i < LENGTH(wanted); i++) {
    EXPECT(fabs(got[i] - wanted[i]) < 1e-6, "result %zu is %g, not %g", i, got[i], wanted[i]);
  }
}

int main(void) {
  test_against_host();
  test_edges();
  test_declared();
  test_declared_doubles();
}
#endif
