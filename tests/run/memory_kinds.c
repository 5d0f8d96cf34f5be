// Each kind of memory serves copies, fills and kernels, and says what it is.
#ifdef __GPUCC__

typedef struct {
  char before;
  int *values;
} View;

__global__ void add_views(int *sums, View view, int *const *stored) {
  sums[threadIdx.x] += view.values[threadIdx.x] + (*stored)[threadIdx.x];
}

__global__ void take_second(int *to, const int *from) {
  *to = from[1];
}

__global__ void __launch_bounds__(100) bounded(int *place) {
  *place = (int)blockDim.x;
}

__device__ int variable;

#else
#include "memory_kinds.h"
#include "transfers.h"

enum { COUNT = 32 };

static gpucc_pointer_info info_of(const void *pointer) {
  gpucc_pointer_info info;
  OK(gpucc_get_pointer_info(pointer, &info));
  return info;
}

static void test_both_use(gpucc_memory_kind kind) {
  int *values = (int *)new_area(0, kind, sizeof(int[3][COUNT]));
  int **stored = (int **)new_area(0, kind, sizeof(int *));
  SAME((uintptr_t)values % 256, 0);
  *stored = info_of(values + COUNT + COUNT).device_address;
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < 3 * COUNT; i++) {
      values[i] = i + round;
    }
    OK(add_views_launch(blocks_of(1, COUNT), values, (View){0, values + COUNT}, stored));
    OK(gpucc_sync());
    for (int i = 0; i < COUNT; i++) {
      SAME_AT(values, i, 3 * (i + round + COUNT));
    }
  }
  OK(take_second_launch(blocks_of(1, 1), values + 1, values - 1));
  OK(gpucc_sync());
  SAME(values[1], values[0]);
  OK(gpucc_free(values));
  OK(gpucc_free((void *)stored));
}

static void test_descriptions(void) {
  for (gpucc_memory_kind kind = GPUCC_MEMORY_DEVICE; kind <= GPUCC_MEMORY_POOL; kind++) {
    if (kind != GPUCC_MEMORY_MANAGED || device_info()->has_managed_memory) {
      unsigned char *area = new_area(0, kind, 100);
      gpucc_pointer_info info = info_of(area + 99);
      EXPECT(info.kind == kind && info.device == 0 && info.start == area && info.bytes == 100 &&
                 info.native,
             "kind %d", kind);
      SAME(info_of(area + 100).kind, GPUCC_MEMORY_UNKNOWN);
      OK(gpucc_free(area));
      SAME(info_of(area).device, GPUCC_HOST);
    }
  }
  void *address = NULL;
  OK(gpucc_variable_address_on(variable_variable(), 0, &address, NULL));
  SAME(info_of(address).kind, GPUCC_MEMORY_VARIABLE);
}

static void test_refusals(void) {
  char host[64] = "";
  char *memory = ZEROS(host);
  void *pointer = NULL;
  FAILS(gpucc_alloc_on(&pointer, 4, 0, GPUCC_MEMORY_POOL), GPUCC_ERROR_INVALID_VALUE, "kind");
  FAILS(gpucc_alloc_pinned(&pointer, SIZE_MAX), GPUCC_ERROR_OUT_OF_MEMORY, "pinned bytes");
  FAILS(gpucc_copy_box(&(gpucc_box){memory, host, 8, 2, .to_row_pitch = 7}),
        GPUCC_ERROR_INVALID_VALUE, "to_row_pitch is 7, and a row takes 8 bytes");
  FAILS(gpucc_copy_box(&(gpucc_box){memory, host, 8, 2, 2, .from_plane_pitch = 15}),
        GPUCC_ERROR_INVALID_VALUE, "from_plane_pitch is 15, and a plane takes 16 bytes");
  FAILS(gpucc_copy_box(&(gpucc_box){memory, host, 8, 2, .to_row_pitch = 57}),
        GPUCC_ERROR_INVALID_VALUE, "destination", "64 bytes");
  FAILS(gpucc_copy_box(&(gpucc_box){memory, host, 8, SIZE_MAX / 8 + 2, .planes = 1}),
        GPUCC_ERROR_INVALID_VALUE, "too many");
  OK(gpucc_copy_box(&(gpucc_box){memory, host, 8, 2, .to_row_pitch = 56}));
  OK(gpucc_copy_async(NULL, NULL, 0, NULL));
  FAILS(gpucc_copy(memory, memory + 7, 8), GPUCC_ERROR_INVALID_VALUE, "overlap");
  OK(gpucc_copy(memory, memory + 8, 8));
  FAILS(gpucc_fill(memory, host, 8, 9), GPUCC_ERROR_INVALID_VALUE, "fill 9 elements of 8 bytes",
        "64 bytes");
  FAILS(gpucc_fill(memory, host, 0, 1), GPUCC_ERROR_INVALID_VALUE, "1 to 128 bytes");
  FAILS(gpucc_fill(memory, host, 8, SIZE_MAX / 8 + 2), GPUCC_ERROR_INVALID_VALUE, "so large");
  if (!is_on_cpu()) {
    FAILS(gpucc_fill(host, "a", 1, 1), GPUCC_ERROR_OUT_OF_REACH, "is not memory of device 0");
  }
  FAILS(gpucc_unwrap(memory), GPUCC_ERROR_INVALID_VALUE, "not from gpucc_wrap");
  FAILS(gpucc_wrap(&pointer, 64, 0, info_of(memory).native), GPUCC_ERROR_INVALID_VALUE, "overlap");
}

// So large a range goes back to the system, unless a sanitizer holds it or has its own there.
static void test_freed_memory(void) {
  char byte = 0;
  unsigned char *freed = new_area(0, GPUCC_MEMORY_DEVICE, 64 << 20);
  OK(gpucc_free(freed));
  if (is_on_cpu() || !(getenv("ASAN_OPTIONS") || getenv("TSAN_OPTIONS"))) {
    FAILS(gpucc_copy(freed, &byte, 1), GPUCC_ERROR_OUT_OF_REACH, "destination", "freed");
    FAILS(gpucc_fill(freed, &byte, 1, 1), GPUCC_ERROR_OUT_OF_REACH, "freed");
  }
}

static void test_suggested_blocks(void) {
  gpucc_block_advice advice;
  int *place = filled(0, sizeof *place);
  OK(bounded_suggest_block(0, 0, &advice));
  EXPECT(advice.threads % 32 == 0 && advice.threads > 0 && advice.threads <= 100 &&
             advice.blocks >= device_info()->compute_units,
         "%u blocks of %u", advice.blocks, advice.threads);
  OK(bounded_launch(blocks_of(1, advice.threads), place));
  OK(add_views_suggest_block(0, 0, &advice));
  SAME(advice.threads, 256);
  FAILS(bounded_suggest_block(0, SIZE_MAX, &advice), GPUCC_ERROR_LAUNCH_SIZE, "'bounded'",
        "shared memory");
  FAILS(bounded_suggest_block(0, 0, NULL), GPUCC_ERROR_INVALID_VALUE, "null");
}

int main(void) {
  check_transfers(0, 0);
  if (device_info()->reaches_pinned_memory) {
    test_both_use(GPUCC_MEMORY_PINNED);
  }
  if (device_info()->has_managed_memory) {
    test_both_use(GPUCC_MEMORY_MANAGED);
  }
  test_descriptions();
  test_refusals();
  test_freed_memory();
  test_suggested_blocks();
}
#endif
