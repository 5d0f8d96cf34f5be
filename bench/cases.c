// The cases of ordinary.c and tuned.c.
#include "bench/cases.h"

#include <string.h>

enum { BLOCK = 256 };

typedef struct {
  int line;          // elements of a stream
  int ragged;        // likewise, and no multiple of a block or of 4
  int bytes;         // likewise, for a stream of bytes
  int resident;      // threads of a grid-stride loop, and at most as many as an H100 holds
  int workers;       // threads that each loop for long
  int steps;         // of such a loop
  int side;          // of a square array
  int field;         // likewise, and odd
  int width, height; // of a photograph
  int cube, matrix;  // their sides
  int row;           // its length, in a matrix of `line` elements
  int bodies;
} Extents;

static const Extents EXTENTS[SIZE_COUNT] = {
    [LARGE] = {.line = 1 << 26,
               .ragged = 30000001,
               .bytes = 200000003,
               .resident = 1056 * BLOCK,
               .workers = 1 << 20,
               .steps = 1000,
               .side = 8192,
               .field = 5001,
               .width = 12000,
               .height = 9000,
               .cube = 384,
               .matrix = 2048,
               .row = 512,
               .bodies = 132 * 512},
    [MIDDLE] = {.line = 1 << 20,
                .ragged = 1000003,
                .bytes = 1000003,
                .resident = 1056 * BLOCK,
                .workers = 1 << 17,
                .steps = 250,
                .side = 1024,
                .field = 1001,
                .width = 1280,
                .height = 720,
                .cube = 128,
                .matrix = 512,
                .row = 64,
                .bodies = 8192},
    [SMALL] = {.line = 1 << 16,
               .ragged = 50001,
               .bytes = 50001,
               .resident = 132 * BLOCK,
               .workers = 1 << 14,
               .steps = 50,
               .side = 256,
               .field = 201,
               .width = 240,
               .height = 180,
               .cube = 32,
               .matrix = 128,
               .row = 16,
               .bodies = 512},
};

static gpucc_config line(int threads) {
  return gpucc_cover_1d((size_t)threads, BLOCK);
}

static gpucc_config plane(int width, int height, unsigned block_x, unsigned block_y) {
  return gpucc_cover_2d((size_t)width, (size_t)height, block_x, block_y);
}

static gpucc_config square(int side, unsigned block_x, unsigned block_y) {
  return plane(side, side, block_x, block_y);
}

static gpucc_config with_float_each(gpucc_config config) {
  config.shared_bytes = config.block.x * sizeof(float);
  return config;
}

#define STREAM(n) IN(FLOATS, n), OUT(FLOATS, n)
#define PRODUCT(n) INT(n), IN(FLOATS, (n) * (n)), IN(FLOATS, (n) * (n)), OUT(FLOATS, (n) * (n))
#define APPEND(end, rows) ((Case *)memcpy(end, rows, sizeof(rows)) + sizeof(rows) / sizeof *(rows))

static Case *add_elementwise(Case *end, Size size) {
  static struct {
    int count;
    float step, drag, gravity[3];
  } physics[SIZE_COUNT];
  int n = EXTENTS[size].line;
  int odd = EXTENTS[size].ragged;
  int particles = size == LARGE ? odd / 3 : odd;
  physics[size] = (__typeof__(*physics)){particles, 0.01F, 0.1F, {0, 0, -9.81F}};
  const Case rows[] = {
      {CASE(saxpy, line(n), INT(n), FLOAT(0.5), IN(FLOATS, n), IN_OUT(FLOATS, n)),
       .is_elementwise = true},
      {CASE(gelu, line(n), INT(n), STREAM(n)), .is_elementwise = true},
      {CASE(black_scholes, line(n), INT(n), IN(FLOATS, n), IN(FLOATS, n), STREAM(n)),
       .is_elementwise = true},
      {CASE(triad, line(odd), INT(odd), DOUBLE(3), IN(DOUBLES, odd), IN(DOUBLES, odd),
            OUT(DOUBLES, odd)),
       .is_elementwise = true},
      {CASE(adam_step, line(odd), INT(odd), FLOAT(0.01), FLOAT(0.65), FLOAT(0.01), IN(FLOATS, odd),
            IN_OUT(FLOATS, odd), IN_OUT(FLOATS, odd), IN_OUT(FLOATS, odd)),
       .is_elementwise = true},
      {CASE(move_particles, line(particles), STRUCT(physics[size]), IN_OUT(FLOATS, 6 * particles)),
       .is_elementwise = true},
  };
  return APPEND(end, rows);
}

static Case *add_bytes(Case *end, const Extents *extents) {
  int n = extents->bytes;
  int width = extents->width;
  int height = extents->height;
  int cropped = (width - 1) * (height - 1);
  const Case rows[] = {
      {CASE(brighten, line(n), INT(n), INT(40), IN(BYTES, n), OUT(BYTES, n)),
       .is_elementwise = true},
      // Fusing a different multiplication changes a few pixels by one.
      {CASE(rgb_to_grey, plane(width, height, 16, 16), INT(width), INT(height),
            IN(BYTES, 3 * width * height), OUT(BYTES, width * height)),
       .is_elementwise = true, .tolerance = 1e-3},
      {CASE(sobel, plane(width - 1, height - 1, 16, 16), INT(width - 1), INT(height - 1),
            IN(BYTES, cropped), OUT(BYTES, cropped))},
      {CASE(count_mismatches, line(n), INT(n), INT(20), BOUNDED(BYTES, n, 4), BOUNDED(BYTES, 20, 4),
            OUT(BYTES, n))},
  };
  return APPEND(end, rows);
}

static Case *add_stencils(Case *end, Size size) {
  const Extents *extents = &EXTENTS[size];
  int side = extents->side;
  int image = size == LARGE ? side / 2 : side;
  int cube = extents->cube;
  int cells = cube * cube * cube;
  int field = extents->field;
  int points = field * field;
  int planes = extents->line / (56 * 56);
  int pooled = planes * 28 * 28;
  int rooms = extents->ragged;
  const Case rows[] = {
      {CASE(jacobi_2d, square(side, 32, 8), INT(side), STREAM(side * side))},
      {CASE(heat_3d, square(cube, 32, 8), INT(cube), IN(DOUBLES, cells), OUT(DOUBLES, cells))},
      {CASE(wave_2d, square(field, 16, 16), INT(field), INT(field), DOUBLE(0.5),
            IN(DOUBLES, points), IN(DOUBLES, points), OUT(DOUBLES, points))},
      {CASE(convolve, square(image, 16, 16), INT(image), INT(3), IN(FLOATS, image * image),
            IN(FLOATS, 49), OUT(FLOATS, image * image))},
      {CASE(max_pool, line(pooled), INT(pooled), INT(56), INT(56), IN(FLOATS, 4 * pooled),
            OUT(FLOATS, pooled))},
      {CASE(knapsack_row, line(rooms), INT(rooms - 1), INT(1237), INT(50), IN(INTS, rooms),
            OUT(INTS, rooms))},
  };
  return APPEND(end, rows);
}

static Case *add_reductions(Case *end, Size size) {
  int n = EXTENTS[size].line;
  int keys = size == LARGE ? n / 4 : n;
  const Case rows[] = {
      {CASE(reduce_tree, with_float_each(line(n)), INT(n), IN(FLOATS, n), OUT(FLOATS, n / BLOCK))},
      {CASE(scan_block, line(n), INT(n), IN(INTS, n), OUT(INTS, n))},
      {CASE(bitonic_sort, line(keys), BOUNDED(INTS, keys, 1e9), OUT(INTS, keys))},
  };
  return APPEND(end, rows);
}

static Case *add_matrices(Case *end, const Extents *extents) {
  int n = extents->line;
  int side = extents->side;
  int matrix = extents->matrix;
  int row = extents->row;
  int height = n / row;
  int long_row = 8 * row;
  const Case rows[] = {
      {CASE(transpose_naive, square(side, 32, 8), INT(side), STREAM(side * side))},
      {CASE(matvec, line(height), INT(height), INT(row - 2), IN(DOUBLES, height * (row - 2)),
            IN(DOUBLES, row - 2), OUT(DOUBLES, height))},
      {CASE(matmul_naive, square(matrix, 16, 16), PRODUCT(matrix))},
      {CASE(matmul_in_place, square(matrix, 32, 8), PRODUCT(matrix))},
      {CASE(matmul_tiled, square(matrix, 16, 16), PRODUCT(matrix))},
      {CASE(softmax_thread, line(height), INT(height), INT(row), STREAM(n))},
      {CASE(softmax_block, line(n / long_row * BLOCK), INT(long_row), STREAM(n))},
  };
  return APPEND(end, rows);
}

static Case *add_arithmetic(Case *end, Size size) {
  const Extents *extents = &EXTENTS[size];
  int n = extents->workers;
  int steps = extents->steps;
  int bodies = extents->bodies;
  int image = size == LARGE ? extents->side / 2 : extents->side;
  const Case rows[] = {
      {CASE(nbody, line(bodies), INT(bodies), IN(FLOATS, 4 * bodies), OUT(FLOATS, 3 * bodies))},
      {CASE(potential_tiled, line(bodies), INT(bodies), IN(FLOATS, 4 * bodies),
            OUT(FLOATS, bodies))},
      // Near the set's edge, fusing a different multiplication changes the count.
      {CASE(mandelbrot, square(image, 16, 16), INT(image), INT(steps >> 1),
            OUT(FLOATS, image * image)),
       .tolerance = 0.02},
      {CASE(oscillator, line(n), INT(4 * steps), STREAM(n))},
      {CASE(horner, line(4 * n), IN(DOUBLES, 4 * n), OUT(DOUBLES, 4 * n))},
      {CASE(monte_carlo, line(n), INT(steps), OUT(INTS, n))},
  };
  return APPEND(end, rows);
}

static Case *add_irregular(Case *end, Size size) {
  const Extents *extents = &EXTENTS[size];
  int n = extents->workers;
  int odd = extents->ragged;
  int keys = size == LARGE ? extents->line / 4 : extents->line;
  int longest = size == LARGE ? 64 : 16; // of the sparse matrix's rows
  int centres = size == SMALL ? 4 : 32;
  const Case rows[] = {
      {CASE(gather, line(odd), INT(odd), BOUNDED(INTS, odd, n), IN(FLOATS, n), OUT(FLOATS, odd))},
      {CASE(spmv_row, line(n), INT(n), BOUNDED(OFFSETS, n + 1, longest),
            BOUNDED(INTS, longest * n, n), IN(FLOATS, longest * n), STREAM(n))},
      {CASE(nearest_centre, line(n), INT(n), INT(centres), INT(24), IN(FLOATS, 24 * n),
            IN(FLOATS, centres * 24), OUT(FLOATS, n))},
      {CASE(binary_search, line(keys), INT(n), BOUNDED(OFFSETS, n, 64), BOUNDED(INTS, keys, 32 * n),
            OUT(INTS, keys))},
  };
  return APPEND(end, rows);
}

static Case *add_tuned(Case *end, const Extents *extents) {
  int n = extents->line;
  int side = extents->side;
  int row = extents->row < 128 ? 128 : 2 * extents->row;
  gpucc_config strided = line(extents->resident);
  gpucc_config warp_a_row = line(n / row * 32);
  Case rows[] = {
      {CASE(add_strided, strided, INT(n), IN(FLOATS, n), STREAM(n)), .is_elementwise = true},
      {CASE(leaky_relu_float4, line(n / 4), INT(n >> 2), FLOAT(0.01), STREAM(n)),
       .is_elementwise = true},
      {CASE(dot_shuffle, strided, INT(n), IN(FLOATS, n), IN(FLOATS, n), IN_OUT(FLOATS, 1)),
       .has_float_atomics = true},
      {CASE(reduce_shuffle, strided, INT(n), IN(FLOATS, n), OUT(FLOATS, strided.grid.x))},
      {CASE(transpose_tiled, plane(side, side / 4, 32, 8), INT(side), STREAM(side * side))},
      {CASE(matmul_registers, square(extents->matrix / 4, 16, 16), PRODUCT(extents->matrix))},
      {CASE(softmax_warp, warp_a_row, INT(row), STREAM(n))},
      {CASE(layer_norm, warp_a_row, INT(row), IN(FLOATS, n), IN(FLOATS, row), OUT(FLOATS, n))},
      {CASE(histogram, strided, INT(n), IN(INTS, n), IN_OUT(INTS, BLOCK))},
  };
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    rows[i].is_tuned = true;
  }
  return APPEND(end, rows);
}

size_t list_cases(Size size, Case cases[MAX_CASES]) {
  Case *end = add_elementwise(cases, size);
  end = add_bytes(end, &EXTENTS[size]);
  end = add_stencils(end, size);
  end = add_reductions(end, size);
  end = add_matrices(end, &EXTENTS[size]);
  end = add_arithmetic(end, size);
  end = add_irregular(end, size);
  end = add_tuned(end, &EXTENTS[size]);
  return (size_t)(end - cases);
}
