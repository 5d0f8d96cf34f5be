// Tiles and asynchronous copies on NVIDIA's GPUs from sm_80 on. A product is two of mma.m16n8k16.
#include "codegen/ptx/device/tiles/ampere.h"

#include "codegen/device/tiles/tiles.h"
#include "ir/device/spaces.h"

#define GLOBAL __attribute__((address_space(SPACE_GLOBAL)))

bool suits_ldmatrix(const void *from, long stride) __asm__(SUITS_LDMATRIX_SYMBOL)
    __attribute__((const));
uint32_t shared_address(const void *pointer) __asm__(SHARED_ADDRESS_SYMBOL) __attribute__((const));

// NOLINTBEGIN(bugprone-branch-clone): it does not compare the text of assembly.

// ---- Tiles ----

// A tile is four blocks of 8 by 8, down and then across, and a lane has two neighbours in each.
enum { BLOCK_SIZE = 8 };

unsigned __gpucc_builtin_tile_place(unsigned role, unsigned lane, unsigned index) {
  unsigned block = place_at(BLOCK_SIZE * bit(index, 1), BLOCK_SIZE * bit(index, 2));
  unsigned line = lane / 4;
  unsigned along = 2 * (lane % 4) + bit(index, 0);
  return block + (role == __GPUCC_TILE_B ? place_at(along, line) : place_at(line, along));
}

#define LOAD_BLOCKS(form)                                                                          \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];"      \
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                \
                   : "r"(shared_address(address))                                                  \
                   : "memory")

// Each lane gives the address of one line of one block.
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes it.
static void load_at_once(uint32_t *words, const uint16_t *from, long stride, bool is_by_rows,
                         bool turns) {
  unsigned lane = own_lane();
  unsigned line = lane % BLOCK_SIZE + BLOCK_SIZE * bit(lane, is_by_rows ? 3 : 4);
  unsigned along = BLOCK_SIZE * bit(lane, is_by_rows ? 4 : 3);
  const uint16_t *address = from + (line * stride + along);
  if (turns) {
    LOAD_BLOCKS(".trans");
  } else {
    LOAD_BLOCKS("");
  }
}

// The same from anywhere. Each lane reads two neighbours in each block, which a variant that knows
// their alignment makes one load. A test here would cost more than it saves.
static void load_by_lanes(uint32_t *words, const uint16_t *from, long stride, bool is_by_rows,
                          bool turns) {
  unsigned along = own_lane() % 4 * 2;
  const uint16_t *first = from + (own_lane() / 4 * stride + along);
  long down = BLOCK_SIZE * (is_by_rows ? stride : 1);
  long across = BLOCK_SIZE * (is_by_rows ? 1 : stride);
  const uint16_t *pairs[WORDS] = {first, first + down, first + across, first + down + across};
#pragma unroll
  for (unsigned i = 0; i < WORDS; i++) {
    uint16_t VECTOR(2) pair = {pairs[i][0], pairs[i][1]};
    words[i] = __builtin_bit_cast(uint32_t, pair);
    if (turns) {
      __asm__("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(words[i]));
    }
  }
}

unsigned __gpucc_builtin_tile_load(void *tile, const void *from, long stride, unsigned role,
                                   unsigned order) {
  bool is_by_rows = order == __GPUCC_ROW_MAJOR;
  bool turns = is_by_rows != (role == __GPUCC_TILE_A);
  if (suits_ldmatrix(from, stride)) {
    load_at_once(tile, from, stride, is_by_rows, turns);
  } else {
    load_by_lanes(tile, from, stride, is_by_rows, turns);
  }
  return true;
}

#define MULTIPLY(type)                                                                             \
  __asm__("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 {%0, %1, %2, %3}, "         \
          "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                          \
          : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])                                 \
          : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes it.
static void multiply_half_of_columns(float *sum, const uint32_t *a, const uint32_t *b,
                                     bool is_bfloat16) {
  if (is_bfloat16) {
    MULTIPLY("bf16");
  } else {
    MULTIPLY("f16");
  }
}

void __gpucc_builtin_tile_multiply_add(float *sum, const void *a, const void *b,
                                       unsigned is_bfloat16) {
  multiply_half_of_columns(sum, a, b, is_bfloat16);
  multiply_half_of_columns(sum + ELEMENTS / 2, a, (const uint32_t *)b + WORDS / 2, is_bfloat16);
}

// ---- Copies ----

// Only the widest can pass the first cache by.
#define COPY(bytes, cache)                                                                         \
  if (size == (bytes)) {                                                                           \
    __asm__ volatile("cp.async." cache ".shared.global [%0], [%1], " #bytes ", %2;"                \
                     :                                                                             \
                     : "r"(shared_address(to)), "l"(global), "r"(copied)                           \
                     : "memory");                                                                  \
    return;                                                                                        \
  }

void __gpucc_builtin_start_copy(void *to, const void *from, unsigned size, unsigned copied) {
  const GLOBAL void *global = (const GLOBAL void *)from;
  COPY(4, "ca")
  COPY(8, "ca")
  COPY(16, "cg")
  __builtin_trap();
}

void __gpucc_builtin_commit_copies(void) {
  __asm__ volatile("cp.async.commit_group;" ::: "memory");
}

#define WAIT(count) __asm__ volatile("cp.async.wait_group " #count ";" ::: "memory")
#define WAIT_FOR_EITHER(even, odd)                                                                 \
  if (batches & 1) {                                                                               \
    WAIT(odd);                                                                                     \
  } else {                                                                                         \
    WAIT(even);                                                                                    \
  }

// The instruction needs a constant, and it is safe to leave fewer batches than were allowed. A
// switch would become a table of jumps, which costs a loop of products a fifth of its speed.
void __gpucc_builtin_await_copies(unsigned long batches) {
  if (batches < 2) {
    WAIT_FOR_EITHER(0, 1)
  } else if (batches < 4) {
    WAIT_FOR_EITHER(2, 3)
  } else if (batches < 6) {
    WAIT_FOR_EITHER(4, 5)
  } else if (batches < 8) {
    WAIT_FOR_EITHER(6, 7)
  } else {
    WAIT(8);
  }
}

// NOLINTEND(bugprone-branch-clone)
