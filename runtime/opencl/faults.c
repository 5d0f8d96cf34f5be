// Finds out which kernels have trapped. Those that cannot trap cost a sync nothing.
#include "runtime/opencl/faults.h"

#include "runtime/devices.h"
#include "runtime/opencl/memory.h"

#include <stdio.h>

static gpucc_status clear_word(const OpenclDevice *state, const OpenclKernel *kernel) {
  static const uint32_t ZERO = 0;
  return opencl_copy(state, kernel->fault, &ZERO, sizeof ZERO, true);
}

gpucc_status opencl_create_fault_word(OpenclDevice *state, OpenclKernel *kernel) {
  gpucc_status status = opencl_allocate(state, (void **)&kernel->fault, sizeof *kernel->fault);
  return status == GPUCC_OK ? clear_word(state, kernel) : status;
}

// The link to the kernel, or the null one at the end.
static OpenclKernel **find_suspect(OpenclDevice *state, const OpenclKernel *kernel) {
  OpenclKernel **link = &state->suspects;
  while (*link && *link != kernel) {
    link = &(*link)->next_suspect;
  }
  return link;
}

void opencl_add_suspect(OpenclDevice *state, OpenclKernel *kernel) {
  if (kernel->fault) {
    *find_suspect(state, kernel) = kernel;
  }
}

void opencl_forget_suspect(OpenclDevice *state, OpenclKernel *kernel) {
  *find_suspect(state, kernel) = kernel->next_suspect;
  kernel->next_suspect = NULL;
}

gpucc_status opencl_collect_faults(const Device *device) {
  OpenclDevice *state = device->state;
  while (state->suspects) {
    OpenclKernel *kernel = state->suspects;
    uint32_t word = 0;
    gpucc_status status = opencl_copy(state, &word, kernel->fault, sizeof word, true);
    status = status == GPUCC_OK && word != 0 ? clear_word(state, kernel) : status;
    if (status != GPUCC_OK) {
      return status;
    }
    if (word != 0 && !*state->fault) {
      snprintf(state->fault, sizeof state->fault,
               "kernel '%s' faulted on " DEVICE_FORMAT ": it reached a trap", kernel->name,
               DEVICE_ARGUMENTS(device));
    }
    opencl_forget_suspect(state, kernel);
  }
  return GPUCC_OK;
}

gpucc_status opencl_take_fault(OpenclDevice *state) {
  if (!*state->fault) {
    return GPUCC_OK;
  }
  error_set("%s", state->fault);
  *state->fault = '\0';
  return GPUCC_ERROR_KERNEL_FAULT;
}
