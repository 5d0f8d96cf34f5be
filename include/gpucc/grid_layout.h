/* Where a rank's part of a field lies, in memory and in the global grid. Kernel files include this
 * header, and the host gets it from <gpucc/grid.h>. Axis 0 is x, which varies fastest in memory. */
#ifndef GPUCC_GRID_LAYOUT_H
#define GPUCC_GRID_LAYOUT_H

#include <stddef.h>

enum { GPUCC_GRID_AXES = 3 };

/* Along each axis a rank owns the local indices from 0 to size - 1, and `halo` more lie on either
 * side. An axis that the grid lacks has one point and no halo.
 *
 * A generated header declares the types that its kernels take, under the same guards as here. */
#ifndef GPUCC_TYPE_gpucc_grid_layout
#define GPUCC_TYPE_gpucc_grid_layout
typedef struct {
  int size[GPUCC_GRID_AXES];
  int halo[GPUCC_GRID_AXES];
  int first[GPUCC_GRID_AXES];       /* the global index of local index 0 */
  int global_size[GPUCC_GRID_AXES]; /* the points of all ranks together */
  int is_periodic[GPUCC_GRID_AXES];
  ptrdiff_t row_pitch, plane_pitch; /* in elements */
  double origin[GPUCC_GRID_AXES];   /* the coordinate of global index 0 */
  double spacing[GPUCC_GRID_AXES];
  float origin_float[GPUCC_GRID_AXES], spacing_float[GPUCC_GRID_AXES];
} gpucc_grid_layout;
#endif

/* A range of local indices. */
#ifndef GPUCC_TYPE_gpucc_grid_box
#define GPUCC_TYPE_gpucc_grid_box
typedef struct {
  int first[GPUCC_GRID_AXES];
  int size[GPUCC_GRID_AXES];
} gpucc_grid_box;
#endif

/* The place of a point, in elements from the field's `data`. */
static __inline__ ptrdiff_t gpucc_grid_offset(const gpucc_grid_layout *layout, int x, int y,
                                              int z) {
  return z * layout->plane_pitch + y * layout->row_pitch + x;
}

/* It wraps round a periodic axis, so a point in a halo has the index of the one that it copies.
 * Beyond the end of another axis it is negative, or at least `global_size`. */
static __inline__ int gpucc_grid_global_index(const gpucc_grid_layout *layout, int axis,
                                              int local) {
  int index = layout->first[axis] + local;
  int count = layout->global_size[axis];
  if (!layout->is_periodic[axis] || (index >= 0 && index < count)) {
    return index;
  }
  return index < 0 ? index + count : index - count;
}

/* A point's physical coordinate. Its bits do not depend on how the grid is split. */
static __inline__ double gpucc_grid_coordinate(const gpucc_grid_layout *layout, int axis,
                                               int local) {
  double index = gpucc_grid_global_index(layout, axis, local);
  return layout->origin[axis] + index * layout->spacing[axis];
}

/* The same for devices without double. */
static __inline__ float gpucc_grid_coordinatef(const gpucc_grid_layout *layout, int axis,
                                               int local) {
  float index = (float)gpucc_grid_global_index(layout, axis, local);
  return layout->origin_float[axis] + index * layout->spacing_float[axis];
}

#endif
