// Chooses the kernels of a scan, and cuts its work up for them.
#include "libs/array/scan_lines.h"

#include "libs/array/checks.h"
#include "libs/array/kernels/scan_jobs.h"
#include "libs/array/key_order.h"
#include "libs/array/plan.h"
#include "libs/array/temporary.h"
#include "scan_columns_kernels.h"
#include "scan_rows_kernels.h"

#include <string.h>

// ---- Kernels ----

typedef struct {
  Combining combining;
  size_t bytes;
  gpucc_status (*scan_rows)(gpucc_config, RowScan);
  gpucc_status (*scan_columns)(gpucc_config, ColumnScan);
} Kernels;

#define KERNELS_OF_KIND(name, combining, bytes)                                                    \
  {combining, bytes, scan_rows_##name##_launch, scan_columns_##name##_launch},
static const Kernels all_kernels[] = {SCAN_KINDS(KERNELS_OF_KIND)};

static const Kernels *find_kernels(Combining combining, size_t bytes) {
  const Kernels *kernels = all_kernels;
  while (kernels->combining != combining || kernels->bytes != bytes) {
    kernels++;
  }
  return kernels;
}

static const Kernels *kernels_for_elements(const Lines *lines) {
  Combining combining = is_float(lines->type) ? ADD_FLOATS : ADD_INTEGERS;
  if (lines->reduction != GPUCC_SUM) {
    combining = TAKE_GREATER;
  } else if (lines->type == GPUCC_BFLOAT16) {
    combining = ADD_BFLOATS;
  }
  return find_kernels(combining, gpucc_type_size(lines->type));
}

static bool has_wide_totals(const Kernels *kernels) {
  return kernels->bytes == sizeof(uint64_t);
}

static const Kernels *kernels_for_totals(const Kernels *kernels) {
  return find_kernels(kernels->combining == ADD_BFLOATS ? ADD_FLOATS : kernels->combining,
                      has_wide_totals(kernels) ? sizeof(uint64_t) : sizeof(uint32_t));
}

// The element that wins is the last in the code's order, and a NaN wins over any number.
static KeyCode code_for(const Lines *lines) {
  return lines->reduction == GPUCC_MIN ? descending_code_with_nans_last(lines->type)
                                       : ascending_code(lines->type);
}

// ---- Columns ----

enum {
  COLUMN_THREADS = GPUCC_WORK_THREADS,
  // Cutting the lines of a GPU costs a second reading, so it is done only if there are few.
  GPU_ENOUGH_LINES = 1 << 16,
  // A CPU's next thread finds its elements in the cache if a piece reaches over no more than this.
  CPU_PIECE_REACH = 1 << 13,
  CPU_BLOCK_ELEMENTS = 1 << 16,
  SHORTEST_PIECE = 16,
};

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
  value = value < least ? least : value;
  return value > most ? most : value;
}

static int64_t choose_piece_length(const ColumnScan *scan, bool is_gpu) {
  if (is_gpu && scan->outer * scan->inner >= GPU_ENOUGH_LINES) {
    return scan->length;
  }
  return clamp(is_gpu ? 0 : CPU_PIECE_REACH / scan->inner, SHORTEST_PIECE, scan->length);
}

static gpucc_status scan_columns(const Kernels *kernels, ColumnScan scan, bool is_gpu,
                                 gpucc_stream stream) {
  scan.piece_length = choose_piece_length(&scan, is_gpu);
  scan.pieces = divide_up(scan.length, scan.piece_length);
  int64_t threads = scan.outer * scan.pieces * scan.inner;
  int64_t block =
      is_gpu ? COLUMN_THREADS : clamp(CPU_BLOCK_ELEMENTS / scan.piece_length, 1, COLUMN_THREADS);
  gpucc_config config;
  TRY(cover_blocks(&config, (uint64_t)divide_up(threads, block), stream));
  config.block.x = (unsigned)block;
  if (scan.pieces == 1) {
    return kernels->scan_columns(config, scan);
  }

  gpucc_array totals;
  TRY(temporary_create(&totals, has_wide_totals(kernels) ? GPUCC_UINT64 : GPUCC_UINT32,
                       GPUCC_SHAPE(threads), stream));
  scan.totals = totals.data;
  ColumnScan of_pieces = scan;
  of_pieces.to = NULL;
  ColumnScan of_totals = {.to = totals.data,
                          .from = totals.data,
                          .outer = scan.outer,
                          .length = scan.pieces,
                          .inner = scan.inner,
                          .is_exclusive = true};
  gpucc_status status = kernels->scan_columns(config, of_pieces);
  if (status == GPUCC_OK) {
    status = scan_columns(kernels_for_totals(kernels), of_totals, is_gpu, stream);
  }
  if (status == GPUCC_OK) {
    status = kernels->scan_columns(config, scan);
  }
  return temporary_free(&totals, stream, status);
}

// ---- Rows ----

static size_t tile_bytes(const RowScan *scan) {
  return (size_t)SCAN_THREADS * scan->run_vectors * SCAN_VECTOR_BYTES;
}

static gpucc_status launch_rows(const Kernels *kernels, RowScan scan, int64_t blocks,
                                gpucc_stream stream) {
  gpucc_config config = gpucc_cover_1d((size_t)blocks * SCAN_THREADS, SCAN_THREADS);
  config.shared_bytes = tile_bytes(&scan);
  config.stream = stream;
  return kernels->scan_rows(config, scan);
}

// The length of a tile of whole rows and whole vectors, or 0 if that would leave much of it empty.
static int64_t whole_rows_in_tile(const Kernels *kernels, int64_t row_length, int64_t capacity) {
  int64_t unit = row_length;
  while (unit <= capacity && unit * (int64_t)kernels->bytes % SCAN_VECTOR_BYTES != 0) {
    unit *= 2;
  }
  int64_t length = capacity / unit * unit;
  return length >= capacity * 3 / 4 ? length : 0;
}

// Gives the number of words. A node exists only if it has all its leaves.
static int64_t lay_out_tree(RowScan *scan, const Kernels *kernels, int64_t tiles) {
  int64_t words = 0;
  for (scan->levels = 0; (tiles - 1) >> scan->levels * SCAN_TREE_BITS > 0; scan->levels++) {
    scan->level_starts[scan->levels] = words;
    words += (tiles >> scan->levels * SCAN_TREE_BITS) * (has_wide_totals(kernels) ? 2 : 1);
  }
  return words;
}

// A block waits only for blocks before it, which NVIDIA's GPUs start first and never stop.
static gpucc_status scan_in_one_launch(const Kernels *kernels, RowScan scan, int64_t tiles,
                                       int64_t words, gpucc_stream stream) {
  TRY(gpucc_fill_async(scan.tree, &(uint64_t){0}, sizeof(uint64_t), (size_t)words, stream));
  scan.end_filled = scan.levels;
  return launch_rows(kernels, scan, tiles, stream);
}

// No block waits here, at the cost of reading the elements twice.
static gpucc_status scan_level_by_level(const Kernels *kernels, RowScan scan, int64_t tiles,
                                        gpucc_stream stream) {
  for (unsigned level = 0; level < scan.levels; level++) {
    RowScan filling = scan;
    filling.to = NULL;
    filling.first_filled = level;
    filling.end_filled = level + 1;
    TRY(launch_rows(kernels, filling, tiles >> level * SCAN_TREE_BITS, stream));
  }
  return launch_rows(kernels, scan, tiles, stream);
}

static gpucc_status scan_rows(const Kernels *kernels, RowScan scan, bool can_wait,
                              gpucc_stream stream) {
  scan.run_vectors = can_wait ? SCAN_LONG_RUN : SCAN_SHORT_RUN;
  int64_t capacity = (int64_t)(tile_bytes(&scan) / kernels->bytes);
  int64_t of_whole_rows = whole_rows_in_tile(kernels, scan.row_length, capacity);
  scan.tile_length = (unsigned)(of_whole_rows > 0 ? of_whole_rows : capacity);
  int64_t tiles = divide_up(scan.count, scan.tile_length);
  if (of_whole_rows > 0 || tiles == 1) {
    return launch_rows(kernels, scan, tiles, stream);
  }
  if (tiles > INT32_MAX) {
    return FAIL(GPUCC_ERROR_LAUNCH_SIZE, "the array is over the limit of 2^31 tiles of %zu bytes",
                tile_bytes(&scan));
  }
  int64_t words = lay_out_tree(&scan, kernels, tiles);
  gpucc_array tree;
  TRY(temporary_create(&tree, GPUCC_UINT64, GPUCC_SHAPE(words), stream));
  scan.tree = tree.data;
  return temporary_free(&tree, stream,
                        can_wait ? scan_in_one_launch(kernels, scan, tiles, words, stream)
                                 : scan_level_by_level(kernels, scan, tiles, stream));
}

gpucc_status scan_lines(const Lines *lines, const gpucc_device_info *device, gpucc_stream stream) {
  const Kernels *kernels = kernels_for_elements(lines);
  if (device->is_gpu && lines->inner == 1) {
    RowScan scan = {.to = lines->to,
                    .from = lines->from,
                    .count = lines->outer * lines->length,
                    .row_length = lines->length,
                    .code = code_for(lines),
                    .is_exclusive = lines->is_exclusive};
    return scan_rows(kernels, scan, strcmp(device->backend, "cuda") == 0, stream);
  }
  ColumnScan scan = {.to = lines->to,
                     .from = lines->from,
                     .outer = lines->outer,
                     .length = lines->length,
                     .inner = lines->inner,
                     .code = code_for(lines),
                     .is_exclusive = lines->is_exclusive};
  return scan_columns(kernels, scan, device->is_gpu, stream);
}
