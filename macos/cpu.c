// The driver for a Mac's own processor. It has memory, and runs no kernels.
#include "runtime/cpu/host.h"
#include "runtime/error.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static gpucc_status open_devices(Device *devices, int room, int *count) {
  *count = room > 0;
  host_describe(devices, (unsigned)sysconf(_SC_NPROCESSORS_ONLN));
  size_t length = strlen(devices->name);
  snprintf(devices->name + length, sizeof devices->name - length, ", for memory only");
  return GPUCC_OK;
}

static gpucc_status sync_device(const Device *device) {
  (void)device;
  return GPUCC_OK;
}

static void wait_for_device(const Device *device) {
  (void)device;
}

// If no image were tried, the user would be told to add a target, and none would help.
static unsigned rank_image(const Device *device, const FatbinImage *image) {
  (void)device;
  (void)image;
  return 1;
}

static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  (void)device;
  (void)image;
  (void)loaded;
  return FAIL(GPUCC_ERROR_NO_IMAGE,
              "on macOS kernels run only on Metal, because the images for CPUs are Linux's shared "
              "objects. gpucc-info lists the Metal devices, or says why there is none");
}

const Driver CPU_DRIVER = {
    .name = "cpu",
    .uses_host_memory = true,
    .open = open_devices,
    .allocate = host_allocate,
    .release = host_release,
    .copy = host_copy,
    .sync = sync_device,
    .wait = wait_for_device,
    .rank_image = rank_image,
    .load_image = load_image,
};
