// The driver for OpenCL devices that take SPIR-V, above all Intel's GPUs. Each device has a context
// and a queue of its own.
#include "runtime/opencl/faults.h"
#include "runtime/opencl/launch.h"
#include "runtime/opencl/memory.h"
#include "runtime/opencl/program.h"
#include "runtime/opencl/timer.h"

#include <stdio.h>

static gpucc_status allocate(const Device *device, void **pointer, size_t bytes) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, opencl_allocate(state, pointer, bytes)) : status;
}

static gpucc_status release(const Device *device, void *pointer, size_t bytes) {
  (void)bytes;
  OpenclDevice *state = device->state;
  if (opencl_is_inherited(state)) {
    return GPUCC_OK;
  }
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, opencl_release(state, pointer)) : status;
}

static gpucc_status allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, opencl_allocate_log(state, pointer, bytes))
                            : status;
}

// The long wait is outside the lock, so that other threads can launch meanwhile.
static gpucc_status finish(const Device *device, bool takes_fault) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_prepare(state);
  status = status == GPUCC_OK ? OPENCL_CALL(clFinish, state->queue) : status;
  status = status == GPUCC_OK ? opencl_enter(state) : status;
  if (status != GPUCC_OK) {
    return status;
  }
  status = opencl_give_log_to_host(state);
  status = status == GPUCC_OK ? opencl_collect_faults(device) : status;
  status = status == GPUCC_OK && takes_fault ? faults_report(&state->faults) : status;
  return opencl_leave(state, status);
}

static gpucc_status sync_device(const Device *device) {
  return finish(device, true);
}

static void wait_for_device(const Device *device) {
  char message[ERROR_BYTES];
  snprintf(message, sizeof message, "%s", gpucc_last_error());
  if (finish(device, false) != GPUCC_OK) {
    error_set("%s", message);
  }
}

static gpucc_status copy(const Device *device, void *to, const void *from, size_t bytes,
                         Timer *timer) {
  gpucc_status status = sync_device(device);
  return status == GPUCC_OK ? opencl_copy(device->state, to, from, bytes, true, timer) : status;
}

const Driver OPENCL_DRIVER = {
    .name = "opencl",
    .open = opencl_list_devices,
    .left_out = opencl_left_out,
    .allocate = allocate,
    .release = release,
    .allocate_on_host = allocate_on_host,
    .copy = copy,
    .sync = sync_device,
    .wait = wait_for_device,
    .rank_image = opencl_rank_image,
    .load_image = opencl_load_image,
    .unload_image = opencl_unload_image,
    .load_function = opencl_load_function,
    .launch = opencl_launch,
    .read_timer = opencl_read_timer,
};
