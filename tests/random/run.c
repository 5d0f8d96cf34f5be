// Usage: run FATBIN CHECKSUM [FATBIN CHECKSUM]...
// Runs random programs on the first device, and compares their checksums with the host compiler's.
#include <gpucc/runtime.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool compute(const char *path, unsigned *checksum) {
  gpucc_module module = {0};
  void *out = NULL;
  const gpucc_argument argument = GPUCC_ARGUMENT(out);
  return gpucc_module_load_file(&module, path) == GPUCC_OK &&
         gpucc_alloc(&out, sizeof *checksum) == GPUCC_OK &&
         gpucc_launch(module, "checksum", gpucc_cover_1d(1, 1), &argument, 1) == GPUCC_OK &&
         gpucc_copy(checksum, out, sizeof *checksum) == GPUCC_OK && gpucc_free(out) == GPUCC_OK &&
         gpucc_module_unload(module) == GPUCC_OK;
}

int main(int count, char **arguments) {
  if (count < 3 || count % 2 == 0) {
    fprintf(stderr, "usage: run FATBIN CHECKSUM [FATBIN CHECKSUM]...\n");
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  int status = 0;
  for (int i = 1; i < count; i += 2) {
    const char *path = arguments[i];
    unsigned long wanted = strtoul(arguments[i + 1], NULL, 16);
    unsigned got = 0;
    if (!compute(path, &got)) {
      printf("FAIL: %s: %s\n", path, gpucc_last_error());
      status = 1;
    } else if (got != wanted) {
      printf("FAIL: %s: got %X, wanted %lX\n", path, got, wanted);
      status = 1;
    } else {
      printf("PASS: %s\n", path);
    }
  }
  return status;
}
