// The conformance tests of tiles, on one of the libraries for AMD's matrix units, which -DCDNA or
// -DRDNA3 chooses. Its instructions are modelled here, with the layouts that AMD's Matrix
// Instruction Calculator gives.
#ifndef SKEW
#define SKEW 0
#endif

// Its definitions take the place of the builtins, and its intrinsics become plain functions.
#define __asm__(label) // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define own_lane library_lane
#if defined(CDNA)
#include "codegen/amdgcn/device/tiles/cdna.c"
#include "codegen/amdgcn/device/tiles/cdna_products.c"
#elif defined(RDNA3)
#include "codegen/amdgcn/device/tiles/rdna3.c"
#else
#include "codegen/amdgcn/device/tiles/rdna4.c"
#endif
#undef own_lane
#undef __asm__
#undef ALL_LANES

// What each lane of a warp has in the registers of the two factors.
typedef float Registers[WARP_SIZE][TILE_SIZE];
enum { MODELLED_WARPS = 4 };
__shared__ Registers all_a[MODELLED_WARPS], all_b[MODELLED_WARPS];

static unsigned warp_number(void) {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / WARP_SIZE;
}

#define A(lane, element) all_a[warp_number()][lane][element]
#define B(lane, element) all_b[warp_number()][lane][element]

static void offer(const void *a, const void *b, unsigned elements, bool is_bfloat16) {
  __syncwarp();
  for (unsigned i = 0; i < elements; i++) {
    A(library_lane(), i) = widen(((const uint16_t *)a)[i], 0, is_bfloat16);
    B(library_lane(), i) = widen(((const uint16_t *)b)[i], 0, is_bfloat16);
  }
  __syncwarp();
}

#if defined(CDNA)
// A[i][k] and B[k][j] of a block are in lanes 4 * block + i and 4 * block + j, as element k, and
// D[i][j] is register i of the latter. In each group of 2^broadcast blocks, all take the A of one.
static Floats4 multiply(const void *a, const void *b, Floats4 sum, int broadcast, int source,
                        int pattern, bool is_bfloat16) {
  offer(a, b, 4, is_bfloat16);
  unsigned block = (library_lane() / 4 >> broadcast << broadcast) + source;
  for (unsigned i = 0; i < 4; i++) {
    for (unsigned k = 0; k < 4; k++) {
      sum[i] += pattern == 0 ? A(4 * block + i, k) * B(library_lane(), k) : __builtin_nanf("");
    }
  }
  return sum;
}

Floats4 multiply_halves(Halves4 a, Halves4 b, Floats4 sum, int broadcast, int source, int pattern) {
  return multiply(&a, &b, sum, broadcast, source, pattern, false);
}

Floats4 multiply_bfloat16s(Shorts4 a, Shorts4 b, Floats4 sum, int broadcast, int source,
                           int pattern) {
  return multiply(&a, &b, sum, broadcast, source, pattern, true);
}

// A wavefront seems to have both of its warps only to the first warp, so that the tests
// take both ways.
uint64_t lanes_where(bool condition) {
  uint64_t lanes = __ballot_sync(~0U, condition);
  return warp_number() == 0 ? lanes << WARP_SIZE | lanes : lanes;
}

// The pattern has three masks of five bits: and, or, xor.
uint32_t swizzle(uint32_t value, int pattern) {
  return from_lane(((library_lane() & pattern) | pattern >> 5) % WARP_SIZE ^ pattern >> 10, value);
}

#elif defined(RDNA3)
// A[i][k] is element k of lanes i and i + 16, and B likewise. D[i][j] is register i / 2 of lane
// 16 * (i % 2) + j.
static Floats8 multiply(const void *a, const void *b, Floats8 sum, bool is_bfloat16) {
  offer(a, b, TILE_SIZE, is_bfloat16);
  unsigned j = library_lane() % 16;
  for (unsigned i = library_lane() / 16; i < TILE_SIZE; i += 2) {
    for (unsigned k = 0; k < TILE_SIZE; k++) {
      bool agree = A(i, k) == A(i + 16, k) && B(j, k) == B(j + 16, k);
      sum[i / 2] += agree ? A(i, k) * B(j, k) : __builtin_nanf("");
    }
  }
  return sum;
}

Floats8 multiply_halves(Halves16 a, Halves16 b, Floats8 sum) {
  return multiply(&a, &b, sum, false);
}

Floats8 multiply_bfloat16s(Shorts16 a, Shorts16 b, Floats8 sum) {
  return multiply(&a, &b, sum, true);
}

uint32_t permute_across(uint32_t old, uint32_t value, uint32_t low_sources, uint32_t high_sources,
                        bool reads_inactive, bool has_bound) {
  (void)old, (void)reads_inactive, (void)has_bound;
  uint64_t sources = (uint64_t)high_sources << 32 | low_sources;
  return from_lane((~library_lane() & 16) + (sources >> library_lane() % 16 * 4) % 16, value);
}

#else
// A[i][k] is element 4 * (k / 8) + k % 4 of lane 16 * (k / 4 % 2) + i, and B likewise. D[i][j] is
// register i % 8 of lane 16 * (i / 8) + j.
static Floats8 multiply(const void *a, const void *b, Floats8 sum, bool is_bfloat16) {
  offer(a, b, ELEMENTS, is_bfloat16);
  unsigned j = (library_lane() + SKEW) % 16;
  for (unsigned i = library_lane() / 16 * 8; i / 8 == library_lane() / 16; i++) {
    for (unsigned k = 0; k < TILE_SIZE; k++) {
      unsigned lanes = 16 * (k / 4 % 2);
      unsigned element = 4 * (k / 8) + k % 4;
      sum[i % 8] += A(lanes + i, element) * B(lanes + j, element);
    }
  }
  return sum;
}

Floats8 multiply_halves(Halves8 a, Halves8 b, Floats8 sum) {
  return multiply(&a, &b, sum, false);
}

Floats8 multiply_bfloat16s(Shorts8 a, Shorts8 b, Floats8 sum) {
  return multiply(&a, &b, sum, true);
}
#endif

#include "tests/conformance/tiles.c"
