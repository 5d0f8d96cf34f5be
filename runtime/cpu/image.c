// Puts an image in a memory file, and gives the system's loader that file's path in /proc.
#include "runtime/cpu/image.h"

#include "runtime/error.h"
#include "runtime/output.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *open_by_path(const char *process, int descriptor, int flags) {
  char path[sizeof "/proc/4294967295/fd/4294967295"];
  snprintf(path, sizeof path, "/proc/%s/fd/%u", process, (unsigned)descriptor);
  // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the system gave both numbers.
  return dlopen(path, flags);
}

// The loader knows a library by its path. If the program has closed an earlier image's descriptor,
// as a daemon does, this one must not take its number.
static void avoid_paths_in_use(const char *process, int *descriptor) {
  while (*descriptor >= 0) {
    void *earlier = open_by_path(process, *descriptor, RTLD_LAZY | RTLD_NOLOAD);
    if (!earlier) {
      return;
    }
    dlclose(earlier);
    int higher = fcntl(*descriptor, F_DUPFD_CLOEXEC, *descriptor + 1);
    close(*descriptor);
    *descriptor = higher;
  }
}

static gpucc_status open_library(OpenImage *opened, const FatbinImage *image) {
  // To a debugger, "self" would be the debugger. The link gives the number that /proc uses, which
  // in a container need not be getpid's.
  char process[sizeof "4294967295"] = "";
  if (readlink("/proc/self", process, sizeof process - 1) < 0) {
    return FAIL(GPUCC_ERROR_SYSTEM, "cannot load its image without /proc: %s", strerror(errno));
  }
  opened->descriptor = avoid_standard_streams(memfd_create("gpucc-image", MFD_CLOEXEC));
  avoid_paths_in_use(process, &opened->descriptor);
  if (opened->descriptor < 0 || write_whole(opened->descriptor, image->bytes, image->size) != 0 ||
      fstat(opened->descriptor, &opened->file) != 0) {
    return FAIL(GPUCC_ERROR_SYSTEM, "cannot put its image in a memory file: %s", strerror(errno));
  }
  opened->library = open_by_path(process, opened->descriptor, RTLD_NOW | RTLD_LOCAL);
  return opened->library ? GPUCC_OK
                         : FAIL(GPUCC_ERROR_SYSTEM, "cannot load its image: %s", dlerror());
}

gpucc_status image_open(OpenImage *opened, const FatbinImage *image) {
  *opened = (OpenImage){.descriptor = -1};
  gpucc_status status = open_library(opened, image);
  if (status != GPUCC_OK && opened->descriptor >= 0) {
    close(opened->descriptor);
  }
  return status;
}

void image_close(const OpenImage *opened) {
  dlclose(opened->library);
  struct stat now;
  if (fstat(opened->descriptor, &now) == 0 && now.st_dev == opened->file.st_dev &&
      now.st_ino == opened->file.st_ino) {
    close(opened->descriptor);
  }
}
