// MTLComputeCommandEncoder, which records dispatches in its command buffer.
#include "tests/metal/stand_in/metal.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INLINE_BYTES = 4096, OFFSET_ALIGNMENT = 4, THREADGROUP_ALIGNMENT = 16 };

typedef struct {
  size_t axes[3];
} Size;

Encoder *open_encoder(void *self) {
  Encoder *encoder = self;
  REQUIRE(encoder->next, "the encoding has ended");
  return encoder;
}

static size_t expect_slot(size_t index) {
  REQUIRE(index < EXECUTOR_SLOTS, "there is no index %zu", index);
  return index;
}

void *keep(const Encoder *encoder, void *object, const Class *class) {
  Commands *commands = encoder->commands;
  list_add(&commands->kept, retain(expect_child(object, class, commands->child.gpu)));
  return object;
}

METHOD(set_pipeline) {
  Encoder *encoder = open_encoder(self);
  encoder->next->pipeline = keep(encoder, NEXT(void *), &PIPELINE);
  return 0;
}

METHOD(set_buffer) {
  Encoder *encoder = open_encoder(self);
  const Buffer *buffer = keep(encoder, NEXT(void *), &BUFFER);
  size_t offset = NEXT(size_t);
  REQUIRE(offset < buffer->range.size, "offset %zu is outside the buffer", offset);
  REQUIRE(offset % OFFSET_ALIGNMENT == 0, "offset %zu is not aligned", offset);
  encoder->next->state.bindings[expect_slot(NEXT(size_t))] =
      (ExecutorBinding){.buffer = buffer->range, .offset = offset};
  return 0;
}

METHOD(set_bytes) {
  Encoder *encoder = open_encoder(self);
  const void *bytes = NEXT(const void *);
  size_t length = NEXT(size_t);
  REQUIRE(length > 0 && length <= MAX_INLINE_BYTES, "the length cannot be %zu", length);
  void *copy = memcpy(resize(NULL, length), bytes, length);
  list_add(&encoder->commands->copies, copy);
  encoder->next->state.bindings[expect_slot(NEXT(size_t))] =
      (ExecutorBinding){.bytes = copy, .length = length};
  return 0;
}

METHOD(set_threadgroup_length) {
  Encoder *encoder = open_encoder(self);
  size_t length = NEXT(size_t);
  REQUIRE(length % THREADGROUP_ALIGNMENT == 0, "the length %zu is not a multiple of 16", length);
  encoder->next->state.threadgroup_lengths[expect_slot(NEXT(size_t))] = length;
  return 0;
}

// Apple does not promise that this retains the buffers.
METHOD(use_resources) {
  Commands *commands = open_encoder(self)->commands;
  void *const *resources = NEXT(void *const *);
  size_t count = NEXT(size_t);
  REQUIRE(NEXT(size_t) == (EXECUTOR_READ | EXECUTOR_WRITE), "only full usage is known here");
  for (size_t i = 0; i < count; i++) {
    Buffer *buffer = expect_child(resources[i], &BUFFER, commands->child.gpu);
    buffer->users++;
    list_add(&commands->used, buffer);
  }
  return 0;
}

Word wait_for_fence(void *self, va_list *arguments) {
  Encoder *encoder = open_encoder(self);
  Commands *commands = encoder->commands;
  REQUIRE(!commands->updated && commands->work.count + commands->blits.count == 0,
          "the wait comes too late");
  commands->awaited = keep(encoder, NEXT(void *), &FENCE);
  return 0;
}

Word update_fence(void *self, va_list *arguments) {
  Encoder *encoder = open_encoder(self);
  encoder->commands->updated = keep(encoder, NEXT(void *), &FENCE);
  return 0;
}

static void check_limits(const Work *work) {
  const ExecutorDispatch *state = &work->state;
  uint64_t threads = 1;
  for (int axis = 0; axis < 3; axis++) {
    REQUIRE(state->groups[axis] > 0 && state->threads[axis] > 0, "a size is 0");
    REQUIRE(state->groups[axis] <= UINT32_MAX / state->threads[axis], "the grid is too large");
    threads *= state->threads[axis];
  }
  REQUIRE(threads <= work->pipeline->max_threads, "the threadgroup has too many threads");
  uint64_t bytes = work->pipeline->static_bytes;
  for (int slot = 0; slot < EXECUTOR_SLOTS; slot++) {
    bytes += state->threadgroup_lengths[slot];
  }
  REQUIRE(bytes <= EXECUTOR_THREADGROUP_BYTES, "the threadgroup has too much memory");
}

METHOD(dispatch_threadgroups) {
  Encoder *encoder = open_encoder(self);
  Work *work = encoder->next;
  Size groups = NEXT(Size);
  Size threads = NEXT(Size);
  memcpy(work->state.groups, groups.axes, sizeof groups);
  memcpy(work->state.threads, threads.axes, sizeof threads);
  REQUIRE(work->pipeline, "no pipeline is set");
  REQUIRE(!encoder->commands->updated, "the fence is updated before the work");
  check_limits(work);
  work->used_count = encoder->commands->used.count;
  list_add(&encoder->commands->work, memcpy(resize(NULL, sizeof *work), work, sizeof *work));
  return 0;
}

Word end_encoding(void *self, va_list *arguments) {
  (void)arguments;
  Encoder *encoder = open_encoder(self);
  encoder->commands->is_encoding = false;
  free(encoder->next);
  encoder->next = NULL;
  return 0;
}

void destroy_encoder(void *self) {
  Encoder *encoder = self;
  REQUIRE(!encoder->next, "an encoder is released without endEncoding");
  release(encoder->commands);
}

const Class COMPUTE_ENCODER = {
    .name = "MTLComputeCommandEncoder",
    .bytes = sizeof(Encoder),
    .methods = METHODS({"setComputePipelineState:", set_pipeline, 0},
                       {"setBuffer:offset:atIndex:", set_buffer, 0},
                       {"setBytes:length:atIndex:", set_bytes, 0},
                       {"setThreadgroupMemoryLength:atIndex:", set_threadgroup_length, 0},
                       {"useResources:count:usage:", use_resources, 0},
                       {"waitForFence:", wait_for_fence, 0}, {"updateFence:", update_fence, 0},
                       {"dispatchThreadgroups:threadsPerThreadgroup:", dispatch_threadgroups, 0},
                       {"endEncoding", end_encoding, 0}),
    .destroy = destroy_encoder,
};

void *make_encoder(const Class *class, Commands *commands) {
  Encoder *encoder = create(class);
  encoder->commands = retain(commands);
  encoder->next = memset(resize(NULL, sizeof(Work)), 0, sizeof(Work));
  commands->has_encoder = commands->is_encoding = true;
  return autorelease(encoder);
}
