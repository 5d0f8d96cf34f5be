// Each allocation is a buffer that the host shares with the GPU. Its pointer is the GPU's address,
// which means nothing on the host, or for pinned and managed memory the host's address.
#include "runtime/metal/memory.h"
#include "runtime/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BUFFER_ROOM = 64 };

// The index of the buffer around `address`, or else of the first above it.
static size_t search(const MetalDevice *state, uint64_t address) {
  size_t low = 0;
  size_t high = state->buffer_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (state->ranges[middle].address + state->ranges[middle].bytes <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static const MetalRange *range_around(const MetalDevice *state, uint64_t address) {
  size_t index = search(state, address);
  bool is_inside = index < state->buffer_count && state->ranges[index].address <= address;
  return is_inside ? &state->ranges[index] : NULL;
}

static gpucc_status make_room(MetalDevice *state) {
  if (state->buffer_count < state->buffer_room) {
    return GPUCC_OK;
  }
  size_t room = state->buffer_room > 0 ? 2 * state->buffer_room : FIRST_BUFFER_ROOM;
  Object *buffers = (Object *)realloc((void *)state->buffers, room * sizeof(Object));
  state->buffers = buffers ? buffers : state->buffers;
  MetalRange *ranges = realloc(state->ranges, room * sizeof *ranges);
  state->ranges = ranges ? ranges : state->ranges;
  if (!buffers || !ranges) {
    return FAIL_HOST_MEMORY();
  }
  state->buffer_room = room;
  return GPUCC_OK;
}

// Moves the entries from index `from` on, so that they start at `to`.
static void shift(MetalDevice *state, size_t to, size_t from) {
  size_t count = state->buffer_count - from;
  memmove((void *)&state->buffers[to], (void *)&state->buffers[from], count * sizeof(Object));
  memmove(&state->ranges[to], &state->ranges[from], count * sizeof(MetalRange));
  state->buffer_count = to + count;
}

static void remember(MetalDevice *state, Object buffer, MetalRange range) {
  size_t index = search(state, range.address);
  shift(state, index + 1, index);
  state->buffers[index] = buffer;
  state->ranges[index] = range;
  state->allocated_bytes += range.bytes;
  state->host_pointer_count += range.has_host_pointer;
  SEND(state->residency_set, add_allocation, buffer);
  state->has_uncommitted_buffers = true;
}

// Metal would allocate beyond the working set, but all buffers are resident at once, so from then
// on every launch could fail.
static gpucc_status check_size(const Device *device, size_t bytes) {
  const MetalDevice *state = device->state;
  if (bytes > state->facts.max_buffer_bytes) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "Metal allocates less than %zu bytes at once",
                state->facts.max_buffer_bytes);
  }
  if (state->allocated_bytes + bytes > device->info.memory_bytes) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "%zu of its %zu bytes are in use",
                state->allocated_bytes, device->info.memory_bytes);
  }
  return GPUCC_OK;
}

// Metal promises no alignment. The padding also keeps a pointer just past the end in its buffer.
gpucc_status metal_allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                            size_t bytes) {
  MetalDevice *state = device->state;
  size_t padded = round_up(bytes, ALLOCATION_ALIGNMENT) + ALLOCATION_ALIGNMENT;
  gpucc_status status = check_size(device, padded);
  status = status == GPUCC_OK ? make_room(state) : status;
  if (status != GPUCC_OK) {
    return status;
  }
  Object buffer = SEND(state->facts.handle, new_buffer, padded, MTLResourceStorageModeShared);
  MetalRange range = {SEND(buffer, gpu_address), SEND(buffer, contents), padded,
                      kind != GPUCC_MEMORY_DEVICE};
  if (!range.address || !range.contents) {
    SEND(buffer, release);
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "Metal gives no buffer");
  }
  remember(state, buffer, range);
  // It is the GPU's address that must be aligned. Both are at the start of a page, in practice.
  uint64_t start = range.has_host_pointer ? (uintptr_t)range.contents : range.address;
  start += -range.address % ALLOCATION_ALIGNMENT;
  memcpy((void *)pointer, &start, sizeof start);
  return GPUCC_OK;
}

gpucc_status metal_wrap(MetalDevice *state, Object buffer, size_t bytes, void **pointer) {
  MetalRange range = {SEND(buffer, gpu_address), SEND(buffer, contents), SEND(buffer, length),
                      false};
  if (SEND(buffer, owner) != state->facts.handle || !range.contents || range.bytes < bytes) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "the buffer must be the device's, have shared storage, and be that long");
  }
  if (range_around(state, range.address)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "they overlap memory that the device has");
  }
  gpucc_status status = make_room(state);
  if (status == GPUCC_OK) {
    remember(state, SEND(buffer, retain), range);
    memcpy((void *)pointer, &range.address, sizeof range.address);
  }
  return status;
}

static void commit_buffers(MetalDevice *state) {
  SEND(state->residency_set, commit);
  state->has_uncommitted_buffers = false;
}

void metal_release(MetalDevice *state, void *pointer) {
  size_t index = search(state, metal_device_address(state, (uintptr_t)pointer));
  Object buffer = state->buffers[index];
  state->allocated_bytes -= state->ranges[index].bytes;
  state->host_pointer_count -= state->ranges[index].has_host_pointer;
  shift(state, index, index + 1);
  SEND(state->residency_set, remove_allocation, buffer);
  commit_buffers(state);
  SEND(buffer, release);
}

// With a set, a launch takes the same time however many buffers there are. It can do without.
static void create_residency_set(MetalDevice *state) {
  Object descriptor = SEND(metal.objc_getClass("MTLResidencySetDescriptor"), create);
  Object error = NULL;
  state->residency_set =
      descriptor ? SEND(state->facts.handle, new_residency_set, descriptor, &error) : NULL;
  SEND(descriptor, release);
  if (state->residency_set) {
    SEND(state->queue, add_residency_set, state->residency_set);
  }
}

gpucc_status metal_start_memory(const Device *device) {
  MetalDevice *state = device->state;
  if (state->facts.has_residency_sets && !state->residency_set) {
    create_residency_set(state);
  }
  return metal_allocate(device, GPUCC_MEMORY_DEVICE, &state->placeholder, 0);
}

// A pointer just before a buffer belongs to it, unless it is inside another.
uint64_t metal_device_address(const MetalDevice *state, uint64_t pointer) {
  uint64_t address = pointer;
  if (!pointer || state->host_pointer_count == 0 || range_around(state, pointer)) {
    return address;
  }
  for (size_t i = 0; i < state->buffer_count; i++) {
    const MetalRange *range = &state->ranges[i];
    uint64_t offset = pointer - (uintptr_t)range->contents;
    if (range->has_host_pointer && offset < range->bytes) {
      return range->address + offset;
    }
    if (range->has_host_pointer && -offset <= ALLOCATION_GAP) {
      address = range->address + offset;
    }
  }
  return address;
}

// Null unless one buffer has all of the bytes.
static const MetalRange *locate(const MetalDevice *state, const void *pointer, size_t bytes,
                                size_t *offset) {
  uint64_t address = metal_device_address(state, (uintptr_t)pointer);
  const MetalRange *range = range_around(state, address);
  *offset = range ? address - range->address : 0;
  return range && bytes <= range->bytes - *offset ? range : NULL;
}

MetalPlace metal_place(const MetalDevice *state, const void *pointer, size_t bytes) {
  size_t offset = 0;
  const MetalRange *range = locate(state, pointer, bytes, &offset);
  return (MetalPlace){range ? state->buffers[range - state->ranges] : NULL, offset};
}

void *metal_contents(const MetalDevice *state, const void *pointer, size_t bytes) {
  size_t offset = 0;
  const MetalRange *range = locate(state, pointer, bytes, &offset);
  return range ? range->contents + offset : NULL;
}

// Metal wants an offset to be aligned for the parameter's type, and to leave room for one element.
MetalBinding metal_binding(const MetalDevice *state, uint64_t address) {
  const MetalRange *range = range_around(state, address);
  size_t offset = range ? address - range->address : 0;
  offset -= offset % ALLOCATION_ALIGNMENT;
  range = range ? range : &state->ranges[search(state, (uintptr_t)state->placeholder)];
  return (MetalBinding){state->buffers[range - state->ranges], offset,
                        address - range->address - offset};
}

void metal_make_resident(MetalDevice *state, Object encoder) {
  if (!state->residency_set) {
    SEND(encoder, use_resources, state->buffers, state->buffer_count,
         MTLResourceUsageRead | MTLResourceUsageWrite);
  } else if (state->has_uncommitted_buffers) {
    commit_buffers(state);
  }
}
