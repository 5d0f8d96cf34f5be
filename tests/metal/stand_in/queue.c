// MTLCommandQueue, MTLCommandBuffer and MTLFence. A command buffer runs only when it is waited for,
// and of the earlier ones only those run first that a fence puts before it. With
// STAND_IN_TIMES it also runs when it is asked for its status after its time, and otherwise when
// it has been asked many times.
#include "tests/metal/stand_in/metal.h"
#include "tests/runtime/inputs/timeline.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_UNFINISHED = 64, TIMEOUT_ERROR = 2, MAX_POLLS = 100 };

static Timeline timeline;

static void stop_using(List *buffers) {
  for (size_t i = 0; i < buffers->count; i++) {
    ((Buffer *)buffers->items[i])->users--;
  }
  list_clear(buffers);
}

static void free_all(List *list) {
  for (size_t i = 0; i < list->count; i++) {
    free(list->items[i]);
  }
  list_clear(list);
}

static void discard_work(Commands *commands) {
  list_remove(&commands->queue->unfinished, commands);
  stop_using(&commands->used);
  stop_using(&commands->from_sets);
  free_all(&commands->work);
  free_all(&commands->blits);
  free_all(&commands->copies);
  list_release(&commands->kept);
}

static void set_error(Commands *commands, const char *text) {
  commands->error = memcpy(resize(NULL, strlen(text) + 1), text, strlen(text) + 1);
}

static void execute(Commands *commands, Work *work) {
  size_t count = work->used_count + commands->from_sets.count;
  ExecutorRange *resident = resize(NULL, count * sizeof *resident);
  for (size_t i = 0; i < count; i++) {
    const Buffer *buffer = i < work->used_count ? commands->used.items[i]
                                                : commands->from_sets.items[i - work->used_count];
    resident[i] = buffer->range;
  }
  work->state.resident = resident;
  work->state.resident_count = count;
  ExecutorError error;
  if (!executor_dispatch(work->pipeline->code, &work->state, &error)) {
    set_error(commands, error.text);
  }
  free(resident);
}

static void run(Commands *commands) {
  if (!commands || commands->status != COMMITTED) {
    return;
  }
  run(commands->predecessor);
  timeline_wait(&timeline, commands->end);
  if (commands->is_doomed) {
    set_error(commands,
              "Caused GPU Timeout Error (00000002:kIOGPUCommandBufferCallbackErrorTimeout)");
  }
  for (size_t i = 0; i < commands->work.count && !commands->error; i++) {
    execute(commands, commands->work.items[i]);
  }
  for (size_t i = 0; i < commands->blits.count && !commands->error; i++) {
    run_blit(commands->blits.items[i]);
  }
  commands->status = commands->error ? FAILED : COMPLETED;
  discard_work(commands);
  release(commands);
}

static Commands *uncommitted(void *self) {
  Commands *commands = self;
  REQUIRE(commands->status == NOT_ENQUEUED, "the command buffer is already committed");
  REQUIRE(!commands->is_encoding, "an encoder is still open");
  return commands;
}

static Word new_encoder(void *self, const Class *class) {
  Commands *commands = uncommitted(self);
  REQUIRE(!commands->has_encoder, "only one encoder a command buffer is known here");
  return is_told_to_fail() ? 0 : (Word)make_encoder(class, commands);
}

METHOD(compute_encoder) {
  return new_encoder(self, &COMPUTE_ENCODER);
}

METHOD(blit_encoder) {
  return new_encoder(self, &BLIT_ENCODER);
}

static void use_residency_set(Commands *commands, const ResidencySet *set) {
  for (size_t i = 0; i < set->committed.count; i++) {
    Buffer *buffer = set->committed.items[i];
    buffer->users++;
    list_add(&commands->from_sets, buffer);
  }
}

static void schedule(Commands *commands) {
  commands->start = commands->end = timeline_next(&timeline);
  for (size_t i = 0; i < commands->work.count; i++) {
    const ExecutorDispatch *state = &((const Work *)commands->work.items[i])->state;
    commands->end =
        timeline_launch(&timeline, state->groups[0] * state->groups[1] * state->groups[2]);
  }
}

METHOD(commit) {
  Commands *commands = retain(uncommitted(self));
  const List *sets = &commands->queue->residency_sets;
  for (size_t i = 0; i < sets->count; i++) {
    use_residency_set(commands, sets->items[i]);
  }
  if (commands->awaited) {
    commands->predecessor = commands->awaited->updater;
    REQUIRE(commands->predecessor, "it waits for a fence that nothing updates");
  }
  if (commands->updated) {
    commands->updated->updater = commands;
  }
  schedule(commands);
  commands->status = COMMITTED;
  commands->is_doomed = is_told_to_fail();
  capture_commands(commands);
  return 0;
}

METHOD(wait_until_completed) {
  REQUIRE(((Commands *)self)->status != NOT_ENQUEUED, "it blocks for ever without a commit");
  run(self);
  return 0;
}

METHOD(status) {
  Commands *commands = self;
  if (getenv("STAND_IN_TIMES") ? timeline_now(&timeline) >= commands->end
                               : ++commands->polls > MAX_POLLS) {
    run(commands);
  }
  return commands->status;
}

static Word as_seconds(const Commands *commands, int64_t time) {
  double seconds = commands->status >= COMPLETED ? (double)time / 1e9 : 0;
  Word bits = 0;
  memcpy(&bits, &seconds, sizeof bits);
  return bits;
}

METHOD(start_time) {
  return as_seconds(self, ((Commands *)self)->start);
}

METHOD(end_time) {
  return as_seconds(self, ((Commands *)self)->end);
}

METHOD(error) {
  const Commands *commands = self;
  return commands->error ? (Word)make_error(TIMEOUT_ERROR, commands->error) : 0;
}

static void destroy_commands(void *self) {
  Commands *commands = self;
  REQUIRE(commands->status != COMMITTED, "a command buffer is released too often");
  discard_work(commands);
  free(commands->error);
  release(commands->queue);
}

static const Class COMMANDS = {
    .name = "MTLCommandBuffer",
    .bytes = sizeof(Commands),
    .may_outlive_calls = true,
    .methods =
        METHODS({"computeCommandEncoder", compute_encoder, 0},
                {"blitCommandEncoder", blit_encoder, 0}, {"commit", commit, 0},
                {"waitUntilCompleted", wait_until_completed, 0}, {"status", status, 0},
                {"error", error, 0}, {"GPUStartTime", start_time, 0}, {"GPUEndTime", end_time, 0}),
    .destroy = destroy_commands,
};

// ---- The queue ----

static void wait_for_room(const Queue *queue) {
  for (size_t i = 0; queue->unfinished.count == MAX_UNFINISHED; i++) {
    REQUIRE(i < MAX_UNFINISHED, "it blocks for ever, because no command buffer is committed");
    run(queue->unfinished.items[i]);
  }
}

METHOD(command_buffer) {
  Queue *queue = self;
  wait_for_room(queue);
  if (is_told_to_fail()) {
    return 0;
  }
  Commands *commands = create_child(&COMMANDS, queue->child.gpu);
  commands->queue = retain(queue);
  list_add(&queue->unfinished, commands);
  return (Word)autorelease(commands);
}

METHOD(add_residency_set) {
  Queue *queue = self;
  void *set = expect_child(NEXT(void *), &RESIDENCY_SET, queue->child.gpu);
  list_add(&queue->residency_sets, retain(set));
  return 0;
}

static void destroy_queue(void *self) {
  Queue *queue = self;
  list_release(&queue->residency_sets);
  list_clear(&queue->unfinished);
}

static const Class QUEUE = {
    .name = "MTLCommandQueue",
    .bytes = sizeof(Queue),
    .may_outlive_calls = true,
    .methods =
        METHODS({"commandBuffer", command_buffer, 0}, {"addResidencySet:", add_residency_set, 15}),
    .destroy = destroy_queue,
};

const Class FENCE = {.name = "MTLFence", .bytes = sizeof(Fence), .may_outlive_calls = true};

Word new_command_queue(void *self, va_list *arguments) {
  (void)arguments;
  return is_told_to_fail() ? 0 : (Word)create_child(&QUEUE, self);
}

Word new_fence(void *self, va_list *arguments) {
  (void)arguments;
  return is_told_to_fail() ? 0 : (Word)create_child(&FENCE, self);
}
