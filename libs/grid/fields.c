// Laying out, allocating and checking fields.
#include "libs/grid/fields.h"

#include "libs/errors.h"
#include "libs/grid/handles.h"

#include <stdlib.h>
#include <string.h>

// A cache line of a GPU.
enum { ROW_ALIGNMENT = 128 };

static gpucc_status check_kind(Grid *grid, const gpucc_grid_field *field) {
  if (!field) {
    return INVALID("the field is null");
  }
  if (field->element_bytes == 0) {
    return INVALID("the field's element_bytes is 0");
  }
  for (int index = 0; index < AXES; index++) {
    const Axis *axis = &grid->split.axes[index];
    int stagger = field->stagger[index];
    if (stagger < -1 || stagger > 1) {
      return INVALID("the stagger along %c is %d, and must be -1, 0 or 1", axis_name(index),
                     stagger);
    }
    if (stagger != 0 && index >= grid->split.dimensions) {
      return INVALID("the field is staggered along %c, which the grid lacks", axis_name(index));
    }
    if (!axis->is_periodic && axis->cells + stagger == 0) {
      return INVALID("the field has no points along %c", axis_name(index));
    }
  }
  return GPUCC_OK;
}

void field_add_facts(Facts *facts, const gpucc_grid_field *field) {
  add_fact(facts, (Fact){.name = "the element's size", .value = (int64_t)field->element_bytes});
  for (int index = 0; index < AXES; index++) {
    int stagger = field->stagger[index];
    add_fact(facts, (Fact){.name = "the stagger", .axis = axis_name(index), .value = stagger});
  }
}

static int points_with_halos(const gpucc_grid_layout *layout, int axis) {
  return layout->size[axis] + 2 * layout->halo[axis];
}

// The bytes that a field takes before its `data`, and from there on.
typedef struct {
  size_t before, after;
} Extent;

static gpucc_status measure(const gpucc_grid_field *field, Extent *extent) {
  const gpucc_grid_layout *layout = &field->layout;
  double bytes = (double)layout->plane_pitch * (points_with_halos(layout, 2) + 1.0) *
                 (double)field->element_bytes;
  if (bytes > 0x1p62) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "the field would take %.3g bytes", bytes);
  }
  const int *size = layout->size;
  const int *halo = layout->halo;
  ptrdiff_t lowest = gpucc_grid_offset(layout, -halo[0], -halo[1], -halo[2]);
  ptrdiff_t end =
      gpucc_grid_offset(layout, size[0] + halo[0], size[1] + halo[1] - 1, size[2] + halo[2] - 1);
  extent->before = (size_t)-lowest * field->element_bytes;
  extent->after = end > 0 ? (size_t)end * field->element_bytes : 0;
  return GPUCC_OK;
}

// ---- Checking ----

static bool has_same_points(const gpucc_grid_layout *a, const gpucc_grid_layout *b) {
  return memcmp(a->size, b->size, sizeof a->size) == 0 &&
         memcmp(a->halo, b->halo, sizeof a->halo) == 0 &&
         memcmp(a->first, b->first, sizeof a->first) == 0 &&
         memcmp(a->global_size, b->global_size, sizeof a->global_size) == 0 &&
         memcmp(a->is_periodic, b->is_periodic, sizeof a->is_periodic) == 0;
}

static gpucc_status check_points_and_pitches(Grid *grid, const gpucc_grid_field *field) {
  const gpucc_grid_layout *layout = &field->layout;
  gpucc_grid_layout dense = split_layout(&grid->split, grid->info.rank, field->stagger);
  if (!has_same_points(layout, &dense)) {
    return INVALID("the field's layout is not this grid's: set it with gpucc_grid_alloc or "
                   "gpucc_grid_lay_out");
  }
  int rows = points_with_halos(layout, 1);
  if (layout->row_pitch < dense.row_pitch ||
      (rows > 0 && layout->plane_pitch / rows < layout->row_pitch)) {
    return INVALID("the field's pitches of %td and %td are too small for %d rows of %td elements",
                   layout->row_pitch, layout->plane_pitch, rows, dense.row_pitch);
  }
  return GPUCC_OK;
}

gpucc_status field_check_layout(Grid *grid, const gpucc_grid_field *field) {
  TRY(check_kind(grid, field));
  return check_points_and_pitches(grid, field);
}

static gpucc_status check_reach(Grid *grid, const gpucc_pointer_info *memory) {
  if (memory->kind == GPUCC_MEMORY_UNKNOWN) {
    return FAIL(GPUCC_ERROR_OUT_OF_REACH,
                "the field's data has been freed, or is not from gpucc and needs gpucc_wrap");
  }
  if (memory->device != grid->info.device) {
    return FAIL(GPUCC_ERROR_OUT_OF_REACH, "the field is on device %d, and the grid on device %d",
                memory->device, grid->info.device);
  }
  const gpucc_device_info *device = NULL;
  TRY(gpucc_get_device_info(grid->info.device, &device));
  if (memory->kind == GPUCC_MEMORY_PINNED && !device->reaches_pinned_memory) {
    return FAIL(GPUCC_ERROR_OUT_OF_REACH,
                "the field is in pinned memory, which the kernels of device %d cannot reach",
                grid->info.device);
  }
  return GPUCC_OK;
}

static gpucc_status check_memory(Grid *grid, const gpucc_grid_field *field, char **device_data) {
  Extent extent;
  TRY(measure(field, &extent));
  gpucc_pointer_info memory;
  TRY(gpucc_get_pointer_info(field->data, &memory));
  TRY(check_reach(grid, &memory));
  size_t before = (size_t)((char *)field->data - (char *)memory.start);
  if (before < extent.before || memory.bytes - before < extent.after) {
    return INVALID("the field needs %zu bytes before its data and %zu from there on, and its "
                   "allocation has %zu and %zu",
                   extent.before, extent.after, before, memory.bytes - before);
  }
  *device_data = memory.device_address;
  return GPUCC_OK;
}

gpucc_status field_check(Grid *grid, const gpucc_grid_field *field, char **device_data) {
  TRY(check_kind(grid, field));
  if (!field->data) {
    return INVALID("the field's data is null");
  }
  TRY(check_points_and_pitches(grid, field));
  return check_memory(grid, field, device_data);
}

gpucc_status field_check_nth(Grid *grid, const gpucc_grid_field *fields, size_t index,
                             char **device_data) {
  gpucc_status status = field_check(grid, &fields[index], device_data);
  return status == GPUCC_OK ? status : FAIL(status, "in field %zu, %s", index, gpucc_last_error());
}

// ---- Allocating ----

static gpucc_status lay_out(Grid *grid, gpucc_grid_field *field) {
  TRY(check_kind(grid, field));
  field->layout = split_layout(&grid->split, grid->info.rank, field->stagger);
  return GPUCC_OK;
}

gpucc_status gpucc_grid_lay_out(gpucc_grid grid, gpucc_grid_field *field) {
  Grid *state = NULL;
  TRY(find_grid(grid, &state));
  return lay_out(state, field);
}

static size_t round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

static void pad_rows(gpucc_grid_field *field) {
  size_t elements = 1;
  while (elements * field->element_bytes % ROW_ALIGNMENT != 0) {
    elements *= 2;
  }
  gpucc_grid_layout *layout = &field->layout;
  layout->row_pitch = (ptrdiff_t)round_up((size_t)layout->row_pitch, elements);
  layout->plane_pitch = layout->row_pitch * points_with_halos(layout, 1);
}

static gpucc_status allocate(Grid *grid, gpucc_grid_field *field, Allocation *allocation) {
  TRY(lay_out(grid, field));
  pad_rows(field);
  Extent extent;
  TRY(measure(field, &extent));
  // A rank may have no points of a field, and `data` must still lie inside the allocation.
  size_t before = round_up(extent.before, ROW_ALIGNMENT);
  size_t bytes = before + round_up(extent.after + 1, ROW_ALIGNMENT);
  TRY(gpucc_alloc_on(&allocation->start, bytes, grid->info.device, GPUCC_MEMORY_DEVICE));
  const uint32_t zero = 0;
  TRY(gpucc_fill(allocation->start, &zero, sizeof zero, bytes / sizeof zero));
  field->data = allocation->data = (char *)allocation->start + before;
  return GPUCC_OK;
}

gpucc_status gpucc_grid_alloc(gpucc_grid grid, gpucc_grid_field *field) {
  Grid *state = NULL;
  TRY(find_grid(grid, &state));
  if (!field) {
    return team_agree(&state->team, CALL_ALLOC, INVALID("the field is null"), NULL);
  }
  Allocation *allocation = calloc(1, sizeof *allocation);
  if (!allocation) {
    return team_agree(&state->team, CALL_ALLOC, NO_HOST_MEMORY(), NULL);
  }
  gpucc_grid_field made = *field;
  Facts facts = {0};
  field_add_facts(&facts, field);
  gpucc_status status =
      team_agree(&state->team, CALL_ALLOC, allocate(state, &made, allocation), &facts);
  if (status != GPUCC_OK) {
    gpucc_free(allocation->start);
    free(allocation);
    return status;
  }
  allocation->next = state->allocations;
  state->allocations = allocation;
  *field = made;
  return GPUCC_OK;
}

gpucc_status gpucc_grid_free(gpucc_grid grid, gpucc_grid_field *field) {
  Grid *state = NULL;
  TRY(find_grid(grid, &state));
  if (!field) {
    return INVALID("the field is null");
  }
  if (!field->data) {
    return GPUCC_OK;
  }
  Allocation **link = &state->allocations;
  while (*link && (*link)->data != field->data) {
    link = &(*link)->next;
  }
  Allocation *allocation = *link;
  if (!allocation) {
    return INVALID("the field's data is not from this grid's gpucc_grid_alloc, or has been freed");
  }
  TRY(gpucc_free(allocation->start));
  *link = allocation->next;
  free(allocation);
  field->data = NULL;
  return GPUCC_OK;
}
