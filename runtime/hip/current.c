// Switches HIP's current device, and turns HIP's results into statuses and messages.
#include "runtime/hip/current.h"

#include "runtime/cancellation.h"
#include "runtime/error.h"
#include "runtime/hip/timer.h"
#include "runtime/log.h"
#include "runtime/output.h"

#include <signal.h>
#include <stdio.h>

static HipDevice states[MAX_DEVICES];
static Suspects suspects[MAX_DEVICES];
static int device_count;
static struct sigaction earlier_abort_action;

HipDevice *hip_add_device(Device *device) {
  HipDevice *state = &states[device_count];
  state->suspects = &suspects[device_count];
  state->ordinal = device_count++;
  state->clock.calls = &HIP_EVENT_CALLS;
  suspects_start(state->suspects, device);
  device->state = state;
  return state;
}

// ROCm 6 calls abort when a kernel faults, and ROCm 7 can be told to. Its own message names no
// kernel, and a failed assertion would be lost.
static void explain_abort(int number) {
  DEFER_CANCELLATION();
  sigaction(number, &earlier_abort_action, NULL);
  if (suspects_accuse(suspects, device_count)) {
    output_message("gpucc: if ROCm is what ends this process, %s\n", gpucc_last_error());
    for (int i = 0; i < device_count; i++) {
      log_print_last_words(suspects[i].device);
    }
  }
  raise(number);
}

void hip_watch_for_abort(void) {
  static bool is_watching;
  struct sigaction action = {.sa_handler = explain_abort};
  is_watching = is_watching || sigaction(SIGABRT, &action, &earlier_abort_action) == 0;
}

HipResult hip_enter(const Device *device, int *displaced) {
  const HipDevice *state = device->state;
  *displaced = state->ordinal;
  HipResult result = hip.hipGetDevice(displaced);
  return result == hipSuccess && *displaced != state->ordinal ? hip.hipSetDevice(state->ordinal)
                                                              : result;
}

// After a kernel's fault on any device, every call fails with its code, even this one. The code
// alone does not tell, because ordinary failures have the same ones.
static HipResult lasting_fault(void) {
  int ordinal = 0;
  return hip.hipGetDevice(&ordinal);
}

void hip_leave_quietly(const Device *device, int displaced) {
  const HipDevice *state = device->state;
  if (displaced != state->ordinal) {
    hip.hipSetDevice(displaced);
  }
}

gpucc_status hip_leave(const Device *device, int displaced, HipResult result) {
  hip_leave_quietly(device, displaced);
  if (result == hipSuccess) {
    return GPUCC_OK;
  }
  HipResult fault = lasting_fault();
  if (fault != hipSuccess) {
    return suspects_blame(suspects, device_count, device, hip.hipGetErrorString(fault));
  }
  hip.hipGetLastError(); // Otherwise the program would take it for an error of its own.
  error_set("%s (HIP error %u)", hip.hipGetErrorString(result), result);
  switch (result) {
  case hipErrorOutOfMemory:
    return GPUCC_ERROR_OUT_OF_MEMORY;
  case hipErrorLaunchOutOfResources:
    return GPUCC_ERROR_LAUNCH_SIZE;
  case hipErrorInvalidImage:
  case hipErrorNoBinaryForGpu:
  case hipErrorInvalidKernelFile:
    return GPUCC_ERROR_NO_IMAGE;
  default:
    return GPUCC_ERROR_SYSTEM;
  }
}

bool hip_succeeds(HipResult result) {
  if (result != hipSuccess) {
    hip.hipGetLastError();
  }
  return result == hipSuccess;
}

HipResult hip_after_wait(HipResult result) {
  return result == hipSuccess ? lasting_fault() : result;
}

HipResult hip_wait(const Device *device, void *queue) {
  const HipDevice *state = device->state;
  uint64_t epoch = suspects_begin_wait(state->suspects);
  HipResult result = hip_after_wait(queue == ALL_QUEUES ? hip.hipDeviceSynchronize()
                                                        : hip.hipStreamSynchronize(queue));
  if (result == hipSuccess && (queue == ALL_QUEUES || !state->has_streams)) {
    suspects_acquit(state->suspects, epoch);
  }
  return result;
}
