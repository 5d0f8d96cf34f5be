// Usage: cpu_speed [--one-thread] [--small] FATBIN OPENCL_C [KERNEL...]
//
// Compares the kernels on gpucc's CPU device with the same ones on PoCL. Each side has all the
// cores, and a launch is timed until it has finished. With --one-thread each has one, and the
// process's own time is measured, which other programs disturb less.
#include "bench/cpu_peer.h"
#include "bench/data.h"
#include "bench/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MIN_ROUNDS = 3, MAX_ROUNDS = 51 };
static const double MILLISECONDS_FOR_A_KERNEL = 500;

typedef struct {
  const Case *row;
  Value values[MAX_ARGUMENTS];
  gpucc_argument arguments[MAX_ARGUMENTS];
} Launch;

static gpucc_module module;
static clockid_t timer = CLOCK_MONOTONIC;

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(timer, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// The CPU device's memory is the host's.
static void prepare(Launch *launch) {
  void *data[MAX_ARGUMENTS] = {0};
  for (size_t i = 0; i < argument_count(launch->row); i++) {
    const Argument *argument = &launch->row->arguments[i];
    launch->arguments[i] = describe_argument(argument, &launch->values[i]);
    if (is_buffer(argument)) {
      MUST(gpucc_alloc(&data[i], buffer_bytes(argument)));
      generate(argument, (unsigned)i + 1, data[i]);
      launch->values[i].pointer = data[i];
    }
  }
  pocl_prepare(launch->row, data);
}

static void release(const Launch *launch) {
  for (size_t i = 0; i < argument_count(launch->row); i++) {
    if (is_buffer(&launch->row->arguments[i])) {
      MUST(gpucc_free(launch->values[i].pointer));
    }
  }
  pocl_release();
}

static void run(const Launch *launch) {
  MUST(gpucc_launch(module, launch->row->kernel, launch->row->config, launch->arguments,
                    argument_count(launch->row)));
  MUST(gpucc_sync());
}

// The first launch also has PoCL compile the kernel for its size of block.
static bool outputs_agree(const Launch *launch) {
  run(launch);
  pocl_run();
  bool agree = true;
  for (size_t i = 0; i < argument_count(launch->row); i++) {
    const Argument *argument = &launch->row->arguments[i];
    if (argument->use & OUTPUT) {
      void *expected = malloc(buffer_bytes(argument));
      require(expected, "there is no memory");
      pocl_read(i, expected);
      agree &= is_close(launch->row, argument, launch->values[i].pointer, expected);
      free(expected);
    }
  }
  return agree;
}

static double measure(const Launch *launch) {
  double ours[MAX_ROUNDS];
  double theirs[MAX_ROUNDS];
  size_t rounds = 0;
  double end = milliseconds() + MILLISECONDS_FOR_A_KERNEL;
  for (; rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && milliseconds() < end); rounds++) {
    double start = milliseconds();
    run(launch);
    double middle = milliseconds();
    pocl_run();
    ours[rounds] = middle - start;
    theirs[rounds] = milliseconds() - middle;
  }
  double our_time = median(ours, rounds);
  double their_time = median(theirs, rounds);
  printf("%-20s %9.3f %9.3f %7.2f\n", launch->row->kernel, our_time, their_time,
         their_time / our_time);
  return their_time / our_time;
}

static void summarize(const char *title, double *ratios, size_t count) {
  if (count == 0) {
    return;
  }
  double logarithm = 0;
  for (size_t i = 0; i < count; i++) {
    logarithm += log(ratios[i]) / (double)count;
  }
  double middle = median(ratios, count);
  printf("%zu %s: geometric mean %.2f, median %.2f, worst %.2f\n", count, title, exp(logarithm),
         middle, ratios[0]);
}

static bool is_chosen(const Case *row, char **names) {
  bool is_named = !*names;
  for (char **name = names; *name; name++) {
    is_named |= strcmp(*name, row->kernel) == 0;
  }
  return is_named;
}

// Returns whether all outputs agree.
static bool compare(Size size, char **names) {
  static Case cases[MAX_CASES];
  double all[MAX_CASES];
  double ordinary[MAX_CASES];
  size_t count = 0;
  size_t ordinary_count = 0;
  bool all_agree = true;
  printf("%-20s %9s %9s %7s\n", "kernel", "gpucc ms", "PoCL ms", "ratio");
  for (const Case *row = cases, *end = cases + list_cases(size, cases); row < end; row++) {
    if (!is_chosen(row, names)) {
      continue;
    }
    if (!pocl_has_kernel(row->kernel)) {
      printf("%-20s left out, because PoCL cannot run it\n", row->kernel);
      continue;
    }
    Launch launch = {.row = row};
    prepare(&launch);
    if (outputs_agree(&launch)) {
      all[count++] = ordinary[ordinary_count] = measure(&launch);
      ordinary_count += !row->is_tuned;
    } else {
      printf("%-20s the outputs differ\n", row->kernel);
      all_agree = false;
    }
    release(&launch);
    fflush(stdout);
  }
  summarize("ordinary kernels", ordinary, ordinary_count);
  summarize("kernels in all", all, count);
  return all_agree;
}

int main(int argc, char **argv) {
  Size size = MIDDLE;
  int next = 1;
  for (; next < argc && argv[next][0] == '-'; next++) {
    if (strcmp(argv[next], "--small") == 0) {
      size = SMALL;
      continue;
    }
    require(strcmp(argv[next], "--one-thread") == 0, "the options are --one-thread and --small");
    setenv("GPUCC_CPU_THREADS", "1", 1);
    timer = CLOCK_PROCESS_CPUTIME_ID;
  }
  require(argc - next >= 2, "give a fat binary, and the same kernels in OpenCL C");
  setenv("GPUCC_BACKEND", "cpu", 1);
  const gpucc_device_info *info = NULL;
  MUST(gpucc_get_device_info(0, &info));
  printf("On %s, with threads: %u\n", info->name, info->compute_units);
  MUST(gpucc_module_load_file(&module, argv[next]));

  char threads[sizeof "4294967295"];
  snprintf(threads, sizeof threads, "%u", info->compute_units);
  setenv("POCL_CPU_MAX_CU_COUNT", threads, 1);
  require(pocl_open(argv[next + 1]) == info->compute_units, "PoCL has another number of threads");
  return compare(size, argv + next + 2) ? 0 : 1;
}
