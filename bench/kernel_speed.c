// Usage: kernel_speed [OPTION...] NVCC_CUBIN RESTRICT_CUBIN FATBIN...
//   --kernels=saxpy,gelu  runs only these
//   --sizes=large,small   or middle
//   --variants            also times every variant, by default at all three sizes
// Prints the first fat binary's speed over each cubin's, and the other ones' over the first
// cubin's. It fails if outputs differ, and never over a time.
#include "bench/measure.h"
#include "bench/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CASE_SECONDS = 60 };

typedef struct {
  const char *kernels, *sizes; // null for all
  bool times_variants;
} Options;

// Shared with the child process that runs the cases.
typedef struct {
  Report report;
  size_t next;
  bool is_open;
} Progress;

static const char *after(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// Returns the number of the first argument that is no option.
static int parse_options(Options *options, int count, char **arguments) {
  int i = 1;
  for (; i < count && after(arguments[i], "--"); i++) {
    if (after(arguments[i], "--kernels=")) {
      options->kernels = after(arguments[i], "--kernels=");
    } else if (after(arguments[i], "--sizes=")) {
      options->sizes = after(arguments[i], "--sizes=");
    } else {
      require(strcmp(arguments[i], "--variants") == 0, "an option is unknown");
      options->times_variants = true;
    }
  }
  if (!options->sizes && !options->times_variants) {
    options->sizes = "large,small";
  }
  return i;
}

static bool is_chosen(const char *list, const char *name) {
  for (const char *item = list; item; item = strchr(item, ',')) {
    item += *item == ',';
    const char *end = after(item, name);
    if (end && (*end == ',' || *end == '\0')) {
      return true;
    }
  }
  return !list;
}

static void choose_cases(Report *report, const Options *options) {
  static Case cases[MAX_CASES];
  for (Size size = LARGE; size < SIZE_COUNT; size++) {
    size_t count = is_chosen(options->sizes, SIZE_NAMES[size]) ? list_cases(size, cases) : 0;
    for (size_t i = 0; i < count; i++) {
      if (is_chosen(options->kernels, cases[i].kernel)) {
        report->results[report->count++] = (Result){.row = cases[i], .size = size};
      }
    }
  }
  require(report->count > 0, "no case has such a name and size");
}

static void run_remaining_cases(Progress *progress, const Options *options) {
  Report *report = &progress->report;
  contest_open(report->paths, report->program_count);
  if (progress->next == 0) {
    report->copy_bandwidth = needs_copy_bandwidth(report) ? measure_copy_bandwidth() : 0;
    print_heading(report);
  }
  progress->is_open = true;
  for (; progress->next < report->count; progress->next++) {
    Result *result = &report->results[progress->next];
    alarm(MAX_CASE_SECONDS);
    contest_run(&result->contest, &result->row, options->times_variants);
    print_result(report, result);
    if (options->times_variants) {
      print_variants(report, result);
    }
  }
}

// After a kernel faults or hangs, its process cannot use the GPU again. A new one goes on from the
// next case.
static void run_cases(Progress *progress, const Options *options) {
  for (; progress->next < progress->report.count; progress->next++) {
    progress->is_open = false;
    pid_t child = fork();
    if (child == 0) {
      run_remaining_cases(progress, options);
      exit(0);
    }
    require(child > 0 && waitpid(child, NULL, 0) == child, "no process can be started");
    if (!progress->is_open) {
      return;
    }
  }
}

int main(int count, char **arguments) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  Options options = {0};
  int first_path = parse_options(&options, count, arguments);
  Progress *progress =
      mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(progress != MAP_FAILED, "out of memory");
  Report *report = &progress->report;
  report->paths = arguments + first_path;
  report->program_count = count - first_path;
  require(report->program_count > FIRST_FATBIN && report->program_count <= MAX_PROGRAMS,
          "give two cubins and 1 to 8 fat binaries");
  choose_cases(report, &options);
  run_cases(progress, &options);
  if (progress->next == 0) {
    return 1;
  }
  print_summary(report);
  bool has_fault = false;
  for (size_t i = 0; i < report->count; i++) {
    has_fault |= print_faults(report, &report->results[i]);
  }
  return has_fault;
}
