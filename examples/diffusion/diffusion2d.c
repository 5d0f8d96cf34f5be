// Diffusion on a square, on any number of MPI ranks with a device each.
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

static gpucc_config cover(const gpucc_grid_layout *layout) {
  return gpucc_cover_2d(layout->size[0], layout->size[1], 32, 8);
}

static void advance(const State *now, const State *next) {
  const gpucc_grid_layout *layout = &now->field.layout;
  check(step_2d_launch(cover(layout), layout->size[0], layout->size[1], layout->row_pitch,
                       now->field.data, next->field.data));
  check(gpucc_grid_update(next->halos, NULL));
}

int main(int argc, char **argv) {
  Options options =
      start_program(argc, argv, (Options){.dimensions = 2, .size = 512, .steps = 1000});
  if (options.picture) {
    check_picture_path(options.picture);
  }

  gpucc_grid grid = NULL;
  gpucc_grid_config config = {.size = {options.size, options.size}, .is_periodic = {true, true}};
  check_collective(gpucc_grid_create(&grid, MPI_COMM_WORLD, &config));
  State now = make_state(grid);
  State next = make_state(grid);
  check(set_waves_launch(cover(&now.field.layout), now.field.layout, 2, now.field.data));
  check(gpucc_grid_update(now.halos, NULL));

  advance(&now, &next); // a rehearsal, so that loading the kernel is not timed
  double start = time_when_done();
  for (int step = 1; step <= options.steps; step++) {
    advance(&now, &next);
    State former = now;
    now = next;
    next = former;
    show_progress(step, options.steps);
  }
  report(grid, &options, &now.field, &next.field, time_when_done() - start);
  if (options.picture) {
    write_picture(grid, &now.field, options.picture);
  }

  check_collective(gpucc_grid_destroy(grid));
  MPI_Finalize();
}
