// The four address spaces. No address is valid in more than one, unless a buffer is bound to both a
// device and a constant parameter.
#include "tests/metal/common/failure.h"
#include "tests/metal/executor/run.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  FIRST_BYTES_WINDOW = 1 << 28,
  BYTES_WINDOW_BYTES = 1 << 20,
  MAX_SET_BYTES = 4096,
  BINDING_ALIGNMENT = 16, // of bytes and of threadgroup memory, and no more unless it is asked for
};

static const char *const SPACE_NAMES[] = {"thread", "device", "constant", "threadgroup"};

static const char *const SPACE_CONTENTS[] = {
    [SPACE_THREAD] = "the thread's own stack",
    [SPACE_DEVICE] = "a bound or resident buffer",
    [SPACE_CONSTANT] = "a constant argument or table",
    [SPACE_THREADGROUP] = "a threadgroup variable or buffer",
};

static void *host_pointer(uint64_t address) {
  return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

// ---- Binding ----

static void add_range(Ranges *ranges, ExecutorRange range) {
  ranges->items[ranges->count++] = range;
}

static void add_window(unsigned index, uint64_t address, uint64_t size) {
  run.windows[index] = (Window){address, size, run.group_bytes};
  run.group_bytes += (size + BINDING_ALIGNMENT - 1) / BINDING_ALIGNMENT * BINDING_ALIGNMENT;
}

static bool bind_threadgroup(const Parameter *parameter, uint64_t *address) {
  uint64_t length = run.dispatch->threadgroup_lengths[parameter->slot];
  if (length == 0 || length % BINDING_ALIGNMENT != 0 || length > EXECUTOR_THREADGROUP_BYTES) {
    return FAIL(run.error, "%s has the length %" PRIu64 " for its threadgroup memory %u",
                run.pipeline->name, length, parameter->slot);
  }
  unsigned window = run.pipeline->description->variable_count + parameter->slot;
  *address = threadgroup_address(window, BINDING_ALIGNMENT);
  add_window(window, *address, length);
  return true;
}

static ExecutorRange range_of_bytes(const Parameter *parameter, const ExecutorBinding *binding) {
  uint64_t address = FIRST_BYTES_WINDOW + (uint64_t)parameter->slot * BYTES_WINDOW_BYTES;
  address += parameter->alignment > BINDING_ALIGNMENT ? parameter->alignment : BINDING_ALIGNMENT;
  return (ExecutorRange){address, (void *)binding->bytes, binding->length, EXECUTOR_READ};
}

static bool bind_buffer(const Parameter *parameter, uint64_t *address) {
  const ExecutorBinding *binding = &run.dispatch->bindings[parameter->slot];
  ExecutorRange range = binding->buffer;
  range.usage = EXECUTOR_READ | (parameter->is_written ? EXECUTOR_WRITE : 0);
  uint64_t offset = binding->offset;
  if (binding->bytes) {
    range = range_of_bytes(parameter, binding);
    offset = 0;
  }
  *address = range.address + offset;
  const char *fault = NULL;
  if (!range.memory) {
    fault = "is not bound";
  } else if (binding->bytes && binding->length > MAX_SET_BYTES) {
    fault = "is set to more than 4096 bytes";
  } else if (offset >= range.size || range.size - offset < parameter->least_bytes) {
    fault = "is too short for its parameter";
  } else if (*address % parameter->alignment != 0) {
    fault = "is bound at an offset that is not aligned for its parameter";
  }
  add_range(parameter->space == SPACE_DEVICE ? &run.device : &run.constant, range);
  return !fault ||
         FAIL(run.error, "buffer %u of %s %s", parameter->slot, run.pipeline->name, fault);
}

static bool bind_parameters(const Description *description) {
  uint64_t threadgroup_bytes = description->threadgroup_bytes;
  for (unsigned i = 0; i < description->parameter_count; i++) {
    const Parameter *parameter = &description->parameters[i];
    if (parameter->kind != PARAMETER_BUFFER) {
      continue;
    }
    bool is_threadgroup = parameter->space == SPACE_THREADGROUP;
    if (!(is_threadgroup ? bind_threadgroup : bind_buffer)(parameter, &run.addresses[i])) {
      return false;
    }
    threadgroup_bytes += is_threadgroup ? run.dispatch->threadgroup_lengths[parameter->slot] : 0;
  }
  return threadgroup_bytes <= EXECUTOR_THREADGROUP_BYTES ||
         FAIL(run.error, "%s would have %" PRIu64 " bytes of threadgroup memory",
              run.pipeline->name, threadgroup_bytes);
}

bool bind_memory(void) {
  const Description *description = run.pipeline->description;
  run.device.items = calloc(MAX_PARAMETERS + run.dispatch->resident_count, sizeof(ExecutorRange));
  run.constant.items = calloc(MAX_PARAMETERS + description->table_count, sizeof(ExecutorRange));
  if (!run.device.items || !run.constant.items) {
    return FAIL(run.error, "out of memory");
  }
  for (unsigned i = 0; i < description->variable_count; i++) {
    add_window(i, description->variables[i].address, description->variables[i].size);
  }
  if (!bind_parameters(description)) {
    return false;
  }
  for (size_t i = 0; i < run.dispatch->resident_count; i++) {
    add_range(&run.device, run.dispatch->resident[i]);
  }
  for (unsigned i = 0; i < description->table_count; i++) {
    Table table = run.pipeline->tables[i];
    add_range(&run.constant, (ExecutorRange){table.address, host_pointer(table.address), table.size,
                                             EXECUTOR_READ});
  }
  return true;
}

// ---- Accesses ----

static bool lies_in(uint64_t address, uint64_t size, uint64_t start, uint64_t length) {
  return address - start <= length && size <= length - (address - start);
}

static void *find_in_ranges(Ranges *ranges, uint64_t address, uint64_t size, unsigned usage) {
  size_t index = ranges->last_used;
  for (size_t tried = 0; tried < ranges->count; tried++) {
    const ExecutorRange *range = &ranges->items[index];
    if (lies_in(address, size, range->address, range->size) && (range->usage & usage) == usage) {
      ranges->last_used = index;
      return (char *)range->memory + (address - range->address);
    }
    index = index + 1 == ranges->count ? 0 : index + 1;
  }
  return NULL;
}

static void *find_in_threadgroup(uint64_t address, uint64_t size) {
  uint64_t index = (address - FIRST_THREADGROUP_WINDOW) / THREADGROUP_WINDOW_BYTES;
  if (index >= sizeof run.windows / sizeof *run.windows) {
    return NULL;
  }
  const Window *window = &run.windows[index];
  return lies_in(address, size, window->address, window->size)
             ? run.current->group->memory + window->offset + (address - window->address)
             : NULL;
}

static void *find_on_stack(uint64_t address, uint64_t size) {
  uint64_t lowest = (uintptr_t)__builtin_frame_address(0);
  return lies_in(address, size, lowest, (uintptr_t)run.current->kernel_frames - lowest)
             ? host_pointer(address)
             : NULL;
}

static void *find_memory(uint64_t address, uint64_t size, Space space, unsigned usage) {
  switch (space) {
  case SPACE_THREAD:
    return find_on_stack(address, size);
  case SPACE_DEVICE:
    return find_in_ranges(&run.device, address, size, usage);
  case SPACE_CONSTANT:
    return usage & EXECUTOR_WRITE ? NULL : find_in_ranges(&run.constant, address, size, usage);
  default:
    return find_in_threadgroup(address, size);
  }
}

void *resolve_access(uint64_t address, uint64_t size, Space space, unsigned alignment,
                     unsigned usage) {
  void *memory = find_memory(address, size, space, usage);
  bool is_aligned = (address & (alignment - 1)) == 0;
  if ((memory && is_aligned) || size == 0) {
    return memory;
  }
  char access[128];
  snprintf(access, sizeof access, "%s %" PRIu64 " bytes of %s memory at %#" PRIx64,
           usage == EXECUTOR_WRITE ? "writes" : "reads", size, SPACE_NAMES[space], address);
  if (!is_aligned) {
    abandon("%s, which is not aligned to %u", access, alignment);
  }
  bool has_usages = space == SPACE_DEVICE || space == SPACE_CONSTANT;
  if (has_usages && find_memory(address, size, space, 0)) {
    abandon("%s, which is %s", access, usage == EXECUTOR_WRITE ? "read-only" : "write-only");
  }
  abandon("%s, which is not inside %s", access, SPACE_CONTENTS[space]);
}
