// Matrices of 16 by 16 that a warp holds together, and asynchronous copies to shared memory. Part
// of language.h.
#ifndef GPUCC_DEVICE_TILES_H
#define GPUCC_DEVICE_TILES_H

// ---- Tiles. Their names are reserved, so they need no prefix ----

enum {
  GPUCC_TILE_SIZE = __GPUCC_TILE_SIZE,
  GPUCC_TILE_ELEMENTS = __GPUCC_TILE_ELEMENTS,
};

typedef enum {
  GPUCC_ROW_MAJOR = __GPUCC_ROW_MAJOR,
  GPUCC_COLUMN_MAJOR = __GPUCC_COLUMN_MAJOR,
} gpucc_tile_order;

__GPUCC_FUNCTION unsigned __gpucc_own_lane(void) {
  __GPUCC_NAME(uint3) thread = __GPUCC_NAME(threadIdx);
  __GPUCC_NAME(dim3) size = __GPUCC_NAME(blockDim);
  return (thread.x + size.x * (thread.y + size.y * thread.z)) % __GPUCC_NAME(warpSize);
}

__GPUCC_FUNCTION unsigned __gpucc_tile_place(unsigned role, unsigned index) {
  return __gpucc_builtin_tile_place(role, __gpucc_own_lane(), index);
}

__GPUCC_FUNCTION long __gpucc_tile_offset(unsigned place, long stride, unsigned order) {
  long row = place / __GPUCC_TILE_SIZE;
  long column = place % __GPUCC_TILE_SIZE;
  return order == __GPUCC_ROW_MAJOR ? row * stride + column : column * stride + row;
}

// The lane's part of an offset comes first, so that the optimiser sees which elements are
// neighbours.
__GPUCC_FUNCTION long __gpucc_element_offset(unsigned role, unsigned index, long stride,
                                             unsigned order) {
  return __gpucc_tile_offset(__gpucc_builtin_tile_place(role, 0, index), stride, order);
}

#define __GPUCC_LANE_OFFSET(role) __gpucc_tile_offset(__gpucc_tile_place(role, 0), stride, order)
#define __GPUCC_ELEMENT(role, matrix, index)                                                       \
  (matrix + __GPUCC_LANE_OFFSET(role))[__gpucc_element_offset(role, index, stride, order)]

#define __GPUCC_CHECK_ORDER                                                                        \
  __attribute__((__diagnose_if__(                                                                  \
      (unsigned)order > __GPUCC_COLUMN_MAJOR,                                                      \
      "the stride comes third, and then GPUCC_ROW_MAJOR or GPUCC_COLUMN_MAJOR", "error")))

#define __GPUCC_EACH(i, count) _Pragma("unroll") for (unsigned i = 0; i < count; i++)

// Without these, a call with a wrong pointer would only be called ambiguous.
#define __GPUCC_MISUSE(reason) __attribute__((__overloadable__, __unavailable__(reason)))
#define __GPUCC_WRONG_MATRIX                                                                       \
  __GPUCC_MISUSE("the matrix must be a plain pointer to the tile's type of element, such as "      \
                 "&m[0][0], and for a store not const")
#define __GPUCC_WRONG_FACTORS(A, B)                                                                \
  void gpucc_tile_multiply_add(gpucc_tile_float *, const A *, const B *)                           \
      __GPUCC_MISUSE("the factors must be a tile of A and then one of B, of one type");

#define __GPUCC_TILE(Tile, T, role)                                                                \
  typedef struct __attribute__((__aligned__(16))) {                                                \
    T elements[__GPUCC_TILE_ELEMENTS];                                                             \
  } Tile;                                                                                          \
  void gpucc_tile_store(const void *, const Tile *, long, gpucc_tile_order)                        \
      __GPUCC_MISUSE("the tile comes first, and then the matrix");                                 \
  void gpucc_tile_load(Tile *, const volatile void *, long, gpucc_tile_order)                      \
      __GPUCC_WRONG_MATRIX;                                                                        \
  void gpucc_tile_store(const Tile *, const volatile void *, long, gpucc_tile_order)               \
      __GPUCC_WRONG_MATRIX;                                                                        \
  __GPUCC_FUNCTION int gpucc_tile_row(const Tile *tile, int index) {                               \
    return (int)(__gpucc_tile_place(role, index) / __GPUCC_TILE_SIZE);                             \
  }                                                                                                \
  __GPUCC_FUNCTION int gpucc_tile_column(const Tile *tile, int index) {                            \
    return (int)(__gpucc_tile_place(role, index) % __GPUCC_TILE_SIZE);                             \
  }                                                                                                \
  __GPUCC_FUNCTION void gpucc_tile_store(const Tile *tile, T *to, long stride,                     \
                                         gpucc_tile_order order) __GPUCC_CHECK_ORDER {             \
    __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS) {                                                       \
      __GPUCC_ELEMENT(role, to, i) = tile->elements[i];                                            \
    }                                                                                              \
  }

__GPUCC_TILE(gpucc_tile_float, float, __GPUCC_TILE_SUM)

__GPUCC_FUNCTION void gpucc_tile_fill(gpucc_tile_float *tile, float value) {
  __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS) {
    tile->elements[i] = value;
  }
}

__GPUCC_FUNCTION void gpucc_tile_load(gpucc_tile_float *tile, const float *from, long stride,
                                      gpucc_tile_order order) __GPUCC_CHECK_ORDER {
  __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS) {
    tile->elements[i] = __GPUCC_ELEMENT(__GPUCC_TILE_SUM, from, i);
  }
}

// The instructions take a factor as words. Written by elements, it would get twice the registers.
#define __GPUCC_SET_WORD(tile, i, T, first, second)                                                \
  T __attribute__((__ext_vector_type__(2))) pair = {first, second};                                \
  ((unsigned *)tile)[i] = __builtin_bit_cast(unsigned, pair)

#define __GPUCC_FACTOR(Tile, T, role)                                                              \
  __GPUCC_TILE(Tile, T, role)                                                                      \
  __GPUCC_FUNCTION void gpucc_tile_fill(Tile *tile, T value) {                                     \
    __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS / 2) {                                                   \
      __GPUCC_SET_WORD(tile, i, T, value, value);                                                  \
    }                                                                                              \
  }                                                                                                \
  __GPUCC_FUNCTION void gpucc_tile_load(Tile *tile, const T *from, long stride,                    \
                                        gpucc_tile_order order) __GPUCC_CHECK_ORDER {              \
    if (!__gpucc_builtin_tile_load(tile, from, stride, role, order)) {                             \
      __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS / 2) {                                                 \
        __GPUCC_SET_WORD(tile, i, T, __GPUCC_ELEMENT(role, from, 2 * i),                           \
                         __GPUCC_ELEMENT(role, from, 2 * i + 1));                                  \
      }                                                                                            \
    }                                                                                              \
  }

#define __GPUCC_FACTORS(A, B, T, is_bfloat16)                                                      \
  __GPUCC_FACTOR(A, T, __GPUCC_TILE_A)                                                             \
  __GPUCC_FACTOR(B, T, __GPUCC_TILE_B)                                                             \
  __GPUCC_WRONG_FACTORS(A, void)                                                                   \
  __GPUCC_WRONG_FACTORS(void, B)                                                                   \
  __GPUCC_FUNCTION void gpucc_tile_multiply_add(gpucc_tile_float *sum, const A *a, const B *b) {   \
    __gpucc_builtin_tile_multiply_add(sum->elements, a, b, is_bfloat16);                           \
  }
__GPUCC_FACTORS(gpucc_tile_a_half, gpucc_tile_b_half, _Float16, 0)
__GPUCC_FACTORS(gpucc_tile_a_bfloat16, gpucc_tile_b_bfloat16, __bf16, 1)
__GPUCC_WRONG_FACTORS(void, void)
__GPUCC_WRONG_FACTORS(gpucc_tile_a_half, gpucc_tile_b_bfloat16)
__GPUCC_WRONG_FACTORS(gpucc_tile_a_bfloat16, gpucc_tile_b_half)

// ---- Asynchronous copies ----

#define __GPUCC_CHECK_COPY(size, zeros)                                                            \
  __attribute__((                                                                                  \
      __diagnose_if__(size != 4 && size != 8 && size != 16,                                        \
                      "an asynchronous copy is of 4, 8 or 16 bytes", "error"),                     \
      __diagnose_if__(zeros > size, "a copy cannot have more zeros than bytes", "error")))

__GPUCC_FUNCTION void __GPUCC_NAME(__pipeline_memcpy_async)(void *to, const void *from, size_t size,
                                                            size_t zeros)
    __GPUCC_CHECK_COPY(size, zeros) {
  __gpucc_builtin_start_copy(to, from, size, size - zeros);
}

__GPUCC_FUNCTION void __GPUCC_NAME(__pipeline_memcpy_async)(void *to, const void *from, size_t size)
    __GPUCC_CHECK_COPY(size, 0) {
  __gpucc_builtin_start_copy(to, from, size, size);
}

__GPUCC_FUNCTION void __GPUCC_NAME(__pipeline_commit)(void) {
  __gpucc_builtin_commit_copies();
}

__GPUCC_FUNCTION void __GPUCC_NAME(__pipeline_wait_prior)(size_t batches) {
  __gpucc_builtin_await_copies(batches);
}

#endif
