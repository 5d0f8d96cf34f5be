// gpucc's tiles for nvcc, on NVIDIA's WMMA. That has no coordinates for a lane's elements, and
// wants matrices aligned to 32 bytes, with lines aligned to 16.
#ifndef TESTS_CONFORMANCE_WMMA_H
#define TESTS_CONFORMANCE_WMMA_H
#ifdef __CUDACC__

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

enum { GPUCC_TILE_SIZE = 16 };
enum gpucc_tile_order { GPUCC_ROW_MAJOR, GPUCC_COLUMN_MAJOR };

// The order is part of a fragment's type. Where it is a constant, nvcc keeps only one of these.
template <typename Role, typename T> struct Factor {
  wmma::fragment<Role, 16, 16, 16, T, wmma::row_major> by_rows;
  wmma::fragment<Role, 16, 16, 16, T, wmma::col_major> by_columns;
  bool is_by_rows;
};

using gpucc_tile_a_half = Factor<wmma::matrix_a, half>;
using gpucc_tile_b_half = Factor<wmma::matrix_b, half>;
using gpucc_tile_a_bfloat16 = Factor<wmma::matrix_a, nv_bfloat16>;
using gpucc_tile_b_bfloat16 = Factor<wmma::matrix_b, nv_bfloat16>;
using gpucc_tile_float = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

#define TILE_FUNCTION static __device__ __forceinline__

TILE_FUNCTION wmma::layout_t layout_of(gpucc_tile_order order) {
  return order == GPUCC_ROW_MAJOR ? wmma::mem_row_major : wmma::mem_col_major;
}

TILE_FUNCTION void gpucc_tile_fill(gpucc_tile_float *tile, float value) {
  wmma::fill_fragment(*tile, value);
}

template <typename Role, typename T>
TILE_FUNCTION void gpucc_tile_fill(Factor<Role, T> *tile, float value) {
  tile->is_by_rows = true;
  wmma::fill_fragment(tile->by_rows, T(value));
}

TILE_FUNCTION void gpucc_tile_load(gpucc_tile_float *tile, const float *from, int stride,
                                   gpucc_tile_order order) {
  wmma::load_matrix_sync(*tile, from, stride, layout_of(order));
}

template <typename Role, typename T>
TILE_FUNCTION void gpucc_tile_load(Factor<Role, T> *tile, const T *from, int stride,
                                   gpucc_tile_order order) {
  tile->is_by_rows = order == GPUCC_ROW_MAJOR;
  if (tile->is_by_rows) {
    wmma::load_matrix_sync(tile->by_rows, from, stride);
  } else {
    wmma::load_matrix_sync(tile->by_columns, from, stride);
  }
}

TILE_FUNCTION void gpucc_tile_store(const gpucc_tile_float *tile, float *to, int stride,
                                    gpucc_tile_order order) {
  wmma::store_matrix_sync(to, *tile, stride, layout_of(order));
}

template <typename A, typename B>
TILE_FUNCTION void multiply_by(gpucc_tile_float *sum, const A &a, const B *b) {
  if (b->is_by_rows) {
    wmma::mma_sync(*sum, a, b->by_rows, *sum);
  } else {
    wmma::mma_sync(*sum, a, b->by_columns, *sum);
  }
}

template <typename A, typename B>
TILE_FUNCTION void gpucc_tile_multiply_add(gpucc_tile_float *sum, const A *a, const B *b) {
  if (a->is_by_rows) {
    multiply_by(sum, a->by_rows, b);
  } else {
    multiply_by(sum, a->by_columns, b);
  }
}

#endif
#endif
