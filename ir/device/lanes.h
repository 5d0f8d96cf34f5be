// Which lane a shuffle reads, as in PTX's shfl.sync. A warp falls into segments of `width` lanes,
// only the low five bits of an operand count, and a lane whose source is out of bounds keeps its
// own value.
#ifndef IR_DEVICE_LANES_H
#define IR_DEVICE_LANES_H

enum { WARP_SIZE = 32 };

static inline unsigned first_lane(unsigned lane, unsigned width) {
  return lane & (WARP_SIZE - width);
}

static inline unsigned within_segment(unsigned lane, unsigned source, unsigned width) {
  return source <= (lane | (width - 1)) ? source % WARP_SIZE : lane;
}

static inline unsigned source_by_index(unsigned lane, unsigned index, unsigned width) {
  return (first_lane(lane, width) | (index & (width - 1))) % WARP_SIZE;
}

static inline unsigned source_up(unsigned lane, unsigned delta, unsigned width) {
  delta %= WARP_SIZE;
  return lane >= first_lane(lane, width) + delta ? lane - delta : lane;
}

static inline unsigned source_down(unsigned lane, unsigned delta, unsigned width) {
  return within_segment(lane, lane + delta % WARP_SIZE, width);
}

static inline unsigned source_xor(unsigned lane, unsigned flip, unsigned width) {
  return within_segment(lane, lane ^ (flip % WARP_SIZE), width);
}

// Defines the four builtins, given own_lane() and read_lane(mask, value, source).
#define DEFINE_SHUFFLE(name, source)                                                               \
  unsigned __gpucc_builtin_##name(unsigned mask, unsigned value, unsigned operand,                 \
                                  unsigned width) {                                                \
    return read_lane(mask, value, source(own_lane(), operand, width));                             \
  }
#define DEFINE_SHUFFLES                                                                            \
  DEFINE_SHUFFLE(shuffle, source_by_index)                                                         \
  DEFINE_SHUFFLE(shuffle_up, source_up)                                                            \
  DEFINE_SHUFFLE(shuffle_down, source_down)                                                        \
  DEFINE_SHUFFLE(shuffle_xor, source_xor)

#endif
