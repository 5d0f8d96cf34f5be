// Parts a rank's points into boundary boxes and the interior.
#include "libs/errors.h"
#include "libs/grid/fields.h"
#include "libs/grid/handles.h"

enum { WARP = 32 };

static int clamp(long long value, int least, int greatest) {
  if (value < least) {
    return least;
  }
  return value > greatest ? greatest : (int)value;
}

// Gives the range of the interior along an axis.
static void find_interior(Grid *grid, const gpucc_grid_layout *layout, int axis, int *begin,
                          int *end) {
  int size = layout->size[axis];
  long long halo = layout->halo[axis];
  int multiple = axis == 0 ? WARP : 1;
  *begin = 0;
  *end = size;
  if (halo == 0) {
    return;
  }
  if (layout->is_periodic[axis] || grid->info.position[axis] > 0) {
    *begin = clamp((halo + multiple - 1) / multiple * multiple, 0, size);
  }
  if (layout->is_periodic[axis] || grid->info.position[axis] < grid->info.parts[axis] - 1) {
    *end = clamp((size - halo) / multiple * multiple, *begin, size);
  }
}

static void add_boundary(gpucc_grid_boxes *boxes, int axis, int begin, int end) {
  gpucc_grid_box box = boxes->interior;
  box.first[axis] = begin;
  box.size[axis] = end - begin;
  if (box.size[0] > 0 && box.size[1] > 0 && box.size[2] > 0) {
    boxes->boundary[boxes->boundary_count++] = box;
  }
}

gpucc_status gpucc_grid_get_boxes(gpucc_grid grid, const gpucc_grid_field *field,
                                  gpucc_grid_boxes *boxes) {
  Grid *state = NULL;
  TRY(find_grid(grid, &state));
  if (!boxes) {
    return INVALID("the place for the boxes is null");
  }
  TRY(field_check_layout(state, field));
  const int *size = field->layout.size;
  *boxes = (gpucc_grid_boxes){.interior.size = {size[0], size[1], size[2]}};
  // Whole planes go first, which leaves the least to the narrow boxes at the ends of rows.
  for (int axis = AXES - 1; axis >= 0; axis--) {
    int begin = 0;
    int end = 0;
    find_interior(state, &field->layout, axis, &begin, &end);
    add_boundary(boxes, axis, 0, begin);
    add_boundary(boxes, axis, end, size[axis]);
    boxes->interior.first[axis] = begin;
    boxes->interior.size[axis] = end - begin;
  }
  return GPUCC_OK;
}
