// Prints what the kernel `run` stores. With ON_HOST the kernel is a plain function.
#include <gpucc/runtime.h>

#include <stdio.h>

enum { CAPACITY = 100, UNTOUCHED = -12345 };

void run(double *out);
gpucc_status run_launch(gpucc_config config, double *out);

int main(void) {
  double results[CAPACITY];
  for (int i = 0; i < CAPACITY; i++) {
    results[i] = UNTOUCHED;
  }
#ifdef ON_HOST
  run(results);
#else
  void *buffer = NULL;
  if (gpucc_alloc(&buffer, sizeof results) || gpucc_copy(buffer, results, sizeof results) ||
      run_launch(gpucc_cover_1d(1, 1), buffer) || gpucc_copy(results, buffer, sizeof results)) {
    puts(gpucc_last_error());
    return 1;
  }
#endif
  for (int i = 0; i < CAPACITY && results[i] != UNTOUCHED; i++) {
    printf("%d: %.17g\n", i, results[i]);
  }
  return 0;
}
