// Matrices of 16 by 16 that a warp holds together, and asynchronous copies to shared memory. Part
// of language.h.
#ifndef GPUCC_DEVICE_TILES_H
#define GPUCC_DEVICE_TILES_H

// ---- Tiles ----

enum {
  __GPUCC_NAME(GPUCC_TILE_SIZE) = __GPUCC_TILE_SIZE,
  __GPUCC_NAME(GPUCC_TILE_ELEMENTS) = __GPUCC_TILE_ELEMENTS,
};

typedef enum {
  __GPUCC_NAME(GPUCC_ROW_MAJOR) = __GPUCC_ROW_MAJOR,
  __GPUCC_NAME(GPUCC_COLUMN_MAJOR) = __GPUCC_COLUMN_MAJOR,
} __GPUCC_NAME(gpucc_tile_order);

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
#define __GPUCC_ELEMENT(role, matrix, index)                                                       \
  (matrix +                                                                                        \
   __gpucc_tile_offset(                                                                            \
       __gpucc_tile_place(role, 0), stride,                                                        \
       order))[__gpucc_tile_offset(__gpucc_builtin_tile_place(role, 0, index), stride, order)]

#define __GPUCC_EACH(i, count) _Pragma("unroll") for (unsigned i = 0; i < count; i++)

#define __GPUCC_TILE(Tile, T, role)                                                                \
  typedef struct __attribute__((__aligned__(16))) {                                                \
    T elements[__GPUCC_TILE_ELEMENTS];                                                             \
  } Tile;                                                                                          \
  __GPUCC_FUNCTION int __GPUCC_NAME(gpucc_tile_row)(const Tile *tile, int index) {                 \
    return (int)(__gpucc_tile_place(role, index) / __GPUCC_TILE_SIZE);                             \
  }                                                                                                \
  __GPUCC_FUNCTION int __GPUCC_NAME(gpucc_tile_column)(const Tile *tile, int index) {              \
    return (int)(__gpucc_tile_place(role, index) % __GPUCC_TILE_SIZE);                             \
  }                                                                                                \
  __GPUCC_FUNCTION void __GPUCC_NAME(gpucc_tile_store)(const Tile *tile, T *to, long stride,       \
                                                       __GPUCC_NAME(gpucc_tile_order) order) {     \
    __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS) {                                                       \
      __GPUCC_ELEMENT(role, to, i) = tile->elements[i];                                            \
    }                                                                                              \
  }

__GPUCC_TILE(__GPUCC_NAME(gpucc_tile_float), float, __GPUCC_TILE_SUM)

__GPUCC_FUNCTION void __GPUCC_NAME(gpucc_tile_fill)(__GPUCC_NAME(gpucc_tile_float) * tile,
                                                    float value) {
  __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS) {
    tile->elements[i] = value;
  }
}

__GPUCC_FUNCTION void __GPUCC_NAME(gpucc_tile_load)(__GPUCC_NAME(gpucc_tile_float) * tile,
                                                    const float *from, long stride,
                                                    __GPUCC_NAME(gpucc_tile_order) order) {
  __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS) {
    tile->elements[i] = __GPUCC_ELEMENT(__GPUCC_TILE_SUM, from, i);
  }
}

// The instructions take a factor as words. Written by elements, it would get twice the registers.
#define __GPUCC_SET_WORDS(tile, T, first, second)                                                  \
  __GPUCC_EACH(i, __GPUCC_TILE_ELEMENTS / 2) {                                                     \
    T __attribute__((__ext_vector_type__(2))) pair = {first, second};                              \
    ((unsigned *)tile)[i] = __builtin_bit_cast(unsigned, pair);                                    \
  }

#define __GPUCC_FACTOR(Tile, T, role)                                                              \
  __GPUCC_TILE(Tile, T, role)                                                                      \
  __GPUCC_FUNCTION void __GPUCC_NAME(gpucc_tile_fill)(Tile * tile, T value){__GPUCC_SET_WORDS(     \
      tile, T, value,                                                                              \
      value)} __GPUCC_FUNCTION void __GPUCC_NAME(gpucc_tile_load)(Tile * tile, const T *from,      \
                                                                  long stride,                     \
                                                                  __GPUCC_NAME(gpucc_tile_order)   \
                                                                      order) {                     \
    if (!__gpucc_builtin_tile_load(tile, from, stride, role, order)) {                             \
      __GPUCC_SET_WORDS(tile, T, __GPUCC_ELEMENT(role, from, 2 * i),                               \
                        __GPUCC_ELEMENT(role, from, 2 * i + 1))                                    \
    }                                                                                              \
  }

#define __GPUCC_FACTORS(A, B, T, is_bfloat16)                                                      \
  __GPUCC_FACTOR(A, T, __GPUCC_TILE_A)                                                             \
  __GPUCC_FACTOR(B, T, __GPUCC_TILE_B)                                                             \
  __GPUCC_FUNCTION void __GPUCC_NAME(gpucc_tile_multiply_add)(                                     \
      __GPUCC_NAME(gpucc_tile_float) * sum, const A *a, const B *b) {                              \
    __gpucc_builtin_tile_multiply_add(sum->elements, a, b, is_bfloat16);                           \
  }
__GPUCC_FACTORS(__GPUCC_NAME(gpucc_tile_a_half), __GPUCC_NAME(gpucc_tile_b_half), _Float16, 0)
__GPUCC_FACTORS(__GPUCC_NAME(gpucc_tile_a_bfloat16), __GPUCC_NAME(gpucc_tile_b_bfloat16), __bf16, 1)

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
