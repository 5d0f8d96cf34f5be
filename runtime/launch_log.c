// Says which variant a launch takes, and why not a better one.
#include "runtime/launch_log.h"

#include "runtime/output.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void say(LaunchLog *log, const char *format, ...) {
  size_t length = strlen(log->reasons);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(log->reasons + length, sizeof log->reasons - length, format, arguments);
  va_end(arguments);
}

static FatbinArgumentName argument_name(const LaunchLog *log, uint32_t subject) {
  return fatbin_argument_name(log->variants->general.function.kernel, subject);
}

static FatbinArgumentName pointer_name(const LaunchLog *log, uint32_t index) {
  return argument_name(log, log->variants->pointers[index].subject);
}

static void say_wrong_sizes(LaunchLog *log, const FatbinCondition *condition) {
  uint32_t axis = condition->subject;
  uint64_t value = condition->value;
  switch (condition->kind) {
  case FATBIN_BLOCK_SIZE:
    say(log, "block.%c is not %" PRIu64, "xyz"[axis], value);
    break;
  case FATBIN_BLOCK_MULTIPLE:
    say(log, "block.%c is not a multiple of %" PRIu64, "xyz"[axis], value);
    break;
  case FATBIN_GRID_MULTIPLE:
    say(log, "grid.%c is not a multiple of %" PRIu64, "xyz"[axis], value);
    break;
  case FATBIN_MAX_THREADS:
    say(log, "the grid has more than %" PRIu64 " threads along %c", value, "xyz"[axis]);
    break;
  case FATBIN_MIN_BLOCKS:
    say(log, "grid.%c is less than %" PRIu64, "xyz"[axis], value);
    break;
  case FATBIN_MAX_SHARED_BYTES:
    say(log, "the launch has more than %" PRIu64 " bytes of dynamic shared memory", value);
    break;
  case FATBIN_MAX_THREADS_PER_UNIT:
    say(log, "there are %" PRIu64 " threads or more for each of %u compute units", value,
        log->variants->device->info.compute_units);
    break;
  default:
    say(log, "it would leave fewer than %" PRIu64 " %s for each of %u compute units", value,
        condition->kind == FATBIN_MIN_BLOCKS_PER_UNIT ? "blocks" : "threads",
        log->variants->device->info.compute_units);
    break;
  }
}

void launch_log_obstacle(LaunchLog *log, const Candidate *candidate, Obstacle obstacle) {
  say(log, "%snot %s: ", *log->reasons ? "; " : "", candidate->name);
  switch (obstacle.kind) {
  case OBSTACLE_SIZES:
    say_wrong_sizes(log, &candidate->function.variant->conditions[obstacle.subject]);
    break;
  case OBSTACLE_MULTIPLE:
    say(log, "'%s' is not a multiple of %u",
        argument_name(log, candidate->multiples[obstacle.subject].subject).text,
        candidate->multiples[obstacle.subject].low_bits + 1);
    break;
  case OBSTACLE_UNKNOWN_POINTER:
    say(log, "'%s' is not inside an allocation from gpucc_alloc on this device",
        pointer_name(log, obstacle.subject).text);
    break;
  case OBSTACLE_SAME_ALLOCATION:
    say(log, "'%s' is written, and is in the same allocation as '%s'",
        pointer_name(log, obstacle.subject).text, pointer_name(log, obstacle.other).text);
    break;
  case OBSTACLE_GRID_SIZE:
    say(log, "the grid has more than %" PRIu32 " threads along x", UINT32_MAX);
    break;
  case OBSTACLE_BLOCK_SIZE:
    say(log, "its registers allow only %u threads in a block",
        candidate->function.max_block_threads);
    break;
  case OBSTACLE_SHARED_MEMORY:
    say(log, "it needs %zu static and %zu dynamic bytes of shared memory, and the limit is %zu",
        candidate->function.static_shared_bytes, merged_shared_bytes(candidate, log->config),
        log->variants->device->info.max_shared_bytes);
    break;
  default:
    say(log, candidate->state == CANDIDATE_REFUSED ? "the driver cannot load it"
                                                   : "this runtime cannot test its conditions");
    break;
  }
}

void launch_log_print(LaunchLog *log, const Candidate *chosen, const char *wanted) {
  if (wanted && !*log->reasons && strcmp(wanted, chosen->name) != 0) {
    say(log, "not %s: the kernel has no such variant for this device", wanted);
  }
  gpucc_dim3 grid = log->config->grid;
  gpucc_dim3 block = log->config->block;
  bool has_reasons = *log->reasons != '\0';
  output_message("gpucc: launch %s variant=%s grid=%ux%ux%u block=%ux%ux%u%s%s%s\n",
                 chosen->function.kernel->name, chosen->name, grid.x, grid.y, grid.z, block.x,
                 block.y, block.z, has_reasons ? " (" : "", log->reasons, has_reasons ? ")" : "");
}
