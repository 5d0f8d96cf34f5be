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
  timer->start = (Nanoseconds)(SEND(commands, start_time) * SECOND + 0.5);
  timer->end = (Nanoseconds)(SEND(commands, end_time) * SECOND + 0.5);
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
gpucc_status metal_begin(const Device *device, MetalPass *pass) {
  MetalDevice *state = device->state;
  if (state->submitted - state->retired == METAL_MAX_PENDING) {
    retire_oldest(device);
  }
  pass->commands = SEND(state->queue, command_buffer);
  pass->encoder = SEND(pass->commands, compute_encoder);
  if (!pass->encoder) {
    return FAIL(GPUCC_ERROR_SYSTEM, "Metal gives no command %s",
                pass->commands ? "encoder" : "buffer");
  }
  if (state->submitted > state->retired) {
    SEND(pass->encoder, wait_for_fence, state->fence);
  }
  metal_make_resident(state, pass->encoder);
  return GPUCC_OK;
}

void metal_submit(MetalDevice *state, MetalPass pass, const char *kernel, Timer *timer) {
  SEND(pass.encoder, update_fence, state->fence);
  SEND(pass.encoder, end_encoding);
  SEND(pass.commands, commit);
  *pending_at(state, state->submitted++) =
      (MetalPending){SEND(pass.commands, retain), kernel, timer};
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

void metal_finish(const Device *device) {
  MetalDevice *state = device->state;
  while (state->retired < state->submitted) {
    retire_oldest(device);
  }
  faults_collect(&state->faults, device, take_word);
}

// Takes over the caller's reference.
static void wait_unlocked(Object commands) {
  void *pool = metal.objc_autoreleasePoolPush();
  SEND(commands, wait);
  SEND(commands, release);
  metal.objc_autoreleasePoolPop(pool);
}

gpucc_status metal_enter_when_idle(const Device *device) {
  MetalDevice *state = device->state;
  gpucc_status status = metal_enter(device);
  if (status == GPUCC_OK && state->submitted > state->retired) {
    Object latest = SEND(pending_at(state, state->submitted - 1)->commands, retain);
    metal_leave(device, GPUCC_OK);
    wait_unlocked(latest);
    status = metal_enter(device);
  }
  if (status == GPUCC_OK) {
    metal_finish(device);
  }
  return status;
}

// The only status after that of completion is that of failure.
static bool is_oldest_over(MetalDevice *state) {
  Object commands = pending_at(state, state->retired)->commands;
  return SEND(commands, status) >= MTLCommandBufferStatusCompleted;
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
