// Checks and times one case, as nvcc and as gpucc compiled it.
#include "bench/contest.h"

#include "bench/buffers.h"
#include "bench/peer.h"
#include "fatbin/fatbin.h"
#include "harness_kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MIN_ROUNDS = 3,
  MAX_ROUNDS = 11,
  ENOUGH_MICROSECONDS = 10000,  // of nvcc's code, over all rounds
  STEADY_MICROSECONDS = 100000, // a longer launch is timed only once
  BATCH_MICROSECONDS = 200,     // far more than the events' resolution
  MAX_BATCH = 64,
  QUEUE_MICROSECONDS = 8, // the host usually queues a launch or an event in less
  QUEUED_EVENTS = 2,
  MAX_ATTEMPTS = 4,
  STALL_STEPS_A_MICROSECOND = 500, // of four cycles each, at 2 GHz
  COPY_BYTES = 1 << 29,
};

typedef struct {
  const char *cubin_path;
  gpucc_module module;
  Fatbin fatbin;
  void *bytes; // which `fatbin` points into
} Program;

typedef struct {
  Contest *contest;
  Buffers buffers;
  CudaFunction functions[FIRST_FATBIN];
} Run;

static Program programs[MAX_PROGRAMS];
static int program_count;
static float *stall_sink;

static void load_fatbin(Program *program, const char *path) {
  MUST(gpucc_module_load_file(&program->module, path));
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, path);
  size_t size = (size_t)ftell(file);
  void *bytes = program->bytes = malloc(size);
  require(bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, size, 1, file) == 1, path);
  require(fatbin_read(&program->fatbin, bytes, size) == FATBIN_OK, path);
  fclose(file);
}

void contest_open(char *const *paths, int count) {
  peer_open();
  program_count = count;
  for (int i = 0; i < count; i++) {
    if (i < FIRST_FATBIN) {
      programs[i].cubin_path = paths[i];
    } else {
      load_fatbin(&programs[i], paths[i]);
    }
  }
  MUST(gpucc_alloc((void **)&stall_sink, sizeof *stall_sink));
}

// An untimed copy keeps the GPU busy while the timed one is queued.
double measure_copy_bandwidth(void) {
  const Case row = {.arguments = {IN(FLOATS, COPY_BYTES / 4), OUT(FLOATS, COPY_BYTES / 4)}};
  Buffers buffers;
  buffers_create(&buffers, &row);
  double times[MAX_ROUNDS];
  for (int round = 0; round < MAX_ROUNDS; round++) {
    peer_copy(buffers.values[1].pointer, buffers.values[0].pointer, COPY_BYTES);
    timer_start();
    peer_copy(buffers.values[1].pointer, buffers.values[0].pointer, COPY_BYTES);
    times[round] = 1e3 * timer_stop();
  }
  buffers_release(&buffers);
  return (double)bytes_moved(&row) / median(times, MAX_ROUNDS);
}

static void launch(Run *run, int number, int times) {
  const Contender *contender = &run->contest->contenders[number];
  Buffers *buffers = &run->buffers;
  const Case *row = buffers->row;
  run->contest->running = number;
  MUST(gpucc_set_variant(number < program_count ? NULL : contender->variant));
  for (int i = 0; i < times; i++) {
    if (contender->program < FIRST_FATBIN) {
      peer_launch(run->functions[contender->program], &row->config, buffers->addresses);
    } else if (gpucc_launch(programs[contender->program].module, row->kernel, row->config,
                            buffers->described, buffers->count) != GPUCC_OK) {
      give_up(gpucc_last_error());
    }
  }
}

// ---- Checks ----

static void launch_afresh(Run *run, int number) {
  buffers_reset(&run->buffers);
  launch(run, number, 1);
  MUST(gpucc_sync());
}

// Returns null if the launch does not meet the variant's conditions.
static Contender *launch_variant(Run *run, int program, const char *name) {
  Contest *contest = run->contest;
  require(contest->count < MAX_CONTENDERS, "there are too many variants");
  Contender *contender = &contest->contenders[contest->count];
  *contender = (Contender){.program = program};
  snprintf(contender->variant, sizeof contender->variant, "%s", name);
  launch_afresh(run, contest->count);
  if (strcmp(gpucc_last_variant(), name) != 0) {
    return NULL;
  }
  contest->count++;
  return contender;
}

static bool has_entered(const Contest *contest, int program, const char *name) {
  for (int i = program_count; i < contest->count; i++) {
    const Contender *contender = &contest->contenders[i];
    if (contender->program == program && strcmp(contender->variant, name) == 0) {
      return true;
    }
  }
  return false;
}

// The general variant must be close to nvcc's outputs, and all others must give its bits.
static void check_fatbin(Run *run, int program, const Snapshot *from_nvcc) {
  const Case *row = run->buffers.row;
  Contender *contender = launch_variant(run, program, FATBIN_GENERAL);
  require(contender, "the general variant was not taken");
  contender->is_wrong = snapshot_compare(from_nvcc, &run->buffers) == FAR;
  Snapshot general = snapshot_take(&run->buffers);
  Likeness needed = row->has_float_atomics ? CLOSE : SAME_BITS;

  contender = &run->contest->contenders[program];
  launch_afresh(run, program);
  snprintf(contender->variant, sizeof contender->variant, "%s", gpucc_last_variant());
  contender->is_wrong = snapshot_compare(&general, &run->buffers) < needed;

  const Fatbin *fatbin = &programs[program].fatbin;
  for (size_t i = 0; i < fatbin->variant_count; i++) {
    const FatbinVariant *variant = &fatbin->variants[i];
    if (strcmp(fatbin->kernels[variant->kernel].name, row->kernel) != 0 ||
        has_entered(run->contest, program, variant->name)) {
      continue;
    }
    contender = launch_variant(run, program, variant->name);
    if (contender) {
      contender->is_wrong = snapshot_compare(&general, &run->buffers) < needed;
    }
  }
  snapshot_release(&general);
}

static void check_all(Run *run) {
  launch_afresh(run, NVCC);
  Snapshot from_nvcc = snapshot_take(&run->buffers);
  buffers_reset(&run->buffers);
  require(snapshot_compare(&from_nvcc, &run->buffers) != SAME_BITS, "the case changes no output");
  launch_afresh(run, NVCC_RESTRICT);
  run->contest->contenders[NVCC_RESTRICT].is_wrong =
      snapshot_compare(&from_nvcc, &run->buffers) == FAR;
  for (int program = FIRST_FATBIN; program < program_count; program++) {
    check_fatbin(run, program, &from_nvcc);
  }
  snapshot_release(&from_nvcc);
}

// ---- Times ----

// The microseconds for each launch of a batch. A small kernel ends sooner than the host can queue
// the next, so the GPU is stalled until the whole batch is waiting.
static double time_batch(Run *run, int number, int batch) {
  int stalled = (batch + QUEUED_EVENTS) * QUEUE_MICROSECONDS;
  for (int attempt = 1;; attempt++, stalled *= 2) {
    MUST(stall_launch(gpucc_cover_1d(1, 1), stalled * STALL_STEPS_A_MICROSECOND, stall_sink));
    double start = host_microseconds();
    timer_start();
    launch(run, number, batch);
    bool was_in_time = host_microseconds() - start + QUEUE_MICROSECONDS < stalled;
    double microseconds = 1e3 * timer_stop() / batch;
    if (was_in_time || attempt == MAX_ATTEMPTS) {
      return microseconds;
    }
  }
}

// The contenders take turns, so that a drift in the clocks affects all alike.
static void time_all(Run *run, int count) {
  static double times[MAX_CONTENDERS][MAX_ROUNDS];
  double estimate = time_batch(run, NVCC, 1);
  int batch = (int)fmin(ceil(BATCH_MICROSECONDS / estimate), MAX_BATCH);
  int fewest = estimate > STEADY_MICROSECONDS ? 1 : MIN_ROUNDS;
  size_t rounds = (size_t)fmin(fmax(ENOUGH_MICROSECONDS / estimate, fewest), MAX_ROUNDS);
  for (size_t round = 0; round < rounds; round++) {
    for (int i = 0; i < count; i++) {
      times[i][round] = time_batch(run, i, batch);
    }
  }
  for (int i = 0; i < count; i++) {
    run->contest->contenders[i].microseconds = median(times[i], rounds);
  }
}

void contest_run(Contest *contest, const Case *row, bool times_variants) {
  Run run = {.contest = contest};
  for (int program = 0; program < program_count; program++) {
    contest->contenders[contest->count++].program = program;
    if (program < FIRST_FATBIN) {
      run.functions[program] = peer_function(programs[program].cubin_path, row->kernel);
    }
  }
  buffers_create(&run.buffers, row);
  check_all(&run);
  time_all(&run, times_variants ? contest->count : program_count);
  buffers_release(&run.buffers);
  contest->is_finished = true;
}
