// Free blocks are in lists by size, four for each doubling, so a good fit is found in a bounded
// time. Neighbours on one shelf are joined as they are freed. A stream takes in the common ones
// only if it needs them, because the others lose them by that.
#include "runtime/pool/blocks.h"

#include "runtime/numbers.h"
#include "runtime/tree.h"

#include <limits.h>
#include <stdlib.h>

enum {
  SEGMENT_UNIT = 2 << 20, // a large page, on NVIDIA's and AMD's GPUs
  MAX_SMALL_BYTES = SEGMENT_UNIT / 2,
  BIN_STEP_BITS = 2,
  MAX_PROBES = 16, // in a list whose blocks may be too small
};

// The bins of each class start here.
static const size_t FIRST_BIN_BYTES[SIZE_CLASSES] = {ALLOCATION_ALIGNMENT, MAX_SMALL_BYTES};

struct Block {
  char *start;
  size_t bytes;
  Range *segment;
  unsigned size_class;
  Block *lower, *higher; // its neighbours in the segment

  // Null, and the rest meaningless, while it is allocated.
  Shelf *shelf;
  Block *next, *previous;
  uint64_t free_number; // the latest on its shelf that has added to it
};

typedef struct {
  Shelf common;
  Range *segments;
  gpucc_pool_statistics statistics;
} Pool;

static Pool pools[MAX_DEVICES];
static Block *spare_blocks; // linked through `next`

static size_t block_bytes(size_t bytes) {
  return round_up(bytes + ALLOCATION_GAP, ALLOCATION_ALIGNMENT);
}

static unsigned class_of(size_t bytes) {
  return block_bytes(bytes) > MAX_SMALL_BYTES;
}

// A gap follows the segment, which fills its last page.
size_t blocks_segment_bytes(size_t bytes) {
  return round_up(block_bytes(bytes) + ALLOCATION_GAP, SEGMENT_UNIT) - ALLOCATION_GAP;
}

static Block *new_block(void) {
  Block *block = spare_blocks;
  spare_blocks = block ? block->next : NULL;
  return block ? block : malloc(sizeof *block);
}

static void drop_block(Block *block) {
  block->next = spare_blocks;
  spare_blocks = block;
}

void blocks_release_spares(void) {
  while (spare_blocks) {
    free(new_block());
  }
}

// ---- Shelves ----

static unsigned floor_log2(size_t number) {
  return sizeof(long long) * CHAR_BIT - 1 - (unsigned)__builtin_clzll(number);
}

static unsigned bin_of(unsigned size_class, size_t bytes) {
  if (bytes < FIRST_BIN_BYTES[size_class]) {
    return 0;
  }
  unsigned doublings = floor_log2(bytes / FIRST_BIN_BYTES[size_class]);
  unsigned step = (bytes >> (floor_log2(bytes) - BIN_STEP_BITS)) % (1U << BIN_STEP_BITS);
  unsigned bin = (doublings << BIN_STEP_BITS) + step;
  return bin < BIN_COUNT ? bin : BIN_COUNT - 1;
}

static void shelve(Shelf *shelf, Block *block) {
  Bins *bins = &shelf->bins[block->size_class];
  unsigned bin = bin_of(block->size_class, block->bytes);
  block->shelf = shelf;
  block->previous = NULL;
  block->next = bins->lists[bin];
  if (block->next) {
    block->next->previous = block;
  }
  bins->lists[bin] = block;
  bins->filled |= (uint64_t)1 << bin;
}

static void unshelve(Block *block) {
  Bins *bins = &block->shelf->bins[block->size_class];
  unsigned bin = bin_of(block->size_class, block->bytes);
  *(block->previous ? &block->previous->next : &bins->lists[bin]) = block->next;
  if (block->next) {
    block->next->previous = block->previous;
  }
  if (!bins->lists[bin]) {
    bins->filled &= ~((uint64_t)1 << bin);
  }
  block->shelf = NULL;
}

static Block *find_fit(const Shelf *shelf, size_t bytes) {
  unsigned size_class = class_of(bytes);
  const Bins *bins = &shelf->bins[size_class];
  size_t needed = block_bytes(bytes);
  unsigned bin = bin_of(size_class, needed);
  Block *block = bins->lists[bin];
  for (int probes = 0; block && probes < MAX_PROBES; probes++, block = block->next) {
    if (block->bytes >= needed) {
      return block;
    }
  }
  uint64_t larger = bins->filled >> bin >> 1;
  return larger ? bins->lists[bin + 1 + (unsigned)__builtin_ctzll(larger)] : NULL;
}

// ---- Allocating ----

// If the host is out of memory, the rest stays with the block.
static void cut(Block *block, size_t bytes, Shelf *shelf) {
  Block *rest = block->bytes > bytes ? new_block() : NULL;
  if (!rest) {
    return;
  }
  *rest = *block;
  rest->start += bytes;
  rest->bytes -= bytes;
  rest->lower = block;
  if (rest->higher) {
    rest->higher->lower = rest;
  }
  block->higher = rest;
  block->bytes = bytes;
  shelve(shelf, rest);
}

static void add_with_peak(size_t *amount, size_t *peak, size_t bytes) {
  *amount += bytes;
  *peak = *amount > *peak ? *amount : *peak;
}

static Block *hand_out(Pool *pool, Block *block, Shelf *shelf, size_t bytes) {
  cut(block, block_bytes(bytes), shelf);
  pool->statistics.allocations++;
  add_with_peak(&pool->statistics.used_bytes, &pool->statistics.peak_used_bytes, bytes);
  return block;
}

Block *blocks_take(const Device *device, Shelf *shelf, size_t bytes) {
  Pool *pool = &pools[device->index];
  Block *block = find_fit(shelf, bytes);
  block = block ? block : find_fit(&pool->common, bytes);
  if (!block) {
    return NULL;
  }
  Shelf *source = block->shelf;
  unshelve(block);
  return hand_out(pool, block, source, bytes);
}

static void add_segment(Pool *pool, Range *segment) {
  tree_insert(&pool->segments, segment);
  add_with_peak(&pool->statistics.reserved_bytes, &pool->statistics.peak_reserved_bytes,
                segment->size + ALLOCATION_GAP);
}

Block *blocks_take_new(const Device *device, Segment segment, size_t bytes) {
  Pool *pool = &pools[device->index];
  Range *range = malloc(sizeof *range);
  Block *block = range ? new_block() : NULL;
  if (!block) {
    free(range);
    return NULL;
  }
  *range = (Range){.start = (uintptr_t)segment.start, .size = segment.bytes};
  *block = (Block){segment.start, segment.bytes, range, .size_class = class_of(bytes),
                   .free_number = ++pool->common.frees};
  add_segment(pool, range);
  pool->statistics.driver_allocations++;
  return hand_out(pool, block, &pool->common, bytes);
}

void *block_start(const Block *block) {
  return block->start;
}

// ---- Freeing ----

// The neighbours that a block may take in.
typedef struct {
  const Shelf *shelf, *other_shelf;
  uint64_t sealed_frees;
} Eligible;

static bool is_eligible(const Block *block, Eligible eligible) {
  return block && (block->shelf == eligible.shelf || block->shelf == eligible.other_shelf) &&
         block->free_number > eligible.sealed_frees;
}

static void join_with_higher(Block *block) {
  Block *higher = block->higher;
  block->bytes += higher->bytes;
  block->higher = higher->higher;
  if (block->higher) {
    block->higher->lower = block;
  }
  drop_block(higher);
}

// Gives the whole.
static Block *join(Block *block, Eligible eligible) {
  while (is_eligible(block->higher, eligible)) {
    unshelve(block->higher);
    join_with_higher(block);
  }
  while (is_eligible(block->lower, eligible)) {
    block = block->lower;
    unshelve(block);
    join_with_higher(block);
  }
  return block;
}

static void join_and_shelve(Shelf *shelf, Block *block) {
  block = join(block, (Eligible){shelf, shelf, shelf->sealed_frees});
  block->free_number = ++shelf->frees;
  shelve(shelf, block);
}

// The bytes that `join` would give.
static size_t joined_bytes(const Block *block, Eligible eligible) {
  size_t bytes = block->bytes;
  for (const Block *next = block->higher; is_eligible(next, eligible); next = next->higher) {
    bytes += next->bytes;
  }
  for (const Block *next = block->lower; is_eligible(next, eligible); next = next->lower) {
    bytes += next->bytes;
  }
  return bytes;
}

Block *blocks_take_joined(const Device *device, Shelf *shelf, size_t bytes) {
  Pool *pool = &pools[device->index];
  const Eligible any = {shelf, &pool->common, 0};
  const Bins *bins = &shelf->bins[class_of(bytes)];
  for (uint64_t filled = bins->filled; filled; filled &= filled - 1) {
    Block *block = bins->lists[__builtin_ctzll(filled)];
    for (int probes = 0; block && probes < MAX_PROBES; probes++, block = block->next) {
      if (joined_bytes(block, any) >= block_bytes(bytes)) {
        unshelve(block);
        block = join(block, any);
        block->free_number = ++shelf->frees;
        return hand_out(pool, block, shelf, bytes);
      }
    }
  }
  return NULL;
}

void blocks_put(const Device *device, Shelf *shelf, Block *block, size_t bytes) {
  Pool *pool = &pools[device->index];
  pool->statistics.used_bytes -= bytes;
  join_and_shelve(shelf ? shelf : &pool->common, block);
}

// Only blocks on other shelves are joined here, so this one's lists lose nothing else.
void blocks_move(const Device *device, Shelf *shelf, uint64_t frees, Shelf *to) {
  Pool *pool = &pools[device->index];
  for (Bins *bins = shelf->bins; bins < shelf->bins + SIZE_CLASSES; bins++) {
    for (uint64_t filled = bins->filled; filled; filled &= filled - 1) {
      for (Block *block = bins->lists[__builtin_ctzll(filled)], *next = NULL; block; block = next) {
        next = block->next;
        if (block->free_number <= frees) {
          unshelve(block);
          join_and_shelve(to ? to : &pool->common, block);
        }
      }
    }
  }
}

// ---- Trimming ----

// The smallest comes first, so that no more goes than must.
static Block *find_whole(const Shelf *shelf) {
  for (const Bins *bins = shelf->bins; bins < shelf->bins + SIZE_CLASSES; bins++) {
    for (uint64_t filled = bins->filled; filled; filled &= filled - 1) {
      for (Block *block = bins->lists[__builtin_ctzll(filled)]; block; block = block->next) {
        if (!block->lower && !block->higher) {
          return block;
        }
      }
    }
  }
  return NULL;
}

Block *blocks_withdraw(const Device *device, size_t kept_bytes, Segment *segment) {
  Pool *pool = &pools[device->index];
  Block *whole = pool->statistics.reserved_bytes > kept_bytes ? find_whole(&pool->common) : NULL;
  if (whole) {
    unshelve(whole);
    tree_remove(tree_find(&pool->segments, whole->segment->start, 1));
    pool->statistics.reserved_bytes -= whole->bytes + ALLOCATION_GAP;
    *segment = (Segment){whole->start, whole->bytes};
  }
  return whole;
}

void blocks_return(const Device *device, Block *whole) {
  Pool *pool = &pools[device->index];
  add_segment(pool, whole->segment);
  shelve(&pool->common, whole);
}

void blocks_discard(Block *whole) {
  free(whole->segment);
  drop_block(whole);
}

bool blocks_overlap(const Device *device, uintptr_t start, size_t bytes) {
  return *tree_find(&pools[device->index].segments, start, bytes) != NULL;
}

gpucc_pool_statistics *blocks_statistics(const Device *device) {
  return &pools[device->index].statistics;
}
