// A circular convolution: cuFFT transforms two signals, a kernel of gpucc's multiplies the spectra,
// and cuFFT transforms back. All of it is queued on one stream, in memory from gpucc's pool.
#include "kernels.h"

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 4096, FREQUENCIES = N / 2 + 1, BLOCK = 256 };
static const double TOLERANCE = 1e-3; // of results of about 20

static void check(gpucc_status status) {
  if (status != GPUCC_OK) {
    fprintf(stderr, "cufft: %s\n", gpucc_last_error());
    exit(1);
  }
}

// NVIDIA's functions all give 0 for success.
#define NVIDIA(call) check_nvidia((int)(call), #call)
static void check_nvidia(int result, const char *call) {
  if (result != 0) {
    check(gpucc_set_error(GPUCC_ERROR_SYSTEM, "%s gave %d", call, result));
  }
}

// NVIDIA's libraries have their own current device, and their own numbers for devices.
static const gpucc_device_info *use_first_device(void) {
  const gpucc_device_info *info = NULL;
  check(gpucc_get_device_info(0, &info));
  if (strcmp(info->backend, "cuda") != 0) {
    check(gpucc_set_error(GPUCC_ERROR_NO_DEVICE, "it needs an NVIDIA GPU, and device 0 is %s (%s)",
                          info->name, info->backend));
  }
  NVIDIA(cudaSetDevice(info->ordinal));
  return info;
}

static cufftHandle plan_on(gpucc_stream stream, cufftType type) {
  void *native = NULL;
  cufftHandle plan = 0;
  check(gpucc_stream_native(stream, &native));
  NVIDIA(cufftPlan1d(&plan, N, type, 1));
  NVIDIA(cufftSetStream(plan, native));
  return plan;
}

static void convolve(float *result, const float *x, const float *y) {
  gpucc_stream stream = NULL;
  check(gpucc_stream_create(&stream, 0, GPUCC_STREAM_INDEPENDENT));
  cufftHandle forward = plan_on(stream, CUFFT_R2C);
  cufftHandle backward = plan_on(stream, CUFFT_C2R);
  void *signal = NULL;
  void *spectra[2] = {NULL, NULL};
  check(gpucc_alloc_async(&signal, N * sizeof *x, stream));
  for (int i = 0; i < 2; i++) {
    check(gpucc_alloc_async(&spectra[i], FREQUENCIES * sizeof(cufftComplex), stream));
    check(gpucc_copy_async(signal, i == 0 ? x : y, N * sizeof *x, stream));
    NVIDIA(cufftExecR2C(forward, signal, spectra[i]));
  }

  gpucc_config config = gpucc_cover_1d(FREQUENCIES, BLOCK);
  config.stream = stream;
  check(multiply_launch(config, FREQUENCIES, 1.0F / N, spectra[0], spectra[1]));
  NVIDIA(cufftExecC2R(backward, spectra[0], signal));
  check(gpucc_copy_async(result, signal, N * sizeof *result, stream));

  check(gpucc_free_async(signal, stream));
  check(gpucc_free_async(spectra[0], stream));
  check(gpucc_free_async(spectra[1], stream));
  check(gpucc_stream_sync(stream));
  NVIDIA(cufftDestroy(forward));
  NVIDIA(cufftDestroy(backward));
  check(gpucc_stream_destroy(stream));
}

static int count_wrong(const float *result, const float *x, const float *y) {
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    double sum = 0;
    for (int j = 0; j < N; j++) {
      sum += (double)x[j] * y[(N + i - j) % N];
    }
    wrong += !(fabs(result[i] - sum) < TOLERANCE);
  }
  return wrong;
}

int main(void) {
  const gpucc_device_info *info = use_first_device();
  static float x[N];
  static float y[N];
  static float result[N];
  for (int i = 0; i < N; i++) {
    x[i] = (float)sin(0.37 * i * i);
    y[i] = (float)cos(0.11 * i * i);
  }
  convolve(result, x, y);
  int wrong = count_wrong(result, x, y);
  printf("On %s, the convolution of %d points is %s\n", info->name, N, wrong ? "WRONG" : "correct");
  return wrong != 0;
}
