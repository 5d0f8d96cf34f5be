// The values of a case's arguments.
#include "bench/data.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const double USUAL_TOLERANCE = 1e-5;

bool is_buffer(const Argument *argument) {
  return argument->content >= FLOATS;
}

bool is_real(const Argument *argument) {
  return argument->content == FLOATS || argument->content == DOUBLES;
}

size_t element_bytes(const Argument *argument) {
  if (argument->content == BYTES) {
    return 1;
  }
  return argument->content == DOUBLES ? sizeof(double) : sizeof(float);
}

size_t buffer_bytes(const Argument *argument) {
  return argument->count * element_bytes(argument);
}

size_t argument_count(const Case *row) {
  size_t count = 0;
  while (count < MAX_ARGUMENTS && row->arguments[count].content != END_OF_ARGUMENTS) {
    count++;
  }
  return count;
}

// In [0, 1), from Knuth's linear congruential generator.
static double next_fraction(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (int)(*state >> 40) * 0x1p-24;
}

void generate(const Argument *argument, unsigned seed, void *data) {
  const Argument wanted = *argument;
  uint64_t state = seed;
  int offset = 0;
  for (size_t i = 0; i < wanted.count; i++) {
    double fraction = next_fraction(&state);
    int whole = (int)(fraction * wanted.value);
    if (wanted.content == FLOATS) {
      ((float *)data)[i] = (float)fraction;
    } else if (wanted.content == DOUBLES) {
      ((double *)data)[i] = fraction;
    } else if (wanted.content == BYTES) {
      ((unsigned char *)data)[i] = (unsigned char)whole;
    } else if (wanted.content == INTS) {
      ((int *)data)[i] = whole;
    } else {
      ((int *)data)[i] = offset;
      offset += whole;
    }
  }
}

gpucc_argument describe_argument(const Argument *argument, Value *value) {
  switch (argument->content) {
  case AN_INT:
    value->integer = (int)argument->value;
    return (gpucc_argument)GPUCC_ARGUMENT(value->integer);
  case A_FLOAT:
    value->real = (float)argument->value;
    return (gpucc_argument)GPUCC_ARGUMENT(value->real);
  case A_DOUBLE:
    value->wide_real = argument->value;
    return (gpucc_argument)GPUCC_ARGUMENT(value->wide_real);
  case A_STRUCT:
    return (gpucc_argument){GPUCC_KIND_AGGREGATE, argument->count, argument->members};
  default:
    return (gpucc_argument)GPUCC_ARGUMENT(value->pointer);
  }
}

double tolerance_of(const Case *row, const Argument *argument) {
  return is_real(argument) ? fmax(row->tolerance, USUAL_TOLERANCE) : row->tolerance;
}

static double element(const Argument *argument, const void *data, size_t i) {
  switch (argument->content) {
  case FLOATS:
    return ((const float *)data)[i];
  case DOUBLES:
    return ((const double *)data)[i];
  case BYTES:
    return ((const unsigned char *)data)[i];
  default:
    return ((const int *)data)[i];
  }
}

bool is_close(const Case *row, const Argument *argument, const void *got, const void *expected) {
  if (memcmp(got, expected, buffer_bytes(argument)) == 0) {
    return true;
  }
  double difference = 0;
  double norm = 0;
  for (size_t i = 0; i < argument->count; i++) {
    double wanted = element(argument, expected, i);
    double error = element(argument, got, i) - wanted;
    difference += error * error;
    norm += wanted * wanted;
  }
  return sqrt(difference) <= tolerance_of(row, argument) * sqrt(norm);
}

size_t bytes_moved(const Case *row) {
  size_t bytes = 0;
  for (size_t i = 0; i < argument_count(row); i++) {
    const Argument *argument = &row->arguments[i];
    if (is_buffer(argument)) {
      bytes += buffer_bytes(argument) * (argument->use == UPDATED ? 2 : 1);
    }
  }
  return bytes;
}
