// Single numbers on the host, held exactly whatever their type.
#ifndef LIBS_ARRAY_NUMBERS_H
#define LIBS_ARRAY_NUMBERS_H

#include <gpucc/array.h>

#include <stdbool.h>

__extension__ typedef __int128 Integer;

typedef struct {
  bool is_real;
  Integer integer;
  double real; // an integer has this too, rounded
} Number;

static inline Number integer_number(Integer value) {
  return (Number){.integer = value, .real = (double)value};
}

static inline Number real_number(double value) {
  return (Number){.is_real = true, .real = value};
}

// Whether an argument is meant as a number. It may be null.
bool is_number(const gpucc_array *array);

// Checks such an argument, and reads it.
gpucc_status read_number(Number *number, const gpucc_array *array, const char *name);

Number number_at(const void *element, gpucc_type type);

// Gives the number as an element in the low bytes of `bits`, or fails if it does not fit.
gpucc_status number_to_bits(uint64_t *bits, Number number, gpucc_type type, const char *name);

// With the fewest digits that tell it from the type's other numbers.
typedef struct {
  char text[sizeof "-170141183460469231731687303715884105728"];
} NumberText;
NumberText number_text(Number number, gpucc_type type);

#endif
