// Stands in for bench/peer.c on the CPU, where a fat binary plays the part of nvcc's cubin.
#include "bench/peer.h"
#include "fatbin/fatbin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 22 };

struct CUmod_st {
  _Alignas(FATBIN_ALIGNMENT) char bytes[MAX_FILE_BYTES];
  gpucc_embedded embedded;
  Fatbin fatbin;
};

struct CUfunc_st {
  CudaModule module;
  unsigned kernel;
};

static double started;

void peer_open(void) {
  print_device();
}

static CudaModule load(const char *cubin_path) {
  CudaModule module = calloc(1, sizeof *module);
  FILE *file = fopen(cubin_path, "rb");
  require(module && file, cubin_path);
  size_t size = fread(module->bytes, 1, MAX_FILE_BYTES, file);
  fclose(file);
  module->embedded = (gpucc_embedded){module->bytes, size, NULL};
  require(fatbin_read(&module->fatbin, module->bytes, size) == FATBIN_OK, cubin_path);
  return module;
}

CudaFunction peer_function(const char *cubin_path, const char *name) {
  CudaModule module = load(cubin_path);
  CudaFunction function = calloc(1, sizeof *function);
  require(function, "out of memory");
  function->module = module;
  while (strcmp(module->fatbin.kernels[function->kernel].name, name) != 0) {
    require(++function->kernel < module->fatbin.kernel_count, name);
  }
  return function;
}

void peer_launch(CudaFunction function, const gpucc_config *config, void **arguments) {
  MUST(gpucc_launch_embedded(&function->module->embedded, function->kernel, config,
                             (const void *const *)arguments));
}

void peer_copy(void *to, const void *from, size_t bytes) {
  MUST(gpucc_copy(to, from, bytes));
}

void timer_start(void) {
  MUST(gpucc_sync());
  started = host_microseconds();
}

double timer_stop(void) {
  MUST(gpucc_sync());
  return (host_microseconds() - started) / 1e3;
}
