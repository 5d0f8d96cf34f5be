// Scans along the last axis on a GPU, for rows of any length. A block brings a tile into shared
// memory, and each thread finds the total of its run of that. The totals of earlier threads and
// tiles then give each thread the value from which it scans its run.
// FLAGS: -fno-specialize
#include "scan_tree.h"

enum {
  WARPS = SCAN_THREADS / WARP_LANES,
  LONGEST_RUN = CAN_WAIT ? SCAN_LONG_RUN : SCAN_SHORT_RUN,
  MOST_IN_TILE = SCAN_THREADS * LONGEST_RUN * SCAN_VECTOR_BYTES,
  BLOCKS_TOGETHER = 4, // some load, while others wait for the tree
};

typedef union {
  uint4 whole;
  uint32_t words[4];
  uint64_t wide_words[2];
} Vector;

extern __shared__ Vector staged[];
__shared__ Total siblings[SCAN_MAX_LEVELS];

// Where rows start, counted in elements from the start of a tile, run or vector.
typedef struct {
  unsigned next, step;
} Starts;

// The total of a stretch of elements, from its last start of a row if it has one.
typedef struct {
  Total total;
  bool has_start;
} Stretch;

static __forceinline__ Stretch join(Kind kind, Stretch earlier, Stretch later) {
  return later.has_start ? later
                         : (Stretch){combine(kind, earlier.total, later.total), earlier.has_start};
}

// ---- Moving tiles ----

static bool is_aligned(const void *pointer) {
  return (uintptr_t)pointer % SCAN_VECTOR_BYTES == 0;
}

// The tile's whole vectors move as such if they are aligned, and the rest as elements.
static __forceinline__ void load_tile(Kind kind, const RowScan *scan, const void *from,
                                      unsigned count) {
  unsigned vectors = is_aligned(from) ? count * kind.bytes / SCAN_VECTOR_BYTES : 0;
  uint4 held[LONGEST_RUN];
#pragma unroll
  for (unsigned i = 0; i < LONGEST_RUN; i++) {
    unsigned index = i * SCAN_THREADS + threadIdx.x;
    held[i] = index < vectors ? ((const uint4 *)from)[index] : make_uint4(0, 0, 0, 0);
  }
#pragma unroll
  for (unsigned i = 0; i < LONGEST_RUN; i++) {
    if (i < SCAN_SHORT_RUN || i < scan->run_vectors) {
      staged[i * SCAN_THREADS + threadIdx.x].whole = held[i];
    }
  }
  __syncthreads();
  unsigned loaded = vectors * SCAN_VECTOR_BYTES / kind.bytes;
  if (loaded < count) {
#pragma unroll 4
    for (unsigned i = loaded + threadIdx.x; i < count; i += SCAN_THREADS) {
      store_word(staged, i, kind.bytes, load_word(from, i, kind.bytes));
    }
    __syncthreads();
  }
}

static __forceinline__ void store_tile(Kind kind, void *to, unsigned count) {
  unsigned vectors = is_aligned(to) ? count * kind.bytes / SCAN_VECTOR_BYTES : 0;
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < vectors; i += SCAN_THREADS) {
    __stcs((uint4 *)to + i, staged[i].whole);
  }
  unsigned stored = vectors * SCAN_VECTOR_BYTES / kind.bytes;
#pragma unroll 1
  for (unsigned i = stored + threadIdx.x; i < count; i += SCAN_THREADS) {
    store_word(to, i, kind.bytes, load_word(staged, i, kind.bytes));
  }
}

// ---- A thread's run ----

static __forceinline__ unsigned vector_length(Kind kind) {
  return SCAN_VECTOR_BYTES / kind.bytes;
}

static __forceinline__ uint32_t element_mask(Kind kind) {
  return UINT32_MAX >> spare_bits(kind);
}

static __forceinline__ uint64_t get_element(Kind kind, const Vector *vector, unsigned i) {
  unsigned bit = i * kind.bytes * __CHAR_BIT__;
  return is_wide(kind) ? vector->wide_words[i]
                       : vector->words[bit / 32] >> bit % 32 & element_mask(kind);
}

// The element must have been 0.
static __forceinline__ void put_element(Kind kind, Vector *vector, unsigned i, uint64_t element) {
  unsigned bit = i * kind.bytes * __CHAR_BIT__;
  if (is_wide(kind)) {
    vector->wide_words[i] = element;
  } else {
    vector->words[bit / 32] |= ((uint32_t)element & element_mask(kind)) << bit % 32;
  }
}

// Goes through the thread's run from a total, and gives the total at its end.
static __forceinline__ Total walk_run(Kind kind, const RowScan *scan, Starts starts, Total total,
                                      bool is_writing) {
  Vector *run = &staged[threadIdx.x * scan->run_vectors];
#pragma unroll 1
  for (unsigned index = 0; index < scan->run_vectors; index++) {
    Vector elements = {.whole = run[index].whole};
    Vector results = {};
#pragma unroll
    for (unsigned i = 0; i < vector_length(kind); i++) {
      total = i == starts.next ? 0 : total;
      starts.next += i == starts.next ? starts.step : 0;
      uint64_t element = get_element(kind, &elements, i);
      Total result = advance(kind, scan->code, scan->is_exclusive, &total, element);
      put_element(kind, &results, i, element_of(kind, scan->code, result));
    }
    starts.next -= vector_length(kind);
    if (is_writing) {
      run[index].whole = results.whole;
    }
  }
  return total;
}

static Starts skip(Starts starts, unsigned elements) {
  unsigned next = starts.next >= elements
                      ? starts.next - elements
                      : starts.step - 1 - (elements - starts.next - 1) % starts.step;
  return (Starts){next, starts.step};
}

// ---- The block ----

static __forceinline__ Total shuffle_up(Kind kind, Total total, unsigned distance) {
  return is_wide(kind) ? __shfl_up_sync(ALL_LANES, total, distance)
                       : __shfl_up_sync(ALL_LANES, (uint32_t)total, distance);
}

// Gives the stretch of all earlier threads' runs, and sets that of the whole tile.
static __forceinline__ Stretch join_runs(Kind kind, Stretch run, Stretch *tile) {
  __shared__ Stretch warps[WARPS];
  unsigned lane = threadIdx.x % WARP_LANES;
  unsigned starts = __ballot_sync(ALL_LANES, run.has_start);
  // So many lanes before this one are in the row that its run ends in.
  unsigned reach = min((unsigned)__clz((int)(starts << (WARP_LANES - 1 - lane))), lane);
  Total total = run.total;
#pragma unroll
  for (unsigned distance = 1; distance < WARP_LANES; distance *= 2) {
    Total earlier = shuffle_up(kind, total, distance);
    total = distance <= reach ? combine(kind, earlier, total) : total;
  }
  if (lane == WARP_LANES - 1) {
    warps[threadIdx.x / WARP_LANES] = (Stretch){total, starts != 0};
  }
  total = shuffle_up(kind, total, 1);
  Stretch in_warp = {lane > 0 ? total : 0, (starts & ~(ALL_LANES << lane)) != 0};
  __syncthreads();
  Stretch before_warp = {};
  *tile = (Stretch){};
#pragma unroll
  for (unsigned warp = 0; warp < WARPS; warp++) {
    before_warp = warp == threadIdx.x / WARP_LANES ? *tile : before_warp;
    *tile = join(kind, *tile, warps[warp]);
  }
  return join(kind, before_warp, in_warp);
}

// The warps read the levels side by side.
static __forceinline__ Total total_before(Kind kind, const RowScan *scan, Leaf leaf) {
#pragma unroll 1
  for (unsigned level = threadIdx.x / WARP_LANES; level < scan->levels; level += WARPS) {
    Total total = total_of_siblings(kind, scan, leaf, level);
    if (threadIdx.x % WARP_LANES == 0) {
      siblings[level] = total; // NOLINT(clang-analyzer-security.ArrayBound): the host bounds levels
    }
  }
  __syncthreads();
  Total total = 0;
#pragma unroll 1
  for (unsigned level = 0; level < scan->levels; level++) {
    total = combine(kind, siblings[level], total);
  }
  return total;
}

static __forceinline__ void scan_tile(Kind kind, const RowScan *scan) {
  unsigned index = ((blockIdx.x + 1) << scan->first_filled * SCAN_TREE_BITS) - 1;
  uint64_t first = (uint64_t)index * scan->tile_length;
  unsigned count = (unsigned)min(scan->count - first, (uint64_t)scan->tile_length);
  load_tile(kind, scan, (const char *)scan->from + first * kind.bytes, count);

  uint64_t column = first < scan->row_length ? first : first % scan->row_length;
  Starts starts = {(unsigned)min(column ? scan->row_length - column : 0, (uint64_t)MOST_IN_TILE),
                   (unsigned)min(scan->row_length, (uint64_t)MOST_IN_TILE)};
  unsigned run_length = scan->run_vectors * vector_length(kind);
  starts = skip(starts, threadIdx.x * run_length);
  Stretch run = {walk_run(kind, scan, starts, 0, false), starts.next < run_length};
  Stretch tile;
  Stretch before = join_runs(kind, run, &tile);

  Leaf leaf = {index, column == first ? 0 : (unsigned)((first - column) / scan->tile_length)};
  if (scan->end_filled > 0 && threadIdx.x < WARP_LANES) {
    fill_nodes(kind, scan, (Leaf){index, tile.has_start ? index : leaf.row_start}, tile.total);
  }
  if (scan->to) {
    before = join(kind, (Stretch){.total = total_before(kind, scan, leaf)}, before);
    walk_run(kind, scan, starts, before.total, true);
    __syncthreads();
    store_tile(kind, (char *)scan->to + first * kind.bytes, count);
  }
}

#define DEFINE_KERNEL(name, combining, bytes)                                                      \
  __global__ void __launch_bounds__(SCAN_THREADS, BLOCKS_TOGETHER)                                 \
      scan_rows_##name(RowScan scan) {                                                             \
    ONLY_ON_GPU(scan_tile((Kind){combining, bytes}, &scan));                                       \
  }
SCAN_KINDS(DEFINE_KERNEL)
