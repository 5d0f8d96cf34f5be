// Makes launch configurations, checks them against a device's limits, and hands them to its driver
// in the form that the chosen variant needs.
#include "runtime/launch.h"

#include "runtime/choice.h"
#include "runtime/devices.h"
#include "runtime/log.h"
#include "runtime/profile/profile.h"
#include "runtime/reach.h"
#include "runtime/streams.h"

#include <limits.h>

// A count that does not fit becomes one that no device accepts, rather than a small one.
static unsigned blocks_to_cover(size_t extent, unsigned block) {
  block = block > 0 ? block : 1;
  size_t blocks = extent / block + (extent % block != 0);
  return blocks < UINT_MAX ? (unsigned)blocks : UINT_MAX;
}

gpucc_config gpucc_cover_3d(size_t width, size_t height, size_t depth, unsigned block_x,
                            unsigned block_y, unsigned block_z) {
  gpucc_config config = {.block = {block_x, block_y, block_z}};
  if (width > 0 && height > 0 && depth > 0) {
    config.grid.x = blocks_to_cover(width, block_x);
    config.grid.y = blocks_to_cover(height, block_y);
    config.grid.z = blocks_to_cover(depth, block_z);
  }
  return config;
}

gpucc_config gpucc_cover_2d(size_t width, size_t height, unsigned block_x, unsigned block_y) {
  return gpucc_cover_3d(width, height, 1, block_x, block_y, 1);
}

gpucc_config gpucc_cover_1d(size_t width, unsigned block_x) {
  return gpucc_cover_3d(width, 1, 1, block_x, 1, 1);
}

static gpucc_dim3 with_defaults(gpucc_dim3 size) {
  return (gpucc_dim3){size.x, size.y > 0 ? size.y : 1, size.z > 0 ? size.z : 1};
}

static gpucc_status check_form(const gpucc_config *config) {
  if (config->block.x == 0) {
    return FAIL(GPUCC_ERROR_LAUNCH_SIZE,
                "block.x is 0. A config needs both a grid and a block, as in {.grid = {blocks}, "
                ".block = {256}}; gpucc_cover_1d(n, 256) makes one with a thread for each of n "
                "elements");
  }
  if ((config->flags & ~(unsigned)GPUCC_LAUNCH_ANY_POINTERS) || config->next) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "the config has unknown flags, or its next is not null");
  }
  return GPUCC_OK;
}

static gpucc_status fail_dimensions(const char *name, gpucc_dim3 size, gpucc_dim3 limit) {
  uint32_t axis = 0;
  while (axis < 2 && along(size, axis) <= along(limit, axis)) {
    axis++;
  }
  return FAIL(GPUCC_ERROR_LAUNCH_SIZE, "%s.%c is %u, and the limit is %u", name, "xyz"[axis],
              along(size, axis), along(limit, axis));
}

static bool is_within(gpucc_dim3 size, gpucc_dim3 limit) {
  return size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}

gpucc_status check_shared_memory(const gpucc_device_info *device, const Function *function,
                                 size_t dynamic_bytes) {
  if (function->static_shared_bytes > device->max_shared_bytes ||
      dynamic_bytes > device->max_shared_bytes - function->static_shared_bytes) {
    return FAIL(GPUCC_ERROR_LAUNCH_SIZE,
                "it needs %zu static and %zu dynamic bytes of shared memory, and the limit for "
                "their sum is %zu",
                function->static_shared_bytes, dynamic_bytes, device->max_shared_bytes);
  }
  return GPUCC_OK;
}

static gpucc_status check_limits(const gpucc_device_info *device, const Function *function,
                                 const gpucc_config *config) {
  gpucc_dim3 block = config->block;
  if (!is_within(block, device->max_block)) {
    return fail_dimensions("block", block, device->max_block);
  }
  if (!is_within(config->grid, device->max_grid)) {
    return fail_dimensions("grid", config->grid, device->max_grid);
  }
  unsigned threads = block.x * block.y * block.z;
  if (function->kernel->max_block_threads > 0 && threads > function->kernel->max_block_threads) {
    return FAIL(GPUCC_ERROR_LAUNCH_SIZE,
                "a block of %ux%ux%u has %u threads, and its __launch_bounds__ allow %u", block.x,
                block.y, block.z, threads, function->kernel->max_block_threads);
  }
  if (threads > function->max_block_threads) {
    bool is_the_kernels = function->max_block_threads < device->max_block_threads;
    return FAIL(GPUCC_ERROR_LAUNCH_SIZE,
                "a block of %ux%ux%u has %u threads, and the limit is %u%s", block.x, block.y,
                block.z, threads, function->max_block_threads,
                is_the_kernels ? " for a kernel with this many registers and variables" : "");
  }
  return check_shared_memory(device, function, config->shared_bytes);
}

static gpucc_status submit(Stream *stream, const Function *function, const gpucc_config *config,
                           const void *const *arguments, Timer *timer) {
  const Device *device = stream->device;
  if (function->variant->flags & FATBIN_USES_LOG) {
    gpucc_status status = log_launch(device, stream->queue, function, config, arguments, timer);
    stream->has_logged = true;
    return status;
  }
  return device->driver->launch(device, stream->queue, function, config, arguments, timer);
}

static gpucc_status submit_merged(Stream *stream, const Candidate *chosen,
                                  const gpucc_config *config, const void *const *arguments,
                                  Timer *timer) {
  const uint32_t added[FATBIN_MERGE_ARGUMENT_COUNT] = {
      [FATBIN_SOURCE_GRID_X] = config->grid.x,
      [FATBIN_SOURCE_GRID_Y] = config->grid.y,
      [FATBIN_SHARED_STRIDE] = (uint32_t)shared_stride(config),
  };
  const void *all[FATBIN_MAX_PARAMETERS + FATBIN_MERGE_ARGUMENT_COUNT];
  uint32_t own_count = chosen->merged_kernel.parameter_count - FATBIN_MERGE_ARGUMENT_COUNT;
  for (uint32_t i = 0; i < chosen->merged_kernel.parameter_count; i++) {
    all[i] = i < own_count ? arguments[i] : &added[i - own_count];
  }
  gpucc_config merged = *config;
  merged.grid = merged_grid(chosen, config);
  merged.shared_bytes = merged_shared_bytes(chosen, config);
  return submit(stream, &chosen->function, &merged, all, timer);
}

static gpucc_status submit_chosen(Stream *stream, const Candidate *chosen,
                                  const gpucc_config *config, const void *const *arguments,
                                  Timer *timer) {
  return is_merged(chosen) ? submit_merged(stream, chosen, config, arguments, timer)
                           : submit(stream, &chosen->function, config, arguments, timer);
}

__attribute__((cold, noinline)) static gpucc_status submit_profiled(Stream *stream,
                                                                    const Candidate *chosen,
                                                                    const gpucc_config *config,
                                                                    const void *const *arguments) {
  Work work = {chosen->function.kernel->name, chosen->name,   config->grid, config->block,
               config->shared_bytes,          .blocks = false};
  Timer *timer = profile_begin_work(stream, &work);
  gpucc_status status = submit_chosen(stream, chosen, config, arguments, timer);
  profile_end_work(stream, status);
  return status;
}

static gpucc_status launch_on(Stream *stream, Module *module, size_t kernel, gpucc_config config,
                              const void *const *arguments) {
  gpucc_status status = check_form(&config);
  if (status != GPUCC_OK || config.grid.x == 0) {
    return status;
  }
  config.grid = with_defaults(config.grid);
  config.block = with_defaults(config.block);

  Device *device = stream->device;
  Variants *variants = *module_kernel_slot(module, device, kernel);
  status = variants ? GPUCC_OK : module_variants(module, device, kernel, &variants);
  if (status == GPUCC_OK) {
    status = check_limits(&device->info, &variants->general.function, &config);
  }
  if (status == GPUCC_OK && !(config.flags & GPUCC_LAUNCH_ANY_POINTERS)) {
    status = reach_check(variants->reach, device, arguments);
  }
  if (status != GPUCC_OK) {
    return status;
  }
  const Candidate *chosen = choose_variant(variants, &config, arguments);
  return device->is_profiled ? submit_profiled(stream, chosen, &config, arguments)
                             : submit_chosen(stream, chosen, &config, arguments, NULL);
}

// The driver's call drives this code out of the caches, so it pays to keep it in one piece.
__attribute__((flatten)) gpucc_status launch_kernel(Module *module, size_t kernel,
                                                    const gpucc_config *config,
                                                    const void *const *arguments) {
  const FatbinKernel *described = &module->fatbin.kernels[kernel];
  Stream *stream = NULL;
  gpucc_status status = stream_acquire(config->stream, &stream);
  if (status != GPUCC_OK) {
    return FAIL(status, "cannot launch kernel '%s': %s", described->name, gpucc_last_error());
  }
  const Device *device = stream->device;
  status = launch_on(stream, module, kernel, *config, arguments);
  if (status == GPUCC_OK && config->grid.x > 0) {
    stream_note_work(stream);
  }
  stream_release(stream);
  if (status != GPUCC_OK) {
    log_flush(device, status);
    return FAIL(status, "cannot launch kernel '%s' on " DEVICE_FORMAT ": %s", described->name,
                DEVICE_ARGUMENTS(device), gpucc_last_error());
  }
  return GPUCC_OK;
}
