// HIP has one address space for the host and all GPUs, so it tells itself where an address lies.
#include "runtime/hip/memory.h"

#include "runtime/error.h"
#include "runtime/hip/current.h"

#include <string.h>

// ---- Allocating ----

static HipResult allocate(gpucc_memory_kind kind, void **pointer, size_t bytes) {
  switch (kind) {
  case GPUCC_MEMORY_PINNED:
    return hip.hipHostMalloc(pointer, bytes, hipHostMallocPortable | hipHostMallocMapped);
  case GPUCC_MEMORY_MANAGED:
    return hip.hipMallocManaged(pointer, bytes, hipMemAttachGlobal);
  default:
    return hip.hipMalloc(pointer, bytes);
  }
}

gpucc_status hip_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                          size_t bytes) {
  int displaced = 0;
  HipResult result = hip_enter(device, &displaced);
  result = result == hipSuccess ? allocate(kind, pointer, bytes) : result;
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  bool is_full = result == hipErrorOutOfMemory && kind == GPUCC_MEMORY_DEVICE &&
                 hip.hipMemGetInfo(&free_bytes, &total_bytes) == hipSuccess;
  gpucc_status status = hip_leave(device, displaced, result);
  return is_full ? FAIL(status, "%zu of its %zu bytes are free", free_bytes, total_bytes) : status;
}

gpucc_status hip_release(const Device *device, gpucc_memory_kind kind, void *pointer,
                         size_t bytes) {
  (void)bytes;
  return ON_DEVICE(device,
                   kind == GPUCC_MEMORY_PINNED ? hip.hipHostFree(pointer) : hip.hipFree(pointer));
}

// Versions differ in their word for an address that they do not know.
bool hip_knows_address(const Device *device, const void *address) {
  (void)device;
  void *start = NULL;
  size_t bytes = 0;
  HipResult result = hip.hipMemGetAddressRange(&start, &bytes, (void *)address);
  return hip_succeeds(result) || (result != hipErrorNotFound && result != hipErrorInvalidValue &&
                                  result != hipErrorInvalidDevicePointer);
}

// An atomic on coherent memory goes over the bus, and not every bus carries one. On other memory it
// happens in the GPU's cache, which the host sees only once the kernel has ended.
gpucc_status hip_allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  const HipDevice *state = device->state;
  unsigned flags = state->has_host_atomics ? hipHostMallocCoherent : hipHostMallocNonCoherent;
  gpucc_status status = ON_DEVICE(device, hip.hipHostMalloc(pointer, bytes, flags));
  if (status == GPUCC_OK) {
    memset(*pointer, 0, bytes);
  }
  return status;
}

// ---- Copying ----

static HipResult copy_box(const Box *box, HipStream stream) {
  HipResult result = hipSuccess;
  if (box->rows == 1 || has_long_pitch(box)) {
    for (size_t row = 0; result == hipSuccess && row < box->rows * box->planes; row++) {
      result = hip.hipMemcpyAsync(box_row(box, &box->to, row), box_row(box, &box->from, row),
                                  box->row_bytes, hipMemcpyDefault, stream);
    }
    return result;
  }
  for (size_t plane = 0; result == hipSuccess && plane < box->planes; plane++) {
    Box part = box_plane(box, plane);
    result =
        hip.hipMemcpy2DAsync(part.to.start, part.to.row_pitch, part.from.start, part.from.row_pitch,
                             part.row_bytes, part.rows, hipMemcpyDefault, stream);
  }
  return result;
}

static HipResult copy(const Device *device, HipStream stream, const Box *box, bool blocks,
                      Timer *timer) {
  const HipDevice *state = device->state;
  event_pair_begin(&state->clock, stream, timer);
  HipResult result = copy_box(box, stream);
  event_pair_end(&state->clock, stream, timer, result == hipSuccess);
  return result == hipSuccess && blocks ? hip_wait(device, stream) : result;
}

gpucc_status hip_copy(const Device *device, void *queue, const Box *box, bool blocks,
                      Timer *timer) {
  return ON_DEVICE(device, copy(device, queue, box, blocks, timer));
}

static HipResult enable_access(int ordinal, int peer) {
  int can_access = 0;
  HipResult result = hip.hipDeviceCanAccessPeer(&can_access, ordinal, peer);
  return result == hipSuccess && can_access ? hip.hipDeviceEnablePeerAccess(peer, 0) : result;
}

void hip_connect(const Device *device, const Device *peer) {
  HipDevice *state = device->state;
  if (!atomic_exchange(&state->has_tried_peer[peer->info.ordinal], true)) {
    KEEP_MESSAGE();
    ON_DEVICE(device, enable_access(state->ordinal, peer->info.ordinal));
  }
}

// ---- Filling ----

static HipResult fill_units(const Fill *fill, HipStream stream) {
  switch (fill->unit_bytes) {
  case sizeof(uint8_t):
    return hip.hipMemsetD8Async(fill->to, (uint8_t)fill->word, fill->count, stream);
  case sizeof(uint16_t):
    return hip.hipMemsetD16Async(fill->to, (uint16_t)fill->word, fill->count, stream);
  default:
    return hip.hipMemsetD32Async(fill->to, (int)fill->word, fill->count, stream);
  }
}

static HipResult fill_timed(const HipDevice *state, HipStream stream, const Fill *fill,
                            Timer *timer) {
  event_pair_begin(&state->clock, stream, timer);
  HipResult result = fill_units(fill, stream);
  event_pair_end(&state->clock, stream, timer, result == hipSuccess);
  return result;
}

gpucc_status hip_fill(const Device *device, void *queue, const Fill *fill, Timer *timer) {
  return ON_DEVICE(device, fill_timed(device->state, queue, fill, timer));
}
