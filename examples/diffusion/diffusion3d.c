// Diffusion in a cube, where the halos travel while the device computes the interior.
#include "kernels.h"
#include "program.h"

typedef struct {
  gpucc_grid_field field;
  gpucc_grid_exchange halos;
} State;

static State make_state(gpucc_grid grid) {
  State state = {.field = {.element_bytes = sizeof(float)}};
  check_collective(gpucc_grid_alloc(grid, &state.field));
  check_collective(gpucc_grid_exchange_create(&state.halos, grid, &state.field, 1, 0));
  return state;
}

static gpucc_config cover(const int size[3]) {
  return gpucc_cover_3d(size[0], size[1], size[2], 32, 8, 1);
}

static void compute(const State *now, const State *next, gpucc_grid_box box) {
  const gpucc_grid_layout *layout = &now->field.layout;
  ptrdiff_t first = gpucc_grid_offset(layout, box.first[0], box.first[1], box.first[2]);
  check(step_3d_launch(cover(box.size), box.size[0], box.size[1], layout->row_pitch,
                       layout->plane_pitch, (float *)now->field.data + first,
                       (float *)next->field.data + first));
}

static void advance(const State *now, const State *next, const gpucc_grid_boxes *boxes) {
  for (int i = 0; i < boxes->boundary_count; i++) {
    compute(now, next, boxes->boundary[i]);
  }
  check(gpucc_grid_update_begin(next->halos, NULL));
  compute(now, next, boxes->interior);
  check(gpucc_grid_update_end(next->halos));
}

int main(int argc, char **argv) {
  Options defaults = {.dimensions = 3, .size = 128, .steps = 100, .overlaps = true};
  Options options = start_program(argc, argv, defaults);

  gpucc_grid grid = NULL;
  gpucc_grid_config config = {.size = {options.size, options.size, options.size},
                              .is_periodic = {true, true, true}};
  check_collective(gpucc_grid_create(&grid, MPI_COMM_WORLD, &config));
  State now = make_state(grid);
  State next = make_state(grid);
  const int *size = now.field.layout.size;
  check(set_waves_launch(cover(size), now.field.layout, 3, now.field.data));
  check(gpucc_grid_update(now.halos, NULL));

  // Without overlap, all points come before the update, and the interior is empty.
  gpucc_grid_boxes boxes = {.boundary = {{.size = {size[0], size[1], size[2]}}},
                            .boundary_count = 1};
  if (options.overlaps) {
    check(gpucc_grid_get_boxes(grid, &now.field, &boxes));
  }

  advance(&now, &next, &boxes); // a rehearsal, so that loading the kernel is not timed
  double start = time_when_done();
  for (int step = 1; step <= options.steps; step++) {
    advance(&now, &next, &boxes);
    State former = now;
    now = next;
    next = former;
    show_progress(step, options.steps);
  }
  report(grid, &options, &now.field, &next.field, time_when_done() - start);

  check_collective(gpucc_grid_destroy(grid));
  MPI_Finalize();
}
