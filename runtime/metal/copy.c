// The GPU's memory is the host's, so the host can do any copy or fill once the device is idle. One
// that need not block goes to a blit encoder instead, where that takes it.
#include "runtime/metal/copy.h"

#include "runtime/cpu/host.h"
#include "runtime/metal/memory.h"
#include "runtime/metal/queue.h"

enum {
  BLIT_GRANULE = 4, // on macOS, of each offset and size
  MAX_BLIT_ROWS = 4096,
};

// ---- Copies ----

static bool find_blit_side(const MetalDevice *state, const Box *box, const BoxSide *side,
                           MetalPlace *place) {
  *place = metal_place(state, side->start, box_span(box, side));
  return place->buffer && (place->offset | side->row_pitch | side->plane_pitch) % BLIT_GRANULE == 0;
}

static size_t offset_of_row(const Box *box, const BoxSide *side, MetalPlace place, size_t row) {
  return place.offset + (size_t)(box_row(box, side, row) - side->start);
}

// Returns false, having done nothing, if the box is not for an encoder.
static bool blit_copy(const Device *device, void *queue, const Box *box, Timer *timer,
                      gpucc_status *status) {
  MetalDevice *state = device->state;
  size_t rows = box->rows * box->planes;
  MetalPlace to;
  MetalPlace from;
  if (box->row_bytes % BLIT_GRANULE != 0 || rows > MAX_BLIT_ROWS ||
      !find_blit_side(state, box, &box->to, &to) ||
      !find_blit_side(state, box, &box->from, &from)) {
    return false;
  }
  MetalPass pass;
  *status = metal_begin(device, METAL_BLIT, &pass);
  if (*status == GPUCC_OK) {
    for (size_t row = 0; row < rows; row++) {
      SEND(pass.encoder, copy_buffer, from.buffer, offset_of_row(box, &box->from, from, row),
           to.buffer, offset_of_row(box, &box->to, to, row), box->row_bytes);
    }
    metal_submit(state, queue, pass, "(a copy)", timer);
  }
  return true;
}

static void move_to_host(const MetalDevice *state, const Box *box, BoxSide *side) {
  char *contents = metal_contents(state, side->start, box_span(box, side));
  side->start = contents ? contents : side->start;
}

gpucc_status metal_copy(const Device *device, void *queue, const Box *box, bool blocks,
                        Timer *timer) {
  MetalDevice *state = device->state;
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  if (!blocks && blit_copy(device, queue, box, timer, &status)) {
    return metal_leave(device, status);
  }
  metal_finish(device);
  Box on_host = *box;
  move_to_host(state, box, &on_host.to);
  move_to_host(state, box, &on_host.from);
  status = metal_leave(device, faults_report(&state->faults));
  return status == GPUCC_OK ? host_copy(&on_host, timer) : status;
}

// ---- Fills ----

static gpucc_status blit_fill(const Device *device, void *queue, const Fill *fill, MetalPlace to,
                              Timer *timer) {
  MetalPass pass;
  gpucc_status status = metal_begin(device, METAL_BLIT, &pass);
  if (status == GPUCC_OK) {
    SEND(pass.encoder, fill_buffer, to.buffer, (NSRange){to.offset, fill->count * fill->unit_bytes},
         (uint8_t)fill->word);
    metal_submit(device->state, queue, pass, "(a fill)", timer);
  }
  return status;
}

gpucc_status metal_fill(const Device *device, void *queue, const Fill *fill, Timer *timer) {
  MetalDevice *state = device->state;
  gpucc_status status = metal_enter(device);
  if (status != GPUCC_OK) {
    return status;
  }
  size_t bytes = fill->count * fill->unit_bytes;
  MetalPlace to = metal_place(state, fill->to, bytes);
  if (is_one_byte(fill) && (to.offset | bytes) % BLIT_GRANULE == 0) {
    return metal_leave(device, blit_fill(device, queue, fill, to, timer));
  }
  metal_finish(device);
  Fill on_host = *fill;
  on_host.to = metal_contents(state, fill->to, bytes);
  status = metal_leave(device, faults_report(&state->faults));
  if (status == GPUCC_OK) {
    host_fill(&on_host, timer);
  }
  return status;
}
