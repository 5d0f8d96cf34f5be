// Between a kernel that takes turns (ir/waits.h) and its scheduler.
#ifndef IR_DEVICE_TURN_H
#define IR_DEVICE_TURN_H

#include <stdint.h>

// Each of these builtins is a kind of wait. Those from `warp_barrier` on have a mask.
#define TURN_BUILTINS(X)                                                                           \
  X(block_barrier, BLOCK_BARRIER)                                                                  \
  X(block_count, BLOCK_COUNT)                                                                      \
  X(active_mask, ACTIVE_MASK)                                                                      \
  X(warp_barrier, WARP_BARRIER)                                                                    \
  X(ballot, BALLOT)                                                                                \
  X(match, MATCH)                                                                                  \
  X(warp_reduce, REDUCE)                                                                           \
  X(shuffle, SHUFFLE)                                                                              \
  X(shuffle_up, SHUFFLE_UP)                                                                        \
  X(shuffle_down, SHUFFLE_DOWN)                                                                    \
  X(shuffle_xor, SHUFFLE_XOR)

#define TURN_KIND(name, KIND) TURN_##KIND,
typedef enum { TURN_RETURNED, TURN_POLL, TURN_BUILTINS(TURN_KIND) } TurnKind;
#undef TURN_KIND

// The kernel's waits are the places from 1 on.
enum { TURN_START = 0, TURN_STAY = -1, TURN_OPERANDS = 4 };

typedef struct {
  // The kernel sets these before it gives way.
  uint32_t kind, place;
  uint32_t operands[TURN_OPERANDS];
  // The scheduler sets these.
  uint32_t next; // the place from which to go on, or TURN_STAY
  uint32_t result;
  uint32_t round;
} Turn;

// All threads of the block call these together. The second gives 0 once all have returned. `kinds`
// is a constant with a bit for each kind that the kernel has, which spares it the code for others.
void gpucc_start_turns(Turn *turn);
uint32_t gpucc_take_turn(Turn *turn, uint32_t kinds);

#endif
