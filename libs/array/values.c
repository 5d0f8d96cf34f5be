// Ranges and random numbers. Their kernels write only contiguous arrays, so any other gets a copy.
#include "libs/array/checks.h"
#include "libs/array/copy.h"
#include "libs/array/kernels/options.h"
#include "libs/array/numbers.h"
#include "libs/array/plan.h"
#include "libs/array/temporary.h"
#include "random_kernels.h"
#include "range_kernels.h"

#include <math.h>

typedef gpucc_status (*Launcher)(gpucc_config config, Output output, uint64_t first,
                                 uint64_t second);

typedef struct {
  Launcher launch;
  uint64_t first, second; // a start and a step as bits, or a seed and the first pack's number
  int skipped_lanes;
} Maker;

static int lanes_of_type(gpucc_type type) {
  return GPUCC_PACK_BYTES / (int)gpucc_type_size(type);
}

static gpucc_status launch_maker(const Maker *maker, const gpucc_array *array,
                                 gpucc_stream stream) {
  Output output = {array->data, gpucc_array_count(array), (int)array->type,
                   (int)gpucc_type_size(array->type), maker->skipped_lanes};
  int64_t packs = divide_up(output.count + output.skipped_lanes, lanes_of_type(array->type));
  gpucc_config config;
  TRY(cover_blocks(&config, (uint64_t)divide_up(packs, GPUCC_WORK_THREADS), stream));
  return maker->launch(config, output, maker->first, maker->second);
}

static gpucc_status make_values(const Maker *maker, const gpucc_array *array, gpucc_stream stream) {
  TRY(check_arithmetic(array->type, array->device));
  TRY(resolve_stream(&stream, array->device));
  if (is_contiguous(array)) {
    return gpucc_array_count(array) > 0 ? launch_maker(maker, array, stream) : GPUCC_OK;
  }
  gpucc_array packed;
  TRY(temporary_like(&packed, array, stream));
  return deliver_temporary(array, &packed, stream, launch_maker(maker, &packed, stream));
}

// ---- Ranges ----

static const char LAST_NAME[] = "start + (count - 1) * step";

static gpucc_status check_finite(Number number, const char *name) {
  return isfinite(number.real) ? GPUCC_OK
                               : INVALID("'%s' is %s, and must be finite", name,
                                         number_text(number, GPUCC_DOUBLE).text);
}

static gpucc_status prepare_floats(Maker *maker, gpucc_type type, Number start, Number step,
                                   int64_t steps) {
  gpucc_type computed = type == GPUCC_DOUBLE ? GPUCC_DOUBLE : GPUCC_FLOAT;
  maker->launch = type == GPUCC_DOUBLE ? array_range_double_launch : array_range_float_launch;
  TRY(check_finite(start, "start"));
  TRY(check_finite(step, "step"));
  TRY(number_to_bits(&maker->first, start, computed, "start"));
  TRY(number_to_bits(&maker->second, step, computed, "step"));
  // Halved, the product overflows only if the sum does.
  Number end = real_number(2 * (start.real / 2 + (double)steps * (step.real / 2)));
  uint64_t last = 0;
  TRY(check_finite(end, LAST_NAME));
  return number_to_bits(&last, end, type, LAST_NAME);
}

// A step may be negative even if the type has no sign.
static gpucc_status prepare_integers(Maker *maker, gpucc_type type, Number step, int64_t steps) {
  gpucc_type step_type = step.real < 0 ? GPUCC_INT64 : GPUCC_UINT64;
  maker->launch = array_range_integer_launch;
  if (number_to_bits(&maker->second, step, step_type, "step") != GPUCC_OK) {
    return INVALID("'step' is %s, and for %s must be a whole number of up to 64 bits",
                   number_text(step, GPUCC_DOUBLE).text, gpucc_type_name(type));
  }
  Integer end =
      number_at(&maker->first, type).integer + steps * number_at(&maker->second, step_type).integer;
  uint64_t last = 0;
  return number_to_bits(&last, integer_number(end), type, LAST_NAME);
}

static gpucc_status range(const gpucc_array *array, const gpucc_array *start,
                          const gpucc_array *step, gpucc_stream stream) {
  Number first;
  Number increase;
  Maker maker = {0};
  TRY(check_result(array, "array"));
  TRY(read_number(&first, start, "start"));
  TRY(read_number(&increase, step, "step"));
  TRY(number_to_bits(&maker.first, first, array->type, "start"));
  int64_t steps = gpucc_array_count(array) > 0 ? gpucc_array_count(array) - 1 : 0;
  TRY(is_float(array->type) ? prepare_floats(&maker, array->type, first, increase, steps)
                            : prepare_integers(&maker, array->type, increase, steps));
  return make_values(&maker, array, stream);
}

gpucc_status gpucc_array_range(const gpucc_array *array, const gpucc_array *start,
                               const gpucc_array *step, gpucc_stream stream) {
  return NAMED(range(array, start, step, stream));
}

// ---- Random numbers ----

static Launcher random_launcher(gpucc_distribution distribution, gpucc_type type) {
  if (distribution != GPUCC_RANDOM_NORMAL) {
    return type == GPUCC_DOUBLE ? array_uniform_double_launch : array_uniform_launch;
  }
  if (type == GPUCC_DOUBLE) {
    return array_normal_double_launch;
  }
  return type == GPUCC_FLOAT ? array_normal_float_launch : array_normal_short_launch;
}

static gpucc_status draw(const gpucc_array *array, gpucc_distribution distribution, uint64_t seed,
                         uint64_t offset, gpucc_stream stream) {
  TRY(check_result(array, "array"));
  if (distribution < GPUCC_RANDOM_BITS || distribution > GPUCC_RANDOM_NORMAL) {
    return INVALID("'distribution' is %d, which is no gpucc_distribution", (int)distribution);
  }
  bool wants_float = distribution != GPUCC_RANDOM_BITS;
  if (is_float(array->type) != wants_float) {
    return INVALID("'array' has the type %s, but %s", gpucc_type_name(array->type),
                   wants_float ? "uniform and normal numbers need a floating type"
                               : "random bits need an integer type");
  }
  uint64_t lanes = (uint64_t)lanes_of_type(array->type);
  Maker maker = {random_launcher(distribution, array->type), seed, offset / lanes,
                 (int)(offset % lanes)};
  return make_values(&maker, array, stream);
}

gpucc_status gpucc_array_random(const gpucc_array *array, gpucc_distribution distribution,
                                uint64_t seed, uint64_t offset, gpucc_stream stream) {
  return NAMED(draw(array, distribution, seed, offset, stream));
}
