// Holds each function of maths/functions.def to its bound, on special and random arguments.
#include <math.h>

#ifdef __GPUCC__
#include "maths/kernels.h"

// Each maths builtin has a row there, and its name without `f` follows its arguments' types.
#define FLOATS_1 (1.0F)
#define FLOATS_2 (1.0F, 1)
#define FLOATS_3 (1.0F, 1, 1.0F)
#define MIXED_1 (1)
#define MIXED_2 (1.0F, 1.0)
#define MIXED_3 (1.0F, 1, 1.0)
#define SIZE_OF_CALL(name, arguments) sizeof(name arguments)
#define BUILTIN(name, result, parameters, effect, description)
#define MATHS(name, arity, description)                                                            \
  _Static_assert(sizeof &test_##name && SIZE_OF_CALL(name, FLOATS_##arity) == sizeof(float) &&     \
                     SIZE_OF_CALL(name, MIXED_##arity) == sizeof(double),                          \
                 #name);
#define EXACT_MATHS(name, arity, intrinsic, description) MATHS(name, arity, description)
#include <gpucc/device/builtins.def>

#else
#include "maths.h"
#include "maths/measure.h"

enum { SAMPLES = 1024 };

typedef gpucc_status Launcher(gpucc_config config, const Sample *samples, Outcome *outcomes);
static Launcher *const LAUNCHERS[][TYPE_COUNT] = {
#define FUNCTION(name, arguments, reference, float_ulps, double_ulps) EXACT(name, arguments)
#define EXACT(name, arguments) {test_##name##f_launch, test_##name##_launch},
#include "maths/functions.def"
};

static bool meets_flushed_float(const Sample *sample, Long wanted) {
  bool meets = may_flush((double)wanted);
  for (int i = 0; i < MAX_ARITY; i++) {
    meets |= may_flush(sample->narrow[i]);
  }
  return meets;
}

static bool is_within_bound(const Function *function, Type type, const Sample *samples,
                            const Outcome *outcomes) {
  for (int i = 0; i < SAMPLES; i++) {
    double got = result_of(&outcomes[i], type);
    Long wanted = function->reference(&samples[i], type);
    double error = error_in_ulps(function, &samples[i], type, got, wanted);
    if (error > function->bounds[type] && !meets_flushed_float(&samples[i], wanted)) {
      print_call(function, &samples[i], type);
      fprintf(stderr, ", is %.17g, not %.17Lg: %g ulps\n", got, wanted, error);
      return false;
    }
  }
  return true;
}

int main(void) {
  static Sample samples[SAMPLES];
  static Outcome outcomes[SAMPLES];
  for (size_t i = 0; i < SAMPLES; i++) {
    samples[i] = make_sample(i);
  }
  const Sample *in = UPLOAD(samples);
  bool passed = true;
  for (size_t i = 0; i < LENGTH(FUNCTIONS); i++) {
    Outcome *out = OUTPUT(outcomes);
    OK(LAUNCHERS[i][NARROW](gpucc_cover_1d(SAMPLES, 128), in, out));
    bool has_wide = RUNS_UNLESS_ON_METAL(LAUNCHERS[i][WIDE](gpucc_cover_1d(SAMPLES, 128), in, out));
    DOWNLOAD(outcomes, out);
    passed &= is_within_bound(&FUNCTIONS[i], NARROW, samples, outcomes);
    passed &= !has_wide || is_within_bound(&FUNCTIONS[i], WIDE, samples, outcomes);
  }
  return !passed;
}
#endif
