// Copies, fills and transfers reach just the right elements, in any layout and between devices.
#include "tests/array/mirror.h"

enum { ROUNDS = 60, MOST_ELEMENTS = 3000 };
static const gpucc_type SIZES[] = {GPUCC_UINT8, GPUCC_INT16, GPUCC_UINT32, GPUCC_INT64};

static void copy_on_host(const Mirror *to, const Mirror *from) {
  for (int64_t index = 0; index < count_of(to); index++) {
    memcpy(element(to, index), element_in(from, &to->view, index), gpucc_type_size(to->view.type));
  }
}

static void test_copy(gpucc_type type, int to_device, int from_device, gpucc_stream stream) {
  int64_t shape[GPUCC_ARRAY_MAX_RANK];
  int rank = random_shape(shape, MOST_ELEMENTS);
  Mirror to = scattered_on(to_device, type, rank, shape);
  Mirror from = stretchable_on(from_device, type, rank, shape);
  OK(gpucc_array_copy(&to.view, &from.view, stream));
  OK(gpucc_stream_sync(stream));
  copy_on_host(&to, &from);
  AGREE(&to);
  AGREE(&from);
  discard(&to);
  discard(&from);
}

static void test_host(gpucc_type type) {
  int64_t shape[GPUCC_ARRAY_MAX_RANK];
  int rank = random_shape(shape, MOST_ELEMENTS);
  Mirror array = scattered(type, rank, shape);
  Mirror dense = mirror_of(type, rank, shape);
  OK(gpucc_array_upload(&array.view, dense.host, dense.bytes, NULL));
  copy_on_host(&array, &dense);
  AGREE(&array);
  memset(dense.host, 0, dense.bytes);
  OK(gpucc_array_download(dense.host, dense.bytes, &array.view, NULL));
  AGREE(&dense);

  OK(gpucc_array_fill(&array.view, GPUCC_NUMBER(77), NULL));
  for (int64_t index = 0; index < count_of(&array); index++) {
    set_at(&array, index, 77);
  }
  AGREE(&array);
  discard(&array);
  discard(&dense);
}

// The source is read as it was before the call.
static void test_overlap(const Mirror *to, const gpucc_array *from) {
  Mirror before = *to;
  before.view = *from;
  before.host = malloc(to->bytes);
  EXPECT(before.host, "out of memory");
  memcpy(before.host, to->host, to->bytes);
  OK(gpucc_array_copy(&to->view, from, NULL));
  copy_on_host(to, &before);
  AGREE(to);
  free(before.host);
}

static void test_overlaps(void) {
  enum { SIDE = 150 };
  Mirror square = mirror_of(GPUCC_UINT32, GPUCC_SHAPE(SIDE, SIDE));
  gpucc_array from;
  test_overlap(&square, &square.whole);
  OK(gpucc_array_transpose(&from, &square.whole, NULL));
  test_overlap(&square, &from);
  OK(gpucc_array_slice(&from, &square.whole, 0, SIDE - 1, SIDE, -1));
  test_overlap(&square, &from);
  OK(gpucc_array_slice(&from, &square.whole, 0, 0, SIDE - 1, 1));
  OK(gpucc_array_slice(&square.view, &square.whole, 0, 1, SIDE - 1, 1));
  test_overlap(&square, &from);
  OK(gpucc_array_select(&from, &square.whole, 1, 3));
  test_overlap(&square, &from);
  discard(&square);
}

static void expect_filled(gpucc_type type, const gpucc_array *number, long double wanted) {
  Mirror array = mirror_of(type, GPUCC_SHAPE(19));
  OK(gpucc_array_fill(&array.view, number, NULL));
  for (int64_t index = 0; index < count_of(&array); index++) {
    set_at(&array, index, wanted);
  }
  AGREE(&array);
  discard(&array);
}

static void test_numbers(void) {
  expect_filled(GPUCC_INT64, GPUCC_NUMBER(INT64_MAX - 1), INT64_MAX - 1);
  expect_filled(GPUCC_INT64, GPUCC_NUMBER(INT64_MIN), INT64_MIN);
  expect_filled(GPUCC_UINT64, GPUCC_NUMBER(UINT64_MAX - 2), UINT64_MAX - 2);
  expect_filled(GPUCC_INT8, GPUCC_NUMBER(-128.0), -128);
  expect_filled(GPUCC_UINT32, GPUCC_NUMBER(UINT32_MAX), UINT32_MAX);
  expect_filled(GPUCC_HALF, GPUCC_NUMBER(0.1), 0x1.998p-4L);
  expect_filled(GPUCC_HALF, GPUCC_NUMBER(-INFINITY), -INFINITY);
  expect_filled(GPUCC_BFLOAT16, GPUCC_NUMBER((1L << 60) + (1L << 52) + 1), 0x1.02p60L);
  expect_filled(GPUCC_FLOAT, GPUCC_NUMBER(NAN), NAN);
  expect_filled(GPUCC_FLOAT, GPUCC_NUMBER(-0.0F), -0.0L);
  expect_filled(GPUCC_DOUBLE, GPUCC_NUMBER(0.1), 0.1);
  const int8_t small = -3;
  gpucc_array number = gpucc_array_number(&small, GPUCC_INT8);
  expect_filled(GPUCC_INT32, &number, -3);
}

static void test_get(void) {
  Mirror array = scattered(GPUCC_INT64, GPUCC_SHAPE(4, 5));
  set_at(&array, 13, -0x1p60L - 1);
  send(&array);
  int64_t exact = 0;
  double near = 0;
  int32_t narrow = 7;
  const int64_t place[] = {2, 3};
  OK(gpucc_array_get(&exact, GPUCC_INT64, &array.view, place, NULL));
  OK(gpucc_array_get(&near, GPUCC_DOUBLE, &array.view, place, NULL));
  REFUSED(gpucc_array_get(&narrow, GPUCC_INT32, &array.view, place, NULL),
          "'value' is -1152921504606846977, which int32 cannot hold");
  SAME(exact, -(1L << 60) - 1);
  SAME(near, -0x1p60);
  SAME(narrow, 7);
  discard(&array);
}

static void test_devices(void) {
  gpucc_stream streams[2];
  OK(gpucc_stream_create(&streams[0], 0, GPUCC_STREAM_INDEPENDENT));
  OK(gpucc_stream_create(&streams[1], 1, GPUCC_STREAM_INDEPENDENT));
  for (int round = 0; round < ROUNDS; round++) {
    test_copy(GPUCC_UINT32, round % 2, 1 - round % 2, round % 3 < 2 ? streams[round % 3] : NULL);
  }
  Mirror here = mirror_on(0, GPUCC_FLOAT, GPUCC_SHAPE(3));
  Mirror there = mirror_on(1, GPUCC_FLOAT, GPUCC_SHAPE(3));
  REFUSED(gpucc_array_add(&here.view, &here.view, &there.view, NULL),
          "'result' is on device 0, but 'b' is on device 1");
  REFUSED(gpucc_array_fill(&here.view, GPUCC_NUMBER(1), streams[1]),
          "the stream is of device 1, but the arrays are on device 0");
  gpucc_array misplaced = here.view;
  misplaced.device = 1;
  REFUSED(gpucc_array_wrap(&misplaced, NULL, NULL), "its data is on device 0");
  discard(&here);
  discard(&there);
  OK(gpucc_stream_destroy(streams[0]));
  OK(gpucc_stream_destroy(streams[1]));
}

// Device 1 may wrap device 0's pinned memory only if it can then work on it.
static void test_pinned_memory(void) {
  const gpucc_device_info *second = NULL;
  void *memory = NULL;
  gpucc_array array;
  OK(gpucc_get_device_info(1, &second));
  OK(gpucc_alloc_on(&memory, sizeof(int), 0, GPUCC_MEMORY_PINNED));
  OK(gpucc_array_describe(&array, memory, 1, GPUCC_INT32, 0, NULL));
  if (strcmp(second->backend, "opencl") == 0 || strcmp(second->backend, "metal") == 0) {
    REFUSED(gpucc_array_wrap(&array, NULL, NULL), "names device 1, whose kernels cannot reach",
            "pinned memory of device 0");
  } else {
    OK(gpucc_array_wrap(&array, NULL, NULL));
    OK(gpucc_array_fill(&array, GPUCC_NUMBER(7), NULL));
    OK(gpucc_array_free(&array));
    SAME(*(int *)memory, 7);
  }
  OK(gpucc_free(memory));
}

int main(void) {
  // On a GPU, the CPU is the second device.
  const char *backend = getenv("GPUCC_BACKEND");
  if (backend && (strcmp(backend, "cuda") == 0 || strcmp(backend, "hip") == 0)) {
    unsetenv("GPUCC_BACKEND");
    EXPECT(device_info()->is_gpu, "there is no GPU");
  }
  setenv("GPUCC_CPU_DEVICES", "2", 1);
  gpucc_stream stream = NULL;
  OK(gpucc_stream_create(&stream, 0, GPUCC_STREAM_INDEPENDENT));
  for (size_t size = 0; size < LENGTH(SIZES); size++) {
    for (int round = 0; round < ROUNDS; round++) {
      test_copy(SIZES[size], 0, 0, round % 2 ? stream : NULL);
    }
    for (int round = 0; round < ROUNDS / 4; round++) {
      test_host(SIZES[size]);
    }
  }
  test_overlaps();
  test_numbers();
  test_get();
  if (gpucc_device_count() > 1) {
    test_devices();
    test_pinned_memory();
  }
  OK(gpucc_stream_destroy(stream));
}
