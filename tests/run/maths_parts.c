// The functions that take numbers apart, put them together or classify them, against the host's. A
// program may call each by the language's name, by Clang's builtin, or as it has declared it.
#include "maths/sample.h"

#include <limits.h>
#include <math.h>

enum { SAMPLES = 2048, RESULTS = 64, EDGES = 10 };

// A stored result is read in a statement of its own, after the call.
#define EXAMINE(T, prefix, f)                                                                      \
  do {                                                                                             \
    int stored = 0;                                                                                \
    T whole = 0;                                                                                   \
    int exponent = (n - 8) * (n % 3 == 0 ? 3 : (int)sizeof(T) * n * 2);                            \
    *out++ = prefix##frexp##f(x, &stored);                                                         \
    *out++ = isfinite(x) ? stored : 0;                                                             \
    *out++ = prefix##modf##f(x, &whole);                                                           \
    *out++ = whole;                                                                                \
    T remainder = prefix##remquo##f(x, y, &stored);                                                \
    *out++ = remainder;                                                                            \
    *out++ = isnan(remainder) ? 0 : stored % 8;                                                    \
    *out++ = prefix##ldexp##f(x, exponent);                                                        \
    *out++ = prefix##scalbn##f(x, n % 2 ? INT_MAX : INT_MIN);                                      \
    *out++ = prefix##scalbln##f(x, n % 4 ? exponent : exponent * (1L << 32));                      \
    *out++ = x == 0 || isnan(x) ? 0 : prefix##ilogb##f(x);                                         \
    T fitting = x > -0x1p63F && x < 0x1p63F ? x : 0;                                               \
    *out++ = (double)prefix##lrint##f(fitting);                                                    \
    *out++ = (double)prefix##llrint##f(fitting);                                                   \
    *out++ = (double)prefix##lround##f(fitting);                                                   \
    *out++ = (double)prefix##llround##f(fitting);                                                  \
  } while (0)

#define CLASSIFY(x, y)                                                                             \
  *out++ = fpclassify(x);                                                                          \
  *out++ = !isnormal(x) + 2 * !isnan(x) + 4 * !isinf(x) + 8 * !isfinite(x) + 16 * !signbit(x);     \
  *out++ = isgreater(x, y) | isgreaterequal(x, y) << 1 | isless(x, y) << 2 |                       \
           islessequal(x, y) << 3 | islessgreater(x, y) << 4 | isunordered(x, y) << 5

static void examine_float(const Sample *sample, double *out) {
  NAME_ARGUMENTS(float, sample->narrow, sample->n);
  EXAMINE(float, , f);
  EXAMINE(float, __builtin_, f);
  CLASSIFY(x, y);
}

static void examine_double(const Sample *sample, double *out) {
  NAME_ARGUMENTS(double, sample->wide, sample->n);
  EXAMINE(double, , );
  EXAMINE(double, __builtin_, );
  CLASSIFY(x, sample->narrow[1]);
}

static void examine(const Sample *sample, double *out) {
  examine_float(sample, out);
  examine_double(sample, out + RESULTS / 2);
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

__global__ void examine_all(const Sample *samples, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  examine(&samples[i], out + i * RESULTS);
}

// What C leaves open is as in CUDA. An int exponent counts in full, though a float cannot hold it.
__global__ void edges(float zero, int odd, double *out) {
  out[0] = ilogb(zero) == INT_MIN && ilogb(NAN + zero) == INT_MIN && FP_ILOGB0 == INT_MIN;
  out[1] = lrint(zero + 1e30F) == LONG_MAX && llround(zero - 1e30) == LONG_MIN;
  out[2] = lround(NAN + zero) == LONG_MIN && llrint(NAN + zero) == LONG_MIN;
  out[3] = isnan(nanf("")) && isnan(nan("1")) && isnan(jn(-1, zero)) && isnan(yn(-1, zero + 1));
  out[4] = pow(zero - 1, odd) == -1 && pow(zero - 1, -odd) == -1 && pow(zero + 3, 2) == 9;
  out[5] = __builtin_powif(zero + 2, -3) == 0.125F && fdividef(zero + 1, 0x1p127F) == 0x1p-127F;
  out[6] = isnan(CUDART_NAN_F) && isinf(CUDART_INF_F) && CUDART_MIN_DENORM_F == 0x1p-149F;
  out[7] = CUDART_PI == M_PI && CUDART_PI_F == (float)M_PI && CUDART_L2E_F == (float)M_LOG2E;
  double sine = 1;
  double cosine = 0;
  __builtin_sincos(zero, &sine, &cosine);
  out[8] = sine == 0 && cosine == 1;
  out[9] = tgamma(zero + 11) == 3628800 && tgamma(zero + 19.0) == 6402373705728000;
}

float j0f(float x);
double jn(int n, double x);
float ldexpf(float x, int exponent);
double modf(double x, double *whole);

__global__ void declared(float x, double *out) {
  double (*split)(double, double *) = modf;
  out[0] = j0f(x);
  out[1] = jn(2, x);
  out[2] = ldexpf(x, 2);
  out[3] = split(x, &out[4]);
  out[5] = __builtin_tgamma(x);
}

#else
#include "maths/arguments.h"
#include "maths_parts.h"

static void test_against_host(void) {
  static Sample samples[SAMPLES];
  static double got[SAMPLES][RESULTS];
  for (size_t i = 0; i < SAMPLES; i++) {
    samples[i] = make_sample(i);
  }
  double *out = ZEROS(got);
  OK(examine_all_launch(gpucc_cover_1d(SAMPLES, 128), UPLOAD(samples), out));
  DOWNLOAD(got, out);
  for (int i = 0; i < SAMPLES; i++) {
    double wanted[RESULTS] = {0};
    examine(&samples[i], wanted);
    for (int k = 0; k < RESULTS; k++) {
      bool is_same = got[i][k] == wanted[k] && !signbit(got[i][k]) == !signbit(wanted[k]);
      EXPECT(is_same || (isnan(got[i][k]) && isnan(wanted[k])),
             "result %d is %a, not %a, for %a %a, or %a %a", k, got[i][k], wanted[k],
             samples[i].narrow[0], samples[i].narrow[1], samples[i].wide[0], samples[i].wide[1]);
    }
  }
}

static void test_edges(void) {
  double got[EDGES];
  double *out = OUTPUT(got);
  OK(edges_launch(blocks_of(1, 1), 0, (1 << 25) + 1, out));
  DOWNLOAD(got, out);
  for (int i = 0; i < EDGES; i++) {
    SAME_AT(got, i, 1);
  }
}

static void test_declared(void) {
  const double wanted[] = {j0(1.25), jn(2, 1.25), 5, 0.25, 1, tgamma(1.25)};
  double got[LENGTH(wanted)];
  double *out = OUTPUT(got);
  OK(declared_launch(blocks_of(1, 1), 1.25F, out));
  DOWNLOAD(got, out);
  for (size_t i = 0; i < LENGTH(wanted); i++) {
    EXPECT(fabs(got[i] - wanted[i]) < 1e-6, "result %zu is %g, not %g", i, got[i], wanted[i]);
  }
}

int main(void) {
  test_against_host();
  test_edges();
  test_declared();
}
#endif
