// Sets a kernel's arguments as fatbin/spirv_image.h defines, and queues it. Arguments are state of
// the kernel in OpenCL, so all of this happens under the device's lock.
#include "runtime/opencl/launch.h"

#include "fatbin/spirv_image.h"
#include "runtime/arguments.h"
#include "runtime/opencl/copy.h"
#include "runtime/opencl/exit.h"
#include "runtime/opencl/memory.h"
#include "runtime/opencl/program.h"
#include "runtime/opencl/queue.h"
#include "runtime/opencl/timer.h"

#include <stdlib.h>
#include <string.h>

enum {
  WORD_BYTES = sizeof(uint64_t),
  LAUNCH_WORDS = sizeof(SpirvLaunch) / WORD_BYTES,
  MAX_WORDS = LAUNCH_WORDS + SPIRV_MAX_DIRECT_BYTES / WORD_BYTES,
  ARGUMENT_BLOCK_BYTES = (FATBIN_MAX_ARGUMENT_BYTES + WORD_BYTES - 1) / WORD_BYTES * WORD_BYTES,
  ARGUMENT_QUEUE_BYTES = 1 << 20,
  MIN_LOCAL_BYTES = 16, // OpenCL refuses none at all
};

// A queue is in order, so one block on the device serves all of its launches.
typedef struct ArgumentBlock {
  struct ArgumentBlock *next_spare;
  void *memory;
} ArgumentBlock;

// The parameters after the first.
typedef struct {
  uint64_t words[MAX_WORDS];
  uint32_t count;
} Words;

static uint32_t argument_words(const FatbinKernel *kernel) {
  return (kernel->argument_bytes + WORD_BYTES - 1) / WORD_BYTES;
}

static gpucc_status provide_block(OpenclDevice *state, OpenclQueue *queue) {
  if (!queue->argument_block && state->spare_blocks) {
    queue->argument_block = state->spare_blocks;
    state->spare_blocks = state->spare_blocks->next_spare;
  }
  if (queue->argument_block) {
    return GPUCC_OK;
  }
  ArgumentBlock *block = malloc(sizeof *block);
  gpucc_status status =
      block ? opencl_allocate(state, GPUCC_MEMORY_DEVICE, &block->memory, ARGUMENT_BLOCK_BYTES)
            : FAIL_HOST_MEMORY();
  if (status != GPUCC_OK) {
    free(block);
    return status;
  }
  queue->argument_block = block;
  return GPUCC_OK;
}

void opencl_spare_argument_block(OpenclDevice *state, OpenclQueue *queue) {
  if (queue->argument_block) {
    queue->argument_block->next_spare = state->spare_blocks;
    state->spare_blocks = queue->argument_block;
  }
}

// Makes room on the host for a block that stays there until the queue has copied it.
static gpucc_status reserve(OpenclDevice *state, size_t bytes) {
  if (!state->argument_queue) {
    state->argument_queue = malloc(ARGUMENT_QUEUE_BYTES);
    return state->argument_queue ? GPUCC_OK : FAIL_HOST_MEMORY();
  }
  if (bytes <= ARGUMENT_QUEUE_BYTES - state->argument_queue_used) {
    return GPUCC_OK;
  }
  gpucc_status status = opencl_finish_all(state);
  if (status == GPUCC_OK) {
    state->argument_queue_used = 0;
  }
  return status;
}

static gpucc_status send_arguments(OpenclDevice *state, OpenclQueue *queue,
                                   const FatbinKernel *kernel, const void *const *arguments) {
  size_t bytes = (size_t)argument_words(kernel) * WORD_BYTES;
  gpucc_status status = provide_block(state, queue);
  status = status == GPUCC_OK ? reserve(state, bytes) : status;
  if (status != GPUCC_OK) {
    return status;
  }
  char *block = state->argument_queue + state->argument_queue_used;
  state->argument_queue_used += bytes;
  pack_arguments(kernel, arguments, block, bytes);
  return opencl_copy_range(state, queue, queue->argument_block->memory, block, bytes, false, NULL);
}

static gpucc_status add_arguments(OpenclDevice *state, OpenclQueue *queue,
                                  const FatbinKernel *kernel, const void *const *arguments,
                                  Words *words) {
  if (kernel->argument_bytes <= SPIRV_MAX_DIRECT_BYTES) {
    pack_arguments(kernel, arguments, &words->words[words->count],
                   (size_t)argument_words(kernel) * WORD_BYTES);
    words->count += argument_words(kernel);
    return GPUCC_OK;
  }
  gpucc_status status = send_arguments(state, queue, kernel, arguments);
  if (status == GPUCC_OK) {
    words->words[words->count++] = (uintptr_t)queue->argument_block->memory;
  }
  return status;
}

static void start_words(const Function *function, gpucc_dim3 block, Words *words) {
  const OpenclKernel *kernel = function->state;
  SpirvLaunch launch = {
      .data = (uintptr_t)function->data,
      .fault = (uintptr_t)kernel->fault.address,
      .block_size = {(uint16_t)block.x, (uint16_t)block.y, (uint16_t)block.z},
      .row_reciprocal = spirv_reciprocal(block.x),
      .plane_reciprocal = spirv_reciprocal(block.x * block.y),
  };
  memcpy(words->words, &launch, sizeof launch);
  words->count = LAUNCH_WORDS;
}

static gpucc_status set_parameters(OpenclDevice *state, OpenclQueue *queue,
                                   const Function *function, const gpucc_config *config,
                                   const void *const *arguments) {
  ClKernel kernel = ((const OpenclKernel *)function->state)->handle;
  size_t local_bytes = function->variant->shared_bytes + config->shared_bytes;
  local_bytes = local_bytes > MIN_LOCAL_BYTES ? local_bytes : MIN_LOCAL_BYTES;
  Words words;
  start_words(function, config->block, &words);
  gpucc_status status = add_arguments(state, queue, function->kernel, arguments, &words);
  status = status == GPUCC_OK ? OPENCL_CALL(clSetKernelArg, kernel, 0, local_bytes, NULL) : status;
  for (uint32_t i = 0; status == GPUCC_OK && i < words.count; i++) {
    status = OPENCL_CALL(clSetKernelArg, kernel, i + 1, WORD_BYTES, &words.words[i]);
  }
  return status;
}

static gpucc_status enqueue(OpenclDevice *state, OpenclQueue *queue, OpenclKernel *kernel,
                            const gpucc_config *config, Timer *timer) {
  size_t threads = (size_t)config->block.x * config->block.y * config->block.z;
  const size_t local[] = {threads, 1, 1};
  const size_t global[] = {threads * config->grid.x, config->grid.y, config->grid.z};
  ClEvent event = NULL;
  gpucc_status status = opencl_watch_for_exit(state, kernel, threads);
  if (status != GPUCC_OK) {
    return status;
  }
  status = OPENCL_CALL(clEnqueueNDRangeKernel, queue->handle, kernel->handle, 3, NULL, global,
                       local, EVENT_IF(timer, event));
  opencl_start_timer(timer, NULL, event);
  if (status == GPUCC_OK) {
    queue->may_report |= kernel->fault.address != NULL;
    faults_note_launch(&state->faults, &kernel->fault);
    // A driver need not start before this. If it fails, the kernel is still queued for the next
    // sync.
    opencl.clFlush(queue->handle);
  }
  return status;
}

gpucc_status opencl_launch(const Device *device, void *queue, const Function *function,
                           const gpucc_config *config, const void *const *arguments, Timer *timer) {
  OpenclDevice *state = device->state;
  OpenclKernel *kernel = function->state;
  gpucc_status status = opencl_enter(state);
  if (status != GPUCC_OK) {
    return status;
  }
  OpenclQueue *own = opencl_queue(state, queue);
  // Made for any launch, it also keeps the list of allocations from being empty.
  status = provide_block(state, &state->queue);
  status = status == GPUCC_OK ? opencl_begin(state, own) : status;
  status = status == GPUCC_OK ? set_parameters(state, own, function, config, arguments) : status;
  if (status == GPUCC_OK) {
    status = opencl_declare_memory(state, kernel->handle, &kernel->declared_memory);
  }
  if (status == GPUCC_OK && (function->variant->flags & FATBIN_USES_LOG)) {
    own->may_report = true;
    status = opencl_give_log_to_device(state, own);
  }
  return opencl_leave(state,
                      status == GPUCC_OK ? enqueue(state, own, kernel, config, timer) : status);
}
