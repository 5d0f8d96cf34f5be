// Random numbers from Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), whose block of 128 bits
// is one pack. Only correctly rounded operations touch them, so every device gives the same bits.
// FLAGS: -fno-specialize -ffp-contract=off
#include "output.h"

// ---- Bits ----

enum { PHILOX_ROUNDS = 10 };
static const uint32_t MULTIPLIERS[2] = {0xD2511F53, 0xCD9E8D57};
static const uint32_t KEY_STEPS[2] = {0x9E3779B9, 0xBB67AE85};

GPUCC_STEP gpucc_pack philox(uint64_t seed, uint64_t counter) {
  gpucc_pack block = {{(uint32_t)counter, (uint32_t)(counter >> 32)}};
  GPUCC_UNROLLED(round, PHILOX_ROUNDS) {
    uint32_t key[2] = {(uint32_t)seed + round * KEY_STEPS[0],
                       (uint32_t)(seed >> 32) + round * KEY_STEPS[1]};
    uint64_t first = (uint64_t)MULTIPLIERS[0] * block.words[0];
    uint64_t second = (uint64_t)MULTIPLIERS[1] * block.words[2];
    block = (gpucc_pack){{(uint32_t)(second >> 32) ^ block.words[1] ^ key[0], (uint32_t)second,
                          (uint32_t)(first >> 32) ^ block.words[3] ^ key[1], (uint32_t)first}};
  }
  return block;
}

// ---- Uniform numbers: as many of the top bits as the type holds exactly ----

#define SET_UNIFORM(Type, Real, digits)                                                            \
  EACH_LANE(Type, lane) {                                                                          \
    GPUCC_UNSIGNED_LIKE(Type) bits = gpucc_lane_bits(&block, sizeof(Type), lane);                  \
    Real whole = (Real)(bits >> (8 * sizeof(Type) - (digits)));                                    \
    GPUCC_SET_LANE(Type, &pack, lane, whole / (Real)(1ULL << (digits)));                           \
  }

// It also gives raw bits, for the integer types.
__global__ void array_uniform(Output output, uint64_t seed, uint64_t first_pack) {
  gpucc_pack block = philox(seed, first_pack + own_pack());
  gpucc_pack pack = {{0}};
  switch (output.type) {
  case GPUCC_HALF:
    SET_UNIFORM(half, float, 11)
    break;
  case GPUCC_BFLOAT16:
    SET_UNIFORM(nv_bfloat16, float, 8)
    break;
  case GPUCC_FLOAT:
    SET_UNIFORM(float, float, 24)
    break;
  default:
    pack = block;
  }
  store_own_pack(&output, &pack);
}

__global__ void array_uniform_double(Output output, uint64_t seed, uint64_t first_pack) {
  gpucc_pack block = philox(seed, first_pack + own_pack());
  gpucc_pack pack = {{0}};
  SET_UNIFORM(double, double, 53)
  store_own_pack(&output, &pack);
}

// ---- Normal numbers, by Box and Muller's method ----

// The devices' own logarithms and sines differ in their last bits, so these are sums of series.
// With m near 1, log(m) is 2 atanh((m - 1) / (m + 1)). An angle is a number of quarter turns, and a
// rest of at most an eighth.
#define NORMAL_PAIRS(Real, Bits, Signed, TERMS)                                                    \
  GPUCC_STEP Real log_##Real(Real x) {                                                             \
    int exponent = 0;                                                                              \
    Real m = frexp(x, &exponent);                                                                  \
    bool is_low = m < (Real)M_SQRT1_2;                                                             \
    m = is_low ? 2 * m : m;                                                                        \
    Real ratio = (m - 1) / (m + 1);                                                                \
    Real series = 0;                                                                               \
    GPUCC_UNROLLED(step, TERMS) {                                                                  \
      series = series * (ratio * ratio) + (Real)2 / (Real)(2 * (TERMS - step) - 1);                \
    }                                                                                              \
    return (Real)(exponent - is_low) * (Real)M_LN2 + ratio * series;                               \
  }                                                                                                \
  GPUCC_STEP Real##2 direction_##Real(Bits turn) {                                                 \
    enum { QUARTER_SHIFT = 8 * sizeof(Bits) - 2 };                                                 \
    Bits quarters = (turn + ((Bits)1 << (QUARTER_SHIFT - 1))) >> QUARTER_SHIFT;                    \
    Real angle = (Real)(Signed)(turn - (quarters << QUARTER_SHIFT)) *                              \
                 ((Real)M_PI_2 / (Real)((Bits)1 << QUARTER_SHIFT));                                \
    Real sine = 1;                                                                                 \
    Real cosine = 1;                                                                               \
    GPUCC_UNROLLED(step, TERMS - 1) {                                                              \
      int power = 2 * (TERMS - 1 - step);                                                          \
      sine = 1 - sine * (angle * angle * (1 / (Real)(power * (power + 1))));                       \
      cosine = 1 - cosine * (angle * angle * (1 / (Real)(power * (power - 1))));                   \
    }                                                                                              \
    sine *= angle;                                                                                 \
    Real##2 turned = {quarters & 1 ? -sine : cosine, quarters & 1 ? cosine : sine};                \
    return quarters & 2 ? make_##Real##2(-turned.x, -turned.y) : turned;                           \
  }                                                                                                \
  GPUCC_STEP Real##2 normal_pair_##Real(const gpucc_pack *block, int pair) {                       \
    Real range = 2 * (Real)((Bits)1 << (8 * sizeof(Bits) - 1));                                    \
    Real uniform = (Real)(GPUCC_LANE(Bits, block, 2 * pair) | 1) / range;                          \
    Real radius = sqrt(-2 * log_##Real(uniform));                                                  \
    Real##2 direction = direction_##Real(GPUCC_LANE(Bits, block, 2 * pair + 1));                   \
    return make_##Real##2(radius * direction.x, radius * direction.y);                             \
  }

NORMAL_PAIRS(float, uint32_t, int32_t, 5)
NORMAL_PAIRS(double, uint64_t, int64_t, 11)

GPUCC_STEP gpucc_pack normal_floats(uint64_t seed, uint64_t counter) {
  gpucc_pack block = philox(seed, counter);
  gpucc_pack pack = {{0}};
  GPUCC_UNROLLED(pair, 2) {
    float2 numbers = normal_pair_float(&block, pair);
    GPUCC_SET_LANE(float, &pack, 2 * pair, numbers.x);
    GPUCC_SET_LANE(float, &pack, 2 * pair + 1, numbers.y);
  }
  return pack;
}

__global__ void array_normal_float(Output output, uint64_t seed, uint64_t first_pack) {
  gpucc_pack pack = normal_floats(seed, first_pack + own_pack());
  store_own_pack(&output, &pack);
}

// The 16-bit types get float's sequence, rounded, and so take two blocks for a pack.
__global__ void array_normal_short(Output output, uint64_t seed, uint64_t first_pack) {
  enum { FLOATS = GPUCC_PACK_BYTES / sizeof(float) };
  gpucc_pack pack = {{0}};
  GPUCC_UNROLLED(part, 2) {
    gpucc_pack floats = normal_floats(seed, 2 * (first_pack + own_pack()) + part);
    GPUCC_UNROLLED(lane, FLOATS) {
      float number = GPUCC_LANE(float, &floats, lane);
      uint16_t bits = output.type == GPUCC_HALF ? GPUCC_TO_BITS(half, number)
                                                : GPUCC_TO_BITS(nv_bfloat16, number);
      gpucc_set_lane_bits(&pack, sizeof bits, part * FLOATS + lane, bits);
    }
  }
  store_own_pack(&output, &pack);
}

__global__ void array_normal_double(Output output, uint64_t seed, uint64_t first_pack) {
  gpucc_pack block = philox(seed, first_pack + own_pack());
  double2 numbers = normal_pair_double(&block, 0);
  gpucc_pack pack = {{0}};
  GPUCC_SET_LANE(double, &pack, 0, numbers.x);
  GPUCC_SET_LANE(double, &pack, 1, numbers.y);
  store_own_pack(&output, &pack);
}
