// What kind of number each type of element is.
#ifndef LIBS_ARRAY_TYPES_H
#define LIBS_ARRAY_TYPES_H

#include <gpucc/array.h>

#include <stdbool.h>

// The length of a table that is indexed by gpucc_type.
enum { TYPE_LIMIT = GPUCC_DOUBLE + 1 };

bool is_float(gpucc_type type);
bool is_signed_integer(gpucc_type type);

#endif
