// Takes the first variant whose conditions hold, unless the program or its user has asked for one.
//
// Every launch comes through here. Most repeat the sizes of their kernel's last one, so a thread
// remembers which variants suit those, and has only the arguments left to test.
#include "runtime/choice.h"

#include "runtime/error.h"
#include "runtime/launch_log.h"
#include "runtime/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_KERNELS = 16 };

// What a thread has found out about a kernel's variants, for launches of one size.
typedef struct {
  uint64_t serial; // of the Variants
  gpucc_dim3 grid, block;
  size_t shared_bytes;
  CandidateSet possible; // not ruled out, whatever the arguments
  CandidateSet fitting;  // of those, the ones that are loaded and need only the right arguments
} Findings;

typedef struct {
  const char *wanted; // from variant_name, or null
  const char *last;
  Findings findings[REMEMBERED_KERNELS];
} ThreadChoice;

typedef struct {
  Variants *variants;
  const gpucc_config *config;
  const void *const *arguments;
  uint32_t owner_count; // of the pointers, from the first, that have been looked up
  PointerSet unknown;
  uintptr_t *owners; // 0 for a null or unknown pointer
} Launch;

static const Obstacle NO_OBSTACLE = {OBSTACLE_NONE, 0, 0};

static _Thread_local ThreadChoice this_thread;

static struct {
  const char *wanted; // from variant_name, or null
  bool logs;
} environment;

// ---- What the program and its user ask for ----

static void read_environment(void) {
  const char *name = getenv("GPUCC_VARIANT");
  const char *specializes = getenv("GPUCC_SPECIALIZE");
  if (specializes && means_off(specializes)) {
    environment.wanted = FATBIN_GENERAL;
  } else if (name && *name) {
    const char *lasting = variant_name(name);
    environment.wanted = lasting ? lasting : FATBIN_GENERAL;
  }
  environment.logs = means_on(getenv("GPUCC_LOG_LAUNCHES"));
}

gpucc_status gpucc_set_variant(const char *name) {
  const char *lasting = name ? variant_name(name) : NULL;
  if (name && !lasting) {
    return FAIL_HOST_MEMORY();
  }
  this_thread.wanted = lasting;
  memset(this_thread.findings, 0, sizeof this_thread.findings);
  return GPUCC_OK;
}

const char *gpucc_last_variant(void) {
  return this_thread.last ? this_thread.last : "";
}

static const char *wanted_variant(void) {
  return this_thread.wanted ? this_thread.wanted : environment.wanted;
}

// ---- Conditions on the sizes ----

static uint64_t volume(gpucc_dim3 size) {
  return (uint64_t)size.x * size.y * size.z;
}

static bool fills_device(const Launch *launch, const Candidate *candidate,
                         const FatbinCondition *condition) {
  unsigned units = launch->variants->device->info.compute_units;
  uint64_t needed = condition->value * (units > 0 ? units : 1);
  uint64_t count = volume(merged_grid(candidate, launch->config));
  uint64_t each = condition->kind == FATBIN_MIN_BLOCKS_PER_UNIT ? 1 : volume(launch->config->block);
  return __builtin_mul_overflow(count, each, &count) || count >= needed;
}

static bool allows_sizes(const Launch *launch, const Candidate *candidate,
                         const FatbinCondition *condition, bool ignores_advice) {
  const gpucc_config *config = launch->config;
  uint32_t axis = condition->subject;
  switch (condition->kind) {
  case FATBIN_BLOCK_SIZE:
    return along(config->block, axis) == condition->value;
  case FATBIN_BLOCK_MULTIPLE:
    return along(config->block, axis) % condition->value == 0;
  case FATBIN_GRID_MULTIPLE:
    return along(config->grid, axis) % condition->value == 0;
  case FATBIN_MAX_THREADS:
    return (uint64_t)along(config->grid, axis) * along(config->block, axis) <= condition->value;
  case FATBIN_MIN_BLOCKS:
    return ignores_advice || along(config->grid, axis) >= condition->value;
  case FATBIN_MIN_BLOCKS_PER_UNIT:
  case FATBIN_MIN_THREADS_PER_UNIT:
    return ignores_advice || fills_device(launch, candidate, condition);
  case FATBIN_MAX_THREADS_PER_UNIT:
    return ignores_advice || !fills_device(launch, candidate, condition);
  case FATBIN_MAX_SHARED_BYTES:
    return ignores_advice || config->shared_bytes <= condition->value;
  case FATBIN_READS_APART:
  case FATBIN_WRITES_APART:
  case FATBIN_ARGUMENT_MULTIPLE:
    return true;
  default:
    return false;
  }
}

static Obstacle test_sizes(const Launch *launch, const Candidate *candidate, bool ignores_advice) {
  if (candidate->state == CANDIDATE_NOT_UNDERSTOOD) {
    return (Obstacle){OBSTACLE_STATE, 0, 0};
  }
  const FatbinVariant *variant = candidate->function.variant;
  for (uint32_t i = 0; i < variant->condition_count; i++) {
    if (!allows_sizes(launch, candidate, &variant->conditions[i], ignores_advice)) {
      return (Obstacle){OBSTACLE_SIZES, i, 0};
    }
  }
  // Some drivers refuse such a grid, and must do so whether or not its blocks could be merged.
  uint64_t width = (uint64_t)launch->config->grid.x * launch->config->block.x;
  return is_merged(candidate) && width > UINT32_MAX ? (Obstacle){OBSTACLE_GRID_SIZE, 0, 0}
                                                    : NO_OBSTACLE;
}

// Only loading tells how many registers and how much shared memory a variant takes.
static Obstacle test_fit(const Launch *launch, Candidate *candidate) {
  if (candidate->state == CANDIDATE_UNLOADED) {
    variants_load(launch->variants, candidate);
  }
  if (candidate->state != CANDIDATE_LOADED) {
    return (Obstacle){OBSTACLE_STATE, 0, 0};
  }
  if (volume(launch->config->block) > candidate->function.max_block_threads) {
    return (Obstacle){OBSTACLE_BLOCK_SIZE, 0, 0};
  }
  size_t limit = launch->variants->device->info.max_shared_bytes;
  size_t static_bytes = candidate->function.static_shared_bytes;
  bool fits = static_bytes <= limit &&
              merged_shared_bytes(candidate, launch->config) <= limit - static_bytes;
  return fits ? NO_OBSTACLE : (Obstacle){OBSTACLE_SHARED_MEMORY, 0, 0};
}

// ---- Conditions on the arguments ----

static const unsigned char *argument_at(const Launch *launch, ArgumentPlace place) {
  return (const unsigned char *)launch->arguments[place.parameter] + place.offset;
}

static uint64_t only(uint32_t index) {
  return (uint64_t)1 << index;
}

static uint32_t first_of(uint64_t set) {
  return (uint32_t)__builtin_ctzll(set);
}

static uint64_t without_first(uint64_t set) {
  return set & (set - 1);
}

// An unknown pointer is slow to find and decides the matter, so those after it can wait.
static PointerSet find_unknown(Launch *launch, PointerSet needed) {
  Variants *variants = launch->variants;
  uint32_t index = launch->owner_count;
  PointerSet unknown = launch->unknown;
  for (; index < variants->pointer_count && !(unknown & needed); index++) {
    Pointer *pointer = &variants->pointers[index];
    uintptr_t address = 0;
    memcpy(&address, argument_at(launch, pointer->place), sizeof address);
    uintptr_t owner = address ? allocations_owner(variants->device, address, &pointer->hint) : 0;
    launch->owners[index] = owner;
    if (address && !owner) {
      unknown |= only(index);
    }
  }
  launch->owner_count = index;
  launch->unknown = unknown;
  return unknown & needed;
}

static Obstacle test_apartness(Launch *launch, const Candidate *candidate) {
  PointerSet others = candidate->apart;
  PointerSet unknown = others ? find_unknown(launch, others) : 0;
  if (unknown) {
    return (Obstacle){OBSTACLE_UNKNOWN_POINTER, first_of(unknown), 0};
  }
  for (PointerSet written = candidate->written; written; written = without_first(written)) {
    uint32_t index = first_of(written);
    uintptr_t owner = launch->owners[index];
    others &= ~only(index);
    for (PointerSet rest = owner ? others : 0; rest; rest = without_first(rest)) {
      if (launch->owners[first_of(rest)] == owner) {
        return (Obstacle){OBSTACLE_SAME_ALLOCATION, index, first_of(rest)};
      }
    }
  }
  return NO_OBSTACLE;
}

static Obstacle test_arguments(Launch *launch, const Candidate *candidate) {
  for (uint32_t i = 0; i < candidate->multiple_count; i++) {
    // The lowest byte comes first, and decides it whatever the argument's size.
    if (*argument_at(launch, candidate->multiples[i].place) & candidate->multiples[i].low_bits) {
      return (Obstacle){OBSTACLE_MULTIPLE, i, 0};
    }
  }
  return test_apartness(launch, candidate);
}

// ---- The choice ----

static bool are_equal(gpucc_dim3 left, gpucc_dim3 right) {
  return left.x == right.x && left.y == right.y && left.z == right.z;
}

static bool is_about(const Findings *findings, const Variants *variants,
                     const gpucc_config *config) {
  return findings->serial == variants->serial && are_equal(findings->grid, config->grid) &&
         are_equal(findings->block, config->block) &&
         findings->shared_bytes == config->shared_bytes;
}

__attribute__((noinline)) static Findings first_findings(const Variants *variants,
                                                         const gpucc_config *config) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_environment);
  const char *wanted = wanted_variant();
  Findings findings = {variants->serial, config->grid, config->block, config->shared_bytes, 0, 0};
  for (uint32_t i = 0; i < variants->count; i++) {
    findings.possible |= !wanted || variants->candidates[i].name == wanted ? only(i) : 0;
  }
  return findings;
}

// A variant is loaded only for a launch that would take it.
__attribute__((noinline)) static Obstacle test_afresh(Launch *launch, Findings *findings,
                                                      uint32_t index) {
  Candidate *candidate = &launch->variants->candidates[index];
  Obstacle obstacle = test_sizes(launch, candidate, wanted_variant() != NULL);
  if (obstacle.kind == OBSTACLE_NONE) {
    obstacle = test_arguments(launch, candidate);
    if (obstacle.kind != OBSTACLE_NONE) {
      return obstacle;
    }
    obstacle = test_fit(launch, candidate);
  }
  if (obstacle.kind == OBSTACLE_NONE) {
    findings->fitting |= only(index);
  } else {
    findings->possible &= ~only(index);
  }
  return obstacle;
}

static const Candidate *choose(Launch *launch, Findings *findings) {
  for (CandidateSet rest = findings->possible; rest; rest = without_first(rest)) {
    uint32_t index = first_of(rest);
    const Candidate *candidate = &launch->variants->candidates[index];
    Obstacle obstacle = findings->fitting & only(index) ? test_arguments(launch, candidate)
                                                        : test_afresh(launch, findings, index);
    if (obstacle.kind == OBSTACLE_NONE) {
      return candidate;
    }
  }
  return &launch->variants->general;
}

// Goes through the variants before the chosen one again, for the reasons.
__attribute__((noinline)) static void log_choice(Launch *launch, const Candidate *chosen) {
  const Variants *variants = launch->variants;
  LaunchLog log = {.variants = variants, .config = launch->config};
  Findings findings = first_findings(variants, launch->config);
  for (CandidateSet rest = findings.possible;
       rest && &variants->candidates[first_of(rest)] != chosen; rest = without_first(rest)) {
    uint32_t index = first_of(rest);
    launch_log_obstacle(&log, &variants->candidates[index], test_afresh(launch, &findings, index));
  }
  launch_log_print(&log, chosen, wanted_variant());
}

// It is flattened because a call would cost as much as most of the tests do.
__attribute__((flatten)) const Candidate *
choose_variant(Variants *variants, const gpucc_config *config, const void *const *arguments) {
  ThreadChoice *thread = &this_thread;
  Findings *findings = &thread->findings[variants->serial % REMEMBERED_KERNELS];
  if (!is_about(findings, variants, config)) {
    *findings = first_findings(variants, config);
  }
  uintptr_t owners[MAX_POINTERS];
  Launch launch = {variants, config, arguments, .owners = owners};
  const Candidate *chosen = choose(&launch, findings);
  if (environment.logs) {
    log_choice(&launch, chosen);
  }
  thread->last = chosen->name;
  return chosen;
}
