// Usage: vectors FATBIN
// Runs the variant `vectors` of each kernel of vector_kernels.c, with many shapes and sizes.
#include "tests/run/harness.h"

#include <sys/mman.h>

static gpucc_dim3 threadIdx, blockIdx, blockDim, gridDim;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-suspicious-include,cert-dcl37-c,cert-dcl51-cpp)
#define __global__ static
#include "vector_kernels.c"
// NOLINTEND(bugprone-reserved-identifier,bugprone-suspicious-include,cert-dcl37-c,cert-dcl51-cpp)

enum { WARP = 32, WIDEST_PLANE = 64, PAGE_BYTES = 4096 };

typedef struct {
  const char *name;
  void (*on_host)(int n, int k, const int *in, int *out); // or null, to compare with `general`
  bool needs_whole_warps, has_rows;
} Kernel;

#define ON_HOST(function) .name = #function, .on_host = function

static const Kernel KERNELS[] = {
    {ON_HOST(neighbours)},
    {ON_HOST(backwards)},
    {ON_HOST(spread)},
    {ON_HOST(records)},
    {ON_HOST(overlapping_members)},
    {ON_HOST(narrow_and_wide)},
    {ON_HOST(clamped)},
    {ON_HOST(rows_by_division)},
    {ON_HOST(guarded_divisions)},
    {ON_HOST(loops)},
    {ON_HOST(own_array)},
    {ON_HOST(scattered)},
    {ON_HOST(counters)},
    {ON_HOST(plane), .has_rows = true},
    {.name = "float_maths"},
    {.name = "double_maths"},
    {.name = "tree", .needs_whole_warps = true},
    {.name = "return_before_barriers", .needs_whole_warps = true},
    {.name = "warps", .needs_whole_warps = true},
};

typedef struct {
  gpucc_config config;
  int n, k;
  const int *in;
} Launch;

static gpucc_module module;

static void run_on_host(const Kernel *kernel, const Launch *launch, int *out) {
  gridDim = launch->config.grid;
  blockDim = launch->config.block;
  for (unsigned y = 0; y < gridDim.y * blockDim.y; y++) {
    for (unsigned x = 0; x < gridDim.x * blockDim.x; x++) {
      blockIdx = (gpucc_dim3){x / blockDim.x, y / blockDim.y, 0};
      threadIdx = (gpucc_dim3){x % blockDim.x, y % blockDim.y, 0};
      kernel->on_host(launch->n, launch->k, launch->in, out);
    }
  }
}

static void start(const Kernel *kernel, const char *variant, const Launch *launch, int *out) {
  const gpucc_argument arguments[] = {GPUCC_ARGUMENT(launch->n), GPUCC_ARGUMENT(launch->k),
                                      GPUCC_ARGUMENT(launch->in), GPUCC_ARGUMENT(out)};
  OK(gpucc_set_variant(variant));
  OK(gpucc_launch(module, kernel->name, launch->config, arguments, LENGTH(arguments)));
  EXPECT(strcmp(gpucc_last_variant(), variant) == 0, "%s did not take %s", kernel->name, variant);
}

static void run_variant(const Kernel *kernel, const char *variant, const Launch *launch, int *out) {
  start(kernel, variant, launch, out);
  OK(gpucc_sync());
}

static void compare(const Kernel *kernel, const Launch *launch, int *out) {
  static int expected[COUNT];
  fill_with_small_integers(out, COUNT);
  memcpy(expected, out, sizeof expected);
  if (kernel->on_host) {
    run_on_host(kernel, launch, expected);
  } else {
    run_variant(kernel, "general", launch, expected);
  }
  run_variant(kernel, "vectors", launch, out);
  for (int i = 0; i < COUNT; i++) {
    EXPECT(out[i] == expected[i], "%s, width %u, n %d, k %d: out[%d] is %d, not %d", kernel->name,
           launch->config.block.x, launch->n, launch->k, i, out[i], expected[i]);
  }
}

static void try_shapes(const Kernel *kernel, const int *in, int *out) {
  static const unsigned WIDTHS[] = {1, 3, 8, 16, 31, 32, 33, 64, 100, 256};
  static const int SIZES[] = {1, 45, 512, COUNT - 3, COUNT};
  static const int SMALL_NUMBERS[] = {0, 1, 5, 32, 41};
  for (const unsigned *width = WIDTHS; width < WIDTHS + LENGTH(WIDTHS); width++) {
    if (kernel->needs_whole_warps && *width % WARP != 0) {
      continue;
    }
    // The last block has threads beyond the buffers, and `loops` goes round more than once.
    gpucc_config config = kernel->has_rows
                              ? gpucc_cover_2d(WIDEST_PLANE, COUNT / 2, *width, *width % 3 + 2)
                              : blocks_of(COUNT / *width + 1, *width);
    config.grid.x = kernel->on_host == loops ? 2 : config.grid.x;
    for (size_t i = 0; i < LENGTH(SIZES) * LENGTH(SMALL_NUMBERS); i++) {
      Launch launch = {config, SIZES[i % LENGTH(SIZES)], SMALL_NUMBERS[i / LENGTH(SIZES)], in};
      compare(kernel, &launch, out);
    }
  }
}

// Only the first and last pages of 4 GiB can be touched.
static char *map_ends(size_t bytes) {
  char *start = mmap(NULL, bytes + PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(start != MAP_FAILED && mprotect(start, PAGE_BYTES, PROT_READ | PROT_WRITE) == 0 &&
             mprotect(start + bytes - PAGE_BYTES, PAGE_BYTES, PROT_READ | PROT_WRITE) == 0,
         "cannot map the buffer");
  return start;
}

static void try_wrapping(const char *name) {
  enum { THREADS = 100, BEFORE = 41 };
  const size_t bytes = (size_t)1 << 32;
  char *buffer = map_ends(bytes);
  Launch launch = {blocks_of(2, 2 * WARP), THREADS, BEFORE, (const int *)buffer};
  run_variant(&(Kernel){.name = name}, "vectors", &launch, (int *)buffer);
  for (int i = 0; i < PAGE_BYTES; i++) {
    SAME_AT(buffer, i, i < THREADS - BEFORE);
    SAME_AT(buffer, bytes - 1 - (size_t)i, i < BEFORE);
  }
  munmap(buffer, bytes + PAGE_BYTES);
}

// Each thread's window has the zeros of its index's four lowest bits, as signs.
static void try_zeros(int *out) {
  enum { WINDOW = 4, THREADS = COUNT / WINDOW };
  static float zeros[COUNT];
  for (int i = 0; i < COUNT; i++) {
    zeros[i] = (i / WINDOW >> i % WINDOW) & 1 ? -0.0F : 0.0F;
  }
  const Launch launch = {blocks_of(1, THREADS), WINDOW, 0, (const int *)UPLOAD(zeros)};
  for (int is_general = 0; is_general < 2; is_general++) {
    run_variant(&(Kernel){.name = "extreme_zeros"}, is_general ? "general" : "vectors", &launch,
                out);
    for (int i = 0; i < THREADS; i++) {
      SAME_AT(out, i, i % 16 != 0);
      SAME_AT(out, THREADS + i, i % 16 == 15);
    }
  }
}

// The kernel faults in thread n. The first lane beyond the block is no thread, and the last is.
static void try_fault(const char *name, const char *message, const int *in, int *out) {
  enum { THREADS = 37 };
  const Kernel kernel = {.name = name};
  run_variant(&kernel, "vectors", &(Launch){blocks_of(1, THREADS), THREADS, 0, in}, out);
  start(&kernel, "vectors", &(Launch){blocks_of(1, THREADS), THREADS - 1, 0, in}, out);
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, message);
}

int main(int argc, char **argv) {
  static int data[COUNT];
  EXPECT(argc == 2, "give a fat binary");
  OK(gpucc_module_load_file(&module, argv[1]));
  fill_with_small_integers(data, COUNT);
  const int *in = UPLOAD(data);
  int *out = OUTPUT(data);
  for (size_t i = 0; i < LENGTH(KERNELS); i++) {
    try_shapes(&KERNELS[i], in, out);
  }
  try_shapes(&(Kernel){ON_HOST(optional_input)}, NULL, out);
  try_wrapping("unsigned_wrap");
  try_wrapping("signed_wrap");
  try_zeros(out);
  try_fault("asserting", "thread (36, 0, 0)", in, out);
  try_fault("dividing", "trap", in, out);
}
