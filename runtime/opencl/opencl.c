// The driver for OpenCL devices that take SPIR-V, above all Intel's GPUs. Each device has a context
// of its own.
#include "runtime/cpu/host.h"
#include "runtime/opencl/copy.h"
#include "runtime/opencl/events.h"
#include "runtime/opencl/launch.h"
#include "runtime/opencl/memory.h"
#include "runtime/opencl/program.h"
#include "runtime/opencl/queue.h"
#include "runtime/opencl/timer.h"

static gpucc_status native_handles(const Device *device, void **native, void **context) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_prepare(state);
  if (status == GPUCC_OK) {
    *native = state->facts.handle;
    *context = state->context;
  }
  return status;
}

// A driver that has no memory for both still copies from any of the host's.
static bool is_ordinary(const Device *device, gpucc_memory_kind kind) {
  return kind == GPUCC_MEMORY_PINNED && !device->info.reaches_pinned_memory;
}

static gpucc_status allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                             size_t bytes) {
  if (is_ordinary(device, kind)) {
    return host_allocate(device, kind, pointer, bytes);
  }
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, opencl_allocate(state, kind, pointer, bytes))
                            : status;
}

static gpucc_status release(const Device *device, gpucc_memory_kind kind, void *pointer,
                            size_t bytes) {
  OpenclDevice *state = device->state;
  if (opencl_is_inherited(state)) {
    return GPUCC_OK;
  }
  if (is_ordinary(device, kind)) {
    gpucc_status status = opencl_sync(device, ALL_QUEUES, false); // The caller's may have failed.
    return status == GPUCC_OK ? host_release(device, kind, pointer, bytes) : status;
  }
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, opencl_release(state, kind, pointer)) : status;
}

static gpucc_status wrap(const Device *device, void *native, size_t bytes, void **pointer) {
  (void)bytes;
  OpenclDevice *state = device->state;
  *pointer = native;
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, opencl_wrap(state, native)) : status;
}

static gpucc_status allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, opencl_allocate_log(state, pointer, bytes))
                            : status;
}

static gpucc_status sync_queue(const Device *device, void *queue) {
  return opencl_sync(device, queue, true);
}

static bool wait_for_queue(const Device *device, void *queue) {
  KEEP_MESSAGE();
  return opencl_sync(device, queue, false) == GPUCC_OK;
}

const Driver OPENCL_DRIVER = {
    .name = "opencl",
    .open = opencl_list_devices,
    .left_out = opencl_left_out,
    .native = native_handles,
    .queues = &OPENCL_QUEUES,
    .events = &OPENCL_EVENTS,
    .allocate = allocate,
    .release = release,
    .wrap = wrap,
    .allocate_on_host = allocate_on_host,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .sync = sync_queue,
    .wait = wait_for_queue,
    .rank_image = opencl_rank_image,
    .load_image = opencl_load_image,
    .unload_image = opencl_unload_image,
    .load_function = opencl_load_function,
    .launch = opencl_launch,
    .read_timer = opencl_read_timer,
};
