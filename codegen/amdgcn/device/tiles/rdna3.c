// Tiles on RDNA 3. Its WMMA wants each line whole, in both halves of the wavefront. A tile holds
// each element once, so the two lanes of a line first give each other their halves.
#include "codegen/device/tiles/tiles.h"

typedef _Float16 Halves16 VECTOR(16);
typedef short Shorts16 VECTOR(16);

Floats8 multiply_halves(Halves16 a, Halves16 b,
                        Floats8 sum) __asm__("llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16");
Floats8 multiply_bfloat16s(Shorts16 a, Shorts16 b,
                           Floats8 sum) __asm__("llvm.amdgcn.wmma.f32.16x16x16.bf16.v8f32.v16i16");
uint32_t permute_across(uint32_t old, uint32_t value, uint32_t low_sources, uint32_t high_sources,
                        bool reads_inactive, bool has_bound) __asm__("llvm.amdgcn.permlanex16.i32");

// Four bits for each of 16 lanes: each reads the lane of its own number in the other half.
static const uint32_t LOW_SOURCES = 0x76543210, HIGH_SOURCES = 0xfedcba98;

unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  unsigned half = bit(lane, 4);
  return role == __GPUCC_TILE_SUM ? place_at(2 * index + half, lane % TILE_SIZE)
                                  : place_in_factor(role, lane % TILE_SIZE, 8 * half + index);
}

static Words8 whole_line(const void *factor) {
  Words4 own = *(const Words4 *)factor;
  Words4 other;
#pragma unroll
  for (unsigned i = 0; i < WORDS; i++) {
    other[i] = permute_across(own[i], own[i], LOW_SOURCES, HIGH_SOURCES, false, false);
  }
  return join_halves(own, other, bit(own_lane(), 4));
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  meet();
  Words8 row = whole_line(a);
  Words8 column = whole_line(b);
  write_sum(sum, is_bfloat16 ? multiply_bfloat16s((Shorts16)row, (Shorts16)column, read_sum(sum))
                             : multiply_halves((Halves16)row, (Halves16)column, read_sum(sum)));
}
