// Finds races, and reads of unwritten bytes, in one block's shared memory.
#ifndef RUNTIME_CPU_RACES_H
#define RUNTIME_CPU_RACES_H

#include "fatbin/cpu_image.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Races Races;

typedef struct {
  const CpuSite *site; // null if there is none
  uint32_t thread;
  bool is_write;
} Touch;

// Without an earlier touch, the later one has read what no thread has written.
typedef struct {
  Touch later, earlier;
  size_t offset;
} Hazard;

// Null if the host is out of memory.
Races *races_create(const char *memory, size_t bytes);
void races_destroy(Races *races);

void races_start_block(Races *races);
void races_open_barrier(Races *races);
void races_open_warp_barrier(Races *races, uint32_t first_thread, uint32_t lanes);
void races_note_fence(Races *races, uint32_t thread);

// An atomic or volatile read of any memory, by which a thread may learn how far another has come.
void races_note_observation(Races *races, uint32_t thread);

// Each returns whether it has found a hazard. A write is judged only once it has happened, so call
// races_settle after each access, before anything else does.
bool races_access(Races *races, const CpuSite *site, uint32_t thread, size_t offset, size_t size,
                  Hazard *hazard);
bool races_settle(Races *races, Hazard *hazard);

#endif
