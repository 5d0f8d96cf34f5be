#include "libs/grid/split.h"

#include "libs/errors.h"

#include <limits.h>
#include <math.h>

// ---- Reading a config ----

static gpucc_status read_absent_axis(Axis *axis, const gpucc_grid_config *config, int index) {
  if (config->size[index] != 0) {
    return INVALID("the size along %c is %d, but that along %c is 0", axis_name(index),
                   config->size[index], axis_name(index - 1));
  }
  if (config->is_periodic[index] || config->parts[index] < 0 || config->parts[index] > 1) {
    return INVALID("the grid has no axis %c, so that cannot be periodic or split",
                   axis_name(index));
  }
  *axis = (Axis){.cells = 1, .parts = 1};
  return GPUCC_OK;
}

static gpucc_status read_axis(Axis *axis, const gpucc_grid_config *config, int index) {
  char name = axis_name(index);
  *axis = (Axis){
      .cells = config->size[index],
      .halo = config->halo[index] == 0 ? 1 : config->halo[index],
      .parts = config->parts[index],
      .is_periodic = config->is_periodic[index] != 0,
      .origin = config->origin[index],
      .length = config->length[index] == 0 ? 1 : config->length[index],
  };
  if (axis->halo == GPUCC_GRID_NO_HALO) {
    axis->halo = 0;
  }
  if (axis->cells < 1) {
    return INVALID("the size along %c is %d, and must be positive", name, axis->cells);
  }
  if (axis->halo < 0 || axis->parts < 0) {
    return INVALID("the %s along %c is negative", axis->halo < 0 ? "halo" : "number of parts",
                   name);
  }
  if (axis->cells + 2LL * axis->halo >= INT_MAX) {
    return INVALID("the size along %c, with its halos, is over %d", name, INT_MAX - 1);
  }
  if (!isfinite(axis->origin) || !isfinite(axis->length) || axis->length < 0) {
    return INVALID("along %c, the origin must be finite, and the length finite and positive", name);
  }
  return GPUCC_OK;
}

// ---- Choosing the parts ----

// A halo must come from one neighbour.
static int fewest_cells(const Axis *axis, int parts) {
  bool has_neighbours = parts > 1 || axis->is_periodic;
  return has_neighbours && axis->halo > 1 ? axis->halo : 1;
}

static bool leaves_enough_cells(const Axis *axis, int parts) {
  return axis->cells / parts >= fewest_cells(axis, parts);
}

// The points that cross between ranks, as a share of the grid; infinite if the parts will not do.
static double cost_of(const Split *split, const int parts[AXES]) {
  double cost = 0;
  for (int index = 0; index < AXES; index++) {
    const Axis *axis = &split->axes[index];
    if ((axis->parts != 0 && axis->parts != parts[index]) ||
        !leaves_enough_cells(axis, parts[index])) {
      return INFINITY;
    }
    int cuts = axis->is_periodic && parts[index] > 1 ? parts[index] : parts[index] - 1;
    cost += (double)cuts * axis->halo / axis->cells;
  }
  return cost;
}

// Among equals, the one with the fewest cuts across x wins, since those faces pack slowest.
static bool choose_parts(Split *split, int ranks) {
  const double clearly_less = 1 - 1e-9;
  double least = INFINITY;
  Split best = *split;
  for (int x = 1; x <= ranks; x++) {
    for (int y = 1; ranks % x == 0 && y <= ranks / x; y++) {
      int parts[AXES] = {x, y, ranks / x / y};
      double cost = ranks / x % y == 0 ? cost_of(split, parts) : INFINITY;
      if (cost < least * clearly_less) {
        least = cost;
        for (int index = 0; index < AXES; index++) {
          best.axes[index].parts = parts[index];
        }
      }
    }
  }
  *split = best;
  return isfinite(least);
}

static gpucc_status explain_no_split(const Split *split, int ranks) {
  double fixed = 1;
  bool is_any_free = false;
  for (int index = 0; index < AXES; index++) {
    const Axis *axis = &split->axes[index];
    int parts = axis->parts != 0 ? axis->parts : 1;
    if (!leaves_enough_cells(axis, parts)) {
      return INVALID("along %c, the smallest part would have %d of the %d cells, and with a halo "
                     "of %d each needs at least %d",
                     axis_name(index), axis->cells / parts, axis->cells, axis->halo,
                     fewest_cells(axis, parts));
    }
    fixed *= parts;
    is_any_free |= axis->parts == 0;
  }
  if (!is_any_free || fixed > ranks || ranks % (int)fixed != 0) {
    return INVALID("the parts that are given multiply to %.0f, which does not suit %d ranks", fixed,
                   ranks);
  }
  return INVALID("the grid is too small for %d ranks: along each axis a rank needs a cell, and as "
                 "many as the halo is wide",
                 ranks);
}

gpucc_status split_make(Split *split, const gpucc_grid_config *config, int ranks) {
  split->dimensions = 1;
  while (split->dimensions < AXES && config->size[split->dimensions] != 0) {
    split->dimensions++;
  }
  double points = 1;
  for (int index = 0; index < AXES; index++) {
    Axis *axis = &split->axes[index];
    TRY(index < split->dimensions ? read_axis(axis, config, index)
                                  : read_absent_axis(axis, config, index));
    points *= axis->cells + 2.0 * axis->halo;
  }
  // This leaves room for padding and staggers in a ptrdiff_t.
  if (points > 0x1p54) {
    return INVALID("the grid has %.3g points, which is too many to address", points);
  }
  return choose_parts(split, ranks) ? GPUCC_OK : explain_no_split(split, ranks);
}

// ---- Ranks and their points ----

void split_position(const Split *split, int rank, int position[AXES]) {
  for (int index = 0; index < AXES; index++) {
    position[index] = rank % split->axes[index].parts;
    rank /= split->axes[index].parts;
  }
}

int direction_step(int direction, int axis) {
  for (int index = 0; index < axis; index++) {
    direction /= 3;
  }
  return direction % 3 - 1;
}

int split_neighbour(const Split *split, int rank, int direction) {
  if (direction == DIRECTIONS / 2) {
    return NO_RANK;
  }
  int position[AXES];
  split_position(split, rank, position);
  int neighbour = 0;
  for (int index = AXES - 1; index >= 0; index--) {
    const Axis *axis = &split->axes[index];
    int step = direction_step(direction, index);
    int place = position[index] + step;
    bool is_outside = place < 0 || place >= axis->parts;
    if ((is_outside && !axis->is_periodic) || (step != 0 && axis->halo == 0)) {
      return NO_RANK;
    }
    neighbour = neighbour * axis->parts + (place + axis->parts) % axis->parts;
  }
  return neighbour;
}

static void add_once(Ranks *ranks, int rank) {
  for (int i = 0; i < ranks->count; i++) {
    if (ranks->items[i] == rank) {
      return;
    }
  }
  ranks->items[ranks->count++] = rank;
}

Ranks split_neighbours(const Split *split, int rank) {
  Ranks neighbours = {0};
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    int neighbour = split_neighbour(split, rank, direction);
    if (neighbour != NO_RANK && neighbour != rank) {
      add_once(&neighbours, neighbour);
    }
  }
  return neighbours;
}

Ranks split_listeners(const Split *split, int rank) {
  Ranks listeners = split_neighbours(split, rank);
  int ranks = split->axes[0].parts * split->axes[1].parts * split->axes[2].parts;
  for (long long distance = 1; distance < ranks; distance *= 2) {
    add_once(&listeners, (int)((rank + distance) % ranks));
  }
  return listeners;
}

// The first parts take the cells that are left over.
static int first_cell(const Axis *axis, int part) {
  int left_over = axis->cells % axis->parts;
  return part * (axis->cells / axis->parts) + (part < left_over ? part : left_over);
}

gpucc_grid_layout split_layout(const Split *split, int rank, const int stagger[AXES]) {
  int position[AXES];
  split_position(split, rank, position);
  gpucc_grid_layout layout = {0};
  for (int index = 0; index < AXES; index++) {
    const Axis *axis = &split->axes[index];
    int points = axis->cells + (axis->is_periodic ? 0 : stagger[index]);
    int next = position[index] + 1;
    layout.first[index] = first_cell(axis, position[index]);
    layout.size[index] =
        (next == axis->parts ? points : first_cell(axis, next)) - layout.first[index];
    layout.halo[index] = axis->halo;
    layout.global_size[index] = points;
    layout.is_periodic[index] = axis->is_periodic;
    layout.spacing[index] = axis->length / axis->cells;
    layout.origin[index] = axis->origin + 0.5 * (1 - stagger[index]) * layout.spacing[index];
    layout.spacing_float[index] = (float)layout.spacing[index];
    layout.origin_float[index] = (float)layout.origin[index];
  }
  layout.row_pitch = layout.size[0] + 2 * layout.halo[0];
  layout.plane_pitch = layout.row_pitch * (layout.size[1] + 2 * layout.halo[1]);
  return layout;
}
