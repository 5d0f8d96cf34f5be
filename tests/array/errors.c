// Bad arguments get a message that names the function, the argument and the cause, and change
// nothing.
#include "tests/array/mirror.h"

static void test_creation(void) {
  gpucc_array array = {0};
  const int64_t huge = 1L << 40;
  REFUSED(gpucc_array_create(NULL, 0, GPUCC_FLOAT, GPUCC_SHAPE(1)),
          "gpucc_array_create: 'array' is null");
  REFUSED(gpucc_array_create(&array, 0, GPUCC_NO_TYPE, GPUCC_SHAPE(1)), "is 0, which is no type");
  REFUSED(gpucc_array_create(&array, 0, GPUCC_FLOAT, 2, NULL), "the shape of 'array' is null");
  REFUSED(gpucc_array_create(&array, 0, GPUCC_FLOAT, -1, NULL), "must be from 0 to 8");
  REFUSED(gpucc_array_create(&array, 0, GPUCC_FLOAT, GPUCC_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1)),
          "is 9");
  REFUSED(gpucc_array_create(&array, 0, GPUCC_FLOAT, GPUCC_SHAPE(3, -4)),
          "(3, -4), which has a negative");
  REFUSED(gpucc_array_create(&array, 0, GPUCC_FLOAT, GPUCC_SHAPE(huge, 0, huge)), "limit of 2^59");
  FAILS(gpucc_array_create(&array, 99, GPUCC_FLOAT, GPUCC_SHAPE(0)), GPUCC_ERROR_NO_DEVICE, "99");
  FAILS(gpucc_array_create(&array, 0, GPUCC_FLOAT, GPUCC_SHAPE(1L << 50)),
        GPUCC_ERROR_OUT_OF_MEMORY, "gpucc_array_create");
  REFUSED(gpucc_array_describe(NULL, NULL, 0, GPUCC_FLOAT, GPUCC_SHAPE(1)),
          "gpucc_array_describe: 'array' is null");
  REFUSED(gpucc_array_describe(&array, NULL, 0, GPUCC_FLOAT, GPUCC_SHAPE(-1)), "negative length");
  SAME(array.storage, 0);
  SAME(gpucc_array_count(NULL), 0);
  SAME(gpucc_type_size(GPUCC_NO_TYPE), 0);
}

static void test_views(const gpucc_array *array) {
  gpucc_array view = {0};
  REFUSED(gpucc_array_slice(NULL, array, 0, 0, 1, 1), "gpucc_array_slice: 'view' is null");
  REFUSED(gpucc_array_slice(&view, array, 2, 0, 1, 1), "there is no axis 2 in the shape (3, 4)");
  REFUSED(gpucc_array_slice(&view, array, -3, 0, 1, 1), "there is no axis -3");
  REFUSED(gpucc_array_slice(&view, array, 0, 0, 1, 0), "'step' is 0");
  REFUSED(gpucc_array_slice(&view, array, 1, 1, 3, 2), "3 elements from index 1 in steps of 2",
          "axis 1");
  REFUSED(gpucc_array_slice(&view, array, 1, 1, 3, -1), "do not lie within");
  REFUSED(gpucc_array_slice(&view, array, 1, 4, 2, -1), "do not lie within");
  REFUSED(gpucc_array_slice(&view, array, 1, 0, -1, 1), "do not lie within");
  REFUSED(gpucc_array_slice(&view, array, 1, 0, 3, INT64_MIN), "do not lie within");
  REFUSED(gpucc_array_select(&view, array, 0, 3), "no index 3 on axis 0 of the shape (3, 4)");
  REFUSED(gpucc_array_select(&view, array, 0, -1), "no index -1");
  REFUSED(gpucc_array_transpose(&view, array, (const int[]){1, -1}), "names axis 1 twice");
  REFUSED(gpucc_array_reshape(&view, array, GPUCC_SHAPE(5, 2)), "(3, 4) and (5, 2) have different");
  REFUSED(gpucc_array_broadcast(&view, array, GPUCC_SHAPE(3, 8)),
          "(3, 4), which cannot be broadcast to (3, 8)");
  REFUSED(gpucc_array_broadcast(&view, array, GPUCC_SHAPE(4)), "cannot be broadcast to (4)");
  SAME(view.storage, 0);
}

// A program may edit a description, so none of it is trusted.
#define REFUSED_WITH(edit, text)                                                                   \
  do {                                                                                             \
    gpucc_array edited = *array;                                                                   \
    edited.edit;                                                                                   \
    REFUSED(gpucc_array_fill(&edited, GPUCC_NUMBER(1), NULL), "gpucc_array_fill: ", "'array'",     \
            text);                                                                                 \
  } while (0)

static void test_descriptions(const gpucc_array *array) {
  REFUSED_WITH(shape[0] = 4, "reaches outside its storage of 48 bytes");
  REFUSED_WITH(strides[1] = -1, "reaches outside its storage");
  REFUSED_WITH(type = GPUCC_DOUBLE, "reaches outside its storage");
  REFUSED_WITH(strides[0] = INT64_MIN, "does not fit in memory");
  REFUSED_WITH(strides[0] = 0, "may repeat elements");
  REFUSED_WITH(strides[0] = 3, "may repeat elements");
  REFUSED_WITH(data = (char *)array->data + 1, "is not aligned for float");
  REFUSED_WITH(data = NULL, "is null");
  REFUSED_WITH(rank = 100, "is 100");
  REFUSED_WITH(device = 5, "names device 5, but its storage is on device 0");
  REFUSED_WITH(storage = 0, "must be created or wrapped");
  REFUSED_WITH(storage = UINT64_MAX, "has been freed");
  REFUSED_WITH(is_read_only = 1, "is read-only");
}

static void test_operations(const gpucc_array *floats, const gpucc_array *bytes) {
  gpucc_array column;
  OK(gpucc_array_select(&column, floats, 1, 0));
  REFUSED(gpucc_array_add(NULL, floats, floats, NULL), "gpucc_array_add: 'result' is null");
  REFUSED(gpucc_array_add(floats, floats, NULL, NULL), "'b' is null");
  REFUSED(gpucc_array_add(GPUCC_NUMBER(1), floats, floats, NULL), "'result' is on the host");
  REFUSED(gpucc_array_add(floats, bytes, floats, NULL),
          "'result' has the type float, but 'a' has the type uint8");
  REFUSED(gpucc_array_divide(floats, floats, &column, NULL),
          "gpucc_array_divide: 'b' has the shape (3), which cannot be broadcast to the shape (3, "
          "4) of 'result'");
  REFUSED(gpucc_array_copy(&column, floats, NULL), "'from' has the shape (3, 4)");
  REFUSED(gpucc_array_copy(floats, bytes, NULL),
          "'to' has the type float, but 'from' has the type uint8");
  REFUSED(gpucc_array_sqrt(bytes, bytes, NULL), "must have a floating type");
  REFUSED(gpucc_array_sum(&column, floats, 0, NULL),
          "'result' has the shape (3), but reducing the shape (3, 4) gives (4) or (1, 4)");
  REFUSED(gpucc_array_sum(&column, floats, 2, NULL), "no axis 2");
  REFUSED(gpucc_array_sum(&column, bytes, 1, NULL), "a sum of uint8 has that type or uint64");
  REFUSED(gpucc_array_max(&column, bytes, 1, NULL), "'array' has the type uint8");
  REFUSED(gpucc_array_argmax(&column, floats, 1, NULL), "an index has the type int64");
  REFUSED(gpucc_array_random(floats, GPUCC_RANDOM_BITS, 0, 0, NULL), "need an integer type");
  REFUSED(gpucc_array_random(bytes, GPUCC_RANDOM_NORMAL, 0, 0, NULL), "need a floating type");
  REFUSED(gpucc_array_random(bytes, (gpucc_distribution)floats->device, 0, 0, NULL),
          "no gpucc_distribution");

  gpucc_stream destroyed = NULL;
  OK(gpucc_stream_create(&destroyed, 0, 0));
  OK(gpucc_stream_destroy(destroyed));
  REFUSED(gpucc_array_negate(floats, floats, destroyed), "gpucc_array_negate: ", "stream");
}

static void test_numbers(const gpucc_array *floats, const gpucc_array *bytes) {
  REFUSED(gpucc_array_fill(bytes, GPUCC_NUMBER(256), NULL),
          "'value' is 256, which uint8 cannot hold");
  REFUSED(gpucc_array_fill(bytes, GPUCC_NUMBER(-1), NULL), "'value' is -1,");
  REFUSED(gpucc_array_fill(bytes, GPUCC_NUMBER(NAN), NULL), "'value' is nan,");
  REFUSED(gpucc_array_multiply(bytes, bytes, GPUCC_NUMBER(0.5), NULL), "'b' is 0.5,");
  REFUSED(gpucc_array_fill(floats, GPUCC_NUMBER(1e300), NULL),
          "is 1e+300, which float cannot hold");
  REFUSED(gpucc_array_fill(floats, floats, NULL), "'value' must be one number on the host");
  REFUSED(gpucc_array_fill(floats, NULL, NULL), "'value' is null");
  REFUSED(gpucc_array_range(bytes, GPUCC_NUMBER(245), GPUCC_NUMBER(1), NULL),
          "step' is 256, which uint8");
  REFUSED(gpucc_array_range(bytes, GPUCC_NUMBER(0), GPUCC_NUMBER(1.5), NULL),
          "'step' is 1.5, and for uint8 must be a whole number");
  REFUSED(gpucc_array_range(floats, GPUCC_NUMBER(0), GPUCC_NUMBER(1e38), NULL),
          "float cannot hold");
  REFUSED(gpucc_array_range(floats, GPUCC_NUMBER(0), GPUCC_NUMBER(INFINITY), NULL),
          "'step' is inf, and must be finite");
  REFUSED(gpucc_array_range(floats, GPUCC_NUMBER(NAN), GPUCC_NUMBER(1), NULL), "'start' is nan,");
  REFUSED(gpucc_array_convert(bytes, GPUCC_NUMBER(256), NULL),
          "gpucc_array_convert: 'from' is 256");
}

static void test_range_of_double(void) {
  Mirror doubles = mirror_of(GPUCC_DOUBLE, GPUCC_SHAPE(3));
  REFUSED(gpucc_array_range(&doubles.view, GPUCC_NUMBER(1e308), GPUCC_NUMBER(1e308), NULL),
          "step' is inf, and must be finite");
  if (computes_with(GPUCC_DOUBLE)) {
    OK(gpucc_array_range(&doubles.view, GPUCC_NUMBER(-1e308), GPUCC_NUMBER(1e308), NULL));
    for (int index = 0; index < 3; index++) {
      set_at(&doubles, index, (index - 1) * 1e308);
    }
  }
  AGREE(&doubles);
  discard(&doubles);
}

static void test_host(const gpucc_array *floats) {
  float host[12] = {0};
  REFUSED(gpucc_array_upload(floats, host, 12, NULL),
          "'bytes' is 12, but the shape (3, 4) of float takes 48");
  REFUSED(gpucc_array_upload(floats, NULL, sizeof host, NULL), "'from' is null");
  REFUSED(gpucc_array_download(host, 49, floats, NULL), "gpucc_array_download: 'bytes' is 49");
  REFUSED(gpucc_array_get(host, GPUCC_FLOAT, floats, (const int64_t[]){1, 4}, NULL),
          "no element (1, 4) in the shape (3, 4)");
  REFUSED(gpucc_array_get(host, GPUCC_FLOAT, floats, NULL, NULL), "'indices' is null");
  REFUSED(gpucc_array_print(NULL, floats, NULL), "'file' is null");
}

int main(void) {
  Mirror floats = mirror_of(GPUCC_FLOAT, GPUCC_SHAPE(3, 4));
  Mirror bytes = mirror_of(GPUCC_UINT8, GPUCC_SHAPE(3, 4));
  test_creation();
  test_views(&floats.view);
  test_descriptions(&floats.view);
  test_operations(&floats.view, &bytes.view);
  test_numbers(&floats.view, &bytes.view);
  test_range_of_double();
  test_host(&floats.view);
  AGREE(&floats);
  AGREE(&bytes);
  discard(&floats);
  discard(&bytes);
}
