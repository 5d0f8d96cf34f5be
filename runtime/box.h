// The bytes of a copy: rows of equal length, in planes. A plain range is one row.
#ifndef RUNTIME_BOX_H
#define RUNTIME_BOX_H

#include <gpucc/runtime.h>

#include <limits.h>
#include <stdbool.h>

typedef struct {
  char *start;
  size_t row_pitch, plane_pitch;
} BoxSide;

// No number in it is zero, and the rows of a side do not overlap.
typedef struct {
  BoxSide to, from;
  size_t row_bytes, rows, planes;
} Box;

static inline Box flat_box(void *to, const void *from, size_t bytes) {
  return (Box){{to, bytes, bytes}, {(char *)from, bytes, bytes}, bytes, 1, 1};
}

static inline bool is_flat(const Box *box) {
  return box->rows == 1 && box->planes == 1;
}

static inline size_t box_bytes(const Box *box) {
  return box->row_bytes * box->rows * box->planes;
}

// From a side's first byte to its last.
static inline size_t box_span(const Box *box, const BoxSide *side) {
  return (box->planes - 1) * side->plane_pitch + (box->rows - 1) * side->row_pitch + box->row_bytes;
}

// The rows are numbered through all planes.
static inline char *box_row(const Box *box, const BoxSide *side, size_t row) {
  return side->start + row / box->rows * side->plane_pitch + row % box->rows * side->row_pitch;
}

static inline Box box_plane(const Box *box, size_t plane) {
  Box part = *box;
  part.to.start += plane * box->to.plane_pitch;
  part.from.start += plane * box->from.plane_pitch;
  part.planes = 1;
  return part;
}

// CUDA and HIP take none that does not fit an int.
static inline bool has_long_pitch(const Box *box) {
  return box->to.row_pitch > INT_MAX || box->from.row_pitch > INT_MAX;
}

// Checks a program's box whose `row_bytes` are not zero, and gives it as few dimensions as it can.
gpucc_status box_read(Box *box, const gpucc_box *given);

// For a box that the host can reach on both sides.
void box_copy(const Box *box);

#endif
