#include "libs/grid/placement.h"

#include "libs/errors.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// ---- The device ----

// Slurm's comes last, since the ranks of an mpirun inside its job inherit it.
static const char *const LOCAL_RANK_VARIABLES[] = {
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MV2_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "PALS_LOCAL_RANKID",
    "SLURM_LOCALID",
};

int local_rank_from_launcher(void) {
  for (size_t i = 0; i < sizeof LOCAL_RANK_VARIABLES / sizeof *LOCAL_RANK_VARIABLES; i++) {
    const char *text = getenv(LOCAL_RANK_VARIABLES[i]);
    if (text && *text) {
      char *end = NULL;
      long rank = strtol(text, &end, 10);
      return *end || rank < 0 || rank > INT_MAX ? -1 : (int)rank;
    }
  }
  return -1;
}

// OpenCL lists both GPUs and processors.
static bool is_like(int device, const gpucc_device_info *first) {
  const gpucc_device_info *info = NULL;
  return gpucc_get_device_info(device, &info) == GPUCC_OK && info->is_gpu == first->is_gpu &&
         strcmp(info->backend, first->backend) == 0;
}

gpucc_status choose_device(int rank_on_node, int *device) {
  const gpucc_device_info *first = NULL;
  TRY(gpucc_get_device_info(0, &first));
  int count = gpucc_device_count();
  *device = 0;
  for (int turn = 0; turn < rank_on_node; turn++) {
    do {
      *device = (*device + 1) % count;
    } while (*device != 0 && !is_like(*device, first));
  }
  return GPUCC_OK;
}

// ---- The transport ----

// The queries are extensions, which are looked up so that any MPI links. The numbers are MPICH's
// MPIX_GPU_SUPPORT_CUDA and MPIX_GPU_SUPPORT_HIP.
typedef struct {
  const char *backend;
  const char *queries[2];
  int mpich_type;
} Vendor;

static const Vendor VENDORS[] = {
    {"cuda", {"MPIX_Query_cuda_support"}, 0},
    {"hip", {"MPIX_Query_rocm_support", "MPIX_Query_hip_support"}, 2},
};

static const Vendor *find_vendor(const char *backend) {
  for (size_t i = 0; i < sizeof VENDORS / sizeof *VENDORS; i++) {
    if (strcmp(VENDORS[i].backend, backend) == 0) {
      return &VENDORS[i];
    }
  }
  return NULL;
}

static bool says_yes(const char *name) {
  int (*query)(void) = name ? (int (*)(void))dlsym(RTLD_DEFAULT, name) : NULL;
  return query && query() == 1;
}

static bool mpi_supports(const Vendor *vendor) {
  if (says_yes(vendor->queries[0]) || says_yes(vendor->queries[1])) {
    return true;
  }
  int (*query)(int, int *) = (int (*)(int, int *))dlsym(RTLD_DEFAULT, "MPIX_GPU_query_support");
  int is_supported = 0;
  return query && query(vendor->mpich_type, &is_supported) == MPI_SUCCESS && is_supported;
}

static gpucc_status read_environment(gpucc_grid_transport *transport) {
  const char *wish = getenv("GPUCC_GRID_TRANSPORT");
  if (!wish || !*wish || strcmp(wish, "automatic") == 0) {
    return GPUCC_OK;
  }
  if (strcmp(wish, "staged") != 0 && strcmp(wish, "direct") != 0) {
    return INVALID("GPUCC_GRID_TRANSPORT is '%s', and must be automatic, staged or direct", wish);
  }
  *transport = strcmp(wish, "direct") == 0 ? GPUCC_GRID_DIRECT : GPUCC_GRID_STAGED;
  return GPUCC_OK;
}

gpucc_status choose_transport(const char *backend, gpucc_grid_transport *transport) {
  if (*transport == GPUCC_GRID_AUTOMATIC) {
    TRY(read_environment(transport));
  }
  bool is_host = strcmp(backend, "cpu") == 0;
  const Vendor *vendor = find_vendor(backend);
  switch (*transport) {
  case GPUCC_GRID_AUTOMATIC:
    *transport =
        is_host || (vendor && mpi_supports(vendor)) ? GPUCC_GRID_DIRECT : GPUCC_GRID_STAGED;
    return GPUCC_OK;
  case GPUCC_GRID_STAGED:
    return GPUCC_OK;
  case GPUCC_GRID_DIRECT:
    return is_host || vendor
               ? GPUCC_OK
               : FAIL(GPUCC_ERROR_UNSUPPORTED,
                      "the transport cannot be direct: no MPI reads %s's memory", backend);
  }
  return INVALID("the transport is %d, which is no gpucc_grid_transport", (int)*transport);
}
