// What the runtime and the tools both need to know about a variant's conditions.
#include "fatbin/fatbin.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { AXIS_COUNT = 3, MAX_MULTIPLE = 256 };

bool fatbin_is_general(const FatbinVariant *variant) {
  return variant->condition_count == 0 && variant->merged_x == 1 && variant->merged_y == 1 &&
         strcmp(variant->name, FATBIN_GENERAL) == 0;
}

// Whether `size` bytes at `offset` are inside a struct, or start a parameter of the given kind.
static bool has_argument(const FatbinKernel *kernel, uint32_t offset, gpucc_kind kind,
                         uint32_t size) {
  const FatbinParameter *parameter = fatbin_parameter_at(kernel, offset);
  if (!parameter || size > parameter->size - (offset - parameter->offset)) {
    return false;
  }
  return parameter->kind == GPUCC_KIND_AGGREGATE ||
         (parameter->kind == kind && offset == parameter->offset);
}

bool fatbin_condition_is_known(const FatbinKernel *kernel, const FatbinCondition *condition) {
  uint32_t subject = condition->subject;
  uint64_t value = condition->value;
  switch (condition->kind) {
  case FATBIN_READS_APART:
  case FATBIN_WRITES_APART:
    return has_argument(kernel, subject, GPUCC_KIND_POINTER, sizeof(uint64_t));
  case FATBIN_ARGUMENT_MULTIPLE:
    return value > 0 && value <= MAX_MULTIPLE && (value & (value - 1)) == 0 &&
           (has_argument(kernel, subject, GPUCC_KIND_POINTER, 1) ||
            has_argument(kernel, subject, GPUCC_KIND_INTEGER, 1));
  case FATBIN_GRID_MULTIPLE:
  case FATBIN_BLOCK_MULTIPLE:
    return subject < AXIS_COUNT && value > 0;
  case FATBIN_BLOCK_SIZE:
  case FATBIN_MAX_THREADS:
  case FATBIN_MIN_BLOCKS:
    return subject < AXIS_COUNT;
  case FATBIN_MIN_BLOCKS_PER_UNIT:
  case FATBIN_MIN_THREADS_PER_UNIT:
  case FATBIN_MAX_SHARED_BYTES:
  case FATBIN_MAX_THREADS_PER_UNIT:
    return value <= UINT32_MAX;
  default:
    return false;
  }
}

static const FatbinPointer *member_pointer_at(const FatbinKernel *kernel, uint32_t offset) {
  for (uint32_t i = 0; i < kernel->member_pointer_count; i++) {
    if (kernel->member_pointers[i].offset == offset) {
      return &kernel->member_pointers[i];
    }
  }
  return NULL;
}

FatbinArgumentName fatbin_argument_name(const FatbinKernel *kernel, uint32_t subject) {
  const FatbinParameter *parameter = fatbin_parameter_at(kernel, subject);
  const FatbinPointer *member = member_pointer_at(kernel, subject);
  FatbinArgumentName name;
  if (member) {
    snprintf(name.text, sizeof name.text, "%s", member->name);
  } else if (parameter->kind == GPUCC_KIND_AGGREGATE) {
    snprintf(name.text, sizeof name.text, "%.64s+%" PRIu32, parameter->name,
             subject - parameter->offset);
  } else {
    snprintf(name.text, sizeof name.text, "%s", parameter->name);
  }
  return name;
}
