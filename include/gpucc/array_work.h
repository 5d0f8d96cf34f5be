/* The plan that the array library makes for a launch, and that the kernels of
 * <gpucc/array_kernels.h> follow. Programs have no use for it.
 *
 * A generated header declares the types that its kernels take, under the same guards as here. */
#ifndef GPUCC_ARRAY_WORK_H
#define GPUCC_ARRAY_WORK_H

#include <gpucc/array_types.h>

#include <stdint.h>

/* A thread takes a pack at a time: as many elements of each array as fit these bytes in the widest
 * type. They are its lanes, and lie along one axis. */
enum { GPUCC_PACK_BYTES = 16, GPUCC_WORK_THREADS = 256 };

/* A thread of a reduction loads up to so many packs or states before it uses the first. */
enum { GPUCC_BATCH = 4 };

/* What advances along an axis. The inputs' addresses come first, in bytes. */
enum {
  GPUCC_COLUMN_RESULT = GPUCC_ARRAY_MAX_INPUTS,
  GPUCC_COLUMN_PACK,  /* the pack's number along the lanes' axis */
  GPUCC_COLUMN_INDEX, /* the index in C's order among the elements that are reduced */
  GPUCC_COLUMNS
};

#ifndef GPUCC_TYPE_gpucc_work_access
#define GPUCC_TYPE_gpucc_work_access
typedef enum {
  GPUCC_ACCESS_WIDE,     /* the lanes are adjacent, and the pack is aligned */
  GPUCC_ACCESS_APART,    /* each lane is reached by itself */
  GPUCC_ACCESS_REPEATED, /* all lanes are one element */
  GPUCC_ACCESS_NUMBER    /* all lanes are a number from the host */
} gpucc_work_access;
#endif

#ifndef GPUCC_TYPE_gpucc_work_operand
#define GPUCC_TYPE_gpucc_work_operand
typedef struct {
  char *data;
  int64_t lane_stride; /* in bytes */
  uint64_t number;
  gpucc_work_access access;
  int element_bytes;
} gpucc_work_operand;
#endif

/* For n below 2^63, n / value is the upper half of 2n * multiplier, shifted right. */
#ifndef GPUCC_TYPE_gpucc_work_divisor
#define GPUCC_TYPE_gpucc_work_divisor
typedef struct {
  uint64_t value, multiplier, shift;
} gpucc_work_divisor;
#endif

#ifndef GPUCC_TYPE_gpucc_work_axis
#define GPUCC_TYPE_gpucc_work_axis
typedef struct {
  gpucc_work_divisor length;
  int64_t strides[GPUCC_COLUMNS];
} gpucc_work_axis;
#endif

/* Numbers the places of some axes. The outermost needs no division, and so is kept apart. */
#ifndef GPUCC_TYPE_gpucc_work_walk
#define GPUCC_TYPE_gpucc_work_walk
typedef struct {
  uint64_t count;
  int end_inner; /* in the plan's axes, where those of the packs come first, innermost first */
  int64_t outer_strides[GPUCC_COLUMNS];
} gpucc_work_walk;
#endif

/* One pass of a reduction. A block has a team of threads for each of a group of outputs, and a team
 * reduces one part of its output's items: packs at first, and then the states of the pass before.
 */
#ifndef GPUCC_TYPE_gpucc_work_pass
#define GPUCC_TYPE_gpucc_work_pass
typedef struct {
  const void *states_in; /* null in the first pass */
  void *states_out;      /* null in the last. Both are indexed by part, and then by output */
  uint64_t items, part_items;
  gpucc_work_divisor groups;
  unsigned team_size, member_shift; /* where in threadIdx.x the place in the team is */
  unsigned group_size, team_shift;  /* and the team's place in the group */
  uint64_t regular_items;           /* so many of the first packs are full and evenly spaced */
  int is_wide;                      /* every array's access is */
  int short_length; /* if not 0, outputs have only so many elements, and there are no teams */
} gpucc_work_pass;
#endif

#ifndef GPUCC_TAG_gpucc_array_work
#define GPUCC_TAG_gpucc_array_work
struct gpucc_array_work {
  uint64_t blocks;
  gpucc_work_operand operands[GPUCC_COLUMN_RESULT + 1];
  uint64_t long_packs; /* so many along the lanes' axis have long_lanes, and the rest short_lanes */
  int long_lanes, short_lanes;
  int64_t lane_index_step;
  gpucc_work_walk packs;
  gpucc_work_walk outputs; /* of a reduction */
  gpucc_work_pass pass;
  gpucc_work_axis axes[GPUCC_ARRAY_MAX_RANK - 1];
};
#endif
typedef struct gpucc_array_work gpucc_array_work;

#endif
