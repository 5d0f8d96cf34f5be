// The sizes fill an H100, and the streaming kernels' data is several times its cache.
#include "bench/cases.h"

#define INT(number) {AN_INT, number, 0, false}
#define FLOAT(number) {A_FLOAT, number, 0, false}
#define IN(content, count) {content, 0, (size_t)(count), false}
#define OUT(content, count) {content, 100, (size_t)(count), true}
#define BOUNDED(content, count, bound) {content, bound, (size_t)(count), false}
#define LINE(threads) {.grid = {(threads) / 256, 1, 1}, .block = {256, 1, 1}}
#define PLANE(side, x, y) {.grid = {(side) / (x), (side) / (y), 1}, .block = {x, y, 1}}
#define CASE(name, config, ...) {#name, config, {__VA_ARGS__}, 0}

enum {
  LONG = 1 << 26,
  MEDIUM = 1 << 22,
  SHORT = 1 << 20,
  ROWS = LONG / 512,
  RESIDENT = 1056 * 256, // as many threads as an H100 holds
  IMAGE = 8192,
  SMALL_IMAGE = 4096,
  CUBE = 384,
  MATRIX = 2048,
  SQUARE = MATRIX * MATRIX,
  BODIES = 132 * 512,
};

#define PRODUCT INT(MATRIX), IN(FLOATS, SQUARE), IN(FLOATS, SQUARE), OUT(FLOATS, SQUARE)
#define STREAM IN(FLOATS, LONG), OUT(FLOATS, LONG)

const Case CASES[] = {
    CASE(saxpy, LINE(LONG), INT(LONG), FLOAT(0.5), STREAM),
    CASE(add_strided, LINE(RESIDENT), INT(LONG), IN(FLOATS, LONG), STREAM),
    CASE(gelu, LINE(LONG), INT(LONG), STREAM),
    CASE(black_scholes, LINE(LONG), INT(LONG), IN(FLOATS, LONG), IN(FLOATS, LONG), STREAM),
    CASE(jacobi_2d, PLANE(IMAGE, 32, 8), INT(IMAGE), STREAM),
    CASE(heat_3d, PLANE(CUBE, 32, 8), INT(CUBE), IN(DOUBLES, LONG), OUT(DOUBLES, LONG)),
    CASE(convolve, PLANE(SMALL_IMAGE, 16, 16), INT(SMALL_IMAGE), INT(3), IN(FLOATS, LONG),
         IN(FLOATS, 49), OUT(FLOATS, LONG / 4)),
    {"reduce_tree",
     {.grid = {LONG / 256, 1, 1}, .block = {256, 1, 1}, .shared_bytes = 1024},
     {INT(LONG), IN(FLOATS, LONG), OUT(FLOATS, LONG / 256)},
     0},
    CASE(dot_shuffle, LINE(RESIDENT), INT(LONG), IN(FLOATS, LONG), IN(FLOATS, LONG),
         OUT(FLOATS, 1)),
    CASE(scan_block, LINE(LONG), INT(LONG), BOUNDED(INTS, LONG, 100), OUT(INTS, LONG)),
    CASE(bitonic_sort, LINE(LONG / 4), BOUNDED(INTS, LONG / 4, 1e9), OUT(INTS, LONG / 4)),
    CASE(transpose_naive, PLANE(IMAGE, 32, 8), INT(IMAGE), STREAM),
    {"transpose_tiled",
     {.grid = {IMAGE / 32, IMAGE / 32, 1}, .block = {32, 8, 1}},
     {INT(IMAGE), STREAM},
     0},
    CASE(matmul_naive, PLANE(MATRIX, 16, 16), PRODUCT),
    CASE(matmul_in_place, PLANE(MATRIX, 32, 8), PRODUCT),
    CASE(matmul_tiled, PLANE(MATRIX, 16, 16), PRODUCT),
    CASE(matmul_registers, PLANE(MATRIX / 4, 16, 16), PRODUCT),
    CASE(softmax_thread, LINE(ROWS), INT(ROWS), INT(512), STREAM),
    CASE(softmax_block, LINE(LONG / 16), INT(4096), STREAM),
    CASE(softmax_warp, LINE(LONG / 32), INT(1024), STREAM),
    CASE(layer_norm, LINE(LONG / 32), INT(1024), IN(FLOATS, LONG), IN(FLOATS, 1024),
         OUT(FLOATS, LONG)),
    CASE(nbody, LINE(BODIES), INT(BODIES), IN(FLOATS, 4 * BODIES), OUT(FLOATS, 3 * BODIES)),
    CASE(potential_tiled, LINE(BODIES), INT(BODIES), IN(FLOATS, 4 * BODIES), OUT(FLOATS, BODIES)),
    // Near the set's edge, fusing a different multiplication changes the count.
    {"mandelbrot",
     PLANE(SMALL_IMAGE, 16, 16),
     {INT(SMALL_IMAGE), INT(500), OUT(FLOATS, LONG / 4)},
     0.02},
    CASE(oscillator, LINE(SHORT), INT(4000), IN(FLOATS, SHORT), OUT(FLOATS, SHORT)),
    CASE(horner, LINE(MEDIUM), IN(DOUBLES, MEDIUM), OUT(DOUBLES, MEDIUM)),
    CASE(monte_carlo, LINE(SHORT), INT(1000), OUT(INTS, SHORT)),
    CASE(histogram, LINE(RESIDENT), INT(LONG), BOUNDED(INTS, LONG, 256), OUT(INTS, 256)),
    CASE(spmv_row, LINE(SHORT), INT(SHORT), BOUNDED(OFFSETS, SHORT + 1, 64),
         BOUNDED(INTS, LONG, SHORT), IN(FLOATS, LONG), IN(FLOATS, SHORT), OUT(FLOATS, SHORT)),
    CASE(nearest_centre, LINE(SHORT), INT(SHORT), INT(32), INT(24), IN(FLOATS, 24 * SHORT),
         IN(FLOATS, 32 * 24), OUT(FLOATS, SHORT)),
    CASE(binary_search, LINE(LONG / 4), INT(SHORT), BOUNDED(OFFSETS, SHORT, 64),
         BOUNDED(INTS, LONG / 4, 32 * SHORT), OUT(INTS, LONG / 4)),
};
const size_t CASE_COUNT = sizeof CASES / sizeof *CASES;
