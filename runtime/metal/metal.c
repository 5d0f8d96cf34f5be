// The driver for Apple's GPUs. Each device has a command queue of its own.
#include "runtime/metal/copy.h"
#include "runtime/metal/launch.h"
#include "runtime/metal/memory.h"
#include "runtime/metal/program.h"
#include "runtime/metal/queue.h"
#include "runtime/metal/streams.h"

#include <string.h>

static gpucc_status native_handles(const Device *device, void **native, void **context) {
  (void)context;
  *native = ((const MetalDevice *)device->state)->facts.handle;
  return GPUCC_OK;
}

static gpucc_status allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                             size_t bytes) {
  gpucc_status status = metal_enter(device);
  return status == GPUCC_OK ? metal_leave(device, metal_allocate(device, kind, pointer, bytes))
                            : status;
}

// Another thread may have launched since the caller waited.
static gpucc_status release(const Device *device, gpucc_memory_kind kind, void *pointer,
                            size_t bytes) {
  (void)kind;
  (void)bytes;
  if (metal_is_inherited(device)) {
    return GPUCC_OK;
  }
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  metal_finish(device);
  metal_release(device->state, pointer);
  return metal_leave(device, GPUCC_OK);
}

static gpucc_status wrap(const Device *device, void *native, size_t bytes, void **pointer) {
  gpucc_status status = metal_enter(device);
  return status == GPUCC_OK ? metal_leave(device, metal_wrap(device->state, native, bytes, pointer))
                            : status;
}

static void describe_pointer(const Device *device, gpucc_pointer_info *info) {
  MetalDevice *state = device->state;
  if (metal_is_inherited(device)) {
    return;
  }
  pthread_mutex_lock(&state->lock);
  uint64_t address = metal_device_address(state, (uintptr_t)info->device_address);
  info->native = metal_place(state, info->start, 1).buffer;
  pthread_mutex_unlock(&state->lock);
  memcpy((void *)&info->device_address, &address, sizeof address);
}

static gpucc_status allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  return allocate(device, GPUCC_MEMORY_DEVICE, pointer, bytes);
}

static void *host_address(const Device *device, void *pointer) {
  MetalDevice *state = device->state;
  pthread_mutex_lock(&state->lock);
  void *contents = metal_contents(state, pointer, 1);
  pthread_mutex_unlock(&state->lock);
  return contents;
}

static gpucc_status finish(const Device *device, void *queue, bool takes_fault) {
  MetalDevice *state = device->state;
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  metal_wait_until(device, metal_end_of(state, queue));
  return metal_leave(device, takes_fault ? faults_report(&state->faults) : GPUCC_OK);
}

static gpucc_status sync_queue(const Device *device, void *queue) {
  return finish(device, queue, true);
}

static bool wait_for_queue(const Device *device, void *queue) {
  KEEP_MESSAGE();
  return finish(device, queue, false) == GPUCC_OK;
}

const Driver METAL_DRIVER = {
    .name = "metal",
    .has_memory_objects = true,
    .leaves_gaps = true,
    .open = metal_list_devices,
    .left_out = metal_left_out,
    .native = native_handles,
    .queues = &METAL_QUEUES,
    .events = &METAL_EVENTS,
    .allocate = allocate,
    .release = release,
    .wrap = wrap,
    .describe_pointer = describe_pointer,
    .allocate_on_host = allocate_on_host,
    .host_address = host_address,
    .copy = metal_copy,
    .fill = metal_fill,
    .sync = sync_queue,
    .wait = wait_for_queue,
    .rank_image = metal_rank_image,
    .load_image = metal_load_image,
    .unload_image = metal_unload_image,
    .load_function = metal_load_function,
    .launch = metal_launch,
    .read_timer = metal_read_timer,
};
