// Scans in which each thread walks along the axis by itself. On a GPU that suits any axis but the
// last, since neighbouring threads then have neighbouring elements. On a CPU it suits all.
// FLAGS: -fno-specialize
#include "scan_totals.h"

// So many loads are in flight at once. They are ahead of the stores, which may be to the same
// array.
enum { BATCH = 8 };

// The total of the earlier pieces is kept apart, so that small floats are not added to a large one
// one by one.
static __forceinline__ Total walk(Kind kind, const ColumnScan *scan, uint64_t index, uint64_t count,
                                  unsigned batch, Total earlier, Total total) {
#pragma unroll 1
  for (; count >= batch; count -= batch) {
    uint64_t elements[BATCH];
#pragma unroll
    for (unsigned i = 0; i < batch; i++) {
      elements[i] = load_word(scan->from, index + i * scan->inner, kind.bytes);
    }
#pragma unroll
    for (unsigned i = 0; i < batch; i++) {
      Total result = advance(kind, scan->code, scan->is_exclusive, &total, elements[i]);
      if (scan->to) {
        result = combine(kind, earlier, result);
        store_word(scan->to, index, kind.bytes, element_of(kind, scan->code, result));
      }
      index += scan->inner;
    }
  }
  return total;
}

static __forceinline__ void scan_piece(Kind kind, const ColumnScan *scan) {
  uint64_t block = (uint64_t)blockIdx.y * gridDim.x + blockIdx.x;
  uint64_t thread = block * blockDim.x + threadIdx.x;
  uint64_t row = thread / scan->inner;
  uint64_t outer = row / scan->pieces;
  if (outer >= scan->outer) {
    return;
  }
  uint64_t first = row % scan->pieces * scan->piece_length;
  uint64_t count = min(scan->length - first, scan->piece_length);
  uint64_t index = (outer * scan->length + first) * scan->inner + thread % scan->inner;
  uint64_t rest = count % BATCH;
  Total earlier = scan->to && scan->totals ? load_word(scan->totals, thread, total_bytes(kind)) : 0;
  Total total = walk(kind, scan, index, count, BATCH, earlier, 0);
  total = walk(kind, scan, index + (count - rest) * scan->inner, rest, 1, earlier, total);
  if (!scan->to) {
    store_word(scan->totals, thread, total_bytes(kind), total);
  }
}

#define DEFINE_KERNEL(name, combining, bytes)                                                      \
  __global__ void scan_columns_##name(ColumnScan scan) {                                           \
    scan_piece((Kind){combining, bytes}, &scan);                                                   \
  }
SCAN_KINDS(DEFINE_KERNEL)
