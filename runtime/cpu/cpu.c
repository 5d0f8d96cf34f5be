// The driver for the host's own processor. Its memory is the host's.
#include "fatbin/cpu_image.h"
#include "runtime/cpu/image.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/pool.h"
#include "runtime/cpu/processor.h"
#include "runtime/error.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static gpucc_status open_devices(Device *devices, int room, int *count) {
  *count = room > 0;
  devices->info.max_block_threads = CPU_MAX_BLOCK_THREADS;
  devices->info.max_shared_bytes = CPU_MAX_SHARED_BYTES;
  limit_dimensions_as_cuda(&devices->info);
  devices->info.compute_units = pool_size();
  devices->info.memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  processor_name(devices->name, sizeof devices->name);
  snprintf(devices->target, sizeof devices->target, "cpu");
  return GPUCC_OK;
}

static gpucc_status allocate(const Device *device, void **pointer, size_t bytes) {
  *pointer = pages_allocate_buffer(bytes);
  if (!*pointer) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "too few of its %zu bytes are free",
                device->info.memory_bytes);
  }
  return GPUCC_OK;
}

static gpucc_status release(const Device *device, void *pointer, size_t bytes) {
  (void)device;
  pages_release_buffer(pointer, bytes);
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

static gpucc_status copy(const Device *device, void *to, const void *from, size_t bytes) {
  gpucc_status status = sync_device(device);
  if (status != GPUCC_OK) {
    return status;
  }
  bool has_destination = pages_exist(to, bytes);
  if (!has_destination || !pages_exist(from, bytes)) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE,
                "cannot copy %zu bytes: the %s is not all mapped; it may have been freed", bytes,
                has_destination ? "source" : "destination");
  }
  memmove(to, from, bytes);
  return GPUCC_OK;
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

static void unload_image(const Device *device, void *loaded) {
  (void)device;
  pool_wait();
  image_close(loaded);
  free(loaded);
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
    .open = open_devices,
    .allocate = allocate,
    .release = release,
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
