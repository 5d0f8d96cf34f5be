// Usage: grid_step [SIZE]
// Times the parts of a step of diffusion3d on one device, for weak_scaling.py. One periodic rank
// has the halos of a rank in the middle of a large grid, and here sends them to itself through MPI.
#include "bench/measure.h"
#include "kernels.h"

#include <gpucc/grid.h>

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SIZE = 512, LARGEST_SIZE = 4096, ROUNDS = 15, REPEATS = 10 };

typedef struct {
  gpucc_grid_field now, next;
  gpucc_grid_exchange halos;
  gpucc_grid_box whole;
  gpucc_grid_boxes boxes;
  size_t halo_bytes;
  void *pinned, *on_device; // of that size
} Bench;

static gpucc_config cover(const int size[3]) {
  return gpucc_cover_3d(size[0], size[1], size[2], 32, 8, 1);
}

static void compute(const Bench *bench, gpucc_grid_box box) {
  const gpucc_grid_layout *layout = &bench->now.layout;
  ptrdiff_t first = gpucc_grid_offset(layout, box.first[0], box.first[1], box.first[2]);
  MUST(step_3d_launch(cover(box.size), box.size[0], box.size[1], layout->row_pitch,
                      layout->plane_pitch, (float *)bench->now.data + first,
                      (float *)bench->next.data + first));
}

static void compute_whole(const Bench *bench) {
  compute(bench, bench->whole);
}

static void compute_boundary(const Bench *bench) {
  for (int i = 0; i < bench->boxes.boundary_count; i++) {
    compute(bench, bench->boxes.boundary[i]);
  }
}

static void compute_interior(const Bench *bench) {
  compute(bench, bench->boxes.interior);
}

static void copy_out(const Bench *bench) {
  MUST(gpucc_copy_async(bench->pinned, bench->on_device, bench->halo_bytes, NULL));
}

static void copy_back(const Bench *bench) {
  MUST(gpucc_copy_async(bench->on_device, bench->pinned, bench->halo_bytes, NULL));
}

static void step_in_turn(const Bench *bench) {
  compute_whole(bench);
  MUST(gpucc_grid_update(bench->halos, NULL));
}

static void step_with_overlap(const Bench *bench) {
  compute_boundary(bench);
  MUST(gpucc_grid_update_begin(bench->halos, NULL));
  compute_interior(bench);
  MUST(gpucc_grid_update_end(bench->halos));
}

static double time_when_done(void) {
  MUST(gpucc_sync());
  return host_microseconds();
}

static void print_time(const char *name, void (*work)(const Bench *), const Bench *bench) {
  double times[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double start = time_when_done();
    for (int i = 0; i < REPEATS; i++) {
      work(bench);
    }
    times[round] = (time_when_done() - start) / REPEATS;
  }
  printf("%s %.1f\n", name, median(times, ROUNDS));
}

// gpucc_grid_update_end queues the unpacking before it returns, so only MPI's profiling interface
// can tell when the one message leaves, and when it has arrived.
static double sent_at, received_at;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own
int MPI_Isend(const void *bytes, int count, MPI_Datatype type, int rank, int tag,
              MPI_Comm communicator, MPI_Request *request) {
  sent_at = host_microseconds();
  return PMPI_Isend(bytes, count, type, rank, tag, communicator, request);
}

int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status) {
  int code = PMPI_Waitany(count, requests, index, status);
  received_at = host_microseconds();
  return code;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void print_update_times(const Bench *bench) {
  double out[ROUNDS];
  double message[ROUNDS];
  double back[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    compute_whole(bench); // so that the caches hold what they do in a real step
    double start = time_when_done();
    MUST(gpucc_grid_update(bench->halos, NULL));
    back[round] = time_when_done() - received_at;
    require(start <= sent_at && sent_at <= received_at, "the update's message was not seen");
    message[round] = received_at - sent_at;
    out[round] = sent_at - start;
  }
  printf("pack_and_copy_out %.1f\n", median(out, ROUNDS));
  printf("message_to_self %.1f\n", median(message, ROUNDS));
  printf("copy_back_and_unpack %.1f\n", median(back, ROUNDS));
}

static Bench set_up(gpucc_grid grid, int size) {
  Bench bench = {.now = {.element_bytes = sizeof(float)}, .whole = {.size = {size, size, size}}};
  bench.next = bench.now;
  MUST(gpucc_grid_alloc(grid, &bench.now));
  MUST(gpucc_grid_alloc(grid, &bench.next));
  MUST(set_waves_launch(cover(bench.whole.size), bench.now.layout, 3, bench.now.data));
  MUST(gpucc_grid_exchange_create(&bench.halos, grid, &bench.next, 1, GPUCC_GRID_SEND_TO_SELF));
  MUST(gpucc_grid_get_boxes(grid, &bench.now, &bench.boxes));
  size_t inner = size;
  size_t outer = inner + 2;
  bench.halo_bytes = (outer * outer * outer - inner * inner * inner) * sizeof(float);
  MUST(gpucc_alloc_pinned(&bench.pinned, bench.halo_bytes));
  MUST(gpucc_alloc(&bench.on_device, bench.halo_bytes));
  return bench;
}

int main(int argc, char **argv) {
  long size = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_SIZE;
  require(argc <= 2 && size > 0 && size <= LARGEST_SIZE, "usage: grid_step [SIZE], up to 4096");
  MPI_Init(&argc, &argv);
  gpucc_grid grid = NULL;
  gpucc_grid_config config = {.size = {(int)size, (int)size, (int)size},
                              .is_periodic = {true, true, true},
                              .transport = GPUCC_GRID_STAGED};
  MUST(gpucc_grid_create(&grid, MPI_COMM_SELF, &config));
  Bench bench = set_up(grid, (int)size);

  print_device();
  printf("Median times are in microseconds.\nsize %ld\nhalo_bytes %zu\n", size, bench.halo_bytes);
  print_time("whole", compute_whole, &bench);
  print_time("boundary", compute_boundary, &bench);
  print_time("interior", compute_interior, &bench);
  print_time("copy_out", copy_out, &bench);
  print_time("copy_back", copy_back, &bench);
  print_update_times(&bench);
  print_time("step_in_turn", step_in_turn, &bench);
  print_time("step_with_overlap", step_with_overlap, &bench);

  MUST(gpucc_free(bench.pinned));
  MUST(gpucc_free(bench.on_device));
  MUST(gpucc_grid_destroy(grid));
  MPI_Finalize();
}
