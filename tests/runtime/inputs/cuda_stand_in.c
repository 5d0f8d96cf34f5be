// Stands in for libcuda.so.1, to test what no machine at hand shows: two GPUs, other architectures
// and an old driver. It runs no kernel, and prints the calls that matter. The environment sets its
// SM (90), GPUS (1), INIT_RESULT (0), CUBIN_RESULT (0) and PTX_RESULT (0). Its memory holds
// nothing unless REAL_MEMORY is 1. With PACKED=1 each allocation starts where the last one ends.
// With MERGED=1 a launch shows its sizes, and the three arguments that merging adds. A kernel whose
// name begins with "faults" faults. PEERS=0 denies peer access. Like the real one,
// it is torn down by a handler for exit.
#include "runtime/cuda/api.h"
#include "tests/runtime/inputs/events.h"
#include "tests/runtime/inputs/memory.h"
#include "tests/runtime/inputs/stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(name, ...) CudaResult name(__VA_ARGS__);
CUDA_FUNCTIONS(DECLARE)

// The first packed allocation follows the variables' place, if they have this size.
enum { PACKED_ALIGNMENT = 256, VARIABLE_ADDRESS = 0x20000, PACKED_START = VARIABLE_ADDRESS + 256 };

enum { UNKNOWN_ERROR = 999, VARIABLE_BYTES = 256, MAX_MODULES = 64, MEMORY_BYTES = 1 << 30 };

static const char DEVICE_MEMORY[] = "device memory";
static const char PINNED_MEMORY[] = "pinned memory";

enum { OWN_ARGUMENTS = 5 }; // of the kernels in variant_kernels.c

struct CUctx_st {
  int device;
};

struct CUmod_st {
  int device;
};

struct CUfunc_st {
  int device;
  bool faults;
};

static struct CUctx_st contexts[] = {{0}, {1}, {2}};
static struct CUfunc_st functions[][2] = {{{0, false}, {0, true}}, {{1, false}, {1, true}}};
static _Thread_local CudaContext current;
static _Atomic bool is_torn_down, is_reset, will_fault;
static _Atomic CudaResult fault;

static CudaResult begin(const char *function) {
  if (is_torn_down || (is_reset && strncmp(function, "cuEvent", strlen("cuEvent")) == 0)) {
    fprintf(stderr, "stand-in: %s comes too late\n", function);
    abort();
  }
  return is_injected(function) ? UNKNOWN_ERROR : fault;
}

#define GIVES(name, result, value, ...)                                                            \
  CudaResult name(__VA_ARGS__) {                                                                   \
    BEGIN();                                                                                       \
    (result) = (value);                                                                            \
    return CUDA_SUCCESS;                                                                           \
  }
#define SUCCEEDS(name, ...)                                                                        \
  CudaResult name(__VA_ARGS__) {                                                                   \
    BEGIN();                                                                                       \
    return CUDA_SUCCESS;                                                                           \
  }

GIVES(cuDriverGetVersion, *version, 11040, int *version)
GIVES(cuDeviceGetCount, *count, setting("GPUS", 1), int *count)
GIVES(cuDeviceGet, *device, index, int *device, int index)
GIVES(cuDeviceTotalMem_v2, *bytes, MEMORY_BYTES, size_t *bytes, UNUSED int device)
GIVES(cuDevicePrimaryCtxRetain, *context, &contexts[device], CudaContext *context, int device)
GIVES(cuDeviceCanAccessPeer, *can, setting("PEERS", 1), int *can, UNUSED int device,
      UNUSED int peer)
GIVES(cuCtxGetStreamPriorityRange, *greatest, -5, UNUSED int *const least, int *greatest)
GIVES(cuStreamGetCtx, *context, &contexts[((Stream *)stream)->device], CudaStream stream,
      CudaContext *context)
GIVES(cuOccupancyMaxActiveBlocksPerMultiprocessor, *count, resident_blocks(threads, shared_bytes),
      int *count, UNUSED CudaFunction function, int threads, size_t shared_bytes)
GIVES(cuDevicePrimaryCtxGetState, *is_active, (*flags = 0, !is_reset), UNUSED int device,
      unsigned *flags, int *is_active)
GIVES(cuCtxGetCurrent, *context, current, CudaContext *context)
GIVES(cuCtxSetCurrent, current, context, CudaContext context)
GIVES(cuMemGetInfo_v2, *unused, *total = MEMORY_BYTES, size_t *unused, size_t *total)
GIVES(cuModuleGetFunction, *function, &functions[module->device][strstr(name, "faults") == name],
      CudaFunction *function, CudaModule module, const char *name)
GIVES(cuFuncGetAttribute, *value, attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 640 : 0,
      int *value, unsigned attribute, UNUSED CudaFunction function)
SUCCEEDS(cuFuncSetAttribute, UNUSED CudaFunction function, UNUSED unsigned attribute,
         UNUSED int value)

CudaResult cuGetErrorString(UNUSED CudaResult result, const char **text) {
  *text = "a stand-in's error";
  return CUDA_SUCCESS;
}

static void tear_down(void) {
  is_torn_down = true;
}

CudaResult cuInit(UNUSED unsigned flags) {
  BEGIN();
  atexit(tear_down);
  return (CudaResult)setting("INIT_RESULT", 0);
}

CudaResult cuDeviceGetName(char *name, int size, int device) {
  BEGIN();
  snprintf(name, (size_t)size, "Stand-in %d", device);
  return CUDA_SUCCESS;
}

CudaResult cuDeviceGetAttribute(int *value, unsigned attribute, UNUSED int device) {
  BEGIN();
  *value = attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN ? 1 << 16 : 1024;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) {
    *value = setting("SM", 90) / 10;
  } else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) {
    *value = setting("SM", 90) % 10;
  }
  return CUDA_SUCCESS;
}

// Without real memory, every device gives out the same address.
CudaResult cuMemAlloc_v2(CudaAddress *address, size_t bytes) {
  BEGIN();
  static CudaAddress packed = PACKED_START;
  if (setting("REAL_MEMORY", 0)) {
    if (blocks_total(DEVICE_MEMORY) + bytes > MEMORY_BYTES) {
      return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *address = (uintptr_t)marked(block_allocate(DEVICE_MEMORY, bytes), NVIDIA_MARK);
    return CUDA_SUCCESS;
  }
  if (setting("PACKED", 0)) {
    *address = packed;
    packed += bytes + -bytes % PACKED_ALIGNMENT;
    return CUDA_SUCCESS;
  }
  *address = 0x10000;
  return CUDA_SUCCESS;
}

CudaResult cuMemFree_v2(CudaAddress address) {
  BEGIN();
  if (setting("REAL_MEMORY", 0)) {
    block_free(DEVICE_MEMORY, unmarked(address, NVIDIA_MARK));
  }
  return CUDA_SUCCESS;
}

CudaResult cuMemHostAlloc(void **pointer, size_t bytes, UNUSED unsigned flags) {
  BEGIN();
  *pointer = block_allocate(PINNED_MEMORY, bytes);
  return CUDA_SUCCESS;
}

RETURNS(CudaResult, cuMemFreeHost, (block_free(PINNED_MEMORY, pointer), CUDA_SUCCESS),
        void *pointer)
GIVES(cuMemAllocManaged, *address, (uintptr_t)block_allocate(DEVICE_MEMORY, bytes),
      CudaAddress *address, size_t bytes, UNUSED unsigned flags)
RETURNS(CudaResult, cuPointerGetAttribute,
        block_exists(unmarked(address, NVIDIA_MARK)) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE,
        UNUSED void *answer, UNUSED unsigned attribute, CudaAddress address)

CudaResult cuCtxEnablePeerAccess(CudaContext peer, UNUSED unsigned flags) {
  BEGIN();
  printf("%d reaches %d\n", current->device, peer->device);
  return CUDA_SUCCESS;
}

// With real memory, the variables whose names begin alike share some.
// NOLINTNEXTLINE(readability-non-const-parameter): the driver's type is so.
CudaResult cuModuleGetGlobal_v2(CudaAddress *address, UNUSED size_t *bytes,
                                UNUSED CudaModule module, const char *name) {
  static char variables[UINT8_MAX + 1][VARIABLE_BYTES];
  BEGIN();
  *address = setting("REAL_MEMORY", 0) ? (uintptr_t)marked(variables[(uint8_t)*name], NVIDIA_MARK)
                                       : VARIABLE_ADDRESS;
  return CUDA_SUCCESS;
}

CudaResult cuMemcpyAsync(CudaAddress to, CudaAddress from, size_t bytes, CudaStream stream) {
  BEGIN();
  stream_use(stream, current->device);
  printf("copy on %d\n", current->device);
  stream_copy(current->device, bytes);
  if (setting("REAL_MEMORY", 0)) {
    memcpy(unmarked(to, NVIDIA_MARK), unmarked(from, NVIDIA_MARK), bytes);
  }
  return CUDA_SUCCESS;
}

static char *row_of(const CudaCopySide *side, size_t plane, size_t row) {
  return (char *)unmarked(side->address, NVIDIA_MARK) + (plane * side->height + row) * side->pitch;
}

static bool is_valid(const CudaCopy *copy, const CudaCopySide *side) {
  return side->type == CU_MEMORYTYPE_UNIFIED && side->pitch >= copy->width &&
         side->pitch <= INT32_MAX && side->height >= copy->height;
}

CudaResult cuMemcpy3DAsync_v2(const CudaCopy *copy, CudaStream stream) {
  BEGIN();
  if (!is_valid(copy, &copy->from) || !is_valid(copy, &copy->to)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  stream_use(stream, current->device);
  printf("copy %zux%zux%zu on %d\n", copy->width, copy->height, copy->depth, current->device);
  for (size_t plane = 0; plane < copy->depth; plane++) {
    for (size_t row = 0; row < copy->height; row++) {
      memcpy(row_of(&copy->to, plane, row), row_of(&copy->from, plane, row), copy->width);
    }
  }
  return CUDA_SUCCESS;
}

#define SETS(name, Unit)                                                                           \
  CudaResult name(CudaAddress to, Unit unit, size_t count, CudaStream stream) {                    \
    BEGIN();                                                                                       \
    stream_use(stream, current->device);                                                           \
    printf("set %zu of %zu bytes\n", count, sizeof unit);                                          \
    set_units(unmarked(to, NVIDIA_MARK), &unit, sizeof unit, count);                               \
    return CUDA_SUCCESS;                                                                           \
  }
SETS(cuMemsetD8Async, unsigned char)
SETS(cuMemsetD16Async, unsigned short)
SETS(cuMemsetD32Async, unsigned)

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's type is so.
CudaResult cuModuleLoadDataEx(CudaModule *module, const void *image, UNUSED unsigned count,
                              UNUSED unsigned *options, UNUSED void **values) {
  BEGIN();
  const char *target = strstr(image, ".target ");
  printf("load on %d: %.*s\n", current->device, target ? (int)strcspn(target, "\n") : 5,
         target ? target : "cubin");
  static struct CUmod_st modules[MAX_MODULES];
  static _Atomic unsigned loads;
  *module = &modules[loads++ % MAX_MODULES];
  (*module)->device = current->device;
  CudaResult result = (CudaResult)setting(target ? "PTX_RESULT" : "CUBIN_RESULT", 0);
  count_object("module", result == CUDA_SUCCESS);
  return result;
}

CudaResult cuModuleUnload(UNUSED CudaModule module) {
  BEGIN();
  count_object("module", -1);
  return CUDA_SUCCESS;
}

CudaResult cuLaunchKernel(CudaFunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, CudaStream stream, void **arguments,
                          UNUSED void **extra) {
  BEGIN();
  stream_use(stream, current->device);
  printf("launch on %d, loaded on %d\n", current->device, function->device);
  stream_launch(current->device, grid_x, grid_y, grid_z);
  if (function->faults) {
    will_fault = true;
  }
  if (setting("MERGED", 0)) {
    unsigned **added = (unsigned **)&arguments[OWN_ARGUMENTS];
    printf("%ux%ux%u %ux%ux%u %u, with %u %u %u\n", grid_x, grid_y, grid_z, block_x, block_y,
           block_z, shared_bytes, *added[0], *added[1], *added[2]);
  }
  return CUDA_SUCCESS;
}

static CudaResult finish_work(void) {
  stream_wait(current->device);
  return fault = will_fault ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CudaResult cuCtxSynchronize(void) {
  BEGIN();
  return finish_work();
}

CudaResult cuStreamSynchronize(UNUSED CudaStream stream) {
  BEGIN();
  return finish_work();
}

// It is what cudaDeviceReset calls.
CudaResult cuDevicePrimaryCtxReset_v2(int device);
GIVES(cuDevicePrimaryCtxReset_v2, is_reset, true, UNUSED int device)

RETURNS(CudaResult, cuStreamCreateWithPriority,
        stream_create((void *)stream, current->device, flags, priority), CudaStream *stream,
        unsigned flags, int priority)
RETURNS(CudaResult, cuStreamQuery, stream_poll(current->device), UNUSED CudaStream stream)
RETURNS(CudaResult, cuStreamWaitEvent, stream_follow(stream, current->device, event),
        CudaStream stream, CudaEvent event, UNUSED unsigned flags)
RETURNS(CudaResult, cuEventSynchronize,
        will_fault ? finish_work() : (event_wait(event), CUDA_SUCCESS), CudaEvent event)

RETURNS(CudaResult, cuEventCreate, event_create((void *)event, current->device), CudaEvent *event,
        UNUSED unsigned flags)
RETURNS(CudaResult, cuEventRecord, event_record(event, current->device), CudaEvent event,
        UNUSED CudaStream stream)
RETURNS(CudaResult, cuEventQuery, will_fault ? finish_work() : event_poll(event), CudaEvent event)
RETURNS(CudaResult, cuEventElapsedTime, event_measure(milliseconds, from, to), float *milliseconds,
        CudaEvent from, CudaEvent to)

// These go even if the call fails, because the runtime can do nothing about that.
CudaResult cuStreamDestroy_v2(CudaStream stream) {
  stream_destroy(stream);
  return begin(__func__);
}

CudaResult cuEventDestroy_v2(CudaEvent event) {
  event_destroy(event);
  return begin(__func__);
}
