// The back ends that cannot exist on a Mac. They keep their names, to say why.
#include "runtime/driver.h"
#include "runtime/error.h"

#define ABSENT_DRIVER(DRIVER, backend, reason)                                                     \
  static gpucc_status open_##backend(Device *devices, int room, int *count) {                      \
    (void)devices;                                                                                 \
    (void)room;                                                                                    \
    *count = 0;                                                                                    \
    return FAIL(GPUCC_ERROR_NO_DEVICE, reason);                                                    \
  }                                                                                                \
  const Driver DRIVER = {.name = #backend, .open = open_##backend}

ABSENT_DRIVER(CUDA_DRIVER, cuda, "NVIDIA has no driver for macOS");
ABSENT_DRIVER(HIP_DRIVER, hip, "AMD has no ROCm for macOS");
ABSENT_DRIVER(OPENCL_DRIVER, opencl, "macOS has only OpenCL 1.2, which takes no SPIR-V");
