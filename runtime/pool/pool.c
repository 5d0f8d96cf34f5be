// The stream-ordered pool, which is the same on every back end. A stream can use again at once what
// it has freed, so neither call needs the driver. Only an allocation that finds nothing asks how
// far the other streams have come, and takes over what they have finished with.
#include "runtime/pool/pool.h"

#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/locks.h"
#include "runtime/memory.h"
#include "runtime/profile/profile.h"

// ---- Taking over what streams have freed ----

// 0 if its shelf is empty.
static uint64_t frees_so_far(const Stream *stream) {
  pthread_mutex_lock(&tables_lock);
  uint64_t frees = shelf_is_empty(&stream->shelf) ? 0 : stream->shelf.frees;
  pthread_mutex_unlock(&tables_lock);
  return frees;
}

static void share(Stream *stream, uint64_t frees) {
  pthread_mutex_lock(&tables_lock);
  blocks_share(stream->device, &stream->shelf, frees);
  pthread_mutex_unlock(&tables_lock);
}

// A stream may never be idle. An event then tells a later call when it has passed these frees.
static void share_by_event(Stream *stream, uint64_t frees) {
  const Device *device = stream->device;
  const EventFunctions *events = device->driver->events;
  Shelf *shelf = &stream->shelf;
  if (shelf->frees_before_event > 0) {
    bool is_done = false;
    if (events->poll(device, shelf->event, &is_done) != GPUCC_OK || !is_done) {
      return;
    }
    share(stream, shelf->frees_before_event);
  }
  bool is_recorded = (shelf->event || events->create(device, false, &shelf->event) == GPUCC_OK) &&
                     events->record(device, shelf->event, stream->queue) == GPUCC_OK;
  shelf->frees_before_event = is_recorded ? frees : 0;
}

static void share_finished(Stream *stream) {
  uint64_t frees = frees_so_far(stream);
  if (frees == 0 || atomic_exchange(&stream->shelf.is_being_inspected, true)) {
    return;
  }
  KEEP_MESSAGE();
  const Device *device = stream->device;
  bool is_idle = false;
  if (device->driver->queues->poll(device, stream->queue, &is_idle) == GPUCC_OK && is_idle) {
    share(stream, frees);
  } else {
    share_by_event(stream, frees);
  }
  stream->shelf.is_being_inspected = false;
}

static void wait_and_share(Stream *stream) {
  uint64_t frees = frees_so_far(stream);
  if (frees > 0) {
    stream->device->driver->wait(stream->device, stream->queue);
    share(stream, frees);
  }
}

static void for_each_stream(const Device *device, void (*act)(Stream *)) {
  uint32_t position = 0;
  for (Stream *stream = stream_default(device); stream;
       stream = stream_acquire_next(device, &position)) {
    act(stream);
    stream_release(stream);
  }
}

void pool_forget_stream(Stream *stream) {
  Shelf *shelf = &stream->shelf;
  share(stream, UINT64_MAX);
  if (shelf->event) {
    stream->device->driver->events->destroy(stream->device, shelf->event);
  }
  shelf->event = NULL;
  shelf->frees_before_event = 0;
}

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
  for_each_stream(device, wait_and_share);
  gpucc_status status = release_segments(device, kept_bytes);
  profile_end_wait(device, began, "trim");
  return status;
}

gpucc_status gpucc_pool_trim(int device, size_t kept_bytes) {
  DEFER_CANCELLATION();
  Device *found = NULL;
  gpucc_status status = device_at(device, &found);
  if (status == GPUCC_OK && (status = trim(found, kept_bytes)) != GPUCC_OK) {
    return FAIL(status, "cannot trim the pool of " DEVICE_FORMAT ": %s", DEVICE_ARGUMENTS(found),
                gpucc_last_error());
  }
  return status;
}

static gpucc_pool_statistics statistics_of(const Device *device) {
  pthread_mutex_lock(&tables_lock);
  gpucc_pool_statistics statistics = *blocks_statistics(device);
  pthread_mutex_unlock(&tables_lock);
  return statistics;
}

bool pool_make_room(Device *device) {
  KEEP_MESSAGE();
  size_t reserved_bytes = statistics_of(device).reserved_bytes;
  return reserved_bytes > 0 && trim(device, 0) == GPUCC_OK &&
         statistics_of(device).reserved_bytes != reserved_bytes;
}

gpucc_status pool_empty(Device *device) {
  pool_forget_stream(stream_default(device));
  gpucc_status status = release_segments(device, 0);
  if (status == GPUCC_OK) {
    pthread_mutex_lock(&tables_lock);
    *blocks_statistics(device) = (gpucc_pool_statistics){0};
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
  pthread_mutex_unlock(&tables_lock);
  return block;
}

static void put(const Allocation *allocation, Shelf *shelf) {
  pthread_mutex_lock(&tables_lock);
  blocks_put(allocation->device, shelf, allocation->block, allocation->size);
  pthread_mutex_unlock(&tables_lock);
}

static gpucc_status grow(Device *device, size_t bytes, Block **block) {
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

__attribute__((noinline)) static gpucc_status take_from_elsewhere(Stream *stream, size_t bytes,
                                                                  Block **block) {
  DEFER_CANCELLATION();
  for_each_stream(stream->device, share_finished);
  if ((*block = take(stream, bytes))) {
    return GPUCC_OK;
  }
  Message earlier = error_save();
  gpucc_status status = grow(stream->device, bytes, block);
  // The trimming that came with the failure has waited for all streams.
  if (status == GPUCC_ERROR_OUT_OF_MEMORY && (*block = take(stream, bytes))) {
    error_restore(&earlier);
    return GPUCC_OK;
  }
  return status;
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
  if (!allocations_add(allocation)) {
    put(&allocation, &stream->shelf);
    return FAIL_HOST_MEMORY();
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
  if (bytes > 0 && (status = allocate(found, bytes, pointer)) != GPUCC_OK) {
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
    device->driver->wait(device, stream->queue);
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
  if (pointer &&
      (status = memory_find(__func__, pointer, found->device->index, &allocation)) == GPUCC_OK) {
    status = allocation.kind == GPUCC_MEMORY_POOL ? free_in_order(found, &allocation)
                                                  : gpucc_free(pointer);
  }
  stream_release(found);
  return status;
}
