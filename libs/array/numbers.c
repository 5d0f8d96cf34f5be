// Reads, converts and writes single numbers. Every host that gpucc supports is little-endian.
#include "libs/array/numbers.h"

#include "libs/array/checks.h"

#include <gpucc/narrow.inc>

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// ---- From elements ----

static double real_from_bits(uint64_t bits, gpucc_type type) {
  float single = 0;
  double real = 0;
  switch (type) {
  case GPUCC_HALF:
    return gpucc_widen_half((uint16_t)bits);
  case GPUCC_BFLOAT16:
    return gpucc_widen_bfloat16((uint16_t)bits);
  case GPUCC_FLOAT:
    memcpy(&single, &bits, sizeof single);
    return single;
  default:
    memcpy(&real, &bits, sizeof real);
    return real;
  }
}

// How many values an integer type has.
static Integer values_of(gpucc_type type) {
  return (Integer)1 << CHAR_BIT * gpucc_type_size(type);
}

Number number_at(const void *element, gpucc_type type) {
  uint64_t bits = 0;
  memcpy(&bits, element, gpucc_type_size(type));
  if (is_float(type)) {
    return real_number(real_from_bits(bits, type));
  }
  bool is_negative = is_signed_integer(type) && bits >= values_of(type) / 2;
  return integer_number(is_negative ? bits - values_of(type) : bits);
}

bool is_number(const gpucc_array *array) {
  return array && array->device == GPUCC_HOST;
}

gpucc_status read_number(Number *number, const gpucc_array *array, const char *name) {
  if (!array || !array->data) {
    return INVALID("'%s' is null", name);
  }
  if (!is_number(array) || array->rank != 0) {
    return INVALID("'%s' must be one number on the host, as from GPUCC_NUMBER, but has rank %d%s",
                   name, array->rank, is_number(array) ? "" : " and is on a device");
  }
  TRY(check_type(array->type, name));
  *number = number_at(array->data, array->type);
  return GPUCC_OK;
}

// ---- To elements ----

// A double whose last bit says whether anything was cut off, so that it can be rounded once more.
static double rounded_to_odd(Integer value) {
  Integer size = value < 0 ? -value : value;
  double scale = value < 0 ? -1 : 1;
  for (; size >> DBL_MANT_DIG; scale *= 2) {
    size = size >> 1 | (size & 1);
  }
  return (double)size * scale;
}

static uint64_t real_to_bits(Number number, gpucc_type type) {
  double real =
      number.is_real || type == GPUCC_DOUBLE ? number.real : rounded_to_odd(number.integer);
  float single = (float)real;
  uint64_t bits = 0;
  switch (type) {
  case GPUCC_HALF:
    return gpucc_narrow_to_16_bits(real, GPUCC_HALF_FRACTION_BITS);
  case GPUCC_BFLOAT16:
    return gpucc_narrow_to_16_bits(real, GPUCC_BFLOAT16_FRACTION_BITS);
  case GPUCC_FLOAT:
    memcpy(&bits, &single, sizeof single);
    return bits;
  default:
    memcpy(&bits, &real, sizeof real);
    return bits;
  }
}

static bool integer_to_bits(uint64_t *bits, Number number, gpucc_type type) {
  double limit = (double)values_of(GPUCC_UINT64);
  bool is_whole = !number.is_real || (number.real > -limit && number.real < limit &&
                                      (double)(Integer)number.real == number.real);
  if (!is_whole) {
    return false;
  }
  Integer value = number.is_real ? (Integer)number.real : number.integer;
  Integer least = is_signed_integer(type) ? -values_of(type) / 2 : 0;
  *bits = (uint64_t)(value & (values_of(type) - 1));
  return value >= least && value < least + values_of(type);
}

gpucc_status number_to_bits(uint64_t *bits, Number number, gpucc_type type, const char *name) {
  bool fits = false;
  if (is_float(type)) {
    *bits = real_to_bits(number, type);
    fits = !isinf(real_from_bits(*bits, type)) || isinf(number.real);
  } else {
    fits = integer_to_bits(bits, number, type);
  }
  return fits ? GPUCC_OK
              : INVALID("'%s' is %s, which %s cannot hold", name,
                        number_text(number, GPUCC_DOUBLE).text, gpucc_type_name(type));
}

// ---- To text ----

static NumberText integer_text(Integer value) {
  NumberText reversed = {""};
  size_t length = 0;
  for (Integer rest = value < 0 ? -value : value; rest > 0 || length == 0; rest /= 10) {
    reversed.text[length++] = (char)('0' + rest % 10);
  }
  NumberText out = {"-"};
  for (size_t end = value < 0; length > 0; end++) {
    out.text[end] = reversed.text[--length];
  }
  return out;
}

NumberText number_text(Number number, gpucc_type type) {
  // Below this, a whole number is written out, where %g would give 1e+02 for 100.
  const double plain_limit = 1e15;
  if (!number.is_real) {
    return integer_text(number.integer);
  }
  NumberText out = {"nan"};
  for (int digits = 1; digits <= DBL_DECIMAL_DIG && !isnan(number.real); digits++) {
    snprintf(out.text, sizeof out.text, "%.*g", digits, number.real);
    double read = strtod(out.text, NULL);
    if (real_to_bits(real_number(read), type) == real_to_bits(number, type)) {
      if (strstr(out.text, "e+") && read > -plain_limit && read < plain_limit) {
        snprintf(out.text, sizeof out.text, "%.0f", read);
      }
      break;
    }
  }
  return out;
}
