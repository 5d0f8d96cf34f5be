// The stream-ordered pool, which is the same on every back end. A stream can use again at once what
// it has freed, so neither call needs the driver. Only an allocation that finds nothing asks how
// far the other streams have come, and takes over what they have finished with.
#include "runtime/pool/pool.h"

#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/locks.h"
#include "runtime/memory.h"
#include "runtime/pool/progress.h"
#include "runtime/profile/profile.h"

// Before it grows, it gives up unused segments beyond this factor of its peak use, plus these
// bytes.
enum { SURPLUS_FACTOR = 2, SURPLUS_BYTES = 64 << 20 };

// ---- Trimming ----

static gpucc_status release_segments(const Device *device, size_t kept_bytes) {
  gpucc_status status = GPUCC_OK;
  Segment segment;
  pthread_mutex_lock(&tables_lock);
  for (Block *whole = NULL;
       status == GPUCC_OK && (whole = blocks_withdraw(device, kept_bytes, &segment));) {
    pthread_mutex_unlock(&tables_lock);
    status = memory_release(device, GPUCC_MEMORY_DEVICE, segment.start, segment.bytes);
    pthread_mutex_lock(&tables_lock);
    if (status == GPUCC_OK) {
      blocks_discard(whole);
    } else {
      blocks_return(device, whole);
    }
  }
  pthread_mutex_unlock(&tables_lock);
  return status;
}

static gpucc_status trim(const Device *device, size_t kept_bytes) {
  Nanoseconds began = profile_begin_wait(device);
  progress_wait(device);
  gpucc_status status = release_segments(device, kept_bytes);
  profile_end_wait(device, began, "trim");
  return status;
}

gpucc_status gpucc_pool_trim(int device, size_t kept_bytes) {
  DEFER_CANCELLATION();
  Device *found = NULL;
  gpucc_status status = device_at(device, &found);
  if (status != GPUCC_OK) {
    return status;
  }
  status = trim(found, kept_bytes);
  return status == GPUCC_OK ? GPUCC_OK
                            : FAIL(status, "cannot trim the pool of " DEVICE_FORMAT ": %s",
                                   DEVICE_ARGUMENTS(found), gpucc_last_error());
}

static gpucc_pool_statistics statistics_of(const Device *device) {
  pthread_mutex_lock(&tables_lock);
  gpucc_pool_statistics statistics = *blocks_statistics(device);
  pthread_mutex_unlock(&tables_lock);
  return statistics;
}

bool pool_make_room(const Device *device) {
  KEEP_MESSAGE();
  size_t reserved_bytes = statistics_of(device).reserved_bytes;
  return reserved_bytes > 0 && trim(device, 0) == GPUCC_OK &&
         statistics_of(device).reserved_bytes != reserved_bytes;
}

gpucc_status pool_empty(const Device *device) {
  progress_end(stream_default(device));
  gpucc_status status = release_segments(device, 0);
  if (status == GPUCC_OK) {
    pthread_mutex_lock(&tables_lock);
    *blocks_statistics(device) = (gpucc_pool_statistics){0};
    blocks_release_spares();
    pthread_mutex_unlock(&tables_lock);
  }
  return status;
}

gpucc_status gpucc_get_pool_statistics(int device, gpucc_pool_statistics *statistics) {
  Device *found = NULL;
  gpucc_status status = statistics ? device_at(device, &found) : FAIL_NULL(statistics);
  if (status == GPUCC_OK) {
    *statistics = statistics_of(found);
  }
  return status;
}

bool pool_overlaps(const Device *device, uintptr_t start, size_t bytes) {
  pthread_mutex_lock(&tables_lock);
  bool overlaps = blocks_overlap(device, start, bytes);
  pthread_mutex_unlock(&tables_lock);
  return overlaps;
}

// ---- Allocating and freeing ----

static Block *take(Stream *stream, size_t bytes) {
  pthread_mutex_lock(&tables_lock);
  Block *block = blocks_take(stream->device, &stream->shelf, bytes);
  block = block ? block : blocks_take_joined(stream->device, &stream->shelf, bytes);
  pthread_mutex_unlock(&tables_lock);
  return block;
}

static void put(const Allocation *allocation, Shelf *shelf) {
  pthread_mutex_lock(&tables_lock);
  blocks_put(allocation->device, shelf, allocation->block, allocation->size);
  pthread_mutex_unlock(&tables_lock);
}

static gpucc_status grow(const Device *device, size_t bytes, Block **block) {
  Segment segment = {NULL, blocks_segment_bytes(bytes)};
  Nanoseconds began = profile_begin_call();
  gpucc_status status = memory_allocate(device, GPUCC_MEMORY_DEVICE, &segment.start, segment.bytes);
  profile_end_call(began, "allocate", NULL);
  if (status != GPUCC_OK) {
    return status;
  }
  pthread_mutex_lock(&tables_lock);
  *block = blocks_take_new(device, segment, bytes);
  pthread_mutex_unlock(&tables_lock);
  if (!*block) {
    memory_release(device, GPUCC_MEMORY_DEVICE, segment.start, segment.bytes);
    return FAIL_HOST_MEMORY();
  }
  return GPUCC_OK;
}

// Sizes that keep rising would leave segments behind that nothing fits in.
static void drop_surplus(const Device *device, size_t bytes) {
  KEEP_MESSAGE();
  gpucc_pool_statistics pool = statistics_of(device);
  size_t needed = pool.used_bytes + bytes;
  needed = needed > pool.peak_used_bytes ? needed : pool.peak_used_bytes;
  release_segments(device, SURPLUS_FACTOR * needed + SURPLUS_BYTES - bytes);
}

// Where the host's memory is the device's, its driver promises more than there is.
static bool is_crowded(const Device *device, size_t bytes) {
  return statistics_of(device).reserved_bytes + bytes > device->info.memory_bytes / 2;
}

__attribute__((noinline)) static gpucc_status take_from_elsewhere(Stream *stream, size_t bytes,
                                                                  Block **block) {
  DEFER_CANCELLATION();
  const Device *device = stream->device;
  progress_poll(device);
  *block = take(stream, bytes);
  if (!*block && is_crowded(device, bytes)) {
    progress_wait(device);
    *block = take(stream, bytes);
  }
  if (*block) {
    return GPUCC_OK;
  }
  drop_surplus(device, bytes);
  Message earlier = error_save();
  gpucc_status status = grow(device, bytes, block);
  // The trimming that came with the failure has waited for all streams.
  if (status == GPUCC_ERROR_OUT_OF_MEMORY) {
    *block = take(stream, bytes);
  }
  if (*block) {
    error_restore(&earlier);
  }
  return *block ? GPUCC_OK : status;
}

static gpucc_status allocate(Stream *stream, size_t bytes, void **pointer) {
  Device *device = stream->device;
  if (bytes > device->info.memory_bytes) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "it has %zu bytes", device->info.memory_bytes);
  }
  Block *block = take(stream, bytes);
  gpucc_status status = block ? GPUCC_OK : take_from_elsewhere(stream, bytes, &block);
  if (status != GPUCC_OK) {
    return status;
  }
  Allocation allocation = {device, (uintptr_t)block_start(block), bytes, GPUCC_MEMORY_POOL, block,
                           0};
  status = progress_note_allocation(stream);
  if (status == GPUCC_OK && !allocations_add(allocation)) {
    status = FAIL_HOST_MEMORY();
  }
  if (status != GPUCC_OK) {
    put(&allocation, &stream->shelf);
    return status;
  }
  *pointer = start_of(&allocation);
  return GPUCC_OK;
}

gpucc_status gpucc_alloc_async(void **pointer, size_t bytes, gpucc_stream stream) {
  if (!pointer) {
    return FAIL_NULL(pointer);
  }
  *pointer = NULL;
  Stream *found = NULL;
  gpucc_status status = stream_acquire(stream, &found);
  if (status != GPUCC_OK) {
    return status;
  }
  status = bytes > 0 ? allocate(found, bytes, pointer) : GPUCC_OK;
  if (status != GPUCC_OK) {
    error_set("cannot allocate %zu bytes on " DEVICE_FORMAT ": %s", bytes,
              DEVICE_ARGUMENTS(found->device), gpucc_last_error());
  }
  stream_release(found);
  return status;
}

void pool_take_back(const Allocation *allocation) {
  put(allocation, NULL);
}

static gpucc_status free_in_order(Stream *stream, const Allocation *allocation) {
  const Device *device = stream->device;
  if (allocation->device != device) {
    return FAIL(GPUCC_ERROR_OUT_OF_REACH,
                "gpucc_free_async: the memory is of " DEVICE_FORMAT
                ", and the stream of " DEVICE_FORMAT,
                DEVICE_ARGUMENTS(allocation->device), DEVICE_ARGUMENTS(device));
  }
  // A checked kernel looks for its buffers in the record as it runs.
  if (device->is_checked) {
    DEFER_CANCELLATION();
    progress_wait_for_turn(stream);
  }
  if (!allocations_remove(*allocation)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "gpucc_free_async: another thread has freed %p",
                start_of(allocation));
  }
  put(allocation, &stream->shelf);
  return GPUCC_OK;
}

gpucc_status gpucc_free_async(void *pointer, gpucc_stream stream) {
  Stream *found = NULL;
  gpucc_status status = stream_acquire(stream, &found);
  if (status != GPUCC_OK) {
    return status;
  }
  Allocation allocation;
  status = pointer ? memory_find(__func__, pointer, found->device->index, &allocation) : GPUCC_OK;
  if (pointer && status == GPUCC_OK) {
    status = allocation.kind == GPUCC_MEMORY_POOL ? free_in_order(found, &allocation)
                                                  : gpucc_free(pointer);
  }
  stream_release(found);
  return status;
}
