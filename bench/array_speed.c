// The speed of libgpucc-array beside CUB and beside a copy, at 2^26 elements.
// Usage: array_speed [GROUP...]
#include "bench/array_contest.h"

#include <string.h>

static const struct {
  const char *name, *peer;
  void (*run_cases)(void);
} groups[] = {
    {"reduce", "CUB", time_reductions},
    {"reduce-short", "copy", time_short_reductions},
    {"reduce-axes", "copy", time_reductions_along_axes},
    {"elementwise", "copy", time_elementwise},
    {"layouts", "copy", time_awkward_layouts},
    {"own", "copy", time_own_operations},
    {"random", "copy", time_random_numbers},
    {"scan", "CUB", time_scans},
    {"scan-axes", "copy", time_scans_along_axes},
    {"sort", "CUB", time_sorts},
    {"sort-skewed", "CUB", time_skewed_sorts},
};
enum { GROUPS = sizeof groups / sizeof *groups };

static void run_named(const char *name) {
  for (int i = 0; i < GROUPS; i++) {
    if (strcmp(name, groups[i].name) == 0) {
      run_group(name, groups[i].peer, groups[i].run_cases);
      return;
    }
  }
  give_up("there is no group of that name");
}

int main(int argc, char **argv) {
  print_device();
  for (int i = 0; i < (argc > 1 ? argc - 1 : GROUPS); i++) {
    run_named(argc > 1 ? argv[i + 1] : groups[i].name);
  }
}
