// A Metal device's memory. The caller has entered the device.
#ifndef RUNTIME_METAL_MEMORY_H
#define RUNTIME_METAL_MEMORY_H

#include "runtime/metal/device.h"

static inline size_t round_up(size_t number, size_t multiple) {
  return number + -number % multiple;
}

// A pointer as an encoder takes it: the buffer's address, plus `offset`, plus `rest`.
typedef struct {
  Object buffer;
  size_t offset;
  uint64_t rest;
} MetalBinding;

// The device must have its queue.
gpucc_status metal_start_memory(const Device *device);

// The memory is zero, and its address is a multiple of ALLOCATION_ALIGNMENT. A failure leaves
// `*pointer` alone.
gpucc_status metal_allocate(const Device *device, void **pointer, size_t bytes);

// No launch may be pending, because any of them may count on the buffer's being resident.
void metal_release(MetalDevice *state, void *pointer);

// The host's address for `bytes` of the device's memory, or null if they are not that.
void *metal_contents(const MetalDevice *state, const void *pointer, size_t bytes);

// Any value will do, also null.
MetalBinding metal_binding(const MetalDevice *state, uint64_t address);

// Lets the encoder's kernel use every allocation. Metal sees only the buffers that are bound, and
// not those that pointers in structs or in memory lead to.
void metal_make_resident(MetalDevice *state, Object encoder);

#endif
