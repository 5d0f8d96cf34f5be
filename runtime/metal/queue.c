// Each launch is a command buffer of its own. So it starts at once, a failure names its kernel, and
// the system's limit on a command buffer's time applies to one kernel and not to a series.
#include "runtime/metal/queue.h"

#include "runtime/metal/memory.h"

gpucc_status metal_start_queue(MetalDevice *state) {
  state->queue = state->queue ? state->queue : SEND(state->facts.handle, new_queue);
  if (!state->queue) {
    return FAIL(GPUCC_ERROR_SYSTEM, "Metal gives no command queue");
  }
  state->fence = state->fence ? state->fence : SEND(state->facts.handle, new_fence);
  return state->fence ? GPUCC_OK : FAIL(GPUCC_ERROR_SYSTEM, "Metal gives no fence");
}

static MetalPending *pending_at(MetalDevice *state, uint64_t launch) {
  return &state->pending[launch % METAL_MAX_PENDING];
}

// Metal gives the host's time in seconds, or zero if it has none.
static void stop_timer(Timer *timer, Object commands, bool has_completed) {
  timer->start = from_seconds(SEND(commands, start_time));
  timer->end = from_seconds(SEND(commands, end_time));
  timer->state = has_completed && timer->start > 0 ? TIMER_STOPPED : TIMER_EMPTY;
}

static void retire_oldest(const Device *device) {
  MetalDevice *state = device->state;
  MetalPending *oldest = pending_at(state, state->retired++);
  SEND(oldest->commands, wait);
  bool has_completed = SEND(oldest->commands, status) == MTLCommandBufferStatusCompleted;
  if (oldest->timer) {
    stop_timer(oldest->timer, oldest->commands, has_completed);
  }
  if (!has_completed) {
    faults_keep(&state->faults, device, oldest->kernel,
                metal_error_text(SEND(oldest->commands, error)));
  }
  SEND(oldest->commands, release);
  *oldest = (MetalPending){0};
}

// Metal lets command buffers overlap unless it sees that they share a buffer. It cannot see through
// a pointer in memory, so a fence joins each to the one before.
gpucc_status metal_begin(const Device *device, MetalPassKind kind, MetalPass *pass) {
  MetalDevice *state = device->state;
  if (state->submitted - state->retired == METAL_MAX_PENDING) {
    retire_oldest(device);
  }
  pass->commands = SEND(state->queue, command_buffer);
  pass->encoder = kind == METAL_COMPUTE ? SEND(pass->commands, compute_encoder)
                                        : SEND(pass->commands, blit_encoder);
  if (!pass->encoder) {
    return FAIL(GPUCC_ERROR_SYSTEM, "Metal gives no command %s",
                pass->commands ? "encoder" : "buffer");
  }
  if (state->submitted > state->retired) {
    SEND(pass->encoder, wait_for_fence, state->fence);
  }
  if (kind == METAL_COMPUTE) {
    metal_make_resident(state, pass->encoder);
  }
  return GPUCC_OK;
}

void metal_submit(MetalDevice *state, MetalStream *stream, MetalPass pass, const char *kernel,
                  Timer *timer) {
  SEND(pass.encoder, update_fence, state->fence);
  SEND(pass.encoder, end_encoding);
  SEND(pass.commands, commit);
  *pending_at(state, state->submitted++) =
      (MetalPending){SEND(pass.commands, retain), kernel, timer};
  if (stream) {
    stream->end = state->submitted;
  }
  if (timer) {
    timer->state = TIMER_RUNNING;
  }
}

static gpucc_status take_word(const Device *device, uint32_t *address, uint32_t *value) {
  uint32_t *word = metal_contents(device->state, address, sizeof *word);
  *value = *word;
  *word = 0;
  return GPUCC_OK;
}

uint64_t metal_end_of(const MetalDevice *state, const void *queue) {
  return queue && queue != ALL_QUEUES ? ((const MetalStream *)queue)->end : state->submitted;
}

Object metal_retain_pending(MetalDevice *state, uint64_t place) {
  return place > state->retired ? SEND(pending_at(state, place - 1)->commands, retain) : NULL;
}

static void wait_outside(const Device *device, uint64_t place) {
  MetalDevice *state = device->state;
  Object commands = metal_retain_pending(state, place);
  if (commands) {
    void *pool = state->pool;
    pthread_mutex_unlock(&state->lock);
    SEND(commands, wait);
    SEND(commands, release);
    pthread_mutex_lock(&state->lock);
    state->pool = pool;
  }
}

void metal_finish(const Device *device) {
  MetalDevice *state = device->state;
  wait_outside(device, state->submitted);
  while (state->retired < state->submitted) {
    retire_oldest(device);
  }
  faults_collect(&state->faults, device, take_word);
}

void metal_wait_until(const Device *device, uint64_t place) {
  MetalDevice *state = device->state;
  // A kernel's fault word can be read only when no launch of it is left.
  if (state->faults.unread) {
    metal_finish(device);
    return;
  }
  wait_outside(device, place);
  while (state->retired < place) {
    retire_oldest(device);
  }
}

// The only status after that of completion is that of failure.
static bool is_oldest_over(MetalDevice *state) {
  Object commands = pending_at(state, state->retired)->commands;
  return SEND(commands, status) >= MTLCommandBufferStatusCompleted;
}

bool metal_has_reached(const Device *device, uint64_t place) {
  MetalDevice *state = device->state;
  while (state->retired < place && is_oldest_over(state)) {
    retire_oldest(device);
  }
  return state->retired >= place;
}

// Whoever retires the launch ends its timer. One who has the lock may be waiting for a kernel.
void metal_read_timer(const Device *device, Timer *timer) {
  if (metal_enter_unless_busy(device)) {
    while (timer->state == TIMER_RUNNING && is_oldest_over(device->state)) {
      retire_oldest(device);
    }
    metal_leave(device, GPUCC_OK);
  }
}
