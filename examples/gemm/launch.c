// The host's side of the two kernels.
#include "launch.h"

#include "hopper.h"
#include "kernels.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

static const gpucc_device_info *current_device(void) {
  const gpucc_device_info *info = NULL;
  return gpucc_get_device_info(gpucc_get_device(), &info) == GPUCC_OK ? info : NULL;
}

static unsigned count_pieces(const Problem *problem) {
  unsigned down = (problem->m + PIECE_ROWS - 1U) / PIECE_ROWS;
  return down * ((problem->n + PIECE_COLUMNS - 1U) / PIECE_COLUMNS);
}

// ---- Any device ----

// Only NVIDIA's copies are asynchronous, so only there do more stages help.
PortableLaunch plan_portable_launch(const Problem *problem) {
  const gpucc_device_info *device = current_device();
  size_t stage_bytes = STAGE_BYTES(PLAIN_DEPTH);
  int stages = MIN_STAGES;
  if (device && strcmp(device->backend, "cuda") == 0) {
    stage_bytes = STAGE_BYTES(NVIDIA_DEPTH);
    while (stages < MAX_STAGES && (stages + 1) * stage_bytes <= device->max_shared_bytes) {
      stages++;
    }
  }
  return (PortableLaunch){.config = {.grid = {count_pieces(problem), 1, 1},
                                     .block = {PORTABLE_THREADS, 1, 1},
                                     .shared_bytes = stages * stage_bytes},
                          .stages = stages};
}

gpucc_status multiply_portably(const Problem *problem) {
  PortableLaunch launch = plan_portable_launch(problem);
  return gemm_launch(launch.config, *problem, launch.stages);
}

// ---- Hopper ----

// The driver's cuTensorMapEncodeTiled, and its constants. Opening it here keeps the program
// running on machines without CUDA.
typedef int Encode(TensorMap *map, int type, uint32_t rank, const void *address,
                   const uint64_t *sizes, const uint64_t *strides, const uint32_t *box,
                   const uint32_t *steps, int interleave, int swizzle, int promotion, int fill);
enum { FLOAT16 = 6, NO_INTERLEAVE = 0, SWIZZLE_128B = 3, PROMOTE_128B = 2, FILL_WITH_ZEROS = 0 };

static bool map_matrix(TensorMap *map, const half *matrix, int rows, int columns) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver) {
    return false;
  }
  Encode *encode = (Encode *)dlsym(driver, "cuTensorMapEncodeTiled");
  const uint64_t sizes[] = {(uint64_t)columns, (uint64_t)rows};
  const uint64_t strides[] = {columns * sizeof *matrix};
  const uint32_t box[] = {BOX_SIZE, BOX_SIZE};
  const uint32_t steps[] = {1, 1};
  bool is_mapped =
      encode && encode(map, FLOAT16, 2, matrix, sizes, strides, box, steps, NO_INTERLEAVE,
                       SWIZZLE_128B, PROMOTE_128B, FILL_WITH_ZEROS) == 0;
  dlclose(driver);
  return is_mapped;
}

static bool suits_engine(const half *matrix, int rows, int columns) {
  enum { ALIGNMENT = 16 };
  return rows > 0 && columns > 0 && (uintptr_t)matrix % ALIGNMENT == 0 &&
         columns * sizeof *matrix % ALIGNMENT == 0;
}

bool suits_hopper(const Problem *problem) {
  const gpucc_device_info *device = current_device();
  return device && strcmp(device->target, "ptx:sm_90") == 0 &&
         suits_engine(problem->a, problem->m, problem->k) &&
         suits_engine(problem->b, problem->k, problem->n) &&
         suits_engine(problem->c, problem->m, problem->n);
}

gpucc_status multiply_on_hopper(const Problem *problem) {
  TensorMap a;
  TensorMap b;
  TensorMap c;
  if (!suits_hopper(problem) || !map_matrix(&a, problem->a, problem->m, problem->k) ||
      !map_matrix(&b, problem->b, problem->k, problem->n) ||
      !map_matrix(&c, problem->c, problem->m, problem->n)) {
    return gpucc_set_error(GPUCC_ERROR_UNSUPPORTED,
                           "this device has no copy engine that takes these matrices");
  }
  unsigned pieces = count_pieces(problem);
  unsigned units = current_device()->compute_units;
  gpucc_config config = {.grid = {.x = pieces < units ? pieces : units},
                         .block = {.x = HOPPER_THREADS},
                         .shared_bytes = HOPPER_SHARED_BYTES};
  return hopper_gemm_launch(config, *problem, a, b, c);
}
