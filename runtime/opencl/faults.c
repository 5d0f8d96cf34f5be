// Makes and reads fault words in an OpenCL device's memory.
#include "runtime/opencl/faults.h"

#include "runtime/opencl/copy.h"
#include "runtime/opencl/memory.h"

static gpucc_status clear_word(const OpenclDevice *state, uint32_t *address) {
  static const uint32_t ZERO = 0;
  return opencl_copy_range(state, &state->queue, address, &ZERO, sizeof ZERO, true, NULL);
}

gpucc_status opencl_create_fault_word(OpenclDevice *state, FaultWord *word) {
  gpucc_status status =
      opencl_allocate(state, GPUCC_MEMORY_DEVICE, (void **)&word->address, sizeof *word->address);
  return status == GPUCC_OK ? clear_word(state, word->address) : status;
}

static gpucc_status take_word(const Device *device, uint32_t *address, uint32_t *value) {
  const OpenclDevice *state = device->state;
  gpucc_status status =
      opencl_copy_range(state, &state->queue, value, address, sizeof *value, true, NULL);
  return status == GPUCC_OK && *value != 0 ? clear_word(state, address) : status;
}

gpucc_status opencl_collect_faults(const Device *device) {
  OpenclDevice *state = device->state;
  return faults_collect(&state->faults, device, take_word);
}
