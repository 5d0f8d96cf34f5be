// Finds and opens HIP's library.
#include "runtime/hip/api.h"

#include "runtime/error.h"
#include "runtime/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char ROCM_7[] = "libamdhip64.so.7";
static const char ROCM_6[] = "libamdhip64.so.6";
static const char ROCM_5[] = "libamdhip64.so.5";
static const char DESCRIPTION[] = "HIP library";
static const char KERNEL_DRIVER[] = "/dev/kfd";
static const char KERNEL_DRIVER_ON_WSL[] = "/dev/dxg";

enum { OLDEST_MAJOR = 6 };

HipApi hip;

#define SYMBOL(Result, name, ...) {#name, (void **)&hip.name},
static const LibrarySymbol VERSION_SYMBOL[] = {SYMBOL(HipResult, hipRuntimeGetVersion)};
static const LibrarySymbol SYMBOLS[] = {HIP_FUNCTIONS(SYMBOL)};

static const char *setting(const char *name, const char *usual) {
  const char *value = getenv(name);
  return value && *value ? value : usual;
}

// Loading HIP takes most of a tenth of a second, even if it then finds nothing.
static bool is_worth_a_search(void) {
  return access(KERNEL_DRIVER, F_OK) == 0 || access(KERNEL_DRIVER_ON_WSL, F_OK) == 0 ||
         strcmp(setting("GPUCC_BACKEND", ""), "hip") == 0;
}

static gpucc_status search(void **library) {
  // Two copies of HIP in a process would know nothing of each other's memory and streams.
  *library = dlopen(ROCM_7, RTLD_NOW | RTLD_NOLOAD);
  *library = *library ? *library : dlopen(ROCM_6, RTLD_NOW | RTLD_NOLOAD);
  if (*library) {
    return GPUCC_OK;
  }
  const char *chosen = setting("ROCM_PATH", NULL);
  const char *folder = chosen ? chosen : "/opt/rocm";
  char path_7[PATH_MAX];
  char path_6[PATH_MAX];
  char path_5[PATH_MAX];
  snprintf(path_7, sizeof path_7, "%s/lib/%s", folder, ROCM_7);
  snprintf(path_6, sizeof path_6, "%s/lib/%s", folder, ROCM_6);
  snprintf(path_5, sizeof path_5, "%s/lib/%s", folder, ROCM_5);
  // ROCm 5 is opened only to say what is wrong with it.
  const char *const folder_first[] = {path_7, path_6, ROCM_7, ROCM_6, path_5, ROCM_5, NULL};
  const char *const loader_first[] = {ROCM_7, ROCM_6, path_7, path_6, ROCM_5, path_5, NULL};
  return library_open(DESCRIPTION, chosen ? folder_first : loader_first, library);
}

static gpucc_status open_library(void **library) {
  const char *const named[] = {setting("GPUCC_HIP_LIBRARY", NULL), NULL};
  if (*named) {
    return library_open(DESCRIPTION, named, library);
  }
  return is_worth_a_search()
             ? search(library)
             : FAIL(GPUCC_ERROR_NO_DEVICE, "no AMD GPU: %s does not exist", KERNEL_DRIVER);
}

static gpucc_status check_version(void *library) {
  if (library_bind(DESCRIPTION, library, VERSION_SYMBOL, 1) != GPUCC_OK) {
    return GPUCC_ERROR_NO_DEVICE;
  }
  int version = 0;
  HipResult result = hip.hipRuntimeGetVersion(&version);
  if (result != hipSuccess) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "HIP does not give its version (HIP error %u)", result);
  }
  hip.major = version / HIP_MAJOR_UNIT;
  hip.minor = version % HIP_MAJOR_UNIT / HIP_MINOR_UNIT;
  if (hip.major < OLDEST_MAJOR) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "ROCm %d.%d is too old: install ROCm %d or later", hip.major,
                hip.minor, OLDEST_MAJOR);
  }
  return GPUCC_OK;
}

static gpucc_status count_devices(int *count) {
  HipResult result = hip.hipGetDeviceCount(count);
  if (result == hipSuccess && *count > 0) {
    return GPUCC_OK;
  }
  if (result != hipSuccess && result != hipErrorNoDevice && result != hipErrorInvalidDevice) {
    return FAIL(GPUCC_ERROR_NO_DEVICE, "HIP did not start: %s (HIP error %u)",
                hip.hipGetErrorString(result), result);
  }
  error_set("ROCm %d.%d finds no GPU", hip.major, hip.minor);
  if (access(KERNEL_DRIVER, R_OK | W_OK) != 0 && errno == EACCES) {
    error_append(": this user may not open %s, and must join its group", KERNEL_DRIVER);
  }
  return GPUCC_ERROR_NO_DEVICE;
}

gpucc_status hip_open(int *device_count) {
  void *library = NULL;
  if (open_library(&library) != GPUCC_OK || check_version(library) != GPUCC_OK ||
      library_bind(DESCRIPTION, library, SYMBOLS, sizeof SYMBOLS / sizeof *SYMBOLS) != GPUCC_OK) {
    return GPUCC_ERROR_NO_DEVICE;
  }
  return count_devices(device_count);
}
