// Usage: kernel_speed NVCC_CUBIN FATBIN...
// Runs each case from nvcc's cubin and from each of gpucc's fat binaries, compares the outputs, and
// prints gpucc's speed as a ratio to nvcc's. It fails if outputs differ, and never over a time.
#include "bench/data.h"
#include "bench/peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FATBINS = 16, MIN_ROUNDS = 3, MAX_ROUNDS = 21, ENOUGH_MILLISECONDS = 30, NVCC = -1 };

typedef struct {
  const Case *row;
  CudaFunction peer;
  size_t count;
  Value values[MAX_ARGUMENTS];
  void *addresses[MAX_ARGUMENTS];
  gpucc_argument described[MAX_ARGUMENTS];
  void *initial[MAX_ARGUMENTS]; // copies of the outputs, on the device
} Run;

static gpucc_module modules[MAX_FATBINS];

// Fresh host memory is slow to touch, so a few buffers serve all cases.
static void *host_buffer(size_t number, const Argument *argument) {
  static void *buffers[MAX_ARGUMENTS + 1];
  static size_t sizes[MAX_ARGUMENTS + 1];
  if (buffer_bytes(argument) > sizes[number]) {
    free(buffers[number]);
    sizes[number] = buffer_bytes(argument);
    buffers[number] = malloc(sizes[number]);
  }
  require(buffers[number], "out of memory");
  return buffers[number];
}

static void *copy_to_device(const Argument *argument, const void *data) {
  void *buffer = NULL;
  MUST(gpucc_alloc(&buffer, buffer_bytes(argument)));
  MUST(gpucc_copy(buffer, data, buffer_bytes(argument)));
  return buffer;
}

static void prepare(Run *run) {
  run->count = argument_count(run->row);
  for (unsigned i = 0; i < run->count; i++) {
    const Argument *argument = &run->row->arguments[i];
    run->described[i] = describe_argument(argument, &run->values[i]);
    run->addresses[i] = (void *)run->described[i].value;
    if (is_buffer(argument)) {
      void *data = host_buffer(0, argument);
      generate(argument, i, data);
      run->values[i].pointer = copy_to_device(argument, data);
      run->initial[i] = argument->use & OUTPUT ? copy_to_device(argument, data) : NULL;
    }
  }
}

static void release(Run *run) {
  for (size_t i = 0; i < run->count; i++) {
    if (run->described[i].kind == GPUCC_KIND_POINTER) {
      MUST(gpucc_free(run->values[i].pointer));
      MUST(gpucc_free(run->initial[i]));
    }
  }
}

static void launch(Run *run, int contender) {
  if (contender == NVCC) {
    peer_launch(run->peer, &run->row->config, run->addresses);
  } else {
    MUST(gpucc_launch(modules[contender], run->row->kernel, run->row->config, run->described,
                      run->count));
  }
}

// Launches once on fresh outputs. nvcc goes first, and its results are kept.
static bool gives_expected_outputs(Run *run, int contender) {
  const Argument *arguments = run->row->arguments;
  for (size_t i = 0; i < run->count; i++) {
    if (arguments[i].use & OUTPUT) {
      MUST(gpucc_copy(run->values[i].pointer, run->initial[i], buffer_bytes(&arguments[i])));
    }
  }
  launch(run, contender);
  bool agrees = true;
  size_t outputs = 0;
  for (size_t i = 0; i < run->count; i++) {
    if (arguments[i].use & OUTPUT) {
      void *expected = host_buffer(++outputs, &arguments[i]);
      void *got = contender == NVCC ? expected : host_buffer(0, &arguments[i]);
      MUST(gpucc_copy(got, run->values[i].pointer, buffer_bytes(&arguments[i])));
      agrees &= is_close(run->row, &arguments[i], got, expected);
    }
  }
  return agrees;
}

// The contenders take turns, so that a drift in the clocks affects all alike. An untimed launch
// keeps the GPU busy while the timed one is queued.
static void time_all(Run *run, int fatbin_count, double *milliseconds) {
  double times[MAX_FATBINS + 1][MAX_ROUNDS] = {{0}};
  size_t rounds = 0;
  double spent = 0;
  while (rounds < MAX_ROUNDS && (rounds < MIN_ROUNDS || spent < ENOUGH_MILLISECONDS)) {
    for (int contender = NVCC; contender < fatbin_count; contender++) {
      launch(run, contender);
      timer_start();
      launch(run, contender);
      times[contender + 1][rounds] = timer_stop();
    }
    spent += times[0][rounds++];
  }
  for (int i = 0; i <= fatbin_count; i++) {
    milliseconds[i] = median(times[i], rounds);
  }
}

static bool run_case(const Case *row, const char *cubin, int fatbin_count, double *ratios) {
  Run run = {.row = row, .peer = peer_function(cubin, row->kernel)};
  prepare(&run);
  bool agrees[MAX_FATBINS];
  gives_expected_outputs(&run, NVCC);
  for (int i = 0; i < fatbin_count; i++) {
    agrees[i] = gives_expected_outputs(&run, i);
  }
  double milliseconds[MAX_FATBINS + 1] = {0};
  time_all(&run, fatbin_count, milliseconds);
  release(&run);

  bool all_agree = true;
  printf("%-22s %8.3f", row->kernel, milliseconds[0]);
  for (int i = 0; i < fatbin_count; i++) {
    ratios[i] = milliseconds[0] / milliseconds[i + 1];
    printf(" %6.3f%s", ratios[i], agrees[i] ? "" : " WRONG");
    all_agree &= agrees[i];
  }
  printf("\n");
  fflush(stdout);
  return all_agree;
}

static void print_summary(const char *title, const double *values, int count) {
  printf("%-31s", title);
  for (int i = 0; i < count; i++) {
    printf(" %6.3f", values[i]);
  }
  printf("\n");
}

int main(int count, char **arguments) {
  int fatbin_count = count - 2;
  require(fatbin_count > 0 && fatbin_count <= MAX_FATBINS, "give a cubin and 1 to 16 fat binaries");
  peer_open();
  double means[MAX_FATBINS];
  double worst[MAX_FATBINS];
  printf("%-22s %8s  speed over nvcc's of", "kernel", "nvcc, ms");
  for (int i = 0; i < fatbin_count; i++) {
    MUST(gpucc_module_load_file(&modules[i], arguments[i + 2]));
    printf(" %s", arguments[i + 2]);
    means[i] = 1;
    worst[i] = INFINITY;
  }
  printf("\n");

  static Case cases[MAX_CASES];
  size_t case_count = list_cases(LARGE, cases);
  bool all_agree = true;
  for (const Case *row = cases; row < cases + case_count; row++) {
    double ratios[MAX_FATBINS] = {0};
    all_agree &= run_case(row, arguments[1], fatbin_count, ratios);
    for (int i = 0; i < fatbin_count; i++) {
      means[i] *= pow(ratios[i], 1.0 / (double)case_count);
      worst[i] = fmin(worst[i], ratios[i]);
    }
  }
  print_summary("geometric mean", means, fatbin_count);
  print_summary("worst", worst, fatbin_count);
  return !all_agree;
}
