// Votes, matches and reductions in a warp, and which of its lanes are active.
#include "test.h"

TEST(ballot, .blocks = 2, .threads = 64) {
  unsigned wanted = (unsigned)random_bits(test.thread / 32, 0);
  SAME(__ballot_sync(ALL_LANES, (wanted >> own_lane()) & 1), wanted);
  SAME(__ballot_sync(ALL_LANES, INT(0)), 0);
}

TEST(any_integer_is_a_predicate, .threads = 32) {
  SAME(__ballot_sync(ALL_LANES, own_lane() << 8), 0xfffffffe);
  HOLDS(__all_sync(ALL_LANES, INT(2) << (own_lane() % 30)));
  HOLDS(__any_sync(ALL_LANES, own_lane() == 4 ? INT_MIN : 0));
}

TEST(all_any_and_uniform, .threads = 64) {
  for (int count = INT(0); count <= 32; count++) {
    bool vote = own_lane() < count;
    SAME(__all_sync(ALL_LANES, vote) != 0, count == 32);
    SAME(__any_sync(ALL_LANES, vote) != 0, count > 0);
    SAME(__uni_sync(ALL_LANES, vote) != 0, count == 0 || count == 32);
  }
}

TEST(only_the_mask_votes, .threads = 32) {
  int lane = own_lane();
  if (lane % 2 == 0) {
    SAME(__ballot_sync(0x55555555, lane < 8), 0x55);
    HOLDS(__all_sync(0x55555555, lane % 2 == INT(0)));
  } else {
    HOLDS(!__any_sync(0xaaaaaaaa, lane % 2 == INT(0)));
    SAME(__ballot_sync(0xaaaaaaaa, INT(1)), 0xaaaaaaaa);
  }
}

TEST(several_masks_at_one_vote, .threads = 32) {
  unsigned mask = 0xffU << (own_lane() / 8 * 8);
  SAME(__ballot_sync(mask, own_lane() % 3 == 0) & mask, 0x49249249 & mask);
  SAME(__any_sync(mask, own_lane() == 9) != 0, own_lane() / 8 == 1);
}

TEST(lanes_that_returned_do_not_vote, .threads = 64) {
  if (own_lane() % 4 == INT(3)) {
    return;
  }
  SAME(__ballot_sync(ALL_LANES, 1), 0x77777777);
  HOLDS(__all_sync(ALL_LANES, INT(1)));
  HOLDS(__uni_sync(ALL_LANES, INT(1)));
}

TEST(ballot_steers_a_loop, .threads = 32) {
  int lane = own_lane();
  unsigned mask = ALL_LANES;
  for (int round = 0;; round++) {
    mask = __ballot_sync(mask, lane / 2 > round);
    SAME(mask, (unsigned)(~0ULL << (2 * round + 2)));
    if (lane / 2 <= round) {
      break;
    }
  }
}

// The compiler makes one loop of the two, in whose rounds the lanes are no longer together.
TEST(ballot_after_an_inner_loop, .threads = 64) {
  unsigned number = own_lane();
  unsigned period = own_lane() % 4 + INT(1);
  do {
    do {
      number += 5;
    } while (number % period != 0);
  } while (__ballot_sync(ALL_LANES, number < 200) != 0);
  unsigned wanted = own_lane();
  for (unsigned round = 0; round < 40; round++) {
    for (wanted += 5; wanted % period != 0; wanted += 5) {
    }
  }
  SAME(number, wanted);
}

// A warp is 32 lanes, however wide the hardware is.
static __device__ void check_warps_of_32(Test test) {
  int lanes = blockDim.x - threadIdx.x / 32 * 32 < 32 ? blockDim.x % 32 : 32;
  SAME(__popc(__ballot_sync(ALL_LANES, 1)), lanes);
  HOLDS(__all_sync(ALL_LANES, INT(1)));
  int sum = threadIdx.x;
  for (int flip = lanes / 2; flip > 0; flip /= 2) {
    sum += __shfl_xor_sync(existing_lanes(), sum, flip);
  }
  SAME(sum, threadIdx.x / 32 * 32 * lanes + lanes * (lanes - 1) / 2);
}

TEST(block_of_48, .blocks = 2, .threads = 48) {
  check_warps_of_32(test);
}

TEST(block_of_64, .blocks = 2, .threads = 64) {
  check_warps_of_32(test);
}

TEST(block_of_96, .blocks = 2, .threads = 96) {
  check_warps_of_32(test);
}

TEST(match_any, .threads = 40) {
  int lane = own_lane();
  unsigned mask = existing_lanes();
  SAME(__match_any_sync(mask, lane % 4), (0x11111111U << (lane % 4)) & mask);
  SAME(__match_any_sync(mask, (unsigned)lane), 1U << lane);
  SAME(__match_any_sync(mask, (float)(lane / 8)), 0xffU << (lane / 8 * 8));
}

TEST(match_any_of_64_bits, .threads = 32) {
  int lane = own_lane();
  unsigned wanted = (0x55555555U << (lane % 2)) & (0xffffU << (lane / 16 * 16));
  unsigned long long key = (unsigned long long)(lane % 2) << 40 | lane / 16;
  SAME(__match_any_sync(ALL_LANES, key), wanted);
  SAME(__match_any_sync(ALL_LANES, (long)key), wanted);
  SAME(__match_any_sync(ALL_LANES, double_of_bits(bits_of_double(1) + key)), wanted);
}

TEST(match_compares_bits, .threads = 32) {
  float zero = float_of_bits((unsigned)own_lane() << 31);
  SAME(__match_any_sync(ALL_LANES, zero), 0x55555555U << (own_lane() % 2));
  SAME(__match_any_sync(ALL_LANES, FLOAT(NAN)), ALL_LANES);
}

TEST(match_all, .threads = 32) {
  int lane = own_lane();
  int is_same = -1;
  SAME(__match_all_sync(ALL_LANES, INT(7), &is_same), ALL_LANES);
  HOLDS(is_same);
  SAME(__match_all_sync(ALL_LANES, lane == 31 ? 1LL << 32 : 0LL, &is_same), 0);
  SAME(is_same, 0);
  if (lane >= 24) {
    SAME(__match_all_sync(0xff000000, double_of(real_of(lane / 8)), &is_same), 0xff000000);
    HOLDS(is_same);
  }
}

static __device__ void check_reductions(Test test, unsigned mask) {
  unsigned sum = 0;
  unsigned all = ~0U;
  unsigned any = 0;
  unsigned odd = 0;
  for (unsigned lane = 0; lane < 32; lane++) {
    if ((mask >> lane) & 1) {
      sum += (unsigned)random_bits(lane, 0);
      odd ^= (unsigned)random_bits(lane, 0);
      all &= ~(1U << lane);
      any |= 1U << lane;
    }
  }
  unsigned own = (unsigned)random_bits(own_lane(), 0);
  SAME(__reduce_add_sync(mask, own), sum);
  SAME(__reduce_add_sync(mask, (int)own), (int)sum);
  SAME(__reduce_xor_sync(mask, own), odd);
  SAME(__reduce_and_sync(mask, ~(1U << own_lane())), all);
  SAME(__reduce_or_sync(mask, 1U << own_lane()), any);
}

TEST(reduce_in_whole_and_partial_warps, .threads = 51) {
  check_reductions(test, existing_lanes());
}

TEST(reduce_over_scattered_lanes, .threads = 32) {
  const unsigned some = 0x80c10f26;
  if ((some >> own_lane()) & 1) {
    check_reductions(test, some);
  } else {
    check_reductions(test, ~some);
  }
}

TEST(reduce_extremes_follow_the_sign, .threads = 32) {
  int value = own_lane() - 10;
  SAME(__reduce_min_sync(ALL_LANES, value), -10);
  SAME(__reduce_max_sync(ALL_LANES, value), 21);
  SAME(__reduce_max_sync(ALL_LANES, value - 100), -79);
  SAME(__reduce_min_sync(ALL_LANES, (unsigned)value), 0);
  SAME(__reduce_max_sync(ALL_LANES, (unsigned)value), UINT_MAX);
}

TEST(active_lanes_of_a_partial_warp, .threads = 37) {
  SAME(__activemask(), existing_lanes());
}

// CUDA does not say which lanes of a branch run together, only that no others do.
TEST(active_lanes_in_a_branch, .threads = 64) {
  int lane = own_lane();
  if (lane % 3 == INT(0)) {
    unsigned active = __activemask();
    SAME(active & ~0x49249249, 0);
    SAME((active >> lane) & 1, 1);
    SAME(__ballot_sync(active, 1), active);
  }
  __syncwarp();
  SAME(__activemask(), ALL_LANES);
}

// One lane adds for all that are active.
static __device__ int take_ticket(int *counter) {
  unsigned active = __activemask();
  int leader = __ffs(active) - 1;
  int first = own_lane() == leader ? atomicAdd(counter, __popc(active)) : 0;
  return __shfl_sync(active, first, leader) + __popc(active & ((1U << own_lane()) - 1));
}

TEST(active_lanes_in_a_loop, .threads = 80) {
  int *counter = (int *)test.memory;
  int *uses = counter + 1;
  for (unsigned i = 0; i < threadIdx.x % 4; i++) {
    atomicAdd(&uses[take_ticket(counter)], 1);
  }
  __syncthreads();
  SAME(*counter, 120);
  SAME(uses[threadIdx.x], 1);
  SAME(uses[threadIdx.x + 40], 1);
}

// nvcc has dropped the forms without a mask.
#ifdef __GPUCC__
TEST(without_a_mask, .threads = 40) {
  int lane = own_lane();
  SAME(__ballot(lane % 2), 0xaaaaaaaa & existing_lanes());
  SAME(__all(lane < 8) != 0, threadIdx.x >= 32);
  SAME(__any(lane == 20) != 0, threadIdx.x < 32);
  if (lane < 4) {
    SAME(__ballot(1), 0xf);
  }
}
#endif
