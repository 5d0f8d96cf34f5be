// Stands in for libcuda.so.1, to test what no machine at hand shows: two GPUs, other architectures
// and an old driver. It runs no kernel, and prints the calls that matter. The environment sets its
// SM (90), GPUS (1), INIT_RESULT (0), CUBIN_RESULT (0) and PTX_RESULT (0). Its memory holds
// nothing unless REAL_MEMORY is 1. With PACKED=1 each allocation starts where the last one ends.
// With MERGED=1 a launch shows its sizes, and the three arguments that merging adds.
#include "runtime/cuda/api.h"
#include "tests/runtime/inputs/stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(name, ...) CudaResult name(__VA_ARGS__);
CUDA_FUNCTIONS(DECLARE)

// The first packed allocation follows the variables' place, if they have this size.
enum { PACKED_ALIGNMENT = 256, VARIABLE_ADDRESS = 0x20000, PACKED_START = VARIABLE_ADDRESS + 256 };

enum { OWN_ARGUMENTS = 5 }; // of the kernels in variant_kernels.c

struct CUctx_st {
  int device;
};

static struct CUctx_st contexts[] = {{0}, {1}, {2}};
static _Thread_local CudaContext current;

#define GIVES(name, result, value, ...)                                                            \
  CudaResult name(__VA_ARGS__) {                                                                   \
    (result) = (value);                                                                            \
    return CUDA_SUCCESS;                                                                           \
  }
#define SUCCEEDS(name, ...)                                                                        \
  CudaResult name(__VA_ARGS__) {                                                                   \
    return CUDA_SUCCESS;                                                                           \
  }

GIVES(cuDriverGetVersion, *version, 11040, int *version)
GIVES(cuGetErrorString, *text, "a stand-in's error", UNUSED CudaResult result, const char **text)
GIVES(cuDeviceGetCount, *count, setting("GPUS", 1), int *count)
GIVES(cuDeviceGet, *device, index, int *device, int index)
GIVES(cuDeviceTotalMem_v2, *bytes, 1 << 30, size_t *bytes, UNUSED int device)
GIVES(cuDevicePrimaryCtxRetain, *context, &contexts[device], CudaContext *context, int device)
GIVES(cuCtxGetCurrent, *context, current, CudaContext *context)
GIVES(cuCtxSetCurrent, current, context, CudaContext context)
GIVES(cuMemGetInfo_v2, *unused, *total = 1 << 30, size_t *unused, size_t *total)
GIVES(cuMemHostAlloc, *pointer, malloc(bytes), void **pointer, size_t bytes, UNUSED unsigned flags)
// NOLINTNEXTLINE(readability-non-const-parameter): the driver's type is so.
GIVES(cuModuleGetGlobal_v2, *address, VARIABLE_ADDRESS, CudaAddress *address, UNUSED size_t *bytes,
      UNUSED CudaModule module, UNUSED const char *name)
GIVES(cuModuleGetFunction, *function, (CudaFunction)module, CudaFunction *function,
      CudaModule module, UNUSED const char *name)
GIVES(cuFuncGetAttribute, *value, attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 640 : 0,
      int *value, unsigned attribute, UNUSED CudaFunction function)
SUCCEEDS(cuCtxSynchronize, void)
SUCCEEDS(cuStreamSynchronize, UNUSED CudaStream stream)
SUCCEEDS(cuModuleUnload, UNUSED CudaModule module)
SUCCEEDS(cuFuncSetAttribute, UNUSED CudaFunction function, UNUSED unsigned attribute,
         UNUSED int value)

CudaResult cuInit(UNUSED unsigned flags) {
  return (CudaResult)setting("INIT_RESULT", 0);
}

CudaResult cuDeviceGetName(char *name, int size, int device) {
  snprintf(name, (size_t)size, "Stand-in %d", device);
  return CUDA_SUCCESS;
}

CudaResult cuDeviceGetAttribute(int *value, unsigned attribute, UNUSED int device) {
  *value = 1024;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) {
    *value = setting("SM", 90) / 10;
  } else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) {
    *value = setting("SM", 90) % 10;
  }
  return CUDA_SUCCESS;
}

// Without real memory, every device gives out the same address.
CudaResult cuMemAlloc_v2(CudaAddress *address, size_t bytes) {
  static CudaAddress packed = PACKED_START;
  if (setting("PACKED", 0)) {
    *address = packed;
    packed += bytes + -bytes % PACKED_ALIGNMENT;
    return CUDA_SUCCESS;
  }
  *address = setting("REAL_MEMORY", 0) ? (uintptr_t)marked(malloc(bytes), NVIDIA_MARK) : 0x10000;
  return CUDA_SUCCESS;
}

CudaResult cuMemFree_v2(CudaAddress address) {
  if (setting("REAL_MEMORY", 0)) {
    free(unmarked(address, NVIDIA_MARK));
  }
  return CUDA_SUCCESS;
}

CudaResult cuMemcpy(CudaAddress to, CudaAddress from, size_t bytes) {
  printf("copy on %d\n", current->device);
  if (setting("REAL_MEMORY", 0)) {
    memcpy(unmarked(to, NVIDIA_MARK), unmarked(from, NVIDIA_MARK), bytes);
  }
  return CUDA_SUCCESS;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's type is so.
CudaResult cuModuleLoadDataEx(CudaModule *module, const void *image, UNUSED unsigned count,
                              UNUSED unsigned *options, UNUSED void **values) {
  const char *target = strstr(image, ".target ");
  printf("load on %d: %.*s\n", current->device, target ? (int)strcspn(target, "\n") : 5,
         target ? target : "cubin");
  *module = (CudaModule)current;
  return (CudaResult)setting(target ? "PTX_RESULT" : "CUBIN_RESULT", 0);
}

CudaResult cuLaunchKernel(CudaFunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, UNUSED CudaStream stream, void **arguments,
                          UNUSED void **extra) {
  printf("launch on %d, loaded on %d\n", current->device, ((CudaContext)function)->device);
  if (setting("MERGED", 0)) {
    unsigned **added = (unsigned **)&arguments[OWN_ARGUMENTS];
    printf("%ux%ux%u %ux%ux%u %u, with %u %u %u\n", grid_x, grid_y, grid_z, block_x, block_y,
           block_z, shared_bytes, *added[0], *added[1], *added[2]);
  }
  return CUDA_SUCCESS;
}
