// The driver for the host's own processor. Its memory is the host's.
#include "fatbin/cpu_image.h"
#include "runtime/cpu/host.h"
#include "runtime/cpu/image.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/pool.h"
#include "runtime/cpu/processor.h"
#include "runtime/error.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static gpucc_status open_devices(Device *devices, int room, int *count) {
  *count = room > 0;
  host_describe(devices, pool_size());
  return GPUCC_OK;
}

static gpucc_status allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  (void)device;
  *pointer = pages_map(bytes);
  return *pointer ? GPUCC_OK : FAIL_HOST_MEMORY();
}

static void wait_for_device(const Device *device) {
  (void)device;
  pool_wait();
}

static gpucc_status sync_device(const Device *device) {
  (void)device;
  pool_wait();
  return pool_take_fault();
}

static gpucc_status copy(const Device *device, void *to, const void *from, size_t bytes,
                         Timer *timer) {
  gpucc_status status = sync_device(device);
  return status == GPUCC_OK ? host_copy(device, to, from, bytes, timer) : status;
}

static unsigned rank_image(const Device *device, const FatbinImage *image) {
  (void)device;
  bool is_known = strcmp(image->backend, "cpu") == 0 && strcmp(image->format, "elf") == 0 &&
                  image->format_version == CPU_IMAGE_VERSION;
  return is_known ? processor_rank(image->processor) : 0;
}

static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  (void)device;
  OpenImage *opened = malloc(sizeof *opened);
  gpucc_status status = opened ? image_open(opened, image) : FAIL_HOST_MEMORY();
  if (status != GPUCC_OK) {
    free(opened);
    return status;
  }
  *loaded = opened;
  return GPUCC_OK;
}

static gpucc_status unload_image(const Device *device, void *loaded) {
  (void)device;
  pool_wait();
  image_close(loaded);
  free(loaded);
  return GPUCC_OK;
}

static gpucc_status find_symbol(const Device *device, void *loaded, const char *symbol,
                                void **address) {
  (void)device;
  const OpenImage *image = loaded;
  *address = dlsym(image->library, symbol);
  return *address ? GPUCC_OK
                  : FAIL(GPUCC_ERROR_BAD_FATBIN, "its image lacks the symbol '%s'", symbol);
}

static gpucc_status load_function(const Device *device, void *loaded, Function *function) {
  return find_symbol(device, loaded, function->variant->symbol, &function->state);
}

const Driver CPU_DRIVER = {
    .name = "cpu",
    .uses_host_memory = true,
    .leaves_gaps = true,
    .open = open_devices,
    .allocate = host_allocate,
    .release = host_release,
    .allocate_on_host = allocate_on_host,
    .copy = copy,
    .sync = sync_device,
    .wait = wait_for_device,
    .rank_image = rank_image,
    .load_image = load_image,
    .unload_image = unload_image,
    .load_function = load_function,
    .find_variable = find_symbol,
    .launch = pool_submit,
};
