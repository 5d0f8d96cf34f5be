// Prints kernel_speed's results.
#include "bench/report.h"

#include "bench/data.h"
#include "bench/measure.h"

#include <math.h>
#include <stdio.h>

const char *const SIZE_NAMES[SIZE_COUNT] = {"large", "middle", "small"};

typedef struct {
  const char *name;
  Size size;
  bool has_ordinary, has_tuned;
} Group;

static const Group GROUPS[] = {
    {"ordinary", LARGE, true, false}, {"tuned", LARGE, false, true}, {"all", LARGE, true, true},
    {"middle", MIDDLE, true, true},   {"small", SMALL, true, true},
};

static double speed_over(const Result *result, int contender, int peer) {
  const Contender *contenders = result->contest.contenders;
  return contenders[peer].microseconds / contenders[contender].microseconds;
}

static bool is_stream(const Result *result) {
  return result->row.is_elementwise && result->size == LARGE;
}

bool needs_copy_bandwidth(const Report *report) {
  for (size_t i = 0; i < report->count; i++) {
    if (is_stream(&report->results[i])) {
      return true;
    }
  }
  return false;
}

void print_heading(const Report *report) {
  if (report->copy_bandwidth > 0) {
    printf("A copy moves %.0f GB/s\n", report->copy_bandwidth / 1e3);
  }
  printf("%-18s %-8s %-6s %9s %6s %8s %5s %-12s", "kernel", "kind", "size", "nvcc_us", "speed",
         "restrict", "copy", "variant");
  for (int program = FIRST_FATBIN + 1; program < report->program_count; program++) {
    printf(" %s", report->paths[program]);
  }
  printf("\n");
}

void print_result(const Report *report, const Result *result) {
  const Case *row = &result->row;
  const Contender *contenders = result->contest.contenders;
  printf("%-18s %-8s %-6s %9.2f %6.3f %8.3f", row->kernel, row->is_tuned ? "tuned" : "ordinary",
         SIZE_NAMES[result->size], contenders[NVCC].microseconds,
         speed_over(result, FIRST_FATBIN, NVCC), speed_over(result, FIRST_FATBIN, NVCC_RESTRICT));
  if (is_stream(result)) {
    double bandwidth = (double)bytes_moved(row) / contenders[FIRST_FATBIN].microseconds;
    printf(" %5.2f", bandwidth / report->copy_bandwidth);
  } else {
    printf(" %5s", "-");
  }
  printf(" %-12s", contenders[FIRST_FATBIN].variant);
  for (int program = FIRST_FATBIN + 1; program < report->program_count; program++) {
    printf(" %6.3f", speed_over(result, program, NVCC));
  }
  printf("\n");
}

void print_variants(const Report *report, const Result *result) {
  const Contest *contest = &result->contest;
  for (int program = FIRST_FATBIN; program < report->program_count; program++) {
    printf("variants %s %s %s", report->paths[program], result->row.kernel,
           SIZE_NAMES[result->size]);
    for (int i = report->program_count; i < contest->count; i++) {
      if (contest->contenders[i].program == program) {
        printf(" %s=%.3f", contest->contenders[i].variant, speed_over(result, i, NVCC));
      }
    }
    printf("\n");
  }
}

static void print_fault(const Report *report, const Result *result, const char *what, int number) {
  const Contender *contender = &result->contest.contenders[number];
  printf("%s %s %s %s %s\n", what, result->row.kernel, SIZE_NAMES[result->size],
         report->paths[contender->program], contender->variant);
}

bool print_faults(const Report *report, const Result *result) {
  const Contest *contest = &result->contest;
  bool has_fault = !contest->is_finished;
  if (has_fault) {
    print_fault(report, result, "FAILED", contest->running);
  }
  for (int i = 0; i < contest->count; i++) {
    if (contest->contenders[i].is_wrong) {
      print_fault(report, result, "WRONG", i);
      has_fault = true;
    }
  }
  return has_fault;
}

static bool is_in(const Group *group, const Result *result) {
  return result->contest.is_finished && result->size == group->size &&
         (result->row.is_tuned ? group->has_tuned : group->has_ordinary);
}

static void print_group(const Report *report, const Group *group, int program, int peer) {
  double speeds[MAX_CASES];
  size_t count = 0;
  double logarithms = 0;
  double worst = INFINITY;
  const char *worst_kernel = NULL;
  for (const Result *result = report->results; result < report->results + report->count; result++) {
    if (is_in(group, result)) {
      double speed = speed_over(result, program, peer);
      speeds[count++] = speed;
      logarithms += log(speed);
      if (speed < worst) {
        worst = speed;
        worst_kernel = result->row.kernel;
      }
    }
  }
  if (worst_kernel) {
    printf("  %-8s %2zu kernels: geometric mean %.3f, median %.3f, worst %.3f %s\n", group->name,
           count, exp(logarithms / (double)count), median(speeds, count), worst, worst_kernel);
  }
}

static void print_groups(const Report *report, int program, int peer) {
  printf("Speed of %s over %s\n", report->paths[program], report->paths[peer]);
  for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; i++) {
    print_group(report, &GROUPS[i], program, peer);
  }
}

void print_summary(const Report *report) {
  for (int program = FIRST_FATBIN; program < report->program_count; program++) {
    print_groups(report, program, NVCC);
  }
  print_groups(report, FIRST_FATBIN, NVCC_RESTRICT);
}
