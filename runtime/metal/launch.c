// Binds a kernel's arguments as fatbin/air_image.h defines, and submits it.
#include "runtime/metal/launch.h"

#include "fatbin/air_image.h"
#include "runtime/arguments.h"
#include "runtime/metal/memory.h"
#include "runtime/metal/program.h"
#include "runtime/metal/queue.h"
#include "runtime/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  MAX_INLINE_BYTES = 4096, // for setBytes
  BLOCK_GRANULE = 16,      // a kernel may read its arguments in pieces up to this size
};

typedef struct {
  MetalBinding pointers[AIR_POINTER_SLOTS];
  size_t pointer_count;
  const char *block;
  size_t block_bytes;
  Object block_buffer; // owned; null if the block is short enough to do without
} Arguments;

// A thread's position in the grid has 32 bits on each axis.
static gpucc_status check_grid(const gpucc_config *config) {
  uint64_t threads = (uint64_t)config->grid.x * config->block.x;
  if (threads > UINT32_MAX) {
    return FAIL(GPUCC_ERROR_LAUNCH_SIZE,
                "grid.x times block.x is %" PRIu64 ", and Metal's limit is %" PRIu32, threads,
                UINT32_MAX);
  }
  return GPUCC_OK;
}

static void translate_pointer(const MetalDevice *state, char *place) {
  uint64_t address = 0;
  memcpy(&address, place, sizeof address);
  address = metal_device_address(state, address);
  memcpy(place, &address, sizeof address);
}

static bool is_pointer(const FatbinParameter *parameter) {
  return parameter->kind == GPUCC_KIND_POINTER && parameter->size == sizeof(uint64_t);
}

// The program has the host's addresses for pinned and managed memory.
static void translate_pointers(const MetalDevice *state, const FatbinKernel *kernel, char *block) {
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    if (is_pointer(&kernel->parameters[i])) {
      translate_pointer(state, block + kernel->parameters[i].offset);
    }
  }
  for (uint32_t i = 0; i < kernel->member_pointer_count; i++) {
    translate_pointer(state, block + kernel->member_pointers[i].offset);
  }
}

// Leaves in the block, for each pointer that is bound, only what its binding lacks.
static void split_pointers(const MetalDevice *state, const FatbinKernel *kernel, char *block,
                           Arguments *packed) {
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    uint64_t address = 0;
    if (is_pointer(parameter) && packed->pointer_count < AIR_POINTER_SLOTS) {
      memcpy(&address, block + parameter->offset, sizeof address);
      MetalBinding binding = metal_binding(state, address);
      memcpy(block + parameter->offset, &binding.rest, sizeof binding.rest);
      packed->pointers[packed->pointer_count++] = binding;
    }
  }
}

static gpucc_status pack(MetalDevice *state, const FatbinKernel *kernel,
                         const void *const *arguments, Arguments *packed) {
  if (!state->argument_block) {
    state->argument_block = malloc(round_up(FATBIN_MAX_ARGUMENT_BYTES, BLOCK_GRANULE));
  }
  if (!state->argument_block) {
    return FAIL_HOST_MEMORY();
  }
  packed->block = state->argument_block;
  packed->block_bytes = round_up(kernel->argument_bytes, BLOCK_GRANULE);
  pack_arguments(kernel, arguments, state->argument_block, packed->block_bytes);
  translate_pointers(state, kernel, state->argument_block);
  split_pointers(state, kernel, state->argument_block, packed);
  if (packed->block_bytes <= MAX_INLINE_BYTES) {
    return GPUCC_OK;
  }
  packed->block_buffer = SEND(state->facts.handle, new_filled_buffer, packed->block,
                              packed->block_bytes, MTLResourceStorageModeShared);
  return packed->block_buffer
             ? GPUCC_OK
             : FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "Metal gives no buffer for its arguments");
}

static void bind_arguments(Object encoder, const Arguments *packed) {
  for (size_t i = 0; i < packed->pointer_count; i++) {
    SEND(encoder, set_buffer, packed->pointers[i].buffer, packed->pointers[i].offset, i);
  }
  if (packed->block_buffer) {
    SEND(encoder, set_buffer, packed->block_buffer, 0, AIR_ARGUMENT_SLOT);
  } else if (packed->block_bytes > 0) {
    SEND(encoder, set_bytes, packed->block, packed->block_bytes, AIR_ARGUMENT_SLOT);
  }
}

// To Metal, a length of 0 is a missing binding, which a kernel with dynamic memory must not have.
static size_t dynamic_shared_bytes(const Device *device, const Function *function,
                                   const gpucc_config *config) {
  size_t bytes = config->shared_bytes + function->variant->scratch_bytes;
  bool has_room =
      function->static_shared_bytes + AIR_SHARED_ALIGNMENT <= device->info.max_shared_bytes;
  return round_up(bytes == 0 && has_room ? 1 : bytes, AIR_SHARED_ALIGNMENT);
}

static MTLSize as_size(gpucc_dim3 size) {
  return (MTLSize){size.x, size.y, size.z};
}

static gpucc_status submit(const Device *device, MetalStream *stream, const Function *function,
                           const gpucc_config *config, const Arguments *packed, Timer *timer) {
  MetalDevice *state = device->state;
  MetalKernel *kernel = function->state;
  MetalPass pass;
  gpucc_status status = metal_begin(device, METAL_COMPUTE, &pass);
  if (status != GPUCC_OK) {
    return status;
  }
  SEND(pass.encoder, set_pipeline, kernel->pipeline);
  bind_arguments(pass.encoder, packed);
  AirLaunch launch = {(uintptr_t)function->data, (uintptr_t)kernel->fault.address};
  SEND(pass.encoder, set_bytes, &launch, sizeof launch, AIR_LAUNCH_SLOT);
  SEND(pass.encoder, set_shared_bytes, dynamic_shared_bytes(device, function, config),
       AIR_SHARED_SLOT);
  SEND(pass.encoder, dispatch, as_size(config->grid), as_size(config->block));
  metal_submit(state, stream, pass, function->kernel->name, timer);
  faults_note_launch(&state->faults, &kernel->fault);
  return GPUCC_OK;
}

gpucc_status metal_launch(const Device *device, void *queue, const Function *function,
                          const gpucc_config *config, const void *const *arguments, Timer *timer) {
  gpucc_status status = check_grid(config);
  status = status == GPUCC_OK ? metal_enter(device) : status;
  if (status != GPUCC_OK) {
    return status;
  }
  Arguments packed = {0};
  status = pack(device->state, function->kernel, arguments, &packed);
  status = status == GPUCC_OK ? submit(device, queue, function, config, &packed, timer) : status;
  // The command buffer keeps what is bound.
  SEND(packed.block_buffer, release);
  return metal_leave(device, status);
}
