// For the host half of a run test. A test file holds its kernels under `#ifdef __GPUCC__`, and a
// main function that runs them on the first device and compares the results.
#ifndef TESTS_RUN_HARNESS_H
#define TESTS_RUN_HARNESS_H

#include <gpucc/runtime.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

#define EXPECT(condition, ...)                                                                     \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s:%d: ", __FILE__, __LINE__);                                              \
      fprintf(stderr, __VA_ARGS__);                                                                \
      fprintf(stderr, "\n");                                                                       \
      exit(1);                                                                                     \
    }                                                                                              \
  } while (0)

#define OK(call) EXPECT((call) == GPUCC_OK, "%s failed: %s", #call, gpucc_last_error())

// The call must fail with this status, and its message must hold each of the texts.
#define FAILS(call, status, ...)                                                                   \
  do {                                                                                             \
    gpucc_status actual = (call);                                                                  \
    EXPECT(actual == (status), "%s gave %s: %s", #call, gpucc_status_name(actual),                 \
           gpucc_last_error());                                                                    \
    const char *texts[] = {__VA_ARGS__};                                                           \
    for (size_t text = 0; text < LENGTH(texts); text++) {                                          \
      EXPECT(strstr(gpucc_last_error(), texts[text]), "no '%s' in: %s", texts[text],               \
             gpucc_last_error());                                                                  \
    }                                                                                              \
  } while (0)

// For integers, and for floating-point results that must be exact.
#define SAME(got, wanted)                                                                          \
  EXPECT((got) == (wanted), "%s is %.17g, not %.17g", #got, (double)(got), (double)(wanted))

#define SAME_AT(array, index, wanted)                                                              \
  EXPECT((array)[index] == (wanted), "%s[%ld] is %.17g, not %.17g", #array, (long)(index),         \
         (double)(array)[index], (double)(wanted))

static inline void *upload(const void *bytes, size_t size) {
  void *buffer = NULL;
  OK(gpucc_alloc(&buffer, size));
  OK(gpucc_copy(buffer, bytes, size));
  return buffer;
}

static inline void *filled(int byte, size_t size) {
  void *bytes = malloc(size);
  EXPECT(bytes, "out of memory");
  void *buffer = upload(memset(bytes, byte, size), size);
  free(bytes);
  return buffer;
}

// An output starts as garbage, so that an element that no thread writes is noticed.
#define OUTPUT(array) filled(0xa5, sizeof(array))
#define ZEROS(array) filled(0, sizeof(array))
#define UPLOAD(array) upload((array), sizeof(array))
#define DOWNLOAD(array, buffer) OK(gpucc_copy((array), (buffer), sizeof(array)))

static inline gpucc_config blocks_of(unsigned blocks, unsigned threads) {
  return (gpucc_config){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
}

static inline const gpucc_device_info *device_info(void) {
  const gpucc_device_info *info = NULL;
  OK(gpucc_get_device_info(gpucc_get_device(), &info));
  return info;
}

static inline bool is_on_cpu(void) {
  return strcmp(device_info()->backend, "cpu") == 0;
}

static inline bool is_on_opencl(void) {
  return strcmp(device_info()->backend, "opencl") == 0;
}

static inline bool is_on_metal(void) {
  return strcmp(device_info()->backend, "metal") == 0;
}

// For the launch of a kernel with doubles or 64-bit atomics, which Metal alone must refuse.
#define RUNS_UNLESS_ON_METAL(call) has_run(call, #call)

static inline bool has_run(gpucc_status status, const char *call) {
  EXPECT(status == (is_on_metal() ? GPUCC_ERROR_NO_IMAGE : GPUCC_OK), "%s gave %s: %s", call,
         gpucc_status_name(status), gpucc_last_error());
  return status == GPUCC_OK;
}

// Apple's GPUs take subnormal floats for zeros. The variable is for a stand-in that does not.
static inline bool keeps_subnormals(void) {
  return !is_on_metal() || getenv("GPUCC_TESTS_SUBNORMALS");
}

// Whether the device may take this argument or result of a float operation for zero.
static inline bool may_flush(double x) {
  return x != 0 && x > -0x1p-126 && x < 0x1p-126 && !keeps_subnormals();
}

// The same sequence in every run.
static inline uint32_t random_bits(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(state >> 32);
}

static inline void fill_with_small_integers(int *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    values[i] = (int)(random_bits() % 201) - 100;
  }
}

#endif
