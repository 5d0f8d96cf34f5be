// Settles which threads go on, each time that all of a block's have come to a wait. No call of a
// builtin here depends on anything but constants, so even the plainest hardware can serve.
#include "ir/device/groups.h"
#include "ir/device/spaces.h"
#include "ir/device/turn.h"

#define HAS(kinds, KIND) (((kinds) >> TURN_##KIND & 1) != 0)

enum { MASK, VALUE, OPERAND, WIDTH }; // the operands of a warp operation

// A thread marks a fact by storing the round's number, so nothing is ever cleared, and a stale
// match only costs a round. Odd and even rounds take turns, because a thread may be one ahead.
typedef struct {
  uint32_t some_run, some_wait;
} Marks;
static volatile __attribute__((address_space(SPACE_SHARED), loader_uninitialized)) Marks marks[2];

static uint32_t own_lane(void) {
  uint32_t row = __gpucc_builtin_thread_index_y() +
                 __gpucc_builtin_block_size_y() * __gpucc_builtin_thread_index_z();
  return (__gpucc_builtin_thread_index_x() + __gpucc_builtin_block_size_x() * row) % WARP_SIZE;
}

static uint32_t lanes_where(bool predicate) {
  return __gpucc_builtin_ballot(ALL_LANES, predicate);
}

// Gives the living lanes of this one's mask if all wait in its kind of operation with that mask,
// and otherwise 0. Each compares itself with the first of them, its leader.
static uint32_t find_group(const Turn *turn) {
  uint32_t mask = turn->operands[MASK];
  uint32_t wanted = (mask & lanes_where(turn->kind != TURN_RETURNED)) | 1U << own_lane();
  uint32_t leader = (uint32_t)__builtin_ctz(wanted);
  bool has_kind = from_lane(leader, turn->kind) == turn->kind;
  bool has_mask = from_lane(leader, mask) == mask;
  uint32_t present = lanes_where(has_kind && has_mask && turn->kind >= TURN_WARP_BARRIER);
  for (uint32_t bit = 1; bit < WARP_SIZE; bit *= 2) {
    uint32_t with_bit = lanes_where((leader & bit) != 0);
    present &= (leader & bit) != 0 ? with_bit : ~with_bit;
  }
  return (wanted & ~present) == 0 ? wanted : 0;
}

static uint32_t source_lane(const Turn *turn) {
  uint32_t operand = turn->operands[OPERAND];
  uint32_t width = turn->operands[WIDTH];
  switch (turn->kind) {
  case TURN_SHUFFLE:
    return source_by_index(own_lane(), operand, width);
  case TURN_SHUFFLE_UP:
    return source_up(own_lane(), operand, width);
  case TURN_SHUFFLE_DOWN:
    return source_down(own_lane(), operand, width);
  default:
    return source_xor(own_lane(), operand, width);
  }
}

static bool complete_operation(Turn *turn, uint32_t kinds) {
  uint32_t group = find_group(turn);
  uint32_t value = turn->operands[VALUE];
  if (kinds >> TURN_SHUFFLE != 0) {
    turn->result = from_lane(source_lane(turn), value);
  }
  if (HAS(kinds, BALLOT)) {
    uint32_t votes = lanes_where(value != 0) & group;
    turn->result = turn->kind == TURN_BALLOT ? votes : turn->result;
  }
  if (HAS(kinds, MATCH)) {
    uint32_t alike = match_in_group(group, value);
    turn->result = turn->kind == TURN_MATCH ? alike : turn->result;
  }
  if (HAS(kinds, REDUCE)) {
    uint32_t total = reduce_in_group(group, own_lane(), value, turn->operands[OPERAND]);
    turn->result = turn->kind == TURN_REDUCE ? total : turn->result;
  }
  return group != 0;
}

// The lanes that are furthest behind go first, because they may catch up with the others.
static bool complete_active_mask(Turn *turn, bool has_completed) {
  bool is_asking = turn->kind == TURN_ACTIVE_MASK;
  uint32_t first =
      reduce_in_group(lanes_where(is_asking), own_lane(), turn->place, __GPUCC_REDUCE_UNSIGNED_MIN);
  bool is_first = is_asking && turn->place == first;
  uint32_t lanes = lanes_where(is_first);
  turn->result = is_first ? lanes : turn->result;
  return lanes_where(has_completed) == 0 && is_first;
}

// A driver's compiler must not see where the first round starts. It would jump there, into the
// middle of the loop, and then be unable to keep lanes together.
void gpucc_start_turns(Turn *turn) {
  enum { MORE_THAN_ANY_BLOCK = 2048 };
  *turn = (Turn){.next = TURN_START + __gpucc_builtin_block_size_x() / MORE_THAN_ANY_BLOCK};
}

uint32_t gpucc_take_turn(Turn *turn, uint32_t kinds) {
  bool goes_on = kinds >> TURN_WARP_BARRIER != 0 && complete_operation(turn, kinds);
  goes_on |= HAS(kinds, ACTIVE_MASK) && complete_active_mask(turn, goes_on);
  goes_on |= turn->kind == TURN_POLL;

  bool may_run = HAS(kinds, POLL) || kinds >> TURN_ACTIVE_MASK != 0;
  bool is_waiting = turn->kind == TURN_BLOCK_BARRIER || turn->kind == TURN_BLOCK_COUNT;
  uint32_t round = ++turn->round;
  if (is_waiting) {
    marks[round % 2].some_wait = round;
  } else if (may_run && turn->kind != TURN_RETURNED) {
    marks[round % 2].some_run = round;
  }
  if (HAS(kinds, BLOCK_COUNT)) {
    uint32_t count =
        __gpucc_builtin_block_count(turn->kind == TURN_BLOCK_COUNT && turn->operands[0]);
    turn->result = is_waiting ? count : turn->result;
  } else {
    __gpucc_builtin_block_barrier();
  }
  bool some_run = may_run && marks[round % 2].some_run == round;
  turn->next = goes_on || (is_waiting && !some_run) ? turn->place : (uint32_t)TURN_STAY;
  return some_run | (marks[round % 2].some_wait == round);
}
