// Usage: run_cases FATBIN
// Runs the small case of each benchmark kernel on the CPU.
#include "bench/data.h"
#include "tests/run/harness.h"

static void run_case(gpucc_module module, const Case *row) {
  Value values[MAX_ARGUMENTS] = {0};
  gpucc_argument arguments[MAX_ARGUMENTS];
  size_t count = argument_count(row);
  for (unsigned i = 0; i < count; i++) {
    arguments[i] = describe_argument(&row->arguments[i], &values[i]);
    if (is_buffer(&row->arguments[i])) {
      OK(gpucc_alloc(&values[i].pointer, buffer_bytes(&row->arguments[i])));
      generate(&row->arguments[i], i, values[i].pointer);
    }
  }
  OK(gpucc_launch(module, row->kernel, row->config, arguments, count));
  OK(gpucc_sync());
  for (size_t i = 0; i < count; i++) {
    if (is_buffer(&row->arguments[i])) {
      OK(gpucc_free(values[i].pointer));
    }
  }
}

int main(int count, char **arguments) {
  gpucc_module module;
  OK(gpucc_module_load_file(&module, count > 1 ? arguments[1] : NULL));
  static Case cases[MAX_CASES];
  size_t case_count = list_cases(SMALL, cases);
  for (size_t i = 0; i < case_count; i++) {
    run_case(module, &cases[i]);
  }
}
