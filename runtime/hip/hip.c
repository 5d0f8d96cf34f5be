// The driver for AMD GPUs. Its default stream is HIP's own, so its memory and its order of
// work are shared with ROCm's own libraries.
#include "runtime/error.h"
#include "runtime/hip/current.h"
#include "runtime/hip/image.h"
#include "runtime/hip/memory.h"
#include "runtime/hip/streams.h"
#include "runtime/hip/timer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  Suspect suspect;
  HipFunction function;
} HipKernel;

// The target's features, after a colon, do not matter: an image runs with either setting of each.
static HipResult read_names(Device *device, HipDevice *state) {
  HipProperties properties = {0};
  HipResult result = hip.hipGetDevicePropertiesR0600(&properties, state->ordinal);
  snprintf(state->processor, sizeof state->processor, "%.*s",
           (int)strcspn(properties.gcnArchName, ":"), properties.gcnArchName);
  snprintf(device->target, sizeof device->target, "amdgcn:%s", state->processor);
  // ROCm has no name for a card that is newer than its list.
  snprintf(device->name, sizeof device->name, "%.*s", DEVICE_NAME_BYTES - 1,
           *properties.name ? properties.name : state->processor);
  return result;
}

static HipResult describe(Device *device, HipDevice *state) {
  gpucc_device_info *info = &device->info;
  unsigned shared_bytes = 0;
  const struct {
    unsigned attribute;
    unsigned *value;
  } queries[] = {
      {hipDeviceAttributeHostNativeAtomicSupported, &state->has_host_atomics},
      {hipDeviceAttributeMultiprocessorCount, &info->compute_units},
      {hipDeviceAttributeMaxThreadsPerBlock, &info->max_block_threads},
      {hipDeviceAttributeMaxSharedMemoryPerBlock, &shared_bytes},
  };
  HipResult result = read_names(device, state);
  for (size_t i = 0; result == hipSuccess && i < sizeof queries / sizeof *queries; i++) {
    result =
        hip.hipDeviceGetAttribute((int *)queries[i].value, queries[i].attribute, state->ordinal);
  }
  info->max_shared_bytes = shared_bytes;
  // Where pages cannot move, HIP gives pinned memory for managed.
  info->has_managed_memory = info->reaches_pinned_memory = true;
  limit_dimensions_as_cuda(info);
  return result == hipSuccess ? hip.hipDeviceTotalMem(&info->memory_bytes, state->ordinal) : result;
}

static gpucc_status open_devices(Device *devices, int room, int *count) {
  gpucc_status status = hip_open(count);
  if (status != GPUCC_OK) {
    return status;
  }
  *count = *count < room ? *count : room;
  for (Device *device = devices; device < devices + *count; device++) {
    HipResult result = describe(device, hip_add_device(device));
    if (result != hipSuccess) {
      return FAIL(GPUCC_ERROR_NO_DEVICE, "HIP cannot list its devices: %s (HIP error %u)",
                  hip.hipGetErrorString(result), result);
    }
  }
  return GPUCC_OK;
}

static bool wait_for_queue(const Device *device, void *queue) {
  int displaced = 0;
  bool has_waited =
      hip_succeeds(hip_enter(device, &displaced)) && hip_succeeds(hip_wait(device, queue));
  hip_leave_quietly(device, displaced);
  return has_waited;
}

static gpucc_status sync_queue(const Device *device, void *queue) {
  return ON_DEVICE(device, hip_wait(device, queue));
}

// HIP keeps the pointer to the image, whose module outlives the loaded one.
static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  gpucc_status status = hip_check_image(device, image);
  if (status != GPUCC_OK) {
    return status;
  }
  hip_watch_for_abort();
  HipModule module = NULL;
  int displaced = 0;
  HipResult result = hip_enter(device, &displaced);
  result = result == hipSuccess ? hip.hipModuleLoadData(&module, image->bytes) : result;
  status = hip_leave(device, displaced, result);
  *loaded = status == GPUCC_OK ? module : NULL;
  if (status != GPUCC_OK && status != GPUCC_ERROR_KERNEL_FAULT) {
    return FAIL(status, "ROCm %d.%d refuses its code object for %s: %s", hip.major, hip.minor,
                image->processor, gpucc_last_error());
  }
  return status;
}

static gpucc_status unload_image(const Device *device, void *loaded) {
  const HipDevice *state = device->state;
  int displaced = 0;
  HipResult result = hip_enter(device, &displaced);
  result = result == hipSuccess ? hip_wait(device, ALL_QUEUES) : result;
  // After a fault the kernels stay on the list, so that later calls can name them.
  if (result == hipSuccess) {
    suspects_forget(state->suspects, loaded);
    result = hip.hipModuleUnload(loaded);
  }
  gpucc_status status = hip_leave(device, displaced, result);
  return status == GPUCC_ERROR_KERNEL_FAULT ? GPUCC_OK : status;
}

// HIP compares only a launch's dynamic shared memory with the limit, so shared code needs the rest.
static HipResult read_limits(HipFunction handle, Function *function) {
  int threads = 0;
  int shared_bytes = 0;
  HipResult result =
      hip.hipFuncGetAttribute(&threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle);
  if (result == hipSuccess) {
    result = hip.hipFuncGetAttribute(&shared_bytes, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, handle);
  }
  function->max_block_threads = (unsigned)threads;
  function->static_shared_bytes = (size_t)shared_bytes;
  return result;
}

static gpucc_status load_function(const Device *device, void *loaded, Function *function) {
  HipFunction handle = NULL;
  int displaced = 0;
  HipResult result = hip_enter(device, &displaced);
  if (result == hipSuccess) {
    result = hip.hipModuleGetFunction(&handle, loaded, function->variant->symbol);
  }
  result = result == hipSuccess ? read_limits(handle, function) : result;
  gpucc_status status = hip_leave(device, displaced, result);
  if (status == GPUCC_OK) {
    const HipDevice *state = device->state;
    status = suspects_add(state->suspects, loaded, function, sizeof(HipKernel));
  }
  if (status == GPUCC_OK) {
    ((HipKernel *)function->state)->function = handle;
  }
  return status;
}

static gpucc_status find_variable(const Device *device, void *loaded, const char *symbol,
                                  void **address) {
  size_t bytes = 0;
  return ON_DEVICE(device, hip.hipModuleGetGlobal(address, &bytes, loaded, symbol));
}

// The hardware counts a grid in threads, with 32 bits for each dimension. Only x can be so large.
static gpucc_status check_extent(const gpucc_config *config) {
  uint64_t extent = (uint64_t)config->grid.x * config->block.x;
  return extent <= UINT32_MAX
             ? GPUCC_OK
             : FAIL(GPUCC_ERROR_LAUNCH_SIZE,
                    "grid.x times block.x is %" PRIu64 ", and the limit is %" PRIu32, extent,
                    UINT32_MAX);
}

// HIP copies each argument to the offset in the image's metadata, and adds the hidden ones.
static gpucc_status launch(const Device *device, void *queue, const Function *function,
                           const gpucc_config *config, const void *const *arguments, Timer *timer) {
  gpucc_status status = check_extent(config);
  if (status != GPUCC_OK) {
    return status;
  }
  HipKernel *kernel = function->state;
  int displaced = 0;
  HipResult result = hip_enter(device, &displaced);
  if (result == hipSuccess) {
    const HipDevice *state = device->state;
    event_pair_begin(&state->clock, queue, timer);
    result =
        hip.hipModuleLaunchKernel(kernel->function, config->grid.x, config->grid.y, config->grid.z,
                                  config->block.x, config->block.y, config->block.z,
                                  (unsigned)config->shared_bytes, queue, (void **)arguments, NULL);
    event_pair_end(&state->clock, queue, timer, result == hipSuccess);
    // Whatever the result: a short kernel can fault before the call returns.
    suspects_note_launch(state->suspects, &kernel->suspect);
  }
  return hip_leave(device, displaced, result);
}

static gpucc_status count_resident_blocks(const Device *device, const Function *function,
                                          unsigned threads, size_t shared_bytes, int *blocks) {
  const HipKernel *kernel = function->state;
  return ON_DEVICE(device, hip.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                               blocks, kernel->function, (int)threads, shared_bytes));
}

const Driver HIP_DRIVER = {
    .name = "hip",
    .has_unified_addresses = true,
    .shares_events = true,
    .times_between_events = true,
    .open = open_devices,
    .queues = &HIP_QUEUES,
    .events = &HIP_EVENTS,
    .allocate = hip_allocate,
    .release = hip_release,
    .knows_address = hip_knows_address,
    .allocate_on_host = hip_allocate_on_host,
    .copy = hip_copy,
    .connect = hip_connect,
    .fill = hip_fill,
    .sync = sync_queue,
    .wait = wait_for_queue,
    .rank_image = hip_rank_image,
    .load_image = load_image,
    .unload_image = unload_image,
    .load_function = load_function,
    .find_variable = find_variable,
    .launch = launch,
    .count_resident_blocks = count_resident_blocks,
    .read_timer = hip_read_timer,
};
