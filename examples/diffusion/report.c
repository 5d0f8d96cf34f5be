// The results. Each rank looks at its own points, so the field is never gathered.
#include "problem.h"
#include "program.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    check(gpucc_set_error(GPUCC_ERROR_OUT_OF_MEMORY, "the host is out of memory"));
  }
  return memory;
}

// From the rank's first point to its last, with the halos and padding between.
static size_t span_of(const gpucc_grid_layout *layout) {
  return gpucc_grid_offset(layout, layout->size[0], layout->size[1] - 1, layout->size[2] - 1);
}

// ---- The exact solution ----

// Each wave is a product of one factor for each axis.
typedef struct {
  double *factors[WAVE_COUNT][3];
} Solution;

static Solution solve(const gpucc_grid_layout *layout, const Options *options) {
  double time = (double)options->steps * RATE * layout->spacing[0] * layout->spacing[0];
  Solution solution;
  for (int wave = 0; wave < WAVE_COUNT; wave++) {
    for (int axis = 0; axis < 3; axis++) {
      double k = 2 * M_PI * WAVES[wave].periods[axis];
      double scale = (axis == 0 ? WAVES[wave].amplitude : 1) * exp(-k * k * time);
      double *factors = allocate(layout->size[axis], sizeof *factors);
      for (int i = 0; i < layout->size[axis]; i++) {
        double place = gpucc_grid_coordinate(layout, axis, i);
        factors[i] = axis < options->dimensions ? scale * sin(k * place) : 1;
      }
      solution.factors[wave][axis] = factors;
    }
  }
  return solution;
}

static double value_at(const Solution *solution, int x, int y, int z) {
  double sum = 0;
  for (int wave = 0; wave < WAVE_COUNT; wave++) {
    double *const *factors = solution->factors[wave];
    sum += factors[0][x] * factors[1][y] * factors[2][z];
  }
  return sum;
}

static void free_solution(Solution *solution) {
  for (int wave = 0; wave < WAVE_COUNT; wave++) {
    for (int axis = 0; axis < 3; axis++) {
      free(solution->factors[wave][axis]);
    }
  }
}

// ---- The error and the checksum ----

typedef struct {
  double error;
  uint64_t checksum;
} Summary;

// The checksum is the sum of these, so the order of the points does not matter, and their places
// do.
static uint64_t hash(uint64_t global_index, float value) {
  const uint64_t odd = 0x9e3779b97f4a7c15;
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  uint64_t mixed = ((global_index + 1) * odd ^ bits) * odd;
  mixed = (mixed ^ mixed >> 32) * odd;
  return mixed ^ mixed >> 32;
}

static void add_row(Summary *summary, const gpucc_grid_layout *layout, const Solution *solution,
                    const float *values, int y, int z) {
  const float *row = values + gpucc_grid_offset(layout, 0, y, z);
  uint64_t rows = (uint64_t)(layout->first[2] + z) * layout->global_size[1] + layout->first[1] + y;
  uint64_t first = rows * layout->global_size[0] + layout->first[0];
  for (int x = 0; x < layout->size[0]; x++) {
    double error = isnan(row[x]) ? INFINITY : fabs(row[x] - value_at(solution, x, y, z));
    summary->error = error > summary->error ? error : summary->error;
    summary->checksum += hash(first + x, row[x]);
  }
}

static Summary summarize(const gpucc_grid_field *u, const Options *options) {
  const gpucc_grid_layout *layout = &u->layout;
  float *values = allocate(span_of(layout), sizeof *values);
  check(gpucc_copy(values, u->data, span_of(layout) * sizeof *values));
  Solution solution = solve(layout, options);
  Summary summary = {0};
  for (int z = 0; z < layout->size[2]; z++) {
    for (int y = 0; y < layout->size[1]; y++) {
      add_row(&summary, layout, &solution, values, y, z);
    }
  }
  free_solution(&solution);
  free(values);
  MPI_Allreduce(MPI_IN_PLACE, &summary.error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &summary.checksum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return summary;
}

// ---- Throughput ----

// The bytes that all ranks together read and write in a second, in the best of a few rounds.
static double measure_copy(const gpucc_grid_field *from, const gpucc_grid_field *to) {
  enum { ROUNDS = 5, COPIES = 20 };
  gpucc_pointer_info source;
  gpucc_pointer_info target;
  check(gpucc_get_pointer_info(from->data, &source));
  check(gpucc_get_pointer_info(to->data, &target));
  double seconds = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    double start = time_when_done();
    for (int copy = 0; copy < COPIES; copy++) {
      check(gpucc_copy_async(target.start, source.start, source.bytes, NULL));
    }
    seconds = fmin(seconds, time_when_done() - start);
  }
  double moved = 2.0 * COPIES * (double)source.bytes;
  MPI_Allreduce(MPI_IN_PLACE, &moved, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return moved / seconds;
}

static void print_grid(const gpucc_grid_info *info, const Options *options) {
  const gpucc_device_info *device = NULL;
  check(gpucc_get_device_info(info->device, &device));
  printf("grid %d^%d on %d x %d", options->size, info->dimensions, info->parts[0], info->parts[1]);
  if (info->dimensions == 3) {
    printf(" x %d", info->parts[2]);
  }
  printf(" ranks, the first on %s (%s), with %s halos\n", device->name, device->backend,
         info->transport == GPUCC_GRID_DIRECT ? "direct" : "staged");
}

void report(gpucc_grid grid, const Options *options, const gpucc_grid_field *u,
            const gpucc_grid_field *spare, double seconds) {
  Summary summary = summarize(u, options);
  double copy_rate = options->measures_copy ? measure_copy(u, spare) : 0;
  const gpucc_grid_info *info = gpucc_grid_get_info(grid);
  if (info->rank != 0) {
    return;
  }
  const int cell_bytes = 2 * sizeof(float);
  double bytes = pow(options->size, options->dimensions) * cell_bytes * options->steps;
  double rate = seconds > 0 ? bytes / seconds : 0;
  print_grid(info, options);
  printf("time %.6f s for %d steps\n", seconds, options->steps);
  printf("throughput %.2f GB/s, at %d bytes for each cell and step: one read and one write\n",
         rate / 1e9, cell_bytes);
  if (options->measures_copy) {
    printf("copy %.2f GB/s, of which that is %.1f%%\n", copy_rate / 1e9, 100 * rate / copy_rate);
  }
  printf("error %.4e, the greatest difference from the exact solution\n", summary.error);
  printf("checksum %016" PRIx64 "\n", summary.checksum);
  if (fflush(stdout) != 0) {
    check(gpucc_set_error(GPUCC_ERROR_SYSTEM, "cannot write the results"));
  }
}
