// Lanes that go different ways, and checks of bounds that merged lanes take for granted.
// FLAGS: --variants=blocks_2x2,threads_4x2
enum { WIDTH = 64, HEIGHT = 24, CELLS = WIDTH * HEIGHT, ABSENT = 7 };

// The host runs the same functions, for each point in turn.
static inline int choose_optional(const int *optional, const int *in, int at) {
  int result = 1;
  if (in[at] % 3 == 0) {
    result += optional ? optional[0] : ABSENT;
  }
  if (in[at] % 5 < 2) {
    result *= optional ? optional[1] : ABSENT;
  }
  return result;
}

static inline int sum_window(const int *in, int radius, int width, int height, int x, int y) {
  int sum = 0;
  for (int j = -radius; j <= radius; j++) {
    for (int i = radius; i >= -radius; i--) {
      if (x + i < 0 || x + i >= width || y + j < 0 || y + j >= height) {
        continue;
      }
      sum += in[(y + j) * width + x + i] * (i + 2 * j + 9);
    }
  }
  return sum;
}

// The index is in bounds in the first round and in the last, and wraps between them.
static inline int sum_wrapping(const int *in, unsigned rounds, unsigned count, unsigned x) {
  int sum = 0;
  for (unsigned i = 0; i < rounds; i++) {
    unsigned at = x + i * (1U << 30);
    if (at < count) {
      sum += in[at];
    }
  }
  return sum;
}

// Some lanes have stored by the time that their neighbours are found to be at an edge.
static inline void add_either_way(const int *in, int width, int *out, int x, int at) {
  if (in[at] % 2) {
    out[at] += 5;
  } else {
    int sum = in[at];
    if (x + 1 < width) {
      sum += in[at + 1];
    }
    out[at + CELLS] += sum;
  }
}

#ifdef __GPUCC__
#include "forcing.h"

static int cell(void) {
  return global_y() * WIDTH + global_x();
}

__global__ void optional_input(const int *optional, const int *in, int *out) {
  out[cell()] = choose_optional(optional, in, cell());
}

__global__ void window(int radius, int width, int height, const int *in, int *out) {
  out[cell()] += sum_window(in, radius, width, height, global_x(), global_y());
}

__global__ void small_window(int width, int height, const int *in, int *out) {
  out[cell()] += sum_window(in, 1, width, height, global_x(), global_y());
}

__global__ void wrapping(unsigned rounds, unsigned count, const int *in, int *out) {
  out[cell()] = sum_wrapping(in, rounds, count, global_x());
}

__global__ void either_way(int width, const int *in, int *out) {
  add_either_way(in, width, out, global_x(), cell());
}

#else
#include "variant_masks.h"

#include "forcing.h"

static int in[CELLS];
static int wanted[2 * CELLS];

static int *fresh_output(void) {
  memset(wanted, 0, sizeof wanted);
  return ZEROS(wanted);
}

static void test_optional(gpucc_config config, const int *input) {
  for (int has_optional = 0; has_optional < 2; has_optional++) {
    int *out = fresh_output();
    TAKEN(optional_input_launch(config, has_optional ? input : NULL, input, out));
    for (int at = 0; at < CELLS; at++) {
      wanted[at] = choose_optional(has_optional ? in : NULL, in, at);
    }
    HOLDS_ALL(out, wanted);
  }
}

static void test_windows(gpucc_config config, const int *input) {
  for (int radius = -1; radius <= 4; radius++) {
    int *out = fresh_output();
    TAKEN(window_launch(config, radius, WIDTH, HEIGHT, input, out));
    TAKEN(small_window_launch(config, WIDTH, HEIGHT, input, out));
    for (int at = 0; at < CELLS; at++) {
      wanted[at] = sum_window(in, radius, WIDTH, HEIGHT, at % WIDTH, at / WIDTH) +
                   sum_window(in, 1, WIDTH, HEIGHT, at % WIDTH, at / WIDTH);
    }
    HOLDS_ALL(out, wanted);
  }
}

static void test_wrapping(gpucc_config config, const int *input) {
  enum { ROUNDS = 5 };
  int *out = fresh_output();
  TAKEN(wrapping_launch(config, ROUNDS, CELLS, input, out));
  for (int at = 0; at < CELLS; at++) {
    wanted[at] = sum_wrapping(in, ROUNDS, CELLS, at % WIDTH);
  }
  HOLDS_ALL(out, wanted);
}

static void test_either_way(gpucc_config config, const int *input) {
  int *out = fresh_output();
  OK(either_way_launch(config, WIDTH, input, out));
  for (int at = 0; at < CELLS; at++) {
    add_either_way(in, WIDTH, wanted, at % WIDTH, at);
  }
  HOLDS_ALL(out, wanted);
}

int main(void) {
  static const char *const VARIANTS[] = {"general", "blocks_2x2", "threads_4x2"};
  for (int at = 0; at < CELLS; at++) {
    in[at] = at * 37 % 101;
  }
  const int *input = UPLOAD(in);
  const gpucc_config config = gpucc_cover_2d(WIDTH, HEIGHT, 8, 4);
  for (size_t i = 0; i < LENGTH(VARIANTS); i++) {
    if (force(VARIANTS[i])) {
      test_optional(config, input);
      test_windows(config, input);
      test_wrapping(config, input);
      test_either_way(config, input);
    }
  }
}
#endif
