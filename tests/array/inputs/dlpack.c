// DLPack's tensors to and from arrays on each device, as C or C++ and with any version's header.
#include "tests/run/harness.h"

#include <gpucc/array_dlpack.h>
#include <pthread.h>

static int deletions;
static float numbers[24];
static int64_t shape[] = {2, 3};

static void count_deletion(DLManagedTensor *tensor) {
  EXPECT(tensor->manager_ctx == numbers, "the deleter has got another tensor");
  deletions++;
}

static DLManagedTensor host_tensor(void) {
  DLManagedTensor tensor = {
      {numbers, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, NULL, 0}, numbers, count_deletion};
  return tensor;
}

static const gpucc_device_info *info_of(int device) {
  const gpucc_device_info *info = NULL;
  OK(gpucc_get_device_info(device, &info));
  return info;
}

static bool is_on(int device, const char *backend) {
  return strcmp(info_of(device)->backend, backend) == 0;
}

// ---- The host's memory ----

static void test_layouts(void) {
  gpucc_array array;
  DLManagedTensor tensor = host_tensor();
  tensor.dl_tensor.byte_offset = 5 * sizeof(float);
  OK(gpucc_array_from_dlpack(&array, &tensor));
  EXPECT(array.data == numbers + 5 && array.type == GPUCC_FLOAT && array.rank == 2 &&
             array.shape[0] == 2 && array.shape[1] == 3 && array.strides[0] == 3 &&
             array.strides[1] == 1 && !array.is_read_only && is_on(array.device, "cpu"),
         "a tensor without strides is described wrongly");
  OK(gpucc_array_free(&array));

  int64_t strides[] = {-1, 4};
  tensor.dl_tensor.strides = strides;
  OK(gpucc_array_from_dlpack(&array, &tensor));
  EXPECT(array.strides[0] == -1 && array.strides[1] == 4, "the strides are lost");
  OK(gpucc_array_free(&array));

  tensor.dl_tensor.ndim = 0;
  tensor.dl_tensor.shape = tensor.dl_tensor.strides = NULL;
  tensor.deleter = NULL;
  OK(gpucc_array_from_dlpack(&array, &tensor));
  EXPECT(array.data == numbers + 5 && gpucc_array_count(&array) == 1, "a scalar is wrong");
  OK(gpucc_array_free(&array));

  int64_t none[] = {4, 0};
  tensor = host_tensor();
  tensor.dl_tensor.shape = none;
  tensor.dl_tensor.data = NULL;
  OK(gpucc_array_from_dlpack(&array, &tensor));
  SAME(gpucc_array_count(&array), 0);
  OK(gpucc_array_free(&array));
  SAME(deletions, 3);
}

static void *delete_tensor(void *argument) {
  DLManagedTensor *tensor = (DLManagedTensor *)argument;
  tensor->deleter(tensor);
  return NULL;
}

// Two tensors overlap. One is lent on and taken back, and outlives the other.
static void test_ownership(void) {
  deletions = 0;
  DLManagedTensor tensors[] = {host_tensor(), host_tensor()};
  tensors[1].dl_tensor.byte_offset = sizeof(float);
  gpucc_array arrays[3];
  DLManagedTensor *lent[2] = {NULL, NULL};
  for (int i = 0; i < 2; i++) {
    OK(gpucc_array_from_dlpack(&arrays[i], &tensors[i]));
  }
  OK(gpucc_array_to_dlpack(&lent[0], &arrays[1]));
  OK(gpucc_array_to_dlpack(&lent[1], &arrays[1]));
  OK(gpucc_array_from_dlpack(&arrays[2], lent[0]));
  OK(gpucc_array_free(&arrays[0]));
  SAME(deletions, 1);
  OK(gpucc_array_free(&arrays[1]));
  OK(gpucc_array_free(&arrays[2]));
  SAME(deletions, 1);
  pthread_t thread;
  SAME(pthread_create(&thread, NULL, delete_tensor, lent[1]), 0);
  SAME(pthread_join(thread, NULL), 0);
  SAME(deletions, 2);
  FAILS(gpucc_array_to_dlpack(&lent[0], &arrays[1]), GPUCC_ERROR_INVALID_VALUE,
        "gpucc_array_to_dlpack: ", "has been freed");
}

#define REFUSED(change, status, ...)                                                               \
  do {                                                                                             \
    DLManagedTensor tensor = host_tensor();                                                        \
    tensor.dl_tensor.change;                                                                       \
    FAILS(gpucc_array_from_dlpack(&array, &tensor), GPUCC_ERROR_##status,                          \
          "gpucc_array_from_dlpack: ", __VA_ARGS__);                                               \
  } while (0)

static void test_wrong_layouts(void) {
  gpucc_array array;
  array.rank = -7;
  int64_t negative[] = {2, -3};
  int64_t huge[] = {INT64_MAX, INT64_MAX};
  REFUSED(ndim = 9, INVALID_VALUE, "rank of 'tensor' is 9");
  REFUSED(ndim = -1, INVALID_VALUE, "rank of 'tensor' is -1");
  REFUSED(shape = NULL, INVALID_VALUE, "shape of 'tensor' is null");
  REFUSED(shape = negative, INVALID_VALUE, "negative length");
  REFUSED(shape = huge, INVALID_VALUE, "over the limit");
  REFUSED(strides = huge, INVALID_VALUE, "does not fit");
  REFUSED(data = NULL, INVALID_VALUE, "is null");
  REFUSED(byte_offset = 2, INVALID_VALUE, "not aligned");
  REFUSED(byte_offset = UINT64_MAX, INVALID_VALUE, "byte_offset");
  SAME(array.rank, -7);
}

static void test_refusals(void) {
  deletions = 0;
  test_wrong_layouts();
  gpucc_array array;
  REFUSED(dtype.lanes = 4, UNSUPPORTED, "lanes 4");
  REFUSED(dtype.bits = 8, UNSUPPORTED, "bits 8");
  REFUSED(dtype.code = kDLComplex, UNSUPPORTED, "code 5");
  REFUSED(device.device_type = kDLOpenCL, UNSUPPORTED, "device of type 4");
  REFUSED(device.device_type = kDLMetal, UNSUPPORTED, "device of type 8");
  DLDevice absent = {kDLCUDA, 99};
  REFUSED(device = absent, NO_DEVICE, "device 99 of the back end cuda");
  DLManagedTensor good = host_tensor();
  DLManagedTensor *lent = NULL;
  FAILS(gpucc_array_from_dlpack(NULL, &good), GPUCC_ERROR_INVALID_VALUE, "'array' is null");
  FAILS(gpucc_array_from_dlpack(&array, NULL), GPUCC_ERROR_INVALID_VALUE, "'tensor' is null");
  FAILS(gpucc_array_to_dlpack(&lent, NULL), GPUCC_ERROR_INVALID_VALUE, "'array' is null");
  FAILS(gpucc_array_dlpack_device(&absent, NULL), GPUCC_ERROR_INVALID_VALUE, "'array' is null");
  SAME(deletions, 0);

  OK(gpucc_array_from_dlpack(&array, &good));
  FAILS(gpucc_array_to_dlpack(NULL, &array), GPUCC_ERROR_INVALID_VALUE, "'tensor' is null");
  array.is_read_only = true;
  FAILS(gpucc_array_to_dlpack(&lent, &array), GPUCC_ERROR_INVALID_VALUE, "read-only");
  OK(gpucc_array_free(&array));
  SAME(deletions, 1);
}

#ifdef DLPACK_MAJOR_VERSION
static void count_versioned_deletion(DLManagedTensorVersioned *tensor) {
  EXPECT(tensor->manager_ctx == numbers, "the deleter has got another tensor");
  deletions++;
}

static void test_versions(uint64_t flags) {
  deletions = 0;
  gpucc_array array;
  DLManagedTensorVersioned tensor = {
      {2, 0}, numbers, count_versioned_deletion, flags, host_tensor().dl_tensor};
  FAILS(gpucc_array_from_dlpack_versioned(&array, &tensor), GPUCC_ERROR_UNSUPPORTED, "DLPack 2.0");
  tensor.version.major = 1;
  tensor.version.minor = 99;
  OK(gpucc_array_from_dlpack_versioned(&array, &tensor));
  SAME(array.is_read_only, flags == DLPACK_FLAG_BITMASK_READ_ONLY);
  DLManagedTensorVersioned *lent = NULL;
  OK(gpucc_array_to_dlpack_versioned(&lent, &array));
  OK(gpucc_array_free(&array));
  EXPECT(lent->version.major == 1 && lent->flags == (flags & DLPACK_FLAG_BITMASK_READ_ONLY) &&
             lent->dl_tensor.data == numbers && lent->dl_tensor.strides[0] == 3 && deletions == 0,
         "the versioned tensor is wrong");
  lent->deleter(lent);
  SAME(deletions, 1);
}
#endif

// ---- Each device's memory ----

static void test_types(int device) {
  static const struct {
    gpucc_type type;
    int code, bits;
  } TYPES[] = {{GPUCC_INT8, kDLInt, 8},      {GPUCC_UINT16, kDLUInt, 16},
               {GPUCC_INT64, kDLInt, 64},    {GPUCC_HALF, kDLFloat, 16},
               {GPUCC_DOUBLE, kDLFloat, 64}, {GPUCC_BFLOAT16, kDLBfloat, 16}};
  for (size_t i = 0; i < LENGTH(TYPES); i++) {
    gpucc_array array;
    gpucc_array back;
    DLManagedTensor *lent = NULL;
    OK(gpucc_array_create(&array, device, TYPES[i].type, 2, shape));
    OK(gpucc_array_slice(&back, &array, 0, 1, 0, 1));
    OK(gpucc_array_to_dlpack(&lent, &back));
    const DLTensor *tensor = &lent->dl_tensor;
    EXPECT(tensor->dtype.code == TYPES[i].code && tensor->dtype.bits == TYPES[i].bits &&
               tensor->dtype.lanes == 1 && !tensor->data,
           "an empty tensor of %s is wrong", gpucc_type_name(array.type));
    OK(gpucc_array_from_dlpack(&back, lent));
    SAME(back.type, array.type);
    OK(gpucc_array_free(&array));
    OK(gpucc_array_free(&back));
  }
}

// 0 where the memory cannot be shared.
static int expected_device_type(int device, gpucc_memory_kind kind) {
  static const int CUDA[] = {0, kDLCUDA, kDLCUDAHost, kDLCUDAManaged};
  static const int HIP[] = {0, kDLROCM, kDLROCMHost, kDLROCM};
  if (is_on(device, "cuda") || is_on(device, "hip")) {
    return is_on(device, "cuda") ? CUDA[kind] : HIP[kind];
  }
  return is_on(device, "cpu") || kind != GPUCC_MEMORY_DEVICE ? kDLCPU : 0;
}

static void free_memory(void *memory) {
  OK(gpucc_free(memory));
  deletions++;
}

static void check_round_trip(const gpucc_array *view, int device_type) {
  DLManagedTensor *lent = NULL;
  DLDevice device = {kDLExtDev, -1};
  OK(gpucc_array_to_dlpack(&lent, view));
  OK(gpucc_array_dlpack_device(&device, view));
  OK(gpucc_array_free(view));
  EXPECT(lent, "there is no tensor");
  const DLTensor *tensor = &lent->dl_tensor;
  bool is_numbered = device_type == kDLCUDA || device_type == kDLROCM;
  SAME((int)device.device_type, device_type);
  SAME(device.device_id, is_numbered ? info_of(view->device)->ordinal : 0);
  EXPECT(tensor->device.device_type == device.device_type &&
             tensor->device.device_id == device.device_id && tensor->data == view->data &&
             tensor->byte_offset == 0 && tensor->ndim == 1 && tensor->shape[0] == 3 &&
             tensor->strides[0] == -2,
         "the tensor of a view is wrong");
  gpucc_array back;
  OK(gpucc_array_from_dlpack(&back, lent));
  EXPECT(back.data == view->data && back.device == view->device, "it has come back elsewhere");
  SAME(deletions, 0);
  OK(gpucc_array_free(&back));
}

static void test_memory(int device, gpucc_memory_kind kind) {
  deletions = 0;
  gpucc_array array;
  memset(&array, 0, sizeof array);
  array.type = GPUCC_FLOAT;
  array.device = device;
  array.rank = 1;
  array.shape[0] = LENGTH(numbers);
  array.strides[0] = 1;
  OK(gpucc_alloc_on(&array.data, sizeof numbers, device, kind));
  OK(gpucc_array_wrap(&array, free_memory, array.data));
  OK(gpucc_array_slice(&array, &array, 0, 9, 3, -2));
  if (expected_device_type(device, kind)) {
    check_round_trip(&array, expected_device_type(device, kind));
  } else {
    DLManagedTensor *lent = NULL;
    FAILS(gpucc_array_to_dlpack(&lent, &array), GPUCC_ERROR_UNSUPPORTED, "only pinned and managed");
    OK(gpucc_array_free(&array));
  }
  SAME(deletions, 1);
}

static void test_device(int device) {
  printf("%s %d\n", info_of(device)->backend, info_of(device)->ordinal);
  if (expected_device_type(device, GPUCC_MEMORY_DEVICE)) {
    test_types(device);
  }
  test_memory(device, GPUCC_MEMORY_DEVICE);
  if (info_of(device)->reaches_pinned_memory) {
    test_memory(device, GPUCC_MEMORY_PINNED);
  }
  if (info_of(device)->has_managed_memory) {
    test_memory(device, GPUCC_MEMORY_MANAGED);
  }
}

int main(void) {
  for (int device = 0; device < gpucc_device_count(); device++) {
    test_device(device);
  }
  if (!is_on(gpucc_device_count() - 1, "cpu")) {
    gpucc_array array;
    REFUSED(ndim = 1, NO_DEVICE, "back end cpu");
    return 0;
  }
  deletions = 0;
  test_layouts();
  test_ownership();
  test_refusals();
#ifdef DLPACK_MAJOR_VERSION
  test_versions(0);
  test_versions(DLPACK_FLAG_BITMASK_READ_ONLY);
  test_versions(DLPACK_FLAG_BITMASK_IS_COPIED);
#endif
}
