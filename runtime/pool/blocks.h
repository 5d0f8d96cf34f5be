// The books of each device's pool. It has segments from the driver, which are cut into blocks. A
// free block lies on a shelf: that of the stream that has freed it, whose queued work may still be
// using it, or the device's common one.
//
// Nothing here calls a driver, and the caller holds tables_lock.
#ifndef RUNTIME_POOL_BLOCKS_H
#define RUNTIME_POOL_BLOCKS_H

#include "runtime/driver.h"

typedef struct Block Block;

// Small blocks have segments of their own, so that none can keep a large segment from its driver.
enum { SIZE_CLASSES = 2, BIN_COUNT = 64 };

typedef struct {
  uint64_t filled; // a bit for each list that is not empty
  Block *lists[BIN_COUNT];
} Bins;

// It starts as zeros.
typedef struct {
  Bins bins[SIZE_CLASSES];
  uint64_t frees; // so far
  // Blocks from this many are being waited for. Joined with newer ones, they would never be ready.
  uint64_t sealed_frees;
} Shelf;

static inline bool shelf_is_empty(const Shelf *shelf) {
  return !shelf->bins[0].filled && !shelf->bins[1].filled;
}

typedef struct {
  void *start;
  size_t bytes;
} Segment;

// The size of a new segment for an allocation.
size_t blocks_segment_bytes(size_t bytes);

// Cuts an allocation from a block on the shelf, or else on the common one. Null if none fits.
Block *blocks_take(const Device *device, Shelf *shelf, size_t bytes);

// The same from a block on the shelf together with its neighbours on the common one.
Block *blocks_take_joined(const Device *device, Shelf *shelf, size_t bytes);

// Cuts an allocation from a new segment. Null, with nothing kept, if the host is out of memory.
Block *blocks_take_new(const Device *device, Segment segment, size_t bytes);

void *block_start(const Block *block);

// Frees an allocation of `bytes` onto a shelf. Null is the common one.
void blocks_put(const Device *device, Shelf *shelf, Block *block, size_t bytes);

// Moves what the first `frees` have put on a stream's shelf to another. Null is the common one.
void blocks_move(const Device *device, Shelf *shelf, uint64_t frees, Shelf *to);

// Takes a whole segment from the common shelf, if the pool holds more than `kept_bytes`. One of the
// next two must follow: the second if the driver has taken it.
Block *blocks_withdraw(const Device *device, size_t kept_bytes, Segment *segment);
void blocks_return(const Device *device, Block *whole);
void blocks_discard(Block *whole);

// Frees the records that are kept for later blocks.
void blocks_release_spares(void);

// Whether any segment overlaps a range.
bool blocks_overlap(const Device *device, uintptr_t start, size_t bytes);

gpucc_pool_statistics *blocks_statistics(const Device *device);

#endif
