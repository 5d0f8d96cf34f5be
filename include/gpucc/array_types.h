/* The types of an array's elements, and the array library's limits. <gpucc/array.h> includes this
 * for the host, and <gpucc/array_kernels.h> for kernel files. */
#ifndef GPUCC_ARRAY_TYPES_H
#define GPUCC_ARRAY_TYPES_H

typedef enum {
  GPUCC_NO_TYPE = 0, /* of a zeroed array */
  GPUCC_INT8 = 1,
  GPUCC_UINT8 = 2,
  GPUCC_INT16 = 3,
  GPUCC_UINT16 = 4,
  GPUCC_INT32 = 5,
  GPUCC_UINT32 = 6,
  GPUCC_INT64 = 7,
  GPUCC_UINT64 = 8,
  GPUCC_HALF = 9,
  GPUCC_BFLOAT16 = 10,
  GPUCC_FLOAT = 11,
  GPUCC_DOUBLE = 12
} gpucc_type;

enum { GPUCC_ARRAY_MAX_RANK = 8, GPUCC_ARRAY_MAX_INPUTS = 6, GPUCC_ARRAY_MAX_STATE_BYTES = 64 };

/* An operation's types are one number, with these bits for each: the result's, then the inputs'. */
enum { GPUCC_TYPE_BITS = 4 };

#endif
