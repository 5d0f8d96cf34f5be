// The driver for NVIDIA GPUs. It works in each device's primary context, and its default stream is
// the legacy one, so its memory and its order of work are shared with CUDA's own libraries.
#include "runtime/cuda/context.h"
#include "runtime/cuda/memory.h"
#include "runtime/cuda/streams.h"
#include "runtime/cuda/timer.h"
#include "runtime/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JIT_LOG_BYTES = 512, RANK_OF_CUBINS = 1 << 16, USUAL_SHARED_BYTES = 48 * 1024 };

typedef struct {
  Suspect suspect;
  CudaFunction function;
  _Atomic bool has_all_shared_memory;
} CudaKernel;

static CudaDevice cuda_devices[MAX_DEVICES];

static CudaResult describe(Device *device, CudaDevice *state) {
  gpucc_device_info *info = &device->info;
  unsigned major = 0;
  unsigned minor = 0;
  unsigned shared_bytes = 0;
  unsigned has_managed_memory = 0;
  const struct {
    unsigned attribute;
    unsigned *value;
  } queries[] = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->compute_units},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &info->max_block_threads},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, &info->max_block.x},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, &info->max_block.y},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, &info->max_block.z},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, &info->max_grid.x},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, &info->max_grid.y},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, &info->max_grid.z},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &shared_bytes},
      {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, &has_managed_memory},
  };
  CudaResult result = cuda.cuDeviceGetName(device->name, sizeof device->name, state->handle);
  for (size_t i = 0; result == CUDA_SUCCESS && i < sizeof queries / sizeof *queries; i++) {
    result =
        cuda.cuDeviceGetAttribute((int *)queries[i].value, queries[i].attribute, state->handle);
  }
  info->max_shared_bytes = shared_bytes;
  info->has_managed_memory = has_managed_memory != 0;
  info->reaches_pinned_memory = true;
  state->capability = major * 10 + minor;
  snprintf(device->target, sizeof device->target, "ptx:sm_%u", state->capability);
  return result == CUDA_SUCCESS ? cuda.cuDeviceTotalMem_v2(&info->memory_bytes, state->handle)
                                : result;
}

static gpucc_status open_devices(Device *devices, int room, int *count) {
  gpucc_status status = cuda_open();
  if (status != GPUCC_OK) {
    return status;
  }
  CudaResult result = cuda.cuDeviceGetCount(count);
  *count = *count < room ? *count : room;
  for (int i = 0; result == CUDA_SUCCESS && i < *count; i++) {
    CudaDevice *state = &cuda_devices[i];
    suspects_start(&state->suspects, &devices[i]);
    state->clock.calls = &CUDA_EVENT_CALLS;
    devices[i].state = state;
    result = cuda.cuDeviceGet(&state->handle, i);
    result = result == CUDA_SUCCESS ? describe(&devices[i], state) : result;
  }
  if (result != CUDA_SUCCESS) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "the NVIDIA driver cannot list its devices: %s",
                cuda_result_text(result));
  }
  return *count > 0 ? GPUCC_OK : FAIL(GPUCC_ERROR_NO_DEVICE, "the NVIDIA driver finds no GPU");
}

static gpucc_status native_handles(const Device *device, void **native, void **context) {
  (void)native;
  return IN_CONTEXT(device, cuda_context(device, (CudaContext *)context));
}

static bool wait_for_queue(const Device *device, void *queue) {
  CudaContext displaced = NULL;
  bool has_waited =
      cuda_enter(device, &displaced) == CUDA_SUCCESS && cuda_wait(device, queue) == CUDA_SUCCESS;
  cuda_leave(device, displaced, CUDA_SUCCESS);
  return has_waited;
}

static gpucc_status sync_queue(const Device *device, void *queue) {
  return IN_CONTEXT(device, cuda_wait(device, queue));
}

// PTX runs on its own architecture and on all later ones, and a cubin within one major version.
// A suffix narrows that: "f" to the major version, "a" to the one architecture.
static unsigned rank_image(const Device *device, const FatbinImage *image) {
  if (strcmp(image->backend, "ptx") != 0 || strncmp(image->processor, "sm_", 3) != 0) {
    return 0;
  }
  unsigned capability = ((const CudaDevice *)device->state)->capability;
  char *suffix = NULL;
  unsigned long wanted = strtoul(image->processor + 3, &suffix, 10);
  bool is_cubin = strcmp(image->format, "cubin") == 0;
  if (wanted > capability || (!is_cubin && strcmp(image->format, "ptx") != 0) ||
      ((is_cubin || *suffix) && wanted / 10 != capability / 10) ||
      (*suffix == 'a' && wanted != capability)) {
    return 0;
  }
  return (is_cubin ? RANK_OF_CUBINS : 0) + (unsigned)wanted * 2 + (*suffix != '\0');
}

static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  char log[JIT_LOG_BYTES] = "";
  unsigned options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in this array of pointers.
  void *values[] = {log, (void *)sizeof log};
  CudaModule module = NULL;
  CudaContext displaced = NULL;
  CudaResult result = cuda_enter(device, &displaced);
  if (result == CUDA_SUCCESS) {
    result = cuda.cuModuleLoadDataEx(&module, image->bytes, 2, options, values);
  }
  gpucc_status status = cuda_leave(device, displaced, result);
  *loaded = status == GPUCC_OK ? module : NULL;

  int version = 0;
  if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION &&
      cuda.cuDriverGetVersion(&version) == CUDA_SUCCESS) {
    return FAIL(status,
                "its image is PTX ISA %u.%u, which this driver, for CUDA %d.%d, is too old to "
                "read. Update the NVIDIA driver",
                image->format_version / 10, image->format_version % 10, version / 1000,
                version % 1000 / 10);
  }
  if (status != GPUCC_OK && status != GPUCC_ERROR_KERNEL_FAULT) {
    return FAIL(status, "the driver refuses its %s for %s: %s%s%s", image->format, image->processor,
                gpucc_last_error(), *log ? ": " : "", log);
  }
  return status;
}

static gpucc_status unload_image(const Device *device, void *loaded) {
  CudaContext displaced = NULL;
  CudaResult result = cuda_enter(device, &displaced);
  result = result == CUDA_SUCCESS ? cuda_wait(device, ALL_QUEUES) : result;
  // After a fault the kernels stay on the list, so that later calls can name them.
  if (result == CUDA_SUCCESS) {
    CudaDevice *state = device->state;
    suspects_forget(&state->suspects, loaded);
    result = cuda.cuModuleUnload(loaded);
  }
  gpucc_status status = cuda_leave(device, displaced, result);
  return status == GPUCC_ERROR_KERNEL_FAULT ? GPUCC_OK : status;
}

static CudaResult read_limits(CudaFunction handle, Function *function) {
  int threads = 0;
  int shared_bytes = 0;
  CudaResult result =
      cuda.cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle);
  if (result == CUDA_SUCCESS) {
    result = cuda.cuFuncGetAttribute(&shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, handle);
  }
  if (result != CUDA_SUCCESS) {
    return result;
  }
  function->max_block_threads = (unsigned)threads;
  function->static_shared_bytes = (size_t)shared_bytes;
  return CUDA_SUCCESS;
}

static gpucc_status load_function(const Device *device, void *loaded, Function *function) {
  CudaFunction handle = NULL;
  CudaContext displaced = NULL;
  CudaResult result = cuda_enter(device, &displaced);
  if (result == CUDA_SUCCESS) {
    result = cuda.cuModuleGetFunction(&handle, loaded, function->variant->symbol);
  }
  result = result == CUDA_SUCCESS ? read_limits(handle, function) : result;
  gpucc_status status = cuda_leave(device, displaced, result);
  if (status == GPUCC_OK) {
    CudaDevice *state = device->state;
    status = suspects_add(&state->suspects, loaded, function, sizeof(CudaKernel));
  }
  if (status == GPUCC_OK) {
    ((CudaKernel *)function->state)->function = handle;
  }
  return status;
}

static gpucc_status find_variable(const Device *device, void *loaded, const char *symbol,
                                  void **address) {
  CudaAddress found = 0;
  gpucc_status status = IN_CONTEXT(device, cuda.cuModuleGetGlobal_v2(&found, NULL, loaded, symbol));
  memcpy((void *)address, &found, sizeof found);
  return status;
}

// CUDA asks a program to opt in to much shared memory. That slows every later launch of the kernel
// a little, so it waits for the first that needs it.
static CudaResult allow_shared_memory(const Device *device, const Function *function,
                                      size_t bytes) {
  CudaKernel *kernel = function->state;
  if (function->static_shared_bytes + bytes <= USUAL_SHARED_BYTES ||
      kernel->has_all_shared_memory) {
    return CUDA_SUCCESS;
  }
  CudaResult result =
      cuda.cuFuncSetAttribute(kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                              (int)(device->info.max_shared_bytes - function->static_shared_bytes));
  kernel->has_all_shared_memory = result == CUDA_SUCCESS;
  return result;
}

static gpucc_status launch(const Device *device, void *queue, const Function *function,
                           const gpucc_config *config, const void *const *arguments, Timer *timer) {
  CudaDevice *state = device->state;
  CudaKernel *kernel = function->state;
  CudaContext displaced = NULL;
  CudaResult result = cuda_enter(device, &displaced);
  result =
      result == CUDA_SUCCESS ? allow_shared_memory(device, function, config->shared_bytes) : result;
  if (result == CUDA_SUCCESS) {
    event_pair_begin(&state->clock, queue, timer);
    result = cuda.cuLaunchKernel(kernel->function, config->grid.x, config->grid.y, config->grid.z,
                                 config->block.x, config->block.y, config->block.z,
                                 (unsigned)config->shared_bytes, queue, (void **)arguments, NULL);
    event_pair_end(&state->clock, queue, timer, result == CUDA_SUCCESS);
  }
  if (result == CUDA_SUCCESS) {
    suspects_note_launch(&state->suspects, &kernel->suspect);
  }
  return cuda_leave(device, displaced, result);
}

static gpucc_status count_resident_blocks(const Device *device, const Function *function,
                                          unsigned threads, size_t shared_bytes, int *blocks) {
  const CudaKernel *kernel = function->state;
  gpucc_status status = IN_CONTEXT(device, allow_shared_memory(device, function, shared_bytes));
  return status == GPUCC_OK
             ? IN_CONTEXT(device, cuda.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                                      blocks, kernel->function, (int)threads, shared_bytes))
             : status;
}

const Driver CUDA_DRIVER = {
    .name = "cuda",
    .has_unified_addresses = true,
    .shares_events = true,
    .times_between_events = true,
    .open = open_devices,
    .native = native_handles,
    .queues = &CUDA_QUEUES,
    .events = &CUDA_EVENTS,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .knows_address = cuda_knows_address,
    .allocate_on_host = cuda_allocate_on_host,
    .copy = cuda_copy,
    .connect = cuda_connect,
    .fill = cuda_fill,
    .sync = sync_queue,
    .wait = wait_for_queue,
    .rank_image = rank_image,
    .load_image = load_image,
    .unload_image = unload_image,
    .load_function = load_function,
    .find_variable = find_variable,
    .launch = launch,
    .count_resident_blocks = count_resident_blocks,
    .read_timer = cuda_read_timer,
};
