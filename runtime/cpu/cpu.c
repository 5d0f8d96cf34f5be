// The driver for the host's own processor. Its memory is the host's, and an image is a shared
// object that the system's loader opens from memory.
#include "fatbin/cpu_image.h"
#include "runtime/cpu/pool.h"
#include "runtime/cpu/processor.h"
#include "runtime/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The limits on a launch are CUDA's, so that a size that works here works there.
static const gpucc_device_info LIMITS = {
    .max_block_threads = CPU_MAX_BLOCK_THREADS,
    .max_block = {CPU_MAX_BLOCK_THREADS, CPU_MAX_BLOCK_THREADS, 64},
    .max_grid = {INT_MAX, USHRT_MAX, USHRT_MAX},
    .max_shared_bytes = CPU_MAX_SHARED_BYTES,
};

typedef struct {
  void *library;
  // The loader knows a library by its path, so the number must not be reused while it is loaded.
  int descriptor;
} Image;

static gpucc_status open_devices(Device *devices, int room, int *count) {
  *count = room > 0;
  devices->info = LIMITS;
  devices->info.compute_units = pool_size();
  devices->info.memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  processor_name(devices->name, sizeof devices->name);
  snprintf(devices->target, sizeof devices->target, "cpu");
  return GPUCC_OK;
}

static gpucc_status allocate(const Device *device, void **pointer, size_t bytes) {
  if (posix_memalign(pointer, ALLOCATION_ALIGNMENT, bytes) != 0) {
    return FAIL(GPUCC_ERROR_OUT_OF_MEMORY, "too few of its %zu bytes are free",
                device->info.memory_bytes);
  }
  return GPUCC_OK;
}

static gpucc_status release(const Device *device, void *pointer) {
  (void)device;
  pool_wait();
  free(pointer);
  return GPUCC_OK;
}

static gpucc_status sync_device(const Device *device) {
  (void)device;
  pool_wait();
  return pool_take_fault();
}

static gpucc_status copy(const Device *device, void *to, const void *from, size_t bytes) {
  gpucc_status status = sync_device(device);
  if (status == GPUCC_OK) {
    memmove(to, from, bytes);
  }
  return status;
}

static unsigned rank_image(const Device *device, const FatbinImage *image) {
  (void)device;
  bool is_known = strcmp(image->backend, "cpu") == 0 && strcmp(image->format, "elf") == 0 &&
                  image->format_version == CPU_IMAGE_VERSION;
  return is_known ? processor_rank(image->processor) : 0;
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
  while (size > 0) {
    ssize_t written = write(descriptor, bytes, size);
    if (written < 0 && errno != EINTR) {
      return false;
    }
    bytes += written > 0 ? written : 0;
    size -= written > 0 ? (size_t)written : 0;
  }
  return true;
}

static gpucc_status open_library(Image *opened, const FatbinImage *image) {
  if (opened->descriptor < 0 || !write_all(opened->descriptor, image->bytes, image->size)) {
    return FAIL(GPUCC_ERROR_SYSTEM, "cannot put its image in a memory file: %s", strerror(errno));
  }
  // A debugger opens this path too, and "self" would be the debugger. The link gives the number
  // that /proc uses, which in a container need not be getpid's.
  char process[sizeof "4294967295"] = "";
  if (readlink("/proc/self", process, sizeof process - 1) < 0) {
    return FAIL(GPUCC_ERROR_SYSTEM, "cannot load its image without /proc: %s", strerror(errno));
  }
  char path[sizeof "/proc/4294967295/fd/4294967295"];
  snprintf(path, sizeof path, "/proc/%s/fd/%u", process, (unsigned)opened->descriptor);
  // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the kernel wrote that number.
  opened->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  return opened->library ? GPUCC_OK
                         : FAIL(GPUCC_ERROR_SYSTEM, "cannot load its image: %s", dlerror());
}

static void unload_image(const Device *device, void *loaded) {
  (void)device;
  Image *image = loaded;
  if (image->library) {
    pool_wait();
    dlclose(image->library);
  }
  if (image->descriptor >= 0) {
    close(image->descriptor);
  }
  free(image);
}

static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  Image *opened = malloc(sizeof *opened);
  if (!opened) {
    return FAIL_HOST_MEMORY();
  }
  *opened = (Image){.descriptor = memfd_create("gpucc-image", MFD_CLOEXEC)};
  gpucc_status status = open_library(opened, image);
  if (status != GPUCC_OK) {
    unload_image(device, opened);
    return status;
  }
  *loaded = opened;
  return GPUCC_OK;
}

static gpucc_status load_function(const Device *device, void *loaded, Function *function) {
  (void)device;
  const Image *image = loaded;
  function->state = dlsym(image->library, function->variant->symbol);
  return function->state ? GPUCC_OK
                         : FAIL(GPUCC_ERROR_BAD_FATBIN, "its image lacks the symbol '%s'",
                                function->variant->symbol);
}

const Driver CPU_DRIVER = {
    .name = "cpu",
    .uses_host_memory = true,
    .open = open_devices,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .sync = sync_device,
    .rank_image = rank_image,
    .load_image = load_image,
    .unload_image = unload_image,
    .load_function = load_function,
    .launch = pool_submit,
};
