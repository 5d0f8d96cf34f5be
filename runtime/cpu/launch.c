// Workers take runs of a launch's blocks, lowest first, so a block may wait for an earlier one.
#include "runtime/cpu/launch.h"

#include "fatbin/cpu_image.h"
#include "runtime/cpu/check.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/workers.h"
#include "runtime/devices.h"
#include "runtime/output.h"

#include <stdlib.h>
#include <string.h>

enum { RUNS_PER_WORKER = 16 }; // enough to even out unequal blocks, and too few to contend for

typedef struct {
  Job job;
  const Function *function;
  CpuLaunch launch;
  size_t shared_bytes;
  uint64_t block_count, run_length;
  _Atomic uint64_t next_block;
  uint32_t stop;
  _Alignas(FATBIN_MAX_ARGUMENT_ALIGNMENT) char arguments[];
} Launch;

static bool reserve(Region *region, uint64_t size) {
  if (size <= region->size) {
    return true;
  }
  char *larger = pages_map(size);
  if (!larger) {
    return false;
  }
  if (region->bytes) {
    pages_unmap(region->bytes, region->size);
  }
  *region = (Region){larger, size};
  return true;
}

static gpucc_status take_blocks(Worker *worker, Launch *job, const CpuLaunch *launch) {
  const Function *function = job->function;
  while (!__atomic_load_n(&job->stop, __ATOMIC_RELAXED)) {
    uint64_t first = atomic_fetch_add(&job->next_block, job->run_length);
    if (first >= job->block_count) {
      break;
    }
    uint64_t left = job->block_count - first;
    if (!guard_run(&worker->guard, (CpuEntry *)function->state, launch, first,
                   left < job->run_length ? left : job->run_length)) {
      error_set("kernel '%s' faulted on " DEVICE_FORMAT ": %s", function->kernel->name,
                DEVICE_ARGUMENTS(worker->device),
                worker->guard.cause ? worker->guard.cause : gpucc_last_error());
      if (worker->guard.has_address) {
        error_append(" at address %#zx", (size_t)worker->guard.address);
      }
      return GPUCC_ERROR_KERNEL_FAULT;
    }
  }
  return GPUCC_OK;
}

static gpucc_status run_blocks(Worker *worker, Launch *job) {
  const Function *function = job->function;
  if (!reserve(&worker->shared, CPU_MAX_SHARED_BYTES) ||
      !reserve(&worker->scratch, function->variant->scratch_bytes)) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY,
                "kernel '%s' cannot have the %llu bytes that a block's variables need",
                function->kernel->name,
                (unsigned long long)function->variant->scratch_bytes + CPU_MAX_SHARED_BYTES);
  }
  CpuLaunch launch = job->launch;
  // It ends at the margin, so that a launch that has asked for too little is likely to fault.
  size_t slack = (CPU_MAX_SHARED_BYTES - job->shared_bytes) / CPU_MEMORY_ALIGNMENT;
  launch.shared = worker->shared.bytes + slack * CPU_MEMORY_ALIGNMENT;
  launch.scratch = worker->scratch.bytes;

  if (!(function->variant->flags & FATBIN_IS_CHECKED)) {
    return take_blocks(worker, job, &launch);
  }
  launch.checks = &CHECKS;
  if (!check_begin(worker->device, &launch, job->shared_bytes, function->variant->scratch_bytes,
                   &worker->guard)) {
    return FAIL_HOST_MEMORY();
  }
  gpucc_status status = take_blocks(worker, job, &launch);
  check_end();
  return status;
}

// Only the first worker to fail says why. The others may have failed because of it.
static gpucc_status run(Job *job, Worker *worker) {
  Launch *launch = (Launch *)job;
  gpucc_status status = run_blocks(worker, launch);
  if (status == GPUCC_OK || __atomic_exchange_n(&launch->stop, 1, __ATOMIC_RELAXED)) {
    return GPUCC_OK;
  }
  // A program that ignores statuses is just the kind that needs checking.
  if (launch->function->variant->flags & FATBIN_IS_CHECKED && !worker->guard.cause) {
    output_message("gpucc --check: %s\n", gpucc_last_error());
  }
  return status;
}

static Launch *create_job(const Device *device, const Function *function,
                          const gpucc_config *config, const void *const *arguments) {
  const FatbinKernel *kernel = function->kernel;
  void *memory = NULL;
  if (posix_memalign(&memory, _Alignof(Launch), sizeof(Launch) + kernel->argument_bytes) != 0) {
    return NULL;
  }
  Launch *job = memory;
  gpucc_dim3 grid = config->grid;
  uint64_t block_count = (uint64_t)grid.x * grid.y * grid.z;
  *job = (Launch){
      .job = {.run = run, .is_divisible = block_count > 1},
      .function = function,
      .launch = {.grid = {grid.x, grid.y, grid.z},
                 .block = {config->block.x, config->block.y, config->block.z},
                 .arguments = job->arguments,
                 .stop = &job->stop},
      .shared_bytes = function->static_shared_bytes + config->shared_bytes,
      .block_count = block_count,
      .run_length = block_count / ((uint64_t)device->info.compute_units * RUNS_PER_WORKER) + 1,
  };
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    memcpy(job->arguments + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].size);
  }
  return job;
}

gpucc_status cpu_launch(const Device *device, void *queue, const Function *function,
                        const gpucc_config *config, const void *const *arguments, Timer *timer) {
  Launch *launch = create_job(device, function, config, arguments);
  if (!launch) {
    return FAIL_HOST_MEMORY();
  }
  launch->job.timer = timer;
  return workers_submit(device, queue, &launch->job);
}
