// Tiles. The matrices hold small integers, so every product and sum is exact in any order.
#include "test.h"
#include "wmma.h"

#include <math.h>

enum { SIZE = GPUCC_TILE_SIZE, AREA = SIZE * SIZE, PADDED = SIZE + 8, MAX_WARPS = 4 };
enum { MATRIX_A, MATRIX_B, MATRIX_C };

#define ROWS GPUCC_ROW_MAJOR
#define COLUMNS GPUCC_COLUMN_MAJOR

HELPER int own_warp(void) {
  return (int)block_thread() / 32;
}

// From -8 to 7, and different for each warp.
HELPER __noinline__ int entry(int matrix, int row, int column) {
  return (int)(random_bits((own_warp() * SIZE + row) * SIZE + column, matrix) % 16) - 8;
}

HELPER __noinline__ int product_at(int row, int column) {
  int sum = 0;
#pragma unroll 1
  for (int k = 0; k < SIZE; k++) {
    sum += entry(MATRIX_A, row, k) * entry(MATRIX_B, k, column);
  }
  return sum;
}

HELPER int offset_of(int row, int column, int stride, gpucc_tile_order order) {
  return order == ROWS ? row * stride + column : column * stride + row;
}

// The lanes of a warp share the elements out.
#define FOR_EACH_ELEMENT(row, column)                                                              \
  _Pragma("unroll 1") for (int row = own_lane() / SIZE, column = own_lane() % SIZE; row < SIZE;    \
                           row += 2)

#define WRITE_MATRIX(T, to, matrix, stride, order)                                                 \
  FOR_EACH_ELEMENT (row, column) {                                                                 \
    (to)[offset_of(row, column, stride, order)] = (T)(float)entry(matrix, row, column);            \
  }

// Room for one of a warp's matrices in global memory.
#define GLOBAL(T, matrix) ((T *)((char *)test.memory + (own_warp() * 3 + (matrix)) * 4096))

HELPER void check_product(Test test, const float *got, int stride, gpucc_tile_order order,
                          int products, int addends) {
  FOR_EACH_ELEMENT (row, column) {
    EXACTLY(got[offset_of(row, column, stride, order)],
            products * product_at(row, column) + addends * entry(MATRIX_C, row, column));
  }
}

// Computes c += a * b through the three pointers, and checks it.
#define MULTIPLY(T, kind, a, a_order, b, b_order, c, c_order, stride)                              \
  do {                                                                                             \
    WRITE_MATRIX(T, a, MATRIX_A, stride, a_order)                                                  \
    WRITE_MATRIX(T, b, MATRIX_B, stride, b_order)                                                  \
    WRITE_MATRIX(float, c, MATRIX_C, stride, c_order)                                              \
    __syncwarp();                                                                                  \
    gpucc_tile_a_##kind left;                                                                      \
    gpucc_tile_b_##kind right;                                                                     \
    gpucc_tile_float sum;                                                                          \
    gpucc_tile_load(&left, a, stride, a_order);                                                    \
    gpucc_tile_load(&right, b, stride, b_order);                                                   \
    gpucc_tile_load(&sum, c, stride, c_order);                                                     \
    gpucc_tile_multiply_add(&sum, &left, &right);                                                  \
    gpucc_tile_store(&sum, c, stride, c_order);                                                    \
    __syncwarp();                                                                                  \
    check_product(test, c, stride, c_order, 1, 1);                                                 \
  } while (0)

#define MULTIPLY_IN_GLOBAL(T, kind, a_order, b_order, c_order, stride)                             \
  MULTIPLY(T, kind, GLOBAL(T, MATRIX_A), a_order, GLOBAL(T, MATRIX_B), b_order,                    \
           GLOBAL(float, MATRIX_C), c_order, stride)

#define MULTIPLY_IN_SHARED(T, kind, a_order, b_order, c_order, stride)                             \
  __shared__ __align__(32) T a[MAX_WARPS][SIZE * PADDED];                                          \
  __shared__ __align__(32) T b[MAX_WARPS][SIZE * PADDED];                                          \
  __shared__ __align__(32) float c[MAX_WARPS][SIZE * PADDED];                                      \
  MULTIPLY(T, kind, a[own_warp()], a_order, b[own_warp()], b_order, c[own_warp()], c_order, stride)

// ---- Types, orders and memories ----

TEST(half_by_rows_in_global_memory, .threads = 32) {
  MULTIPLY_IN_GLOBAL(half, half, ROWS, ROWS, ROWS, SIZE);
}

TEST(bfloat16_by_columns_in_global_memory, .threads = 64) {
  MULTIPLY_IN_GLOBAL(nv_bfloat16, bfloat16, COLUMNS, COLUMNS, COLUMNS, INT(PADDED));
}

TEST(half_by_columns_in_shared_memory, .threads = 96) {
  MULTIPLY_IN_SHARED(half, half, COLUMNS, COLUMNS, COLUMNS, PADDED);
}

TEST(bfloat16_by_rows_in_shared_memory, .threads = 8, .threads_y = 4, .threads_z = 4) {
  MULTIPLY_IN_SHARED(nv_bfloat16, bfloat16, ROWS, ROWS, ROWS, SIZE);
}

TEST(orders_and_stride_known_at_run_time, .threads = 128) {
  gpucc_tile_order first = INT(own_warp() % 2) ? ROWS : COLUMNS;
  gpucc_tile_order second = INT(own_warp() / 2) ? ROWS : COLUMNS;
  MULTIPLY_IN_SHARED(half, half, first, second, first, INT(PADDED));
}

TEST(memory_chosen_at_run_time, .threads = 64) {
  __shared__ __align__(32) half shared[AREA];
  half *a = own_warp() == INT(0) ? shared : GLOBAL(half, MATRIX_A);
  MULTIPLY(half, half, a, ROWS, GLOBAL(half, MATRIX_B), COLUMNS, GLOBAL(float, MATRIX_C), ROWS,
           SIZE);
}

// ---- Values ----

#define CHECK_FILLED(kind, left_value, right_value, start, wanted)                                 \
  gpucc_tile_a_##kind left;                                                                        \
  gpucc_tile_b_##kind right;                                                                       \
  gpucc_tile_float sum;                                                                            \
  gpucc_tile_fill(&left, FLOAT(left_value));                                                       \
  gpucc_tile_fill(&right, FLOAT(right_value));                                                     \
  gpucc_tile_fill(&sum, FLOAT(start));                                                             \
  gpucc_tile_multiply_add(&sum, &left, &right);                                                    \
  gpucc_tile_store(&sum, GLOBAL(float, MATRIX_C), SIZE, ROWS);                                     \
  __syncwarp();                                                                                    \
  FOR_EACH_ELEMENT (row, column) {                                                                 \
    EXACTLY(GLOBAL(float, MATRIX_C)[row * SIZE + column], wanted);                                 \
  }

TEST(products_of_halves_are_floats, .threads = 32) {
  CHECK_FILLED(half, 1023.0F, 513.0F, 16.0F, 16 * 1023 * 513 + 16);
}

TEST(bfloat16_has_the_range_of_float, .threads = 32) {
  CHECK_FILLED(bfloat16, 0x1.02p60F, -0x1p40F, 0x1p104F, -0x1p97F);
}

// An infinity in one warp's factors must not reach the other's, even times zero.
TEST(warps_keep_their_infinities, .threads = 64) {
  bool is_first = own_warp() == 0;
  CHECK_FILLED(half, is_first ? INFINITY : 0.0F, is_first ? INFINITY : 2.0F, 3.0F,
               is_first ? INFINITY : 3.0F);
}

// ---- Control ----

HELPER void load_factors(Test test, gpucc_tile_a_half *left, gpucc_tile_b_half *right) {
  WRITE_MATRIX(half, GLOBAL(half, MATRIX_A), MATRIX_A, SIZE, ROWS)
  WRITE_MATRIX(half, GLOBAL(half, MATRIX_B), MATRIX_B, SIZE, COLUMNS)
  __syncwarp();
  gpucc_tile_load(left, GLOBAL(half, MATRIX_A), SIZE, ROWS);
  gpucc_tile_load(right, GLOBAL(half, MATRIX_B), SIZE, COLUMNS);
}

HELPER void check_sum(Test test, const gpucc_tile_float *sum, int products) {
  gpucc_tile_store(sum, GLOBAL(float, MATRIX_C), SIZE, ROWS);
  __syncwarp();
  check_product(test, GLOBAL(float, MATRIX_C), SIZE, ROWS, products, 0);
}

#define START_PRODUCT                                                                              \
  gpucc_tile_a_half left;                                                                          \
  gpucc_tile_b_half right;                                                                         \
  gpucc_tile_float sum;                                                                            \
  load_factors(test, &left, &right);                                                               \
  gpucc_tile_fill(&sum, 0.0F)

TEST(each_warp_has_its_own_count, .threads = 128) {
  START_PRODUCT;
  int count = INT((own_warp() * 3 + 1) % 4);
  for (int i = 0; i < count; i++) {
    gpucc_tile_multiply_add(&sum, &left, &right);
  }
  check_sum(test, &sum, count);
}

TEST(a_warp_has_returned, .threads = 128) {
  START_PRODUCT;
  if (own_warp() == INT(0) || own_warp() == INT(3)) {
    check_sum(test, &sum, 0);
    return;
  }
  gpucc_tile_multiply_add(&sum, &left, &right);
  check_sum(test, &sum, 1);
}

TEST(lanes_spin_before_a_product, .threads = 64) {
  __shared__ int turns[2];
  START_PRODUCT;
  if (own_lane() == 0) {
    turns[own_warp()] = 0;
  }
  __syncthreads();
  if (own_lane() < 4) {
    while (atomicCAS(&turns[own_warp()], own_lane(), own_lane() + 1) != own_lane()) {
    }
  }
  __syncwarp();
  gpucc_tile_multiply_add(&sum, &left, &right);
  check_sum(test, &sum, 1);
}

HELPER __noinline__ gpucc_tile_float add_twice(gpucc_tile_float sum, const gpucc_tile_a_half *left,
                                               gpucc_tile_b_half right) {
  gpucc_tile_multiply_add(&sum, left, &right);
  gpucc_tile_multiply_add(&sum, left, &right);
  return sum;
}

TEST(tiles_pass_through_calls, .threads = 64) {
  START_PRODUCT;
  sum = add_twice(sum, &left, right);
  check_sum(test, &sum, 2);
}

// ---- What WMMA lacks ----

#ifdef __GPUCC__
TEST(any_alignment_in_global_memory, .threads = 64) {
  MULTIPLY(half, half, GLOBAL(half, MATRIX_A) + 1, ROWS, GLOBAL(half, MATRIX_B) + 3, COLUMNS,
           GLOBAL(float, MATRIX_C) + 1, ROWS, SIZE + 1);
}

// The first warp's lines are aligned, the second's start is not, and nor is the third's stride.
TEST(any_alignment_in_shared_memory, .threads = 96) {
  __shared__ half factors[3][2][SIZE * PADDED];
  int start = own_warp() == 1 ? INT(4) : 0;
  MULTIPLY(half, half, factors[own_warp()][0] + start, ROWS, factors[own_warp()][1] + start, ROWS,
           GLOBAL(float, MATRIX_C), ROWS, own_warp() == 2 ? INT(SIZE + 4) : SIZE);
}

TEST(lines_may_run_backwards_or_repeat, .threads = 32) {
  __shared__ half factor[AREA];
  WRITE_MATRIX(half, factor, MATRIX_A, SIZE, ROWS)
  __syncwarp();
  gpucc_tile_a_half reversed;
  gpucc_tile_b_half repeated;
  gpucc_tile_load(&reversed, factor + AREA - SIZE, -SIZE, ROWS);
  gpucc_tile_load(&repeated, factor, 0, ROWS);
  for (int i = 0; i < GPUCC_TILE_ELEMENTS; i++) {
    EXACTLY((float)reversed.elements[i], entry(MATRIX_A, SIZE - 1 - gpucc_tile_row(&reversed, i),
                                               gpucc_tile_column(&reversed, i)));
    EXACTLY((float)repeated.elements[i], entry(MATRIX_A, 0, gpucc_tile_column(&repeated, i)));
  }
}

#define SET_ELEMENTS(tile, matrix)                                                                 \
  for (int i = 0; i < GPUCC_TILE_ELEMENTS; i++) {                                                  \
    (tile).elements[i] = entry(matrix, gpucc_tile_row(&(tile), i), gpucc_tile_column(&(tile), i)); \
  }

TEST(elements_by_their_coordinates, .threads = 64) {
  gpucc_tile_a_bfloat16 left;
  gpucc_tile_b_bfloat16 right;
  gpucc_tile_float sum;
  SET_ELEMENTS(left, MATRIX_A)
  SET_ELEMENTS(right, MATRIX_B)
  SET_ELEMENTS(sum, MATRIX_C)
  gpucc_tile_multiply_add(&sum, &left, &right);
  for (int i = 0; i < INT(GPUCC_TILE_ELEMENTS); i++) {
    int row = gpucc_tile_row(&sum, i);
    int column = gpucc_tile_column(&sum, i);
    EXACTLY(sum.elements[i], product_at(row, column) + entry(MATRIX_C, row, column));
  }
}

TEST(only_some_lanes_use_the_sum, .threads = 64) {
  START_PRODUCT;
  gpucc_tile_multiply_add(&sum, &left, &right);
  if (own_lane() % INT(3) == 0) {
    for (int i = 0; i < GPUCC_TILE_ELEMENTS; i++) {
      EXACTLY(sum.elements[i], product_at(gpucc_tile_row(&sum, i), gpucc_tile_column(&sum, i)));
    }
  }
}

#define COUNT_ELEMENTS(Tile, counts)                                                               \
  for (int i = 0; i < GPUCC_TILE_ELEMENTS; i++) {                                                  \
    const Tile tile = {0};                                                                         \
    atomicAdd(&(counts)[gpucc_tile_row(&tile, i) * SIZE + gpucc_tile_column(&tile, i)], 1);        \
  }

TEST(each_element_is_in_one_lane, .threads = 32) {
  COUNT_ELEMENTS(gpucc_tile_a_half, GLOBAL(int, MATRIX_A))
  COUNT_ELEMENTS(gpucc_tile_b_half, GLOBAL(int, MATRIX_B))
  COUNT_ELEMENTS(gpucc_tile_float, GLOBAL(int, MATRIX_C))
  __syncwarp();
  FOR_EACH_ELEMENT (row, column) {
    for (int matrix = MATRIX_A; matrix <= MATRIX_C; matrix++) {
      SAME(GLOBAL(int, matrix)[row * SIZE + column], 1);
    }
  }
}

TEST(factors_are_stored_and_padding_is_left, .threads = 32) {
  START_PRODUCT;
  half *both = GLOBAL(half, MATRIX_C);
  gpucc_tile_store(&left, both, 3 * SIZE, COLUMNS);
  gpucc_tile_store(&right, both + SIZE, 3 * SIZE, ROWS);
  __syncwarp();
  FOR_EACH_ELEMENT (i, j) {
    const half *line = both + i * 3 * SIZE;
    EXACTLY((float)line[j], entry(MATRIX_A, j, i));
    EXACTLY((float)line[SIZE + j], entry(MATRIX_B, i, j));
    EXACTLY((float)line[2 * SIZE + j], 0);
  }
}

// No __syncwarp is needed for the lanes to meet at a product.
TEST(a_product_waits_for_lanes_that_spin, .threads = 32) {
  __shared__ int turn;
  START_PRODUCT;
  if (own_lane() == 0) {
    turn = 0;
  }
  __syncthreads();
  while (own_lane() < 4 && atomicCAS(&turn, own_lane(), own_lane() + 1) != own_lane()) {
  }
  gpucc_tile_multiply_add(&sum, &left, &right);
  check_sum(test, &sum, 1);
}
#endif
