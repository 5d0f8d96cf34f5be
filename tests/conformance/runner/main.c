// Usage: run [--test NAME] FILE...
// Runs the conformance tests of each fat binary, or cubin of nvcc's, on the first device. It prints
// a line for each test, and ends with 1 if one failed or a file had none. On Metal, a test may also
// be SKIP or XFAIL, which are not failures.
#include "tests/conformance/runner/execute.h"
#include "tests/conformance/runner/metal.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define KERNEL_PREFIX "test_"

// The program's own standard output. The kernels' goes to a file, to be compared.
static FILE *report;

static bool divert_output(void) {
  FILE *file = tmpfile();
  if (!file) {
    return false;
  }
  int original = dup(STDOUT_FILENO);
  report = original < 0 ? NULL : fdopen(original, "w");
  bool is_diverted = report && dup2(fileno(file), STDOUT_FILENO) >= 0;
  fclose(file);
  return is_diverted;
}

static bool conclude(const char *path, const char *test, Verdict verdict) {
  static const char *const WORDS[] = {[VERDICT_PASS] = "PASS",
                                      [VERDICT_FAIL] = "FAIL",
                                      [VERDICT_SKIP] = "SKIP",
                                      [VERDICT_XFAIL] = "XFAIL"};
  fprintf(report, "%s: %s: %s", WORDS[verdict.kind], path, test);
  if (verdict.reason) {
    fprintf(report, ": %s", verdict.reason);
  }
  fputc('\n', report);
  fflush(report);
  return verdict.kind != VERDICT_FAIL;
}

static bool fail(const char *path, const char *test, const char *reason) {
  return conclude(path, test, (Verdict){VERDICT_FAIL, reason});
}

static Verdict verdict_of(const char *test, Outcome outcome) {
  const gpucc_device_info *device = NULL;
  if (gpucc_get_device_info(0, &device) == GPUCC_OK && strcmp(device->backend, "metal") == 0) {
    return verdict_on_metal(test, outcome);
  }
  return (Verdict){outcome.failure ? VERDICT_FAIL : VERDICT_PASS, outcome.failure};
}

// Null if the kernel is not a test.
static const char *test_name(const char *kernel) {
  const size_t length = strlen(KERNEL_PREFIX);
  return strncmp(kernel, KERNEL_PREFIX, length) == 0 ? kernel + length : NULL;
}

static bool run_file(const char *path, const char *only) {
  const char *extension = strrchr(path, '.');
  const Loader *loader =
      extension && strcmp(extension, ".cubin") == 0 ? &CUBIN_LOADER : &FATBIN_LOADER;
  const char *kernels[MAX_KERNELS];
  size_t count = 0;
  const char *failure = loader->open(path, kernels, &count);
  if (failure) {
    return fail(path, "cannot load it", failure);
  }
  bool has_run = false;
  bool has_passed = true;
  for (size_t i = 0; i < count; i++) {
    const char *test = test_name(kernels[i]);
    if (test && (!only || strcmp(test, only) == 0)) {
      has_run = true;
      has_passed &= conclude(path, test, verdict_of(test, execute(loader, kernels[i])));
    }
  }
  loader->close();
  return has_run ? has_passed : fail(path, only ? only : "any name", "there is no such test");
}

int main(int count, char **arguments) {
  bool has_name = count > 1 && strcmp(arguments[1], "--test") == 0;
  int first = has_name ? 3 : 1;
  if (first >= count) {
    fprintf(stderr, "usage: run [--test NAME] FILE...\n");
    return 2;
  }
  if (!divert_output()) {
    perror("run: cannot make a file for the kernels' output");
    return 1;
  }
  bool has_passed = true;
  for (int i = first; i < count; i++) {
    has_passed &= run_file(arguments[i], has_name ? arguments[2] : NULL);
  }
  return has_passed ? 0 : 1;
}
