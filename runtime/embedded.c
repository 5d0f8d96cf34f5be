// Launches from a fat binary that is linked into the program.
#include "runtime/advice.h"
#include "runtime/cancellation.h"
#include "runtime/error.h"
#include "runtime/launch.h"
#include "runtime/locks.h"

#include <stdlib.h>
#include <string.h>

// Nothing tells the runtime when a plug-in is closed, so these modules are never released. One that
// is opened again at the same address gets its module back.
typedef struct Known {
  struct Known *next;
  const gpucc_embedded *address;
  Module *module;
} Known;

static Known *all_known;

static gpucc_status find_or_create(const gpucc_embedded *embedded, Module **module) {
  for (const Known *known = all_known; known; known = known->next) {
    if (known->address == embedded && known->module->fatbin.size == embedded->size &&
        memcmp(known->module->bytes, embedded->bytes, embedded->size) == 0) {
      *module = known->module;
      return GPUCC_OK;
    }
  }

  Known *known = malloc(sizeof *known);
  if (!known) {
    return FAIL_HOST_MEMORY();
  }
  gpucc_status status =
      module_create(module, embedded->bytes, embedded->size, "a fat binary in this program");
  if (status != GPUCC_OK) {
    free(known);
    return status;
  }
  *known = (Known){all_known, embedded, *module};
  all_known = known;
  return GPUCC_OK;
}

gpucc_status embedded_module(gpucc_embedded *fatbin, Module **module) {
  *module = __atomic_load_n(&fatbin->state, __ATOMIC_ACQUIRE);
  if (*module) {
    return GPUCC_OK;
  }
  pthread_mutex_lock(&loading_lock);
  gpucc_status status = find_or_create(fatbin, module);
  pthread_mutex_unlock(&loading_lock);
  if (status == GPUCC_OK) {
    __atomic_store_n(&fatbin->state, *module, __ATOMIC_RELEASE);
  }
  return status;
}

static inline gpucc_status module_with(gpucc_embedded *fatbin, unsigned kernel, Module **module) {
  *module = __atomic_load_n(&fatbin->state, __ATOMIC_ACQUIRE);
  gpucc_status status = *module ? GPUCC_OK : embedded_module(fatbin, module);
  if (status == GPUCC_OK && kernel >= (*module)->fatbin.kernel_count) {
    return FAIL(GPUCC_ERROR_NO_KERNEL, "%s has no kernel number %u", (*module)->fatbin.source,
                kernel);
  }
  return status;
}

gpucc_status gpucc_launch_embedded(gpucc_embedded *fatbin, unsigned kernel,
                                   const gpucc_config *config, const void *const *arguments) {
  DEFER_CANCELLATION();
  Module *module = NULL;
  gpucc_status status = module_with(fatbin, kernel, &module);
  return status == GPUCC_OK ? launch_kernel(module, kernel, config, arguments) : status;
}

gpucc_status gpucc_suggest_block_embedded(gpucc_embedded *fatbin, unsigned kernel, int device,
                                          size_t shared_bytes, gpucc_block_advice *advice) {
  DEFER_CANCELLATION();
  Module *module = NULL;
  gpucc_status status = module_with(fatbin, kernel, &module);
  return status == GPUCC_OK ? suggest_block(module, kernel, device, shared_bytes, advice) : status;
}
