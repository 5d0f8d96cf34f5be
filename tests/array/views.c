// Views describe the right elements.
#include "tests/run/harness.h"

#include <gpucc/array.h>

int main(void) {
  gpucc_array a;
  gpucc_array b;
  gpucc_array turned;
  int values[6] = {0, 1, 2, 3, 4, 5};
  OK(gpucc_array_create(&a, 0, GPUCC_INT32, GPUCC_SHAPE(2, 3)));
  OK(gpucc_array_create(&b, 0, GPUCC_INT32, GPUCC_SHAPE(3, 2)));
  OK(gpucc_copy(a.data, values, sizeof values));
  OK(gpucc_array_transpose(&turned, &a, NULL));
  OK(gpucc_array_copy(&b, &turned, NULL));
  DOWNLOAD(values, b.data);
  SAME_AT(values, 1, 3);
  OK(gpucc_array_free(&a));
  FAILS(gpucc_array_copy(&b, &turned, NULL), GPUCC_ERROR_INVALID_VALUE, "'from' has been freed");
  OK(gpucc_array_free(&b));
}
