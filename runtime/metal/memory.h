// A Metal device's memory. The caller has entered the device.
#ifndef RUNTIME_METAL_MEMORY_H
#define RUNTIME_METAL_MEMORY_H

#include "runtime/metal/device.h"

// A pointer as an encoder takes it: the buffer's address, plus `offset`, plus `rest`.
typedef struct {
  Object buffer;
  size_t offset;
  uint64_t rest;
} MetalBinding;

// The device must have its queue.
gpucc_status metal_start_memory(const Device *device);

// Where some bytes lie in a buffer. That is null if they lie in none.
typedef struct {
  Object buffer;
  size_t offset;
} MetalPlace;

// As the Driver's functions. The memory is zero. A failure leaves `*pointer` alone.
gpucc_status metal_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                            size_t bytes);
gpucc_status metal_wrap(MetalDevice *state, Object buffer, size_t bytes, void **pointer);

// No launch may be pending, because any of them may count on the buffer's being resident.
void metal_release(MetalDevice *state, void *pointer);

// The GPU's address for a pointer into pinned or managed memory. Any other stays as it is.
uint64_t metal_device_address(const MetalDevice *state, uint64_t pointer);

MetalPlace metal_place(const MetalDevice *state, const void *pointer, size_t bytes);

// The host's address for `bytes` of the device's memory, or null if they are not that.
void *metal_contents(const MetalDevice *state, const void *pointer, size_t bytes);

// Any address of the GPU's will do, also null.
MetalBinding metal_binding(const MetalDevice *state, uint64_t address);

// Lets the encoder's kernel use every allocation. Metal sees only the buffers that are bound, and
// not those that pointers in structs or in memory lead to.
void metal_make_resident(MetalDevice *state, Object encoder);

#endif
