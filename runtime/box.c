// Checks and simplifies boxes.
#include "runtime/box.h"

#include "runtime/error.h"

#include <stdint.h>
#include <string.h>

// Moves `*span` on from one part's to that of `count` parts, and gives a pitch of 0 its meaning.
static gpucc_status add_dimension(const char *side, const char *part, size_t count, size_t dense,
                                  size_t *pitch, size_t *span) {
  *pitch = *pitch > 0 && count > 1 ? *pitch : dense;
  if (*pitch < *span) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "cannot copy a box: %s_%s_pitch is %zu, and a %s takes %zu bytes", side, part,
                *pitch, part, *span);
  }
  if (*pitch > PTRDIFF_MAX / count) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "cannot copy a box: with a %s_%s_pitch of %zu, %zu %ss are too many", side, part,
                *pitch, count, part);
  }
  *span += (count - 1) * *pitch;
  return GPUCC_OK;
}

static gpucc_status complete_side(const char *name, const Box *box, BoxSide *side) {
  size_t span = box->row_bytes;
  gpucc_status status =
      add_dimension(name, "row", box->rows, box->row_bytes, &side->row_pitch, &span);
  return status == GPUCC_OK ? add_dimension(name, "plane", box->planes, box->rows * side->row_pitch,
                                            &side->plane_pitch, &span)
                            : status;
}

static void make_planes_rows(Box *box) {
  box->rows *= box->planes;
  box->planes = 1;
  box->to.plane_pitch = box->rows * box->to.row_pitch;
  box->from.plane_pitch = box->rows * box->from.row_pitch;
}

static void simplify(Box *box) {
  if (box->to.row_pitch == box->row_bytes && box->from.row_pitch == box->row_bytes) {
    box->row_bytes *= box->rows;
    box->rows = 1;
    box->to.row_pitch = box->to.plane_pitch;
    box->from.row_pitch = box->from.plane_pitch;
  }
  if (box->to.plane_pitch == box->rows * box->to.row_pitch &&
      box->from.plane_pitch == box->rows * box->from.row_pitch) {
    make_planes_rows(box);
  }
}

gpucc_status box_read(Box *box, const gpucc_box *given) {
  *box = (Box){
      .to = {given->to, given->to_row_pitch, given->to_plane_pitch},
      .from = {(char *)given->from, given->from_row_pitch, given->from_plane_pitch},
      .row_bytes = given->row_bytes,
      .rows = given->rows > 0 ? given->rows : 1,
      .planes = given->planes > 0 ? given->planes : 1,
  };
  gpucc_status status = complete_side("to", box, &box->to);
  status = status == GPUCC_OK ? complete_side("from", box, &box->from) : status;
  if (status == GPUCC_OK) {
    simplify(box);
    simplify(box); // What were planes may now be rows without gaps.
  }
  return status;
}

void box_copy(const Box *box) {
  for (size_t plane = 0; plane < box->planes; plane++) {
    char *to = box->to.start + plane * box->to.plane_pitch;
    const char *from = box->from.start + plane * box->from.plane_pitch;
    for (size_t row = 0; row < box->rows; row++) {
      memmove(to + row * box->to.row_pitch, from + row * box->from.row_pitch, box->row_bytes);
    }
  }
}
