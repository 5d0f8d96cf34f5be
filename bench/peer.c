// The CUDA driver, called directly.
#include "bench/peer.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#define PEER_FUNCTIONS(X)                                                                          \
  CUDA_FUNCTIONS(X)                                                                                \
  X(cuModuleLoad, CudaModule *, const char *)                                                      \
  X(cuMemcpyDtoDAsync_v2, CudaAddress, CudaAddress, size_t, CudaStream)

static struct {
  PEER_FUNCTIONS(CUDA_MEMBER)
} driver;

static CudaEvent started, stopped;

static void check(CudaResult result) {
  if (result != CUDA_SUCCESS) {
    const char *text = "an unknown CUDA error";
    driver.cuGetErrorString(result, &text);
    give_up(text);
  }
}

void peer_open(void) {
  setenv("GPUCC_BACKEND", "cuda", 1);
  MUST(gpucc_sync());
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
#define LOAD(name, ...)                                                                            \
  *(void **)&driver.name = dlsym(library, #name);                                                  \
  require(driver.name, "the driver lacks " #name);
  PEER_FUNCTIONS(LOAD)
  check(driver.cuEventCreate(&started, 0));
  check(driver.cuEventCreate(&stopped, 0));
  print_device();
}

CudaFunction peer_function(const char *cubin_path, const char *name) {
  CudaModule module = NULL;
  CudaFunction function = NULL;
  check(driver.cuModuleLoad(&module, cubin_path));
  check(driver.cuModuleGetFunction(&function, module, name));
  return function;
}

void peer_allow_shared(CudaFunction function, size_t bytes) {
  check(driver.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  (int)bytes));
}

void peer_launch(CudaFunction function, const gpucc_config *config, void **arguments) {
  check(driver.cuLaunchKernel(function, config->grid.x, config->grid.y, config->grid.z,
                              config->block.x, config->block.y, config->block.z,
                              (unsigned)config->shared_bytes, NULL, arguments, NULL));
}

void peer_copy(void *to, const void *from, size_t bytes) {
  check(driver.cuMemcpyDtoDAsync_v2((uintptr_t)to, (uintptr_t)from, bytes, NULL));
}

void timer_start(void) {
  check(driver.cuEventRecord(started, NULL));
}

double timer_stop(void) {
  float milliseconds = 0;
  check(driver.cuEventRecord(stopped, NULL));
  check(driver.cuEventSynchronize(stopped));
  check(driver.cuEventElapsedTime(&milliseconds, started, stopped));
  return milliseconds;
}
