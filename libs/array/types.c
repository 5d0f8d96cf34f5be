// The table of the elements' types.
#include "libs/array/types.h"

typedef enum { UNSIGNED_INTEGER, SIGNED_INTEGER, FLOATING } Kind;

typedef struct {
  const char *name;
  size_t size;
  Kind kind;
} TypeRow;

static const TypeRow TYPES[TYPE_LIMIT] = {
    [GPUCC_INT8] = {"int8", 1, SIGNED_INTEGER},   [GPUCC_UINT8] = {"uint8", 1, UNSIGNED_INTEGER},
    [GPUCC_INT16] = {"int16", 2, SIGNED_INTEGER}, [GPUCC_UINT16] = {"uint16", 2, UNSIGNED_INTEGER},
    [GPUCC_INT32] = {"int32", 4, SIGNED_INTEGER}, [GPUCC_UINT32] = {"uint32", 4, UNSIGNED_INTEGER},
    [GPUCC_INT64] = {"int64", 8, SIGNED_INTEGER}, [GPUCC_UINT64] = {"uint64", 8, UNSIGNED_INTEGER},
    [GPUCC_HALF] = {"half", 2, FLOATING},         [GPUCC_BFLOAT16] = {"bfloat16", 2, FLOATING},
    [GPUCC_FLOAT] = {"float", 4, FLOATING},       [GPUCC_DOUBLE] = {"double", 8, FLOATING},
};

// Row 0 is empty, and stands for every value that is no type.
static const TypeRow *row_of(gpucc_type type) {
  return &TYPES[(unsigned)type < TYPE_LIMIT ? type : 0];
}

size_t gpucc_type_size(gpucc_type type) {
  return row_of(type)->size;
}

const char *gpucc_type_name(gpucc_type type) {
  return row_of(type)->name;
}

bool is_float(gpucc_type type) {
  return row_of(type)->kind == FLOATING;
}

bool is_signed_integer(gpucc_type type) {
  return row_of(type)->kind == SIGNED_INTEGER;
}
