// A bad request gives a status and a message, and leaves the device usable.
#ifdef __GPUCC__

__global__ void store(int *place, int value) {
  *place = value;
}

#else
#include "errors.h"
#include "harness.h"

static void test_launch_sizes(int *place) {
  FAILS(store_launch(blocks_of(1, 1025), place, 1), GPUCC_ERROR_LAUNCH_SIZE, "'store'", "1025",
        "1024");
  FAILS(store_launch(gpucc_cover_2d(64, 64, 64, 32), place, 1), GPUCC_ERROR_LAUNCH_SIZE, "'store'",
        "2048 threads", "1024");
  FAILS(store_launch(gpucc_cover_3d(1, 1, 65, 1, 1, 65), place, 1), GPUCC_ERROR_LAUNCH_SIZE,
        "block.z is 65", "64");
  FAILS(store_launch(gpucc_cover_2d(1, 70000, 1, 1), place, 1), GPUCC_ERROR_LAUNCH_SIZE,
        "grid.y is 70000", "65535");
  FAILS(store_launch(gpucc_cover_1d(((size_t)1 << 32) + 1, 1), place, 1), GPUCC_ERROR_LAUNCH_SIZE,
        "grid.x", "2147483647");
  FAILS(store_launch((gpucc_config){.grid = {4, 1, 1}}, place, 1), GPUCC_ERROR_LAUNCH_SIZE,
        "'store'", "block.x is 0", "gpucc_cover_1d");
  FAILS(store_launch(gpucc_cover_1d(100, 0), place, 1), GPUCC_ERROR_LAUNCH_SIZE, "block.x is 0");

  gpucc_config config = blocks_of(1, 1);
  config.flags = 2;
  FAILS(store_launch(config, place, 1), GPUCC_ERROR_INVALID_VALUE, "flags");
}

static void test_memory(int *place) {
  void *pointer = place;
  char total[32];
  snprintf(total, sizeof total, "%zu", device_info()->memory_bytes);
  FAILS(gpucc_alloc(&pointer, (size_t)1 << 50), GPUCC_ERROR_OUT_OF_MEMORY, "1125899906842624",
        total);
  EXPECT(!pointer, "a failed allocation leaves a null pointer");
  FAILS(gpucc_alloc(&pointer, SIZE_MAX), GPUCC_ERROR_OUT_OF_MEMORY, total);
  // OpenCL cannot tell how much is free, and a driver may promise more than it has. Metal has a
  // limit for one buffer.
  if (!is_on_cpu() && !is_on_opencl()) {
    FAILS(gpucc_alloc(&pointer, device_info()->memory_bytes), GPUCC_ERROR_OUT_OF_MEMORY,
          is_on_metal() ? "at once" : "free");
  }
  FAILS(gpucc_alloc(NULL, 4), GPUCC_ERROR_INVALID_VALUE, "null");
  OK(gpucc_alloc(&pointer, 0));
  OK(gpucc_free(pointer));

  int host[8] = {0};
  FAILS(gpucc_copy(place, host, sizeof host), GPUCC_ERROR_INVALID_VALUE, "destination", "16 bytes");
  FAILS(gpucc_copy(host, place + 3, 8), GPUCC_ERROR_INVALID_VALUE, "source", "offset 12");
  FAILS(gpucc_copy(NULL, host, 4), GPUCC_ERROR_INVALID_VALUE, "null");
  FAILS(gpucc_free(place + 1), GPUCC_ERROR_INVALID_VALUE, "4 bytes into");
  FAILS(gpucc_free(host), GPUCC_ERROR_INVALID_VALUE, "not from gpucc_alloc");
  OK(gpucc_alloc(&pointer, 100));
  SAME((uintptr_t)pointer % 256, 0);
  OK(gpucc_free(pointer));
  FAILS(gpucc_free(pointer), GPUCC_ERROR_INVALID_VALUE, "already freed");
  if (is_on_cpu()) {
    FAILS(gpucc_copy(host, pointer, 4), GPUCC_ERROR_OUT_OF_REACH, "source", "freed");
    FAILS(gpucc_copy(pointer, host, 4), GPUCC_ERROR_OUT_OF_REACH, "destination", "freed");
  }
}

// More than the mappings that Linux allows a process. PoCL takes quadratic time, so OpenCL has
// fewer.
static void test_many_allocations(void) {
  static void *pointers[70000];
  size_t count = is_on_opencl() ? 2000 : LENGTH(pointers);
  for (size_t i = 0; i < count; i++) {
    OK(gpucc_alloc(&pointers[i], 1));
    SAME((uintptr_t)pointers[i] % 256, 0);
  }
  for (size_t i = 0; i < count; i++) {
    OK(gpucc_free(pointers[i]));
  }
}

int main(void) {
  int got[4];
  int *place = ZEROS(got);
  test_launch_sizes(place);
  test_memory(place);
  test_many_allocations();
  FAILS(gpucc_set_device(gpucc_device_count()), GPUCC_ERROR_NO_DEVICE, "there is no device");
  FAILS(gpucc_set_device(-1), GPUCC_ERROR_NO_DEVICE, "there is no device -1");

  OK(store_launch(blocks_of(0, 32), place, 1));
  OK(store_launch(blocks_of(1, 1), place + 2, 7));
  DOWNLOAD(got, place);
  SAME(got[0], 0);
  SAME(got[2], 7);
}
#endif
