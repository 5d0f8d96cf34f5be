// Of the block sizes that put the most threads on a compute unit, this takes the nearest to the
// usual one. A larger block is no faster, waits longer at its barriers, and leaves a longer tail.
#include "runtime/advice.h"

#include "runtime/devices.h"
#include "runtime/launch.h"

enum { WARP_THREADS = 32, USUAL_THREADS = 256 };

static unsigned smaller(unsigned left, unsigned right) {
  return left < right ? left : right;
}

static unsigned distance_from_usual(unsigned threads) {
  return threads > USUAL_THREADS ? threads - USUAL_THREADS : USUAL_THREADS - threads;
}

static bool is_better(gpucc_block_advice choice, gpucc_block_advice best) {
  unsigned resident = choice.threads * choice.blocks;
  unsigned best_resident = best.threads * best.blocks;
  return resident != best_resident
             ? resident > best_resident
             : distance_from_usual(choice.threads) < distance_from_usual(best.threads);
}

// Until the end, `blocks` are those of one compute unit.
static gpucc_status search(const Device *device, const Function *function, size_t shared_bytes,
                           gpucc_block_advice *advice) {
  unsigned limit = smaller(function->max_block_threads, device->info.max_block.x);
  unsigned bound = function->kernel->max_block_threads;
  limit = bound > 0 ? smaller(limit, bound) : limit;
  limit -= limit > WARP_THREADS ? limit % WARP_THREADS : 0;
  gpucc_block_advice best = {smaller(limit, USUAL_THREADS), 0};
  for (unsigned threads = smaller(limit, WARP_THREADS);
       device->driver->count_resident_blocks && threads <= limit; threads += WARP_THREADS) {
    int blocks = 0;
    gpucc_status status =
        device->driver->count_resident_blocks(device, function, threads, shared_bytes, &blocks);
    if (status != GPUCC_OK) {
      return status;
    }
    gpucc_block_advice choice = {threads, (unsigned)blocks};
    best = is_better(choice, best) ? choice : best;
  }
  best.blocks = (best.blocks > 0 ? best.blocks : 1) * device->info.compute_units;
  *advice = best;
  return GPUCC_OK;
}

static gpucc_status suggest_on(Device *device, Module *module, size_t kernel, size_t shared_bytes,
                               gpucc_block_advice *advice) {
  Variants *variants = NULL;
  gpucc_status status = module_variants(module, device, kernel, &variants);
  if (status != GPUCC_OK) {
    return status;
  }
  const Function *function = &variants->general.function;
  status = check_shared_memory(&device->info, function, shared_bytes);
  return status == GPUCC_OK ? search(device, function, shared_bytes, advice) : status;
}

gpucc_status suggest_block(Module *module, size_t kernel, int device_index, size_t shared_bytes,
                           gpucc_block_advice *advice) {
  Device *device = NULL;
  gpucc_status status = advice ? device_at(device_index, &device)
                               : FAIL(GPUCC_ERROR_INVALID_VALUE, "the result pointer is null");
  status = status == GPUCC_OK ? suggest_on(device, module, kernel, shared_bytes, advice) : status;
  return status == GPUCC_OK ? GPUCC_OK
                            : FAIL(status, "cannot suggest a block for kernel '%s': %s",
                                   module->fatbin.kernels[kernel].name, gpucc_last_error());
}
