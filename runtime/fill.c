// Fills memory. Drivers repeat up to four bytes. A longer value is written once, and what has been
// filled is then copied after itself until all is.
#include "runtime/cancellation.h"
#include "runtime/copy.h"
#include "runtime/devices.h"
#include "runtime/profile/profile.h"
#include "runtime/reach.h"
#include "runtime/side.h"

#include <string.h>

static const char NAME[] = "fill";

typedef struct {
  char *to;
  const char *value;
  size_t value_bytes, count;
} Request;

// The length of the shortest start of the value that makes up the rest, as one byte does for zero.
static size_t period_of(const char *value, size_t bytes) {
  size_t period = 1;
  while (bytes % period != 0 || memcmp(value, value + period, bytes - period) != 0) {
    period++;
  }
  return period;
}

// The largest that divides both.
static size_t unit_for(const char *to, size_t bytes) {
  uintptr_t bits = (uintptr_t)to | bytes | sizeof(uint32_t);
  return bits & -bits;
}

// The period divides the unit for these bytes.
static gpucc_status fill_units(Stream *stream, char *to, size_t bytes, const char *value,
                               size_t period) {
  const Device *device = stream->device;
  size_t unit_bytes = unit_for(to, bytes);
  Fill fill = {to, bytes / unit_bytes, unit_bytes, 0};
  for (size_t i = 0; i < sizeof fill.word; i += period) {
    memcpy((char *)&fill.word + i, value, period);
  }
  Work work = {.name = NAME, .bytes = bytes};
  Timer *timer = device->is_profiled ? profile_begin_work(stream, &work) : NULL;
  gpucc_status status = device->driver->fill(device, stream->queue, &fill, timer);
  if (device->is_profiled) {
    profile_end_work(stream, status);
  }
  if (status != GPUCC_OK) {
    return stream_flush_log(stream, status);
  }
  stream_note_work(stream);
  return GPUCC_OK;
}

static gpucc_status queue_fill(Stream *stream, const Request *request) {
  char *to = request->to;
  size_t bytes = request->count * request->value_bytes;
  size_t period = period_of(request->value, request->value_bytes);
  if (unit_for(to, bytes) % period == 0) {
    return fill_units(stream, to, bytes, request->value, period);
  }
  gpucc_status status = GPUCC_OK;
  size_t unit = unit_for(to, period);
  for (size_t done = 0; status == GPUCC_OK && done < period; done += unit) {
    status = fill_units(stream, to + done, unit, request->value + done, unit);
  }
  for (size_t done = period; status == GPUCC_OK && done < bytes; done *= 2) {
    Box box = flat_box(to + done, to, done < bytes - done ? done : bytes - done);
    status = copy_on(stream, NAME, &box, false);
  }
  return status;
}

static gpucc_status fill_on_host(Stream *stream, const Request *request) {
  gpucc_status status = stream_take_turn(stream);
  for (size_t i = 0; status == GPUCC_OK && i < request->count; i++) {
    memcpy(request->to + i * request->value_bytes, request->value, request->value_bytes);
  }
  return status;
}

static gpucc_status check(const Request *request, const Device *asked, Side *side) {
  if (!request->value || request->value_bytes == 0 || request->value_bytes > GPUCC_MAX_FILL_BYTES) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "the value must be the address of 1 to %d bytes",
                GPUCC_MAX_FILL_BYTES);
  }
  if (request->count > PTRDIFF_MAX / request->value_bytes) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "no memory is so large");
  }
  return side_locate(side, "destination", asked, LIKELY_USER, request->to,
                     request->count * request->value_bytes);
}

static gpucc_status check_reach(const Device *device, const Request *request, const Side *side) {
  const Allocation *known = &side->allocation;
  if (!known->device) {
    const Driver *driver = device->driver;
    return driver->knows_address && driver->knows_address(device, request->to) &&
                   driver->knows_address(device,
                                         request->to + request->count * request->value_bytes - 1)
               ? GPUCC_OK
               : FAIL(GPUCC_ERROR_OUT_OF_REACH, "%p is not memory of " DEVICE_FORMAT,
                      (void *)request->to, DEVICE_ARGUMENTS(device));
  }
  if (known->device != device && !can_use(device, known)) {
    return FAIL(GPUCC_ERROR_OUT_OF_REACH,
                "the memory is of " DEVICE_FORMAT ", and the stream of " DEVICE_FORMAT,
                DEVICE_ARGUMENTS(known->device), DEVICE_ARGUMENTS(device));
  }
  allocations_lend(known, device);
  return GPUCC_OK;
}

static gpucc_status serve_on(Stream *stream, const Request *request, bool blocks) {
  Side side;
  gpucc_status status = check(request, stream->device, &side);
  if (status == GPUCC_OK && blocks && side.allocation.device) {
    stream = stream_default(side.allocation.device);
  }
  status = status == GPUCC_OK ? check_reach(stream->device, request, &side) : status;
  if (status != GPUCC_OK) {
    return FAIL(status, "cannot fill %zu elements of %zu bytes: %s", request->count,
                request->value_bytes, gpucc_last_error());
  }
  if (side.allocation.kind == GPUCC_MEMORY_PINNED && !stream->device->info.reaches_pinned_memory) {
    return fill_on_host(stream, request);
  }
  status = queue_fill(stream, request);
  return status == GPUCC_OK && blocks ? stream_sync(stream) : status;
}

static gpucc_status serve(Request request, gpucc_stream handle, bool blocks) {
  DEFER_CANCELLATION();
  Stream *stream = NULL;
  gpucc_status status = stream_acquire(handle, &stream);
  if (status == GPUCC_OK) {
    status = request.count > 0 ? serve_on(stream, &request, blocks) : GPUCC_OK;
    stream_release(stream);
  }
  return status;
}

gpucc_status gpucc_fill(void *to, const void *value, size_t value_bytes, size_t count) {
  return serve((Request){to, value, value_bytes, count}, NULL, true);
}

gpucc_status gpucc_fill_async(void *to, const void *value, size_t value_bytes, size_t count,
                              gpucc_stream stream) {
  return serve((Request){to, value, value_bytes, count}, stream, false);
}
