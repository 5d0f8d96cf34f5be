// Usage: compare [--take-all] NAME.plan...
// Makes each launch of a plan with each variant in NAME.fatbin, and with NAME.reference if there is
// one. All must leave the same bits in memory as the general variant. It then says how often each
// variant was taken. With --take-all, it fails if one never was, or if a family is missing.
#include "fatbin/fatbin.h"
#include "tests/run/harness.h"
#include "tests/variants/compare/plan.h"

#include <limits.h>
#include <math.h>
#include <unistd.h>

enum { MAX_VARIANTS = 64, MAX_FILE_BYTES = 64 << 20 };

#define REFERENCE "reference"

typedef struct {
  char name[MAX_NAME_BYTES];
  unsigned kernels, offers, launches;
  const char *latest_plan; // whose fat binary has this variant
} Tally;

typedef struct {
  const char *plan;
  unsigned number; // of the launch, from 1
  gpucc_module module, reference;
  Launch launch;
} Trial;

static Tally tallies[MAX_VARIANTS];
static size_t tally_count;

// ---- Which variants there are ----

static void note_variant(const char *name, const char *plan) {
  Tally *tally = tallies;
  while (tally < tallies + tally_count && strcmp(tally->name, name) != 0) {
    tally++;
  }
  if (tally == tallies + tally_count) {
    EXPECT(tally_count++ < MAX_VARIANTS, "too many variants");
    snprintf(tally->name, sizeof tally->name, "%s", name);
  }
  tally->kernels += tally->latest_plan != plan;
  tally->latest_plan = plan;
}

static const char *beside(const char *plan, const char *extension) {
  static char path[PATH_MAX];
  const char *dot = strrchr(plan, '.');
  EXPECT(dot, "%s is not a plan", plan);
  snprintf(path, sizeof path, "%.*s.%s", (int)(dot - plan), plan, extension);
  return path;
}

static void load(Trial *trial) {
  static unsigned char bytes[MAX_FILE_BYTES];
  FILE *file = fopen(beside(trial->plan, "fatbin"), "rb");
  EXPECT(file, "%s has no fat binary", trial->plan);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  OK(gpucc_module_load(&trial->module, bytes, size));
  Fatbin fatbin;
  EXPECT(fatbin_read(&fatbin, bytes, size) == FATBIN_OK, "cannot read the fat binary");
  for (size_t i = 0; i < fatbin.variant_count; i++) {
    if (strcmp(fatbin.variants[i].name, FATBIN_GENERAL) != 0) {
      note_variant(fatbin.variants[i].name, trial->plan);
    }
  }
  fatbin_release(&fatbin);
  if (access(beside(trial->plan, REFERENCE), F_OK) == 0) {
    OK(gpucc_module_load_file(&trial->reference, beside(trial->plan, REFERENCE)));
    note_variant(REFERENCE, trial->plan);
  }
}

// ---- One launch ----

static void start_failure(const Trial *trial, const char *variant) {
  const gpucc_config *config = &trial->launch.config;
  printf("FAIL: %s: %s: launch %u, grid %ux%ux%u, block %ux%ux%u: ", trial->plan, variant,
         trial->number, config->grid.x, config->grid.y, config->grid.z, config->block.x,
         config->block.y, config->block.z);
}

static bool run(const Trial *trial, gpucc_module module, const char *variant) {
  const Launch *launch = &trial->launch;
  for (size_t i = 0; i < launch->buffer_count; i++) {
    const Buffer *buffer = &launch->buffers[i];
    OK(gpucc_copy(buffer->device, buffer->initial, buffer->size));
  }
  OK(gpucc_set_variant(variant));
  if (gpucc_launch(module, launch->kernel, launch->config, launch->arguments,
                   launch->argument_count) == GPUCC_OK &&
      gpucc_sync() == GPUCC_OK) {
    return true;
  }
  start_failure(trial, variant);
  printf("%s\n", gpucc_last_error());
  return false;
}

// The language does not say which NaN arithmetic gives.
static bool is_in_nan(Contents contents, const unsigned char *bytes, size_t offset) {
  float single = 0;
  double wide = 0;
  if (contents == FLOATS) {
    memcpy(&single, bytes + offset - offset % sizeof single, sizeof single);
  } else if (contents == DOUBLES) {
    memcpy(&wide, bytes + offset - offset % sizeof wide, sizeof wide);
  }
  return isnan(single) || isnan(wide);
}

static bool has_wanted(const Trial *trial, const char *variant, size_t index) {
  const Buffer *buffer = &trial->launch.buffers[index];
  unsigned char *got = malloc(buffer->size);
  EXPECT(got, "out of memory");
  OK(gpucc_copy(got, buffer->device, buffer->size));
  size_t i = memcmp(got, buffer->wanted, buffer->size) == 0 ? buffer->size : 0;
  while (i < buffer->size &&
         (got[i] == buffer->wanted[i] || (is_in_nan(buffer->contents, got, i) &&
                                          is_in_nan(buffer->contents, buffer->wanted, i)))) {
    i++;
  }
  if (i < buffer->size) {
    start_failure(trial, variant);
    printf("byte %ld of buffer %zu is %02x, not %02x; it was %02x\n", (long)i - CANARY_BYTES, index,
           got[i], buffer->wanted[i], buffer->initial[i]);
  }
  free(got);
  return i == buffer->size;
}

static bool has_all_wanted(const Trial *trial, const char *variant) {
  for (size_t i = 0; i < trial->launch.buffer_count; i++) {
    if (!has_wanted(trial, variant, i)) {
      return false;
    }
  }
  return true;
}

// The canaries are wanted as they were, also of the general variant.
static bool run_general(Trial *trial) {
  if (!run(trial, trial->module, FATBIN_GENERAL)) {
    return false;
  }
  for (size_t i = 0; i < trial->launch.buffer_count; i++) {
    Buffer *buffer = &trial->launch.buffers[i];
    memcpy(buffer->wanted, buffer->initial, buffer->size);
    OK(gpucc_copy(buffer->wanted + CANARY_BYTES, buffer->device + CANARY_BYTES,
                  buffer->size - CANARY_BYTES - CANARY_BYTES));
  }
  return has_all_wanted(trial, FATBIN_GENERAL);
}

static bool run_variant(const Trial *trial, Tally *tally) {
  bool is_reference = strcmp(tally->name, REFERENCE) == 0;
  if (!run(trial, is_reference ? trial->reference : trial->module, tally->name)) {
    return false;
  }
  tally->offers++;
  tally->launches += is_reference || strcmp(gpucc_last_variant(), tally->name) == 0;
  return has_all_wanted(trial, tally->name);
}

static bool run_launch(Trial *trial) {
  if (!run_general(trial)) {
    return false;
  }
  bool has_passed = true;
  for (size_t i = 0; i < tally_count; i++) {
    if (tallies[i].latest_plan == trial->plan) {
      has_passed &= run_variant(trial, &tallies[i]);
    }
  }
  return has_passed;
}

// ---- The whole run ----

static bool run_plan(const char *path) {
  static Trial trial;
  trial = (Trial){.plan = path};
  load(&trial);
  FILE *plan = fopen(path, "r");
  EXPECT(plan, "cannot read %s", path);
  bool has_passed = true;
  while (has_passed && read_launch(plan, &trial.launch)) {
    trial.number++;
    has_passed = run_launch(&trial);
    release_launch(&trial.launch);
  }
  fclose(plan);
  EXPECT(trial.number > 0, "%s has no launch", path);
  gpucc_module_unload(trial.module);
  if (trial.reference.id) {
    gpucc_module_unload(trial.reference);
  }
  if (has_passed) {
    printf("PASS: %s\n", path);
  }
  return has_passed;
}

static int compare_names(const void *first, const void *second) {
  return strcmp(((const Tally *)first)->name, ((const Tally *)second)->name);
}

// Whether a variant whose name starts so was taken.
static bool expect_taken(const char *start) {
  for (size_t i = 0; i < tally_count; i++) {
    if (tallies[i].launches > 0 && strncmp(tallies[i].name, start, strlen(start)) == 0) {
      return true;
    }
  }
  printf("FAIL: %s was never taken\n", start);
  return false;
}

static bool expect_all_taken(void) {
  static const char *const FAMILIES[] = {"apart", "aligned", "blocks", "threads"};
  bool are_taken = true;
  for (size_t i = 0; i < LENGTH(FAMILIES); i++) {
    are_taken &= expect_taken(FAMILIES[i]);
  }
  for (size_t i = 0; i < tally_count; i++) {
    are_taken &= expect_taken(tallies[i].name);
  }
  return are_taken;
}

int main(int count, char **arguments) {
  bool must_take_all = count > 1 && strcmp(arguments[1], "--take-all") == 0;
  int first = must_take_all ? 2 : 1;
  if (first >= count) {
    fprintf(stderr, "usage: compare [--take-all] NAME.plan...\n");
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  bool has_passed = true;
  for (int i = first; i < count; i++) {
    has_passed &= run_plan(arguments[i]);
  }
  qsort(tallies, tally_count, sizeof *tallies, compare_names);
  for (size_t i = 0; i < tally_count; i++) {
    printf("%s: taken in %u of %u launches of %u kernels\n", tallies[i].name, tallies[i].launches,
           tallies[i].offers, tallies[i].kernels);
  }
  has_passed &= !must_take_all || expect_all_taken();
  return has_passed ? 0 : 1;
}
