// Keeps times in memory that workers share with their parent, and sums them at the end.
#include "support/timing.h"

#include "support/diagnostic.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

enum {
  NAME_BYTES = 56,
  MAX_SPANS = 1 << 16, // A target makes about 100. Pages that are not used cost nothing.
  SHOWN_PERCENT = 3,   // A pass with less of its stage's time is among "the rest".
  KIB_PER_MIB = 1024,
};

typedef struct {
  char stage[NAME_BYTES], pass[NAME_BYTES];
  double milliseconds;
} Span;

typedef struct {
  _Atomic size_t count;
  Span spans[MAX_SPANS];
} Ledger;

typedef struct Total Total;
typedef ARRAY(Total) Totals;

struct Total {
  const char *name;
  double milliseconds;
  Totals passes;
};

static Ledger *ledger;
static double start, last_charge;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

void start_timing(void) {
  void *memory = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    report_note(NOWHERE, "there will be no time report: %s", strerror(errno));
    return;
  }
  ledger = memory;
  start = last_charge = now();
}

void charge_time(const char *stage, const char *pass) {
  if (!ledger) {
    return;
  }
  double earlier = last_charge;
  last_charge = now();
  size_t index = stage ? ledger->count++ : MAX_SPANS;
  if (index < MAX_SPANS) {
    Span *span = &ledger->spans[index];
    snprintf(span->stage, sizeof span->stage, "%s", stage);
    snprintf(span->pass, sizeof span->pass, "%s", pass ? pass : "");
    span->milliseconds = last_charge - earlier;
  }
}

static Total *add_to(Totals *totals, const char *name, double milliseconds) {
  FOR_EACH (total, *totals) {
    if (equal(total->name, name)) {
      total->milliseconds += milliseconds;
      return total;
    }
  }
  PUSH(*totals, (Total){.name = name, .milliseconds = milliseconds});
  return &totals->items[totals->count - 1];
}

static int compare_longest_first(const void *left, const void *right) {
  double first = ((const Total *)left)->milliseconds;
  double second = ((const Total *)right)->milliseconds;
  return (first < second) - (first > second);
}

static void sort(Totals *totals) {
  if (totals->count > 0) {
    qsort(totals->items, totals->count, sizeof(Total), compare_longest_first);
  }
}

static void print_stage(Total *stage) {
  fprintf(stderr, "%10.1f  %s\n", stage->milliseconds, stage->name);
  double rest = 0;
  bool has_shown = false;
  sort(&stage->passes);
  FOR_EACH (pass, stage->passes) {
    if (*pass->name && pass->milliseconds * 100 >= stage->milliseconds * SHOWN_PERCENT) {
      fprintf(stderr, "%20.1f  %s\n", pass->milliseconds, pass->name);
      has_shown = true;
    } else {
      rest += pass->milliseconds;
    }
  }
  if (has_shown) {
    fprintf(stderr, "%20.1f  the rest\n", rest);
  }
}

static long peak_mib(void) {
  struct rusage own;
  struct rusage children;
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return (own.ru_maxrss > children.ru_maxrss ? own.ru_maxrss : children.ru_maxrss) / KIB_PER_MIB;
}

void print_time_report(void) {
  if (!ledger) {
    return;
  }
  Totals stages = {0};
  for (size_t i = 0; i < ledger->count && i < MAX_SPANS; i++) {
    const Span *span = &ledger->spans[i];
    Total *stage = add_to(&stages, span->stage, span->milliseconds);
    add_to(&stage->passes, span->pass, span->milliseconds);
  }
  fputs("Milliseconds in each stage, and in its longest passes:\n", stderr);
  sort(&stages);
  FOR_EACH (stage, stages) {
    print_stage(stage);
  }
  fprintf(stderr, "%10.1f  from start to end, with %ld MiB in the largest process\n", now() - start,
          peak_mib());
}
