// OpenCL copies rectangles only between buffers, which have no addresses. So a box goes row by row.
#include "runtime/opencl/copy.h"

#include "runtime/opencl/queue.h"
#include "runtime/opencl/timer.h"

gpucc_status opencl_copy_range(const OpenclDevice *state, const OpenclQueue *queue, void *to,
                               const void *from, size_t bytes, bool blocks, ClEvent *event) {
  return state->facts.has_usm
             ? opencl_check("clEnqueueMemcpyINTEL",
                            state->facts.usm.clEnqueueMemcpyINTEL(queue->handle, blocks, to, from,
                                                                  bytes, 0, NULL, event))
             : OPENCL_CALL(clEnqueueSVMMemcpy, queue->handle, blocks, to, from, bytes, 0, NULL,
                           event);
}

static gpucc_status copy_rows(const OpenclDevice *state, const OpenclQueue *queue, const Box *box,
                              bool blocks, Timer *timer) {
  ClEvent first = NULL;
  ClEvent last = NULL;
  gpucc_status status = GPUCC_OK;
  size_t rows = box->rows * box->planes;
  for (size_t row = 0; status == GPUCC_OK && row < rows; row++) {
    bool is_last = row == rows - 1;
    ClEvent *event = is_last ? &last : &first;
    status = opencl_copy_range(state, queue, box_row(box, &box->to, row),
                               box_row(box, &box->from, row), box->row_bytes, blocks && is_last,
                               timer && (row == 0 || is_last) ? event : NULL);
  }
  opencl_start_timer(timer, first, last);
  if (status != GPUCC_OK && blocks) {
    opencl.clFinish(queue->handle); // The caller may free the host's memory next.
  }
  return status;
}

// A driver need not start before a flush. If that fails, the work is still queued for the next
// sync.
static gpucc_status flush_and_leave(OpenclDevice *state, const OpenclQueue *queue,
                                    gpucc_status status) {
  opencl.clFlush(queue->handle);
  return opencl_leave(state, status);
}

// All that it follows is over, and so is the copy on return. So it needs no lock, and is not
// counted.
static gpucc_status copy_and_wait(const Device *device, void *queue, const Box *box, Timer *timer) {
  OpenclDevice *state = device->state;
  OpenclQueue *own = opencl_queue(state, queue);
  gpucc_status status = opencl_sync(device, queue, true);
  return status == GPUCC_OK ? copy_rows(state, own, box, true, timer) : status;
}

gpucc_status opencl_copy(const Device *device, void *queue, const Box *box, bool blocks,
                         Timer *timer) {
  if (blocks) {
    return copy_and_wait(device, queue, box, timer);
  }
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  OpenclQueue *own = opencl_queue(state, queue);
  status = opencl_begin(state, own);
  status = status == GPUCC_OK ? copy_rows(state, own, box, false, timer) : status;
  return flush_and_leave(state, own, status);
}

static gpucc_status queue_fill(const OpenclDevice *state, const OpenclQueue *queue,
                               const Fill *fill, ClEvent *event) {
  size_t bytes = fill->count * fill->unit_bytes;
  return state->facts.has_usm
             ? opencl_check("clEnqueueMemFillINTEL", state->facts.usm.clEnqueueMemFillINTEL(
                                                         queue->handle, fill->to, &fill->word,
                                                         fill->unit_bytes, bytes, 0, NULL, event))
             : OPENCL_CALL(clEnqueueSVMMemFill, queue->handle, fill->to, &fill->word,
                           fill->unit_bytes, bytes, 0, NULL, event);
}

gpucc_status opencl_fill(const Device *device, void *queue, const Fill *fill, Timer *timer) {
  OpenclDevice *state = device->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  OpenclQueue *own = opencl_queue(state, queue);
  ClEvent event = NULL;
  status = opencl_begin(state, own);
  status = status == GPUCC_OK ? queue_fill(state, own, fill, timer ? &event : NULL) : status;
  opencl_start_timer(timer, NULL, event);
  return flush_and_leave(state, own, status);
}
