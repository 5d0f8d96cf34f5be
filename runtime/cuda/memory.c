// Every supported GPU has unified addressing, so the driver itself tells where an address lies.
#include "runtime/cuda/memory.h"

#include "runtime/cuda/context.h"
#include "runtime/error.h"

#include <string.h>

// ---- Allocating ----

static CudaResult allocate(gpucc_memory_kind kind, void **pointer, size_t bytes) {
  if (kind == GPUCC_MEMORY_PINNED) {
    return cuda.cuMemHostAlloc(pointer, bytes,
                               CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  }
  CudaAddress address = 0;
  CudaResult result = kind == GPUCC_MEMORY_MANAGED
                          ? cuda.cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL)
                          : cuda.cuMemAlloc_v2(&address, bytes);
  memcpy((void *)pointer, &address, sizeof address);
  return result;
}

gpucc_status cuda_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                           size_t bytes) {
  CudaContext displaced = NULL;
  CudaResult result = cuda_enter(device, &displaced);
  result = result == CUDA_SUCCESS ? allocate(kind, pointer, bytes) : result;
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  bool is_full = result == CUDA_ERROR_OUT_OF_MEMORY && kind == GPUCC_MEMORY_DEVICE &&
                 cuda.cuMemGetInfo_v2(&free_bytes, &total_bytes) == CUDA_SUCCESS;
  gpucc_status status = cuda_leave(device, displaced, result);
  return is_full ? FAIL(status, "%zu of its %zu bytes are free", free_bytes, total_bytes) : status;
}

gpucc_status cuda_release(const Device *device, gpucc_memory_kind kind, void *pointer,
                          size_t bytes) {
  (void)bytes;
  return IN_CONTEXT(device, kind == GPUCC_MEMORY_PINNED ? cuda.cuMemFreeHost(pointer)
                                                        : cuda.cuMemFree_v2((uintptr_t)pointer));
}

bool cuda_knows_address(const Device *device, const void *address) {
  (void)device;
  unsigned type = 0;
  return cuda.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (uintptr_t)address) !=
         CUDA_ERROR_INVALID_VALUE;
}

gpucc_status cuda_allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  gpucc_status status = cuda_allocate(device, GPUCC_MEMORY_PINNED, pointer, bytes);
  if (status == GPUCC_OK) {
    memset(*pointer, 0, bytes);
  }
  return status;
}

// ---- Copying ----

static CudaCopySide describe_side(const Box *box, const BoxSide *side) {
  return (CudaCopySide){.type = CU_MEMORYTYPE_UNIFIED,
                        .address = (uintptr_t)side->start,
                        .pitch = side->row_pitch,
                        .height =
                            box->planes > 1 ? side->plane_pitch / side->row_pitch : box->rows};
}

static CudaResult copy_box(const Box *box, CudaStream stream) {
  CudaResult result = CUDA_SUCCESS;
  if (is_flat(box) || has_long_pitch(box)) {
    for (size_t row = 0; result == CUDA_SUCCESS && row < box->rows * box->planes; row++) {
      result = cuda.cuMemcpyAsync((uintptr_t)box_row(box, &box->to, row),
                                  (uintptr_t)box_row(box, &box->from, row), box->row_bytes, stream);
    }
    return result;
  }
  // To the driver, a plane is a whole number of rows.
  bool fits = box->to.plane_pitch % box->to.row_pitch == 0 &&
              box->from.plane_pitch % box->from.row_pitch == 0;
  for (size_t plane = 0; result == CUDA_SUCCESS && plane < (fits ? 1 : box->planes); plane++) {
    Box part = fits ? *box : box_plane(box, plane);
    struct CudaCopy copy = {describe_side(&part, &part.from), describe_side(&part, &part.to),
                            part.row_bytes, part.rows, part.planes};
    result = cuda.cuMemcpy3DAsync_v2(&copy, stream);
  }
  return result;
}

static CudaResult copy(const Device *device, CudaStream stream, const Box *box, bool blocks,
                       Timer *timer) {
  const CudaDevice *state = device->state;
  event_pair_begin(&state->clock, stream, timer);
  CudaResult result = copy_box(box, stream);
  event_pair_end(&state->clock, stream, timer, result == CUDA_SUCCESS);
  return result == CUDA_SUCCESS && blocks ? cuda_wait(device, stream) : result;
}

gpucc_status cuda_copy(const Device *device, void *queue, const Box *box, bool blocks,
                       Timer *timer) {
  return IN_CONTEXT(device, copy(device, queue, box, blocks, timer));
}

static CudaResult enable_access(const CudaDevice *state, const Device *peer) {
  int can_access = 0;
  CudaContext context = NULL;
  CudaResult result = cuda.cuDeviceCanAccessPeer(&can_access, state->handle,
                                                 ((const CudaDevice *)peer->state)->handle);
  if (result == CUDA_SUCCESS && can_access) {
    result = cuda_context(peer, &context);
    result = result == CUDA_SUCCESS ? cuda.cuCtxEnablePeerAccess(context, 0) : result;
  }
  return result;
}

// Without peer access the driver goes through the host by itself.
void cuda_connect(const Device *device, const Device *peer) {
  CudaDevice *state = device->state;
  if (!atomic_exchange(&state->has_tried_peer[peer->info.ordinal], true)) {
    KEEP_MESSAGE();
    IN_CONTEXT(device, enable_access(state, peer));
  }
}

// ---- Filling ----

static CudaResult fill_units(const Fill *fill, CudaStream stream) {
  CudaAddress to = (uintptr_t)fill->to;
  switch (fill->unit_bytes) {
  case sizeof(uint8_t):
    return cuda.cuMemsetD8Async(to, (uint8_t)fill->word, fill->count, stream);
  case sizeof(uint16_t):
    return cuda.cuMemsetD16Async(to, (uint16_t)fill->word, fill->count, stream);
  default:
    return cuda.cuMemsetD32Async(to, fill->word, fill->count, stream);
  }
}

static CudaResult fill_timed(const CudaDevice *state, CudaStream stream, const Fill *fill,
                             Timer *timer) {
  event_pair_begin(&state->clock, stream, timer);
  CudaResult result = fill_units(fill, stream);
  event_pair_end(&state->clock, stream, timer, result == CUDA_SUCCESS);
  return result;
}

gpucc_status cuda_fill(const Device *device, void *queue, const Fill *fill, Timer *timer) {
  return IN_CONTEXT(device, fill_timed(device->state, queue, fill, timer));
}
