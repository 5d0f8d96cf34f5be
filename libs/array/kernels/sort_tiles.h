// A pass of the radix sort on a GPU. A block orders one tile in shared memory, so that keys with
// the same digit leave as one run of neighbouring stores. Blocks that run together have
// neighbouring tiles, whose runs join in the cache. No block waits for another, and the work does
// not depend on how the digits are distributed.
//
// The including file defines `Word`, which holds a key or a value, and `encode` and `decode`.
#include "sort_pass.h"
#include "words.h"

enum { IS_WIDE = sizeof(Word) == sizeof(uint64_t) };
#if defined(__GPUCC_PTX__) || defined(__GPUCC_CPU__)
enum {
  THREADS = SORT_LARGE_THREADS,
  KEYS = IS_WIDE ? SORT_LARGE_WIDE_KEYS : SORT_LARGE_NARROW_KEYS
};
#else
enum {
  THREADS = SORT_SMALL_THREADS,
  KEYS = IS_WIDE ? SORT_SMALL_WIDE_KEYS : SORT_SMALL_NARROW_KEYS
};
#endif
enum { WARPS = THREADS / WARP_LANES, TILE = THREADS * KEYS };
enum { BLOCKS_TOGETHER = 2 }; // one loads or stores, while the other ranks

// A tile's keys, and then its values, in their new order. A place in here is a slot.
extern __shared__ Word staged[];

// What turns the slot of a key with each digit into its place in the result.
__shared__ uint64_t slot_to_place[SORT_DIGITS];

__shared__ __align__(16) union {
  // How many keys with each digit a warp has, and later the slot of the first of them.
  uint16_t of_warps[WARPS][SORT_DIGITS];
  uint8_t of_slots[TILE]; // for the values, once the keys have left
} digits;

typedef struct {
  int64_t first;
  unsigned count;
} Tile;

static Tile tile_at(const SortPass *pass, int64_t index) {
  return (Tile){index * TILE, (unsigned)min(pass->count - index * TILE, (int64_t)TILE)};
}

static unsigned digit_of(const SortPass *pass, Word key) {
  return (unsigned)(key >> pass->shift) % SORT_DIGITS;
}

// The same as digit_of. Where that is used again, the compiler holds each key's digit in a register
// in between, which leaves room for a third fewer keys.
static unsigned digit_afresh(const SortPass *pass, Word key) {
  uint32_t high = (uint32_t)((uint64_t)key >> 32);
  return __byte_perm((uint32_t)key, high, pass->shift / SORT_DIGIT_BITS) % SORT_DIGITS;
}

// ---- Loading ----

// Each warp has a stretch of the tile, of which its lanes take 32 neighbours at a time.
static unsigned first_held(void) {
  return threadIdx.x / WARP_LANES * WARP_LANES * KEYS + threadIdx.x % WARP_LANES;
}

static bool is_held(Tile tile, int i) {
  return i * WARP_LANES < (int)(tile.count - first_held());
}

static __forceinline__ void load_sized(unsigned bytes, Word *held, const void *from, Tile tile,
                                       Word padding) {
  const char *own = (const char *)from + (tile.first + first_held()) * bytes;
#pragma unroll
  for (int i = 0; i < KEYS; i++) {
    held[i] = is_held(tile, i) ? (Word)load_word(own, (uint64_t)i * WARP_LANES, bytes) : padding;
  }
}

// A short tile is padded with the greatest key, which a stable sort leaves at the end.
static __forceinline__ void load_keys(Word *keys, const SortPass *pass, Tile tile) {
  Word padding = pass->is_first ? decode(pass->code, ~(Word)0) : ~(Word)0;
  WITH_WORD_BYTES(pass->key_bytes, sizeof(Word), load_sized, keys, pass->keys, tile, padding);
  if (pass->is_first) {
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
      keys[i] = encode(pass->code, keys[i]);
    }
  }
}

// ---- Counting ----

// Blocks take the spans from the last, so that the next kernel finds the first in the cache.
static __forceinline__ void count_span(const SortPass *pass) {
  __shared__ unsigned counts[SORT_SPAN_TILES][SORT_DIGITS];
  int64_t span = gridDim.x - 1 - blockIdx.x;
  for (unsigned i = threadIdx.x; i < SORT_SPAN_TILES * SORT_DIGITS; i += THREADS) {
    counts[i / SORT_DIGITS][i % SORT_DIGITS] = 0;
  }
  __syncthreads();
  int64_t first = span * SORT_SPAN_TILES;
#pragma unroll 1
  for (int tile = 0; tile < SORT_SPAN_TILES && (first + tile) * TILE < pass->count; tile++) {
    Word keys[KEYS];
    load_keys(keys, pass, tile_at(pass, first + tile));
    // The padding counts too, but only for the last digit of the last tile, which nothing follows.
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
      atomicAdd(&counts[tile][digit_of(pass, keys[i])], 1U);
    }
  }
  __syncthreads();
  unsigned digit = threadIdx.x;
  if (digit < SORT_DIGITS) {
    unsigned total = 0;
    for (int tile = 0; tile < SORT_SPAN_TILES; tile++) {
      pass->earlier_keys[(first + tile) * SORT_DIGITS + digit] = total;
      total += counts[tile][digit];
    }
    pass->places[digit * pass->spans + span] = total;
  }
}

// Where the block's first key with the thread's digit goes.
static uint64_t place_of_tile(const SortPass *pass) {
  unsigned digit = threadIdx.x;
  if (!pass->places || digit >= SORT_DIGITS) {
    return 0;
  }
  return pass->places[digit * pass->spans + blockIdx.x / SORT_SPAN_TILES] +
         pass->earlier_keys[(int64_t)blockIdx.x * SORT_DIGITS + digit];
}

// ---- Ranking ----

// Gives each lane the lanes in whose digit these bits spell its own number. The votes are on clear
// bits, as LLVM gives the test for a set one a shift of its own.
static __forceinline__ unsigned lanes_that_spell(unsigned digit, int first_bit, int bits) {
  unsigned lanes = ALL_LANES;
#pragma unroll
  for (int bit = 0; bit < bits; bit++) {
    unsigned clear = __ballot_sync(ALL_LANES, !(digit & 1U << (first_bit + bit)));
    lanes &= clear ^ -(threadIdx.x >> bit & 1);
  }
  return lanes;
}

// __match_any_sync gives the same, but takes a step for each distinct digit. Here the warp makes a
// table for each half of a digit, with an entry in each lane, at one operation for each vote.
static __forceinline__ unsigned lanes_with_digit(unsigned digit) {
  enum { HALF = SORT_DIGIT_BITS / 2 };
  return __shfl_sync(ALL_LANES, lanes_that_spell(digit, 0, HALF), (int)digit) &
         __shfl_sync(ALL_LANES, lanes_that_spell(digit, HALF, HALF), (int)(digit >> HALF));
}

// Finds for each key how many of its warp's earlier keys have the same digit.
static __forceinline__ void rank_in_warp(unsigned *ranks, const Word *keys, const SortPass *pass) {
  unsigned lane = threadIdx.x % WARP_LANES;
  uint16_t *counts = digits.of_warps[threadIdx.x / WARP_LANES];
  static_assert(sizeof digits.of_warps[0] == WARP_LANES * sizeof(uint4));
  ((uint4 *)counts)[lane] = make_uint4(0, 0, 0, 0);
#pragma unroll
  for (int i = 0; i < KEYS; i++) {
    unsigned digit = digit_of(pass, keys[i]);
    unsigned peers = lanes_with_digit(digit);
    __syncwarp();
    ranks[i] = counts[digit] + __popc(peers & ~(ALL_LANES << lane));
    __syncwarp();
    if (peers >> lane == 1) {
      counts[digit] = (uint16_t)(ranks[i] + 1);
    }
  }
}

static __forceinline__ unsigned sum_of_earlier_threads(unsigned own) {
  __shared__ unsigned warp_sums[WARPS];
  unsigned lane = threadIdx.x % WARP_LANES;
  unsigned warp = threadIdx.x / WARP_LANES;
  unsigned sum = own;
#pragma unroll
  for (unsigned distance = 1; distance < WARP_LANES; distance *= 2) {
    unsigned earlier = __shfl_up_sync(ALL_LANES, sum, distance);
    sum += lane >= distance ? earlier : 0;
  }
  if (lane == WARP_LANES - 1) {
    warp_sums[warp] = sum;
  }
  __syncthreads();
#pragma unroll
  for (unsigned other = 0; other < SORT_DIGITS / WARP_LANES - 1; other++) {
    sum += other < warp ? warp_sums[other] : 0;
  }
  return sum - own;
}

// Each thread gives slots to the keys with one digit.
static __forceinline__ void assign_slots(const SortPass *pass, uint64_t place) {
  unsigned digit = threadIdx.x;
  unsigned counts[WARPS];
  unsigned total = 0;
#pragma unroll
  for (int warp = 0; warp < WARPS; warp++) {
    counts[warp] = digit < SORT_DIGITS ? digits.of_warps[warp][digit] : 0;
    total += counts[warp];
  }
  unsigned slot = sum_of_earlier_threads(total);
  if (digit < SORT_DIGITS) {
    slot_to_place[digit] = pass->places ? place - slot : 0;
#pragma unroll
    for (int warp = 0; warp < WARPS; warp++) {
      digits.of_warps[warp][digit] = (uint16_t)slot;
      slot += counts[warp];
    }
  }
}

// ---- Moving ----

static __forceinline__ void store_keys(unsigned bytes, const SortPass *pass, Tile tile) {
  KeyCode code = pass->is_last ? pass->code : (KeyCode){};
#pragma unroll 4
  for (unsigned slot = threadIdx.x; slot < tile.count; slot += THREADS) {
    Word key = staged[slot];
    unsigned digit = digit_of(pass, key);
    if (pass->values) {
      digits.of_slots[slot] = (uint8_t)digit;
    }
    store_word(pass->sorted_keys, slot_to_place[digit] + slot, bytes, decode(code, key));
  }
}

static __forceinline__ void store_values(unsigned bytes, const SortPass *pass, Tile tile) {
#pragma unroll 4
  for (unsigned slot = threadIdx.x; slot < tile.count; slot += THREADS) {
    store_word(pass->sorted_values, slot_to_place[digits.of_slots[slot]] + slot, bytes,
               staged[slot]);
  }
}

static __forceinline__ void move_tile(const SortPass *pass) {
  Tile tile = tile_at(pass, blockIdx.x);
  uint64_t place = place_of_tile(pass);
  Word held[KEYS];
  unsigned slots[KEYS];
  load_keys(held, pass, tile);
  rank_in_warp(slots, held, pass);
  __syncthreads();
  assign_slots(pass, place);
  __syncthreads();
#pragma unroll
  for (int i = 0; i < KEYS; i++) {
    slots[i] += digits.of_warps[threadIdx.x / WARP_LANES][digit_afresh(pass, held[i])];
    staged[slots[i]] = held[i];
  }
  // The values are on their way while the keys leave.
  if (pass->values) {
    WITH_WORD_BYTES(pass->value_bytes, sizeof(Word), load_sized, held, pass->values, tile, 0);
  }
  __syncthreads();
  WITH_WORD_BYTES(pass->key_bytes, sizeof(Word), store_keys, pass, tile);
  // With these barriers inside the condition, PoCL stores values from beyond the tile's end.
  __syncthreads();
  if (pass->values) {
#pragma unroll
    for (int i = 0; i < KEYS; i++) {
      staged[slots[i]] = held[i];
    }
  }
  __syncthreads();
  if (pass->values) {
    WITH_WORD_BYTES(pass->value_bytes, sizeof(Word), store_values, pass, tile);
  }
}
