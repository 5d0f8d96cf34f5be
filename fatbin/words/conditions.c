// Puts a variant's conditions into words.
#include "fatbin/words/words.h"

#include <inttypes.h>

static const char *argument_name(const FatbinKernel *kernel, const FatbinCondition *condition) {
  return format("%s", fatbin_argument_name(kernel, condition->subject).text);
}

static const char *condition_text(const FatbinKernel *kernel, const FatbinCondition *condition) {
  uint32_t axis = condition->subject;
  uint64_t value = condition->value;
  switch (condition->kind) {
  case FATBIN_ARGUMENT_MULTIPLE:
    return format("%s is a multiple of %" PRIu64, argument_name(kernel, condition), value);
  case FATBIN_BLOCK_SIZE:
    return format("block.%c is %" PRIu64, "xyz"[axis], value);
  case FATBIN_BLOCK_MULTIPLE:
    return format("block.%c is a multiple of %" PRIu64, "xyz"[axis], value);
  case FATBIN_GRID_MULTIPLE:
    return format("grid.%c is a multiple of %" PRIu64, "xyz"[axis], value);
  case FATBIN_MAX_THREADS:
    return format("the grid has at most %" PRIu64 " threads along %c", value, "xyz"[axis]);
  case FATBIN_MIN_BLOCKS:
    return format("grid.%c is at least %" PRIu64 " (advice)", "xyz"[axis], value);
  case FATBIN_MAX_SHARED_BYTES:
    return format("dynamic shared memory is at most %" PRIu64 " bytes (advice)", value);
  case FATBIN_MAX_THREADS_PER_UNIT:
    return format("each compute unit gets fewer than %" PRIu64 " threads (advice)", value);
  default:
    return format("each compute unit gets at least %" PRIu64 " %s (advice)", value,
                  condition->kind == FATBIN_MIN_BLOCKS_PER_UNIT ? "blocks" : "threads");
  }
}

Strings conditions_in_words(const FatbinKernel *kernel, const FatbinVariant *variant) {
  Strings texts = {0};
  Strings pointers = {0};
  for (uint32_t i = 0; i < variant->condition_count; i++) {
    const FatbinCondition *condition = &variant->conditions[i];
    bool is_written = condition->kind == FATBIN_WRITES_APART;
    if (!fatbin_condition_is_known(kernel, condition)) {
      PUSH(texts,
           format("a condition of kind %u holds, which this version cannot test", condition->kind));
    } else if (is_written || condition->kind == FATBIN_READS_APART) {
      PUSH(pointers,
           format("%s%s", argument_name(kernel, condition), is_written ? " (written)" : ""));
    } else {
      PUSH(texts, condition_text(kernel, condition));
    }
  }
  if (pointers.count > 0) {
    PUSH(texts, format("these are apart: %s", join(&pointers, ", ")));
  }
  return texts;
}
