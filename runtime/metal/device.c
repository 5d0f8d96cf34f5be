// Lists Metal's devices, and starts each on its first use.
#include "runtime/metal/device.h"

#include "runtime/left_out.h"
#include "runtime/metal/capture.h"
#include "runtime/metal/memory.h"
#include "runtime/metal/queue.h"

#include <stdlib.h>
#include <unistd.h>

static LeftOut *left_out;

static gpucc_status add_device(Object handle, Device *devices, int room, int *count) {
  MetalFacts facts = {.handle = handle};
  Device device = {0};
  const char *obstacle = metal_survey(&facts, &device);
  if (obstacle || *count >= room) {
    return left_out_add(&left_out, device.name,
                        obstacle ? obstacle : "finds no room in the list of devices");
  }
  MetalDevice *state = malloc(sizeof *state);
  if (!state) {
    return FAIL_HOST_MEMORY();
  }
  *state = (MetalDevice){.facts = facts, .process = getpid(), .lock = PTHREAD_MUTEX_INITIALIZER};
  SEND(handle, retain);
  device.state = state;
  devices[(*count)++] = device;
  return GPUCC_OK;
}

static gpucc_status add_devices(Device *devices, int room, int *count) {
  void *pool = metal.objc_autoreleasePoolPush();
  Object handles = metal.MTLCopyAllDevices();
  gpucc_status status = GPUCC_OK;
  for (size_t i = 0; status == GPUCC_OK && i < SEND(handles, count); i++) {
    status = add_device(SEND(handles, object_at, i), devices, room, count);
  }
  SEND(handles, release);
  metal.objc_autoreleasePoolPop(pool);
  return status;
}

gpucc_status metal_list_devices(Device *devices, int room, int *count) {
  *count = 0;
  metal_allow_capture();
  gpucc_status status = metal_open();
  status = status == GPUCC_OK ? add_devices(devices, room, count) : status;
  if (*count > 0 || status != GPUCC_OK) {
    return *count > 0 ? GPUCC_OK : status;
  }
  error_set(left_out ? "no Metal device suits" : "Metal finds no device");
  return left_out_explain(left_out);
}

const LeftOut *metal_left_out(void) {
  return left_out;
}

// After a failure, the next call goes on from the same step.
static gpucc_status start(const Device *device) {
  MetalDevice *state = device->state;
  gpucc_status status = metal_start_capture(device);
  status = status == GPUCC_OK ? metal_start_queue(state) : status;
  status = status == GPUCC_OK ? metal_start_memory(device) : status;
  state->is_started = status == GPUCC_OK;
  return status;
}

bool metal_is_inherited(const Device *device) {
  const MetalDevice *state = device->state;
  return state->process != getpid();
}

gpucc_status metal_enter(const Device *device) {
  MetalDevice *state = device->state;
  // Metal's threads and its connections to the kernel and to the compiler are gone.
  if (metal_is_inherited(device)) {
    return FAIL(GPUCC_ERROR_SYSTEM, "a child of fork cannot use its parent's Metal devices");
  }
  pthread_mutex_lock(&state->lock);
  state->pool = metal.objc_autoreleasePoolPush();
  gpucc_status status = state->is_started ? GPUCC_OK : start(device);
  return status == GPUCC_OK ? GPUCC_OK : metal_leave(device, status);
}

bool metal_enter_unless_busy(const Device *device) {
  MetalDevice *state = device->state;
  if (metal_is_inherited(device) || pthread_mutex_trylock(&state->lock) != 0) {
    return false;
  }
  state->pool = metal.objc_autoreleasePoolPush();
  return true;
}

gpucc_status metal_leave(const Device *device, gpucc_status status) {
  MetalDevice *state = device->state;
  metal.objc_autoreleasePoolPop(state->pool);
  pthread_mutex_unlock(&state->lock);
  return status;
}

gpucc_status metal_prepare(const Device *device) {
  gpucc_status status = metal_enter(device);
  return status == GPUCC_OK ? metal_leave(device, status) : status;
}
