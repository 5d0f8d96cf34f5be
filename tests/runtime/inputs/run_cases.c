// Usage: run_cases FATBIN
// Runs a corner of each benchmark's grid on the CPU, with buffers of the full size.
#include "bench/cases.h"
#include "tests/run/harness.h"

enum { RANDOM_ELEMENTS = 1 << 18, BLOCKS_A_SIDE = 2 };

// Fresh memory on the CPU device is zero, which suits every kind of content.
static void *create_buffer(const Argument *argument) {
  void *buffer = NULL;
  OK(gpucc_alloc(&buffer, argument->count * (argument->content == DOUBLES ? 8 : 4)));
  for (size_t i = 0; i < argument->count && i < RANDOM_ELEMENTS; i++) {
    double fraction = random_bits() / 0x1p32;
    if (argument->content == FLOATS) {
      ((float *)buffer)[i] = (float)fraction;
    } else if (argument->content == DOUBLES) {
      ((double *)buffer)[i] = fraction;
    } else {
      int base = argument->content == OFFSETS && i > 0 ? ((int *)buffer)[i - 1] : 0;
      ((int *)buffer)[i] = base + (int)(fraction * argument->value);
    }
  }
  return buffer;
}

static void run_case(gpucc_module module, const Case *row) {
  int integers[MAX_ARGUMENTS];
  float reals[MAX_ARGUMENTS];
  void *buffers[MAX_ARGUMENTS] = {0};
  gpucc_argument arguments[MAX_ARGUMENTS];
  size_t count = 0;
  for (const Argument *argument = row->arguments; argument->content; argument++, count++) {
    if (argument->content == AN_INT) {
      integers[count] = (int)argument->value;
      arguments[count] = (gpucc_argument)GPUCC_ARGUMENT(integers[count]);
    } else if (argument->content == A_FLOAT) {
      reals[count] = (float)argument->value;
      arguments[count] = (gpucc_argument)GPUCC_ARGUMENT(reals[count]);
    } else {
      buffers[count] = create_buffer(argument);
      arguments[count] = (gpucc_argument)GPUCC_ARGUMENT(buffers[count]);
    }
  }
  gpucc_config config = row->config;
  config.grid = (gpucc_dim3){BLOCKS_A_SIDE, config.grid.y > 1 ? BLOCKS_A_SIDE : 1, 1};
  OK(gpucc_launch(module, row->kernel, config, arguments, count));
  OK(gpucc_sync());
  for (size_t i = 0; i < count; i++) {
    OK(gpucc_free(buffers[i]));
  }
}

int main(int count, char **arguments) {
  gpucc_module module;
  OK(gpucc_module_load_file(&module, count > 1 ? arguments[1] : NULL));
  for (size_t i = 0; i < CASE_COUNT; i++) {
    run_case(module, &CASES[i]);
  }
}
