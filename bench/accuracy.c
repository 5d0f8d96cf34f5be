// Usage: accuracy FATBIN...
// Prints the largest error of each maths function in ulps, as the table of docs/maths.md. Each fat
// binary gives a column for the first GPU, and the last also one for the CPU. The arguments of each
// largest error go to standard error.
#include "tests/run/maths/measure.h"

enum { SAMPLES = 1 << 17, MAX_COLUMNS = 4 };

typedef struct {
  int device;
  gpucc_module module;
  Sample *samples;
  Outcome *outcomes;
} Column;

static Sample samples[SAMPLES];
static Outcome outcomes[SAMPLES];
static Long wanted[TYPE_COUNT][SAMPLES];

static Column open_column(const char *path, int device) {
  Column column = {.device = device};
  OK(gpucc_set_device(device));
  OK(gpucc_module_load_file(&column.module, path));
  column.samples = UPLOAD(samples);
  column.outcomes = OUTPUT(outcomes);
  printf(" %s, %s |", strrchr(path, '/') ? strrchr(path, '/') + 1 : path, device_info()->name);
  return column;
}

static void run(const Function *function, const Column *column) {
  const gpucc_argument arguments[] = {GPUCC_ARGUMENT(column->samples),
                                      GPUCC_ARGUMENT(column->outcomes)};
  OK(gpucc_set_device(column->device));
  for (Type type = NARROW; type < TYPE_COUNT; type++) {
    char kernel[64];
    snprintf(kernel, sizeof kernel, "test_%s%s", function->name, type == WIDE ? "" : "f");
    OK(gpucc_launch(column->module, kernel, gpucc_cover_1d(SAMPLES, 128), arguments,
                    LENGTH(arguments)));
  }
  DOWNLOAD(outcomes, column->outcomes);
}

static double largest_error(const Function *function, Type type) {
  double largest = 0;
  size_t worst = 0;
  for (size_t i = 0; i < SAMPLES; i++) {
    double got = result_of(&outcomes[i], type);
    double error = error_in_ulps(function, &samples[i], type, got, wanted[type][i]);
    if (error > largest) {
      largest = error;
      worst = i;
    }
  }
  if (largest > 0) {
    print_call(function, &samples[worst], type);
    fprintf(stderr, ", is %.17g, not %.17Lg: %g ulps\n", result_of(&outcomes[worst], type),
            wanted[type][worst], largest);
  }
  return largest;
}

static void print_row(const Function *function, const Column *columns, size_t column_count) {
  for (size_t i = 0; i < SAMPLES; i++) {
    wanted[NARROW][i] = function->reference(&samples[i], NARROW);
    wanted[WIDE][i] = function->reference(&samples[i], WIDE);
  }
  printf("| `%s` |", function->name);
  for (size_t i = 0; i < column_count; i++) {
    run(function, &columns[i]);
    double narrow = largest_error(function, NARROW);
    printf(" %.1f / %.1f |", narrow, largest_error(function, WIDE));
  }
  printf(" %g / %g |\n", function->bounds[NARROW], function->bounds[WIDE]);
}

int main(int argc, char **argv) {
  EXPECT(argc > 1 && argc <= MAX_COLUMNS, "usage: accuracy FATBIN...");
  for (size_t i = 0; i < SAMPLES; i++) {
    samples[i] = make_sample(i);
  }
  Column columns[MAX_COLUMNS];
  size_t column_count = 0;
  int cpu = gpucc_device_count() - 1;
  printf("| Function |");
  for (int i = 1; i < argc && cpu > 0; i++) {
    columns[column_count++] = open_column(argv[i], 0);
  }
  columns[column_count++] = open_column(argv[argc - 1], cpu);
  printf(" Bound |\n|---|---|");
  for (size_t i = 0; i < column_count; i++) {
    printf("---|");
  }
  printf("\n");
  for (size_t i = 0; i < LENGTH(FUNCTIONS); i++) {
    print_row(&FUNCTIONS[i], columns, column_count);
  }
}
