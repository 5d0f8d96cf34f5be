// Copies between any two places: by one device if its driver reaches both, and otherwise in pieces
// by way of the host.
#include "runtime/copy.h"

#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/numbers.h"
#include "runtime/profile/profile.h"
#include "runtime/side.h"

#include <stdlib.h>

enum { STAGING_BYTES = 8 << 20 };

typedef struct {
  Box box;
  Side target, source;
} Copy;

// ---- By one device ----

gpucc_status copy_on(Stream *stream, const char *name, const Box *box, bool blocks) {
  const Device *device = stream->device;
  Work work = {.name = name, .bytes = box_bytes(box), .blocks = blocks};
  Timer *timer = device->is_profiled ? profile_begin_work(stream, &work) : NULL;
  gpucc_status status = device->driver->copy(device, stream->queue, box, blocks, timer);
  if (device->is_profiled) {
    profile_end_work(stream, status);
  }
  if (status == GPUCC_OK) {
    stream_note_work(stream);
  }
  return blocks || status != GPUCC_OK ? stream_flush_log(stream, status) : status;
}

// A null `other` is the host.
static bool can_reach(const Device *device, const Device *other) {
  return !other || other == device || other->driver->uses_host_memory ||
         (other->driver == device->driver && device->driver->has_unified_addresses);
}

// To a GPU, the CPU device's memory is the host's.
static bool is_device_side(const Device *copier, const Side *side) {
  const Device *owner = side->device;
  return owner && (owner->driver == copier->driver || !owner->driver->uses_host_memory);
}

static void connect_to(const Device *copier, const Side *side) {
  const Device *peer = side->device;
  if (peer && peer != copier && peer->driver == copier->driver && copier->driver->connect) {
    copier->driver->connect(copier, peer);
  }
}

static gpucc_status copy_directly(Stream *stream, const Copy *copy, bool blocks) {
  static const char *const NAMES[2][2] = {{"copy host to host", "copy host to device"},
                                          {"copy device to host", "copy device to device"}};
  const Device *copier = stream->device;
  connect_to(copier, &copy->source);
  connect_to(copier, &copy->target);
  const char *name =
      NAMES[is_device_side(copier, &copy->source)][is_device_side(copier, &copy->target)];
  return copy_on(stream, name, &copy->box, blocks);
}

// ---- By way of the host ----

// As many whole rows of one plane as fit, or else a part of one, after the first `done` bytes.
static Box next_piece(const Box *box, size_t done) {
  size_t row = done / box->row_bytes;
  size_t offset = done % box->row_bytes;
  Box piece = *box;
  piece.to.start = box_row(box, &box->to, row) + offset;
  piece.from.start = box_row(box, &box->from, row) + offset;
  piece.row_bytes = smaller(box->row_bytes - offset, STAGING_BYTES);
  piece.rows = piece.row_bytes < box->row_bytes
                   ? 1
                   : smaller(box->rows - row % box->rows, STAGING_BYTES / box->row_bytes);
  piece.planes = 1;
  return piece;
}

static gpucc_status copy_piece(const Copy *copy, const Box *piece, void *staging) {
  Copy out = {*piece, .source = copy->source};
  Copy in = {*piece, .target = copy->target};
  out.box.to = in.box.from = (BoxSide){staging, piece->row_bytes, box_bytes(piece)};
  gpucc_status status = copy_directly(stream_default(copy->source.device), &out, true);
  return status == GPUCC_OK ? copy_directly(stream_default(copy->target.device), &in, true)
                            : status;
}

static gpucc_status copy_through_host(const Copy *copy) {
  size_t bytes = box_bytes(&copy->box);
  char *staging = malloc(smaller(bytes, STAGING_BYTES));
  gpucc_status status = staging ? GPUCC_OK : FAIL_HOST_MEMORY();
  for (size_t done = 0; status == GPUCC_OK && done < bytes;) {
    Box piece = next_piece(&copy->box, done);
    status = copy_piece(copy, &piece, staging);
    done += box_bytes(&piece);
  }
  free(staging);
  return status;
}

// ---- Choosing the way ----

// Memory that gpucc does not know may be from the vendor of the device that has been asked, and
// only that driver can tell. It need not be brought in if it already serves the `other` side.
static void presume_device(Side *side, Device *asked, const Side *other) {
  bool is_served = other->device && other->device->driver == asked->driver;
  if (!side->allocation.device && asked->driver->has_unified_addresses && !is_served) {
    side->device = asked;
  }
}

static Device *owner_of(const Side *side) {
  return side->device ? side->device : side->allocation.device;
}

// Null if no device reaches both sides.
static Device *choose_copier(const Copy *copy, Device *asked) {
  Device *target = copy->target.device;
  Device *source = copy->source.device;
  if (target && can_reach(target, source)) {
    return target;
  }
  if (source) {
    return can_reach(source, target) ? source : NULL;
  }
  return owner_of(&copy->target) ? owner_of(&copy->target) : asked;
}

static DeviceSet users_of(const Side *side) {
  const Device *owner = owner_of(side);
  return side->allocation.borrowers | (owner ? (DeviceSet)1 << owner->index : 0);
}

// The copier, which may be null, waits for its own work as it copies.
static gpucc_status wait_for_users(const Copy *copy, const Device *copier) {
  gpucc_status status = GPUCC_OK;
  for (DeviceSet users = users_of(&copy->source) | users_of(&copy->target);
       status == GPUCC_OK && users; users &= users - 1) {
    Device *user = NULL;
    status = device_at(__builtin_ctzll(users), &user);
    status = status == GPUCC_OK && user != copier ? stream_sync(stream_default(user)) : status;
  }
  return status;
}

static gpucc_status copy_and_wait(const Copy *copy, Device *asked, bool presumes) {
  Copy presumed = *copy;
  if (presumes) {
    presume_device(&presumed.target, asked, &presumed.source);
    presume_device(&presumed.source, asked, &presumed.target);
  }
  Device *copier = choose_copier(&presumed, asked);
  gpucc_status status = wait_for_users(&presumed, copier);
  if (status != GPUCC_OK) {
    return status;
  }
  return copier ? copy_directly(stream_default(copier), copy, true) : copy_through_host(&presumed);
}

static void lend(const Side *side, const Device *borrower) {
  if (side->allocation.device) {
    allocations_lend(&side->allocation, borrower);
  }
}

static gpucc_status copy_in_order(const Copy *copy, Stream *stream) {
  Device *device = stream->device;
  if (!can_reach(device, copy->target.device) || !can_reach(device, copy->source.device)) {
    gpucc_status status = stream_take_turn(stream);
    return status == GPUCC_OK ? copy_and_wait(copy, device, true) : status;
  }
  lend(&copy->target, device);
  lend(&copy->source, device);
  // CUDA and HIP have finished with ordinary host memory when they return, and programs count on
  // it.
  bool knows_both = copy->target.allocation.device && copy->source.allocation.device;
  bool blocks = !knows_both && !device->driver->has_unified_addresses;
  gpucc_status status = blocks ? stream_take_turn(stream) : GPUCC_OK;
  return status == GPUCC_OK ? copy_directly(stream, copy, blocks) : status;
}

// ---- The program's calls ----

typedef struct {
  const gpucc_box *box;
  int to_device, from_device;
  gpucc_stream stream;
  bool blocks;
} Request;

// Boxes may lie between each other's rows, so only plain ranges are compared.
static bool overlaps_itself(const Copy *copy) {
  const Box *box = &copy->box;
  uintptr_t to = (uintptr_t)box->to.start;
  uintptr_t from = (uintptr_t)box->from.start;
  return is_flat(box) && owner_of(&copy->target) == owner_of(&copy->source) && to != from &&
         (to < from ? from - to : to - from) < box->row_bytes;
}

static gpucc_status locate(Copy *copy, const Request *request, const Device *asked) {
  const Box *box = &copy->box;
  gpucc_status status = side_locate(&copy->target, "destination", asked, request->to_device,
                                    box->to.start, box_span(box, &box->to));
  if (status == GPUCC_OK) {
    status = side_locate(&copy->source, "source", asked, request->from_device, box->from.start,
                         box_span(box, &box->from));
  }
  if (status == GPUCC_OK && overlaps_itself(copy)) {
    status = FAIL(GPUCC_ERROR_INVALID_VALUE, "the source and the destination overlap");
  }
  return status == GPUCC_OK
             ? GPUCC_OK
             : FAIL(status, "cannot copy %zu bytes: %s", box_bytes(box), gpucc_last_error());
}

static gpucc_status serve_on(Stream *stream, const Request *request) {
  Copy copy;
  gpucc_status status = box_read(&copy.box, request->box);
  status = status == GPUCC_OK ? locate(&copy, request, stream->device) : status;
  if (status != GPUCC_OK) {
    return status;
  }
  return request->blocks ? copy_and_wait(&copy, stream->device, request->to_device == ANY_DEVICE)
                         : copy_in_order(&copy, stream);
}

static gpucc_status serve(Request request) {
  DEFER_CANCELLATION();
  Stream *stream = NULL;
  gpucc_status status = stream_acquire(request.stream, &stream);
  if (status == GPUCC_OK) {
    status = request.box->row_bytes > 0 ? serve_on(stream, &request) : GPUCC_OK;
    stream_release(stream);
  }
  return status;
}

gpucc_status gpucc_copy_box(const gpucc_box *box) {
  return box ? serve((Request){box, ANY_DEVICE, ANY_DEVICE, NULL, true}) : FAIL_NULL(box);
}

gpucc_status gpucc_copy_box_async(const gpucc_box *box, gpucc_stream stream) {
  return box ? serve((Request){box, LIKELY_USER, LIKELY_USER, stream, false}) : FAIL_NULL(box);
}

gpucc_status gpucc_copy(void *to, const void *from, size_t bytes) {
  return gpucc_copy_box(&(gpucc_box){.to = to, .from = from, .row_bytes = bytes});
}

gpucc_status gpucc_copy_async(void *to, const void *from, size_t bytes, gpucc_stream stream) {
  return gpucc_copy_box_async(&(gpucc_box){.to = to, .from = from, .row_bytes = bytes}, stream);
}

gpucc_status gpucc_copy_between(int to_device, void *to, int from_device, const void *from,
                                size_t bytes) {
  if (to_device < GPUCC_HOST || from_device < GPUCC_HOST) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "there is no device %d",
                to_device < GPUCC_HOST ? to_device : from_device);
  }
  gpucc_box box = {.to = to, .from = from, .row_bytes = bytes};
  return serve((Request){&box, to_device, from_device, NULL, true});
}
