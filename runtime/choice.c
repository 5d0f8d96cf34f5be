// Takes the first variant whose conditions hold, unless the program or its user has asked for one.
// Every launch comes through here, so the usual path takes no lock and makes no call into libc.
#include "runtime/choice.h"

#include "runtime/error.h"
#include "runtime/launch_log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Variants *variants;
  const gpucc_config *config;
  const void *const *arguments;
  bool heeds_advice;
  PointerSet looked_up;
  const AllocationNode **owners; // of those that are looked up; null for a null or unknown pointer
  PointerSet unknown;
} Launch;

typedef struct {
  const char *wanted; // from variant_name, or null
  const char *last;
} ThreadChoice;

static _Thread_local ThreadChoice this_thread;

static struct {
  atomic_bool is_read;
  const char *wanted; // from variant_name, or null
  bool logs;
} environment;

// ---- What the program and its user ask for ----

static bool is_set_to(const char *variable, const char *value) {
  const char *setting = getenv(variable);
  return setting && strcmp(setting, value) == 0;
}

static void read_environment(void) {
  const char *name = getenv("GPUCC_VARIANT");
  if (is_set_to("GPUCC_SPECIALIZE", "0")) {
    environment.wanted = FATBIN_GENERAL;
  } else if (name && *name) {
    const char *lasting = variant_name(name);
    environment.wanted = lasting ? lasting : FATBIN_GENERAL;
  }
  environment.logs = is_set_to("GPUCC_LOG_LAUNCHES", "1");
  environment.is_read = true;
}

gpucc_status gpucc_set_variant(const char *name) {
  const char *lasting = name ? variant_name(name) : NULL;
  if (name && !lasting) {
    return FAIL_HOST_MEMORY();
  }
  this_thread.wanted = lasting;
  return GPUCC_OK;
}

const char *gpucc_last_variant(void) {
  return this_thread.last ? this_thread.last : "";
}

// ---- Conditions ----

static const unsigned char *argument_at(const Launch *launch, ArgumentPlace place) {
  return (const unsigned char *)launch->arguments[place.parameter] + place.offset;
}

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

static bool passes(const Launch *launch, const Candidate *candidate, const Test *test) {
  const gpucc_config *config = launch->config;
  uint32_t axis = test->condition.subject;
  uint64_t value = test->condition.value;
  switch (test->condition.kind) {
  case FATBIN_ARGUMENT_MULTIPLE:
    // The lowest byte comes first, and decides it whatever the argument's size.
    return (*argument_at(launch, test->place) & (value - 1)) == 0;
  case FATBIN_BLOCK_SIZE:
    return along(config->block, axis) == value;
  case FATBIN_BLOCK_MULTIPLE:
    return along(config->block, axis) % value == 0;
  case FATBIN_GRID_MULTIPLE:
    return along(config->grid, axis) % value == 0;
  case FATBIN_MAX_THREADS:
    return (uint64_t)along(config->grid, axis) * along(config->block, axis) <= value;
  case FATBIN_MIN_BLOCKS:
    return along(config->grid, axis) >= value;
  default:
    return fills_device(launch, candidate, &test->condition);
  }
}

static uint32_t first_of(PointerSet set) {
  return (uint32_t)__builtin_ctzll(set);
}

static PointerSet without_first(PointerSet set) {
  return set & (set - 1);
}

// A pointer that is unknown decides the matter, so those after it can wait.
static void look_up(Launch *launch, PointerSet pointers) {
  for (PointerSet rest = pointers & ~launch->looked_up; rest && !(launch->unknown & pointers);
       rest = without_first(rest)) {
    uint32_t index = first_of(rest);
    Pointer *pointer = &launch->variants->pointers[index];
    uintptr_t address = 0;
    memcpy(&address, argument_at(launch, pointer->place), sizeof address);
    const AllocationNode *owner =
        address ? allocations_owner(launch->variants->device, address, &pointer->hint) : NULL;
    launch->owners[index] = owner;
    launch->looked_up |= (PointerSet)1 << index;
    launch->unknown |= (PointerSet)(address && !owner) << index;
  }
}

static Obstacle find_overlap(Launch *launch, const Candidate *candidate) {
  look_up(launch, candidate->apart);
  if (launch->unknown & candidate->apart) {
    return (Obstacle){OBSTACLE_UNKNOWN_POINTER, first_of(launch->unknown & candidate->apart), 0};
  }
  PointerSet others = candidate->apart;
  for (PointerSet written = candidate->written; written; written = without_first(written)) {
    uint32_t index = first_of(written);
    const AllocationNode *owner = launch->owners[index];
    others &= ~((PointerSet)1 << index);
    for (PointerSet rest = others; owner && rest; rest = without_first(rest)) {
      if (launch->owners[first_of(rest)] == owner) {
        return (Obstacle){OBSTACLE_SAME_ALLOCATION, index, first_of(rest)};
      }
    }
  }
  return (Obstacle){OBSTACLE_NONE, 0, 0};
}

// ---- The choice ----

// Only loading tells how many registers and how much shared memory a variant takes.
static ObstacleKind find_misfit(const Launch *launch, Candidate *candidate) {
  const gpucc_config *config = launch->config;
  // Some drivers refuse such a grid, and must do so whether or not its blocks could be merged.
  if (is_merged(candidate) && (uint64_t)config->grid.x * config->block.x > UINT32_MAX) {
    return OBSTACLE_GRID_SIZE;
  }
  if (candidate->state == CANDIDATE_UNLOADED) {
    variants_load(launch->variants, candidate);
  }
  if (candidate->state != CANDIDATE_LOADED) {
    return OBSTACLE_STATE;
  }
  if (volume(config->block) > candidate->function.max_block_threads) {
    return OBSTACLE_BLOCK_SIZE;
  }
  size_t limit = launch->variants->device->info.max_shared_bytes;
  size_t static_bytes = candidate->function.static_shared_bytes;
  return static_bytes > limit || merged_shared_bytes(candidate, config) > limit - static_bytes
             ? OBSTACLE_SHARED_MEMORY
             : OBSTACLE_NONE;
}

static Obstacle find_obstacle(Launch *launch, Candidate *candidate) {
  if (candidate->state == CANDIDATE_NOT_UNDERSTOOD) {
    return (Obstacle){OBSTACLE_STATE, 0, 0};
  }
  for (uint32_t i = launch->heeds_advice ? 0 : candidate->advice_count; i < candidate->test_count;
       i++) {
    if (!passes(launch, candidate, &candidate->tests[i])) {
      return (Obstacle){OBSTACLE_TEST, i, 0};
    }
  }
  Obstacle obstacle = find_overlap(launch, candidate);
  if (obstacle.kind == OBSTACLE_NONE) {
    obstacle.kind = find_misfit(launch, candidate);
  }
  return obstacle;
}

// `log` may be null.
static const Candidate *choose(Launch *launch, const char *wanted, LaunchLog *log) {
  Variants *variants = launch->variants;
  for (uint32_t i = 0; i < variants->count; i++) {
    Candidate *candidate = &variants->candidates[i];
    if (wanted && candidate->name != wanted) {
      continue;
    }
    Obstacle obstacle = find_obstacle(launch, candidate);
    if (obstacle.kind == OBSTACLE_NONE) {
      return candidate;
    }
    if (log) {
      launch_log_obstacle(log, candidate, obstacle);
    }
  }
  return &variants->general;
}

static const Candidate *choose_aloud(Launch *launch, const char *wanted) {
  LaunchLog log = {.variants = launch->variants, .config = launch->config};
  const Candidate *chosen = choose(launch, wanted, &log);
  launch_log_print(&log, chosen, wanted);
  return chosen;
}

const Candidate *choose_variant(Variants *variants, const gpucc_config *config,
                                const void *const *arguments) {
  if (!environment.is_read) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
  }
  ThreadChoice *thread = &this_thread;
  const char *wanted = thread->wanted ? thread->wanted : environment.wanted;
  const AllocationNode *owners[MAX_POINTERS];
  Launch launch = {variants, config, arguments, .heeds_advice = !wanted, .owners = owners};
  const Candidate *chosen =
      environment.logs ? choose_aloud(&launch, wanted) : choose(&launch, wanted, NULL);
  thread->last = chosen->name;
  return chosen;
}
