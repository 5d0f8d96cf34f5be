// The driver for Apple's GPUs. Each device has a command queue of its own.
#include "runtime/cpu/host.h"
#include "runtime/metal/launch.h"
#include "runtime/metal/memory.h"
#include "runtime/metal/program.h"
#include "runtime/metal/queue.h"

#include <stdio.h>
#include <string.h>

static gpucc_status allocate(const Device *device, void **pointer, size_t bytes) {
  gpucc_status status = metal_enter(device);
  return status == GPUCC_OK ? metal_leave(device, metal_allocate(device, pointer, bytes)) : status;
}

// Another thread may have launched since the caller waited.
static gpucc_status release(const Device *device, void *pointer, size_t bytes) {
  (void)bytes;
  if (metal_is_inherited(device)) {
    return GPUCC_OK;
  }
  gpucc_status status = metal_enter_when_idle(device);
  if (status != GPUCC_OK) {
    return status;
  }
  metal_release(device->state, pointer);
  return metal_leave(device, GPUCC_OK);
}

static void *host_address(const Device *device, void *pointer) {
  MetalDevice *state = device->state;
  pthread_mutex_lock(&state->lock);
  void *contents = metal_contents(state, pointer, 1);
  pthread_mutex_unlock(&state->lock);
  return contents;
}

static gpucc_status sync_device(const Device *device) {
  MetalDevice *state = device->state;
  gpucc_status status = metal_enter_when_idle(device);
  return status == GPUCC_OK ? metal_leave(device, faults_report(&state->faults)) : status;
}

static void wait_for_device(const Device *device) {
  char message[ERROR_BYTES];
  snprintf(message, sizeof message, "%s", gpucc_last_error());
  if (metal_enter_when_idle(device) == GPUCC_OK) {
    metal_leave(device, GPUCC_OK);
  } else {
    error_set("%s", message);
  }
}

// The GPU's memory is the host's, so the host copies in every direction.
static gpucc_status copy(const Device *device, void *to, const void *from, size_t bytes,
                         Timer *timer) {
  MetalDevice *state = device->state;
  gpucc_status status = metal_enter_when_idle(device);
  if (status != GPUCC_OK) {
    return status;
  }
  void *target = metal_contents(state, to, bytes);
  const void *source = metal_contents(state, from, bytes);
  status = metal_leave(device, faults_report(&state->faults));
  status = status == GPUCC_OK && !target ? host_check_side("destination", to, bytes) : status;
  status = status == GPUCC_OK && !source ? host_check_side("source", from, bytes) : status;
  if (status == GPUCC_OK) {
    timer_start_on_host(timer);
    memmove(target ? target : to, source ? source : from, bytes);
    timer_stop_on_host(timer);
  }
  return status;
}

const Driver METAL_DRIVER = {
    .name = "metal",
    .leaves_gaps = true,
    .open = metal_list_devices,
    .left_out = metal_left_out,
    .allocate = allocate,
    .release = release,
    .allocate_on_host = allocate,
    .host_address = host_address,
    .copy = copy,
    .sync = sync_device,
    .wait = wait_for_device,
    .rank_image = metal_rank_image,
    .load_image = metal_load_image,
    .unload_image = metal_unload_image,
    .load_function = metal_load_function,
    .launch = metal_launch,
    .read_timer = metal_read_timer,
};
