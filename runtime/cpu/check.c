// Finds the object that each access of a checked kernel is meant for, and words the reports.
#include "runtime/cpu/check.h"

#include "runtime/allocations.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/races.h"
#include "runtime/error.h"
#include "runtime/reach.h"

#include <inttypes.h>
#include <string.h>

enum { REMEMBERED_BUFFERS = 8 };

typedef enum {
  PLACE_PRIVATE,
  PLACE_SHARED,
  PLACE_VARIABLE,
  PLACE_CONSTANT,
  PLACE_BUFFER
} PlaceKind;

typedef struct {
  PlaceKind kind;
  const char *name; // of a variable; null for dynamic shared memory
  uintptr_t start;
  size_t size;
} Place;

typedef struct {
  const Device *device;
  const CpuLaunch *launch;
  size_t shared_bytes, scratch_bytes;
  uintptr_t stack_top;
  Guard *guard;
  Races *races;
  const CpuObjects *objects;
  uint64_t block;
  uint32_t thread;
  Touch barrier; // the first thread to wait at the next one
  Place buffers[REMEMBERED_BUFFERS];
  size_t buffers_seen;
} Checker;

static _Thread_local Checker checker; // only workers use theirs

// ---- Reports ----

static void append_index(const char *what, uint64_t number, const uint32_t *size) {
  error_append("%s (%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", what, number % size[0],
               number / size[0] % size[1], number / size[0] / size[1]);
}

static void begin_report(const CpuSite *site, const char *fault, uint32_t thread) {
  error_set("%s: %s in ", site->place, fault);
  append_index("block", checker.block, checker.launch->grid);
  append_index(", thread", thread, checker.launch->block);
  error_append(": ");
}

static void begin_access_report(const CpuSite *site, const char *fault, size_t size) {
  begin_report(site, fault, checker.thread);
  error_append("it %s %zu byte%s at ", site->flags & CPU_WRITES ? "writes" : "reads", size,
               size == 1 ? "" : "s");
}

static void append_place(uintptr_t address, Place place) {
  error_append("offset %td of ", (ptrdiff_t)(address - place.start));
  if (place.kind == PLACE_SHARED && !place.name) {
    error_append("dynamic shared memory, of which the launch gave %zu bytes", place.size);
  } else if (place.name) {
    error_append("%s'%s', which has %zu bytes", place.kind == PLACE_SHARED ? "__shared__ " : "",
                 place.name, place.size);
  } else {
    error_append("%s of %zu bytes",
                 place.kind == PLACE_PRIVATE ? "the thread's own variable" : "a buffer",
                 place.size);
  }
}

// ---- Places ----

static bool holds(Place place, uintptr_t address, size_t size) {
  return address - place.start <= place.size && size <= place.size - (address - place.start);
}

static Place place_of(const CpuObject *object) {
  if (object->kind == CPU_GLOBAL || object->kind == CPU_CONSTANT) {
    return (Place){object->kind == CPU_GLOBAL ? PLACE_VARIABLE : PLACE_CONSTANT, object->name,
                   object->start, object->size};
  }
  bool is_dynamic = object->kind == CPU_DYNAMIC_SHARED;
  return (Place){PLACE_SHARED, is_dynamic ? NULL : object->name,
                 (uintptr_t)checker.launch->shared + object->start,
                 is_dynamic ? checker.shared_bytes - object->start : object->size};
}

// Dynamic shared memory may be empty, and still be what an address points to.
static bool find_object(uintptr_t address, Place *found) {
  for (uint64_t i = 0; i < checker.objects->count; i++) {
    *found = place_of(&checker.objects->items[i]);
    if (holds(*found, address, 1) || (!found->name && address == found->start)) {
      return true;
    }
  }
  return false;
}

// No buffer is released while a kernel runs.
static bool find_buffer(uintptr_t address, Place *found) {
  for (size_t i = 0; i < REMEMBERED_BUFFERS; i++) {
    *found = checker.buffers[i];
    if (holds(*found, address, 1)) {
      return true;
    }
  }
  Allocation allocation;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared.
  if (allocations_find_everywhere((const void *)address, checker.device->index, &allocation) == 0 ||
      !can_use(checker.device, &allocation)) {
    return false;
  }
  *found = (Place){PLACE_BUFFER, NULL, allocation.start, allocation.size};
  checker.buffers[checker.buffers_seen++ % REMEMBERED_BUFFERS] = *found;
  return true;
}

static bool find_private(uintptr_t address, Place *found) {
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  Place stack = {PLACE_PRIVATE, NULL, frame, checker.stack_top - frame};
  Place scratch = {PLACE_PRIVATE, NULL, (uintptr_t)checker.launch->scratch, checker.scratch_bytes};
  *found = holds(stack, address, 1) ? stack : scratch;
  return holds(*found, address, 1);
}

// Variables lie side by side, and a pointer from memory may be just past one, so only a base that
// is known to be a variable decides among them. A base may also have been moved outside its buffer
// on purpose, so that global indices work on a part of an array.
static bool find_place(const CpuSite *site, uintptr_t base, uintptr_t address, Place *found) {
  if (site->private_bytes > 0) {
    *found = (Place){PLACE_PRIVATE, NULL, base, site->private_bytes};
    return true;
  }
  if (site->flags & CPU_BASE_IS_OBJECT) {
    return find_object(base, found) || find_object(address, found);
  }
  return find_private(address, found) || find_object(address, found) ||
         find_buffer(address, found) || find_buffer(base, found) || find_object(base, found) ||
         find_buffer(base - 1, found);
}

static void report_stray_access(const CpuSite *site, uintptr_t base, uintptr_t address,
                                size_t size) {
  Place freed = {.kind = PLACE_BUFFER};
  if (pages_find_released(base, &freed.start, &freed.size) ||
      pages_find_released(address, &freed.start, &freed.size)) {
    begin_access_report(site, "use of freed memory", size);
    append_place(address, freed);
    error_append(" that has been freed");
  } else {
    begin_access_report(site, "invalid address", size);
    error_append("%#zx, %s", (size_t)address,
                 base == 0
                     ? "through a null pointer"
                     : "which is not in memory from gpucc_alloc; a GPU cannot use the host's");
  }
  guard_abandon(checker.guard);
}

static void check_place(const CpuSite *site, Place place, uintptr_t address, size_t size) {
  uint64_t alignment = site->alignment > 0 ? site->alignment : size;
  if (!holds(place, address, size)) {
    begin_access_report(site, "out-of-bounds access", size);
    append_place(address, place);
  } else if (address % alignment != 0) {
    begin_access_report(site, "misaligned access", size);
    append_place(address, place);
    error_append(", and the type needs a multiple of %" PRIu64, alignment);
  } else if (place.kind == PLACE_CONSTANT && (site->flags & CPU_WRITES)) {
    begin_access_report(site, "store to a constant", size);
    append_place(address, place);
  } else {
    return;
  }
  guard_abandon(checker.guard);
}

static void report_hazard(const Hazard *hazard) {
  uintptr_t address = (uintptr_t)checker.launch->shared + hazard->offset;
  Place place = {.kind = PLACE_SHARED, .start = address};
  find_object(address, &place);
  Touch earlier = hazard->earlier;
  begin_report(hazard->later.site,
               earlier.site ? "shared-memory race" : "read of unwritten shared memory",
               hazard->later.thread);
  error_append("it %s ", earlier.site && hazard->later.is_write ? "writes" : "reads");
  append_place(address, place);
  if (earlier.site) {
    append_index(", and thread", earlier.thread, checker.launch->block);
    error_append(" %s there at %s, with no barrier between", earlier.is_write ? "wrote" : "read",
                 earlier.site->place);
  } else {
    error_append(", before any thread has written there; a store or a barrier is missing");
  }
  guard_abandon(checker.guard);
}

// ---- What the kernel calls ----

static void settle(void) {
  Hazard hazard;
  if (races_settle(checker.races, &hazard)) {
    report_hazard(&hazard);
  }
}

static void start_block(const CpuObjects *objects, uint64_t block) {
  checker.objects = objects;
  checker.block = block;
  checker.barrier.site = NULL;
  races_start_block(checker.races);
}

static void resume_thread(uint32_t thread) {
  checker.thread = thread;
}

static void check_access(const CpuSite *site, const void *base, const void *pointer,
                         uint64_t size) {
  settle();
  if (size == 0) {
    return;
  }
  uintptr_t address = (uintptr_t)pointer;
  Place place;
  if (!find_place(site, (uintptr_t)base, address, &place)) {
    report_stray_access(site, (uintptr_t)base, address, size);
  }
  check_place(site, place, address, size);
  Hazard hazard;
  if (place.kind == PLACE_SHARED &&
      races_access(checker.races, site, checker.thread, address - (uintptr_t)checker.launch->shared,
                   size, &hazard)) {
    report_hazard(&hazard);
  }
  if ((site->flags & CPU_SYNCHRONIZES) && (site->flags & CPU_READS)) {
    races_note_observation(checker.races, checker.thread);
  }
}

static void reach(const CpuSite *site) {
  if (site->flags & CPU_FENCE) {
    races_note_fence(checker.races, checker.thread);
  } else if (!checker.barrier.site) {
    checker.barrier = (Touch){.site = site, .thread = checker.thread};
  } else if (checker.barrier.site != site) {
    begin_report(site, "divergent barrier", checker.thread);
    append_index("it waits here, and thread", checker.barrier.thread, checker.launch->block);
    bool is_same_line = strcmp(site->place, checker.barrier.site->place) == 0;
    error_append(" waits at %s%s", checker.barrier.site->place,
                 is_same_line ? ", in another call of the function" : "");
    guard_abandon(checker.guard);
  }
}

static void open_barrier(void) {
  checker.barrier.site = NULL;
  races_open_barrier(checker.races);
}

static void open_warp_barrier(uint32_t first_thread, uint32_t lanes) {
  races_open_warp_barrier(checker.races, first_thread, lanes);
}

const CpuChecks CHECKS = {
    .start_block = start_block,
    .resume_thread = resume_thread,
    .suspend_thread = settle,
    .access = check_access,
    .reach = reach,
    .open_barrier = open_barrier,
    .open_warp_barrier = open_warp_barrier,
};

bool check_begin(const Device *device, const CpuLaunch *launch, size_t shared_bytes,
                 size_t scratch_bytes, Guard *guard) {
  // `launch` is on the worker's stack, above the kernel's frames.
  checker = (Checker){.device = device,
                      .launch = launch,
                      .shared_bytes = shared_bytes,
                      .scratch_bytes = scratch_bytes,
                      .stack_top = (uintptr_t)launch,
                      .guard = guard,
                      .races = races_create(launch->shared, shared_bytes)};
  return checker.races != NULL;
}

void check_end(void) {
  races_destroy(checker.races);
}
