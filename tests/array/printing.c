// Arrays print as NumPy's str() lays them out, with the shortest digits for floats.
#include "tests/array/mirror.h"

static void expect_text(const gpucc_array *array, const char *wanted) {
  char *text = NULL;
  size_t length = 0;
  FILE *file = open_memstream(&text, &length);
  EXPECT(file, "out of memory");
  OK(gpucc_array_print(file, array, NULL));
  fclose(file);
  EXPECT(strcmp(text, wanted) == 0, "it prints\n%sand not\n%s", text, wanted);
  free(text);
}

// The texts are NumPy's for the same arange.
static void expect_counting(int rank, const int64_t *shape, const char *wanted) {
  Mirror array = scattered(GPUCC_INT32, rank, shape);
  for (int64_t index = 0; index < count_of(&array); index++) {
    set_at(&array, index, index - 2);
  }
  send(&array);
  expect_text(&array.view, wanted);
  discard(&array);
}

#define VALUES(...)                                                                                \
  LENGTH(((long double[]){__VA_ARGS__})), (long double[]) {                                        \
    __VA_ARGS__                                                                                    \
  }

static void expect_values(gpucc_type type, int64_t count, const long double *values,
                          const char *wanted) {
  Mirror array = mirror_of(type, GPUCC_SHAPE(count));
  for (int64_t index = 0; index < count; index++) {
    set_at(&array, index, values[index]);
  }
  send(&array);
  expect_text(&array.view, wanted);
  discard(&array);
}

static void test_full_file(void) {
  char room[4];
  FILE *file = fmemopen(room, sizeof room, "w");
  EXPECT(file && setvbuf(file, NULL, _IONBF, 0) == 0, "cannot open a file in memory");
  Mirror array = mirror_of(GPUCC_INT32, GPUCC_SHAPE(9));
  FAILS(gpucc_array_print(file, &array.view, NULL), GPUCC_ERROR_SYSTEM, "cannot write to 'file'");
  fclose(file);
  discard(&array);
}

int main(void) {
  expect_counting(0, NULL, "-2\n");
  expect_counting(GPUCC_SHAPE(2, 0), "[]\n");
  expect_counting(GPUCC_SHAPE(5), "[-2 -1  0  1  2]\n");
  expect_counting(GPUCC_SHAPE(2, 2, 3), "[[[-2 -1  0]\n"
                                        "  [ 1  2  3]]\n"
                                        "\n"
                                        " [[ 4  5  6]\n"
                                        "  [ 7  8  9]]]\n");
  expect_counting(GPUCC_SHAPE(40),
                  "[-2 -1  0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21\n"
                  " 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37]\n");
  expect_counting(GPUCC_SHAPE(2, 30),
                  "[[-2 -1  0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21\n"
                  "  22 23 24 25 26 27]\n"
                  " [28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51\n"
                  "  52 53 54 55 56 57]]\n");
  expect_counting(GPUCC_SHAPE(1001), "[ -2  -1   0 ... 996 997 998]\n");
  expect_counting(GPUCC_SHAPE(40, 50), "[[  -2   -1    0 ...   45   46   47]\n"
                                       " [  48   49   50 ...   95   96   97]\n"
                                       " [  98   99  100 ...  145  146  147]\n"
                                       " ...\n"
                                       " [1848 1849 1850 ... 1895 1896 1897]\n"
                                       " [1898 1899 1900 ... 1945 1946 1947]\n"
                                       " [1948 1949 1950 ... 1995 1996 1997]]\n");
  expect_values(GPUCC_FLOAT, VALUES(0.1L, -0.0L, 100, 1e20L, NAN, -INFINITY),
                "[  0.1    -0   100 1e+20   nan  -inf]\n");
  expect_values(GPUCC_DOUBLE, VALUES(1 / 3.0L), "[0.3333333333333333]\n");
  expect_values(GPUCC_HALF, VALUES(1 / 3.0L, 2048), "[0.3333   2048]\n");
  expect_values(GPUCC_UINT64, VALUES(UINT64_MAX), "[18446744073709551615]\n");
  expect_values(GPUCC_INT64, VALUES(INT64_MIN), "[-9223372036854775808]\n");
  test_full_file();
}
