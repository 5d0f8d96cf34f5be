// Each byte remembers two writes and two reads. Every event has a time, and an earlier access
// is ordered before a thread's next one by
//
// - a block barrier since;
// - a chain of __syncwarp calls since, which a clock for each pair of lanes tracks; or
// - a fence in its warp since, if the later thread's warp has also made an atomic or volatile read
//   since. That is looser than the truth, and lets locks and flags pass.
//
// Time only grows, so nothing is cleared between blocks.
#include "runtime/cpu/races.h"

#include <stdlib.h>
#include <string.h>

enum { WARP_SIZE = 32, MAX_WARPS = CPU_MAX_BLOCK_THREADS / WARP_SIZE, MAX_COMPARED_BYTES = 64 };

typedef struct {
  const CpuSite *site;
  uint64_t time : 48, thread : 15;
  bool is_repeat : 1; // a write of the value that another thread had just written
} Event;

typedef struct {
  Event writes[2]; // the last, and the last that was not atomic or volatile
  Event reads[2];  // the later first
} Cell;

struct Races {
  const char *memory;
  uint64_t now, block_start, last_barrier;
  uint64_t last_fence[MAX_WARPS], last_observation[MAX_WARPS];
  uint64_t ordered_after[CPU_MAX_BLOCK_THREADS][WARP_SIZE];
  // A write that is a hazard unless it leaves these bytes as they are.
  struct {
    Hazard hazard;
    size_t offset, size;
    char bytes[MAX_COMPARED_BYTES];
  } suspect;
  Cell cells[];
};

Races *races_create(const char *memory, size_t bytes) {
  Races *races = calloc(1, sizeof *races + bytes * sizeof(Cell));
  if (races) {
    races->memory = memory;
  }
  return races;
}

void races_destroy(Races *races) {
  free(races);
}

void races_start_block(Races *races) {
  races->block_start = races->last_barrier = ++races->now;
}

void races_open_barrier(Races *races) {
  races->last_barrier = ++races->now;
}

void races_open_warp_barrier(Races *races, uint32_t first_thread, uint32_t lanes) {
  uint64_t (*clocks)[WARP_SIZE] = &races->ordered_after[first_thread];
  uint64_t merged[WARP_SIZE] = {0};
  races->now++;
  for (int member = 0; member < WARP_SIZE; member++) {
    for (int lane = 0; (lanes >> member & 1) && lane < WARP_SIZE; lane++) {
      uint64_t time = lane == member ? races->now : clocks[member][lane];
      merged[lane] = time > merged[lane] ? time : merged[lane];
    }
  }
  for (int member = 0; member < WARP_SIZE; member++) {
    if (lanes >> member & 1) {
      memcpy(clocks[member], merged, sizeof merged);
    }
  }
}

void races_note_fence(Races *races, uint32_t thread) {
  races->last_fence[thread / WARP_SIZE] = ++races->now;
}

void races_note_observation(Races *races, uint32_t thread) {
  races->last_observation[thread / WARP_SIZE] = ++races->now;
}

static bool is_ordered(const Races *races, Event earlier, uint32_t thread) {
  uint32_t warp = earlier.thread / WARP_SIZE;
  return earlier.time < races->last_barrier || earlier.thread == thread ||
         (warp == thread / WARP_SIZE &&
          earlier.time < races->ordered_after[thread][earlier.thread % WARP_SIZE]) ||
         (earlier.time < races->last_fence[warp] &&
          earlier.time < races->last_observation[thread / WARP_SIZE]);
}

static bool conflicts(const Races *races, Event earlier, Event later) {
  return !is_ordered(races, earlier, later.thread) &&
         !(earlier.is_repeat && !(later.site->flags & CPU_WRITES)) &&
         !(earlier.site->flags & later.site->flags & CPU_SYNCHRONIZES);
}

static Touch find_conflict(const Races *races, const Cell *cell, Event event) {
  for (int i = 0; i < 2; i++) {
    if (conflicts(races, cell->writes[i], event)) {
      return (Touch){cell->writes[i].site, cell->writes[i].thread, true};
    }
  }
  for (int i = 0; (event.site->flags & CPU_WRITES) && i < 2; i++) {
    if (conflicts(races, cell->reads[i], event)) {
      return (Touch){cell->reads[i].site, cell->reads[i].thread, false};
    }
  }
  return (Touch){0};
}

// A write must be ordered after every read. Of those that it may not be, one from another warp is
// the best to keep, because no __syncwarp will order it.
static void note_read(const Races *races, Cell *cell, Event event) {
  bool keeps_older = !is_ordered(races, cell->reads[1], event.thread) &&
                     cell->reads[1].thread / WARP_SIZE != event.thread / WARP_SIZE;
  if (!keeps_older && !is_ordered(races, cell->reads[0], event.thread)) {
    cell->reads[1] = cell->reads[0];
  }
  cell->reads[0] = event;
}

// Threads that all store one value, as in `found = 1`, do each other no harm.
static bool defer(Races *races, const Hazard *hazard, size_t offset, size_t size) {
  if ((hazard->later.site->flags & CPU_READS) || size > MAX_COMPARED_BYTES) {
    return false;
  }
  races->suspect.hazard = *hazard;
  races->suspect.offset = offset;
  races->suspect.size = size;
  memcpy(races->suspect.bytes, races->memory + offset, size);
  return true;
}

bool races_access(Races *races, const CpuSite *site, uint32_t thread, size_t offset, size_t size,
                  Hazard *hazard) {
  Event event = {site, ++races->now, thread, false};
  *hazard = (Hazard){.later = {site, thread, (site->flags & CPU_WRITES) != 0}};
  size_t unwritten = 0;
  for (size_t byte = offset; byte < offset + size; byte++) {
    Cell *cell = &races->cells[byte];
    bool is_unwritten = cell->writes[0].time < races->block_start;
    if (!hazard->earlier.site) {
      hazard->earlier = find_conflict(races, cell, event);
      hazard->offset = hazard->earlier.site || unwritten == 0 ? byte : hazard->offset;
    }
    unwritten += is_unwritten;
    if (site->flags & CPU_WRITES) {
      cell->writes[0] = event;
      cell->writes[1] = site->flags & CPU_SYNCHRONIZES ? cell->writes[1] : event;
    } else {
      note_read(races, cell, event);
    }
  }
  if (hazard->earlier.site) {
    return !defer(races, hazard, offset, size);
  }
  bool needs_values = (site->flags & (CPU_READS | CPU_KEEPS_BITS)) == CPU_READS;
  return needs_values && unwritten >= (site->flags & CPU_COPIES ? size : 1);
}

bool races_settle(Races *races, Hazard *hazard) {
  size_t size = races->suspect.size;
  races->suspect.size = 0;
  if (size == 0) {
    return false;
  }
  *hazard = races->suspect.hazard;
  // Each of those threads may then read the value back.
  for (Cell *cell = &races->cells[races->suspect.offset];
       cell < &races->cells[races->suspect.offset + size]; cell++) {
    cell->writes[0].is_repeat = cell->writes[1].is_repeat = hazard->earlier.is_write;
  }
  return memcmp(races->suspect.bytes, races->memory + races->suspect.offset, size) != 0;
}
