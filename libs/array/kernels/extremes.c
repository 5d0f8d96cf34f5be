// The least and the greatest element, and their indices. Each element becomes a key without a sign,
// of which the greatest wins, so a kernel serves both directions and all types of one size.
// FLAGS: -fno-specialize
#include "key_code.h"
#include "options.h"

#include <gpucc/array_kernels.h>

// How bits become keys. All of these are aligned at the top of 64 bits.
typedef struct {
  uint64_t negative_flip; // turns a negative float's magnitude over
  uint64_t flip;          // lifts the positive numbers over the negative, and sets the direction
  uint64_t nans;          // so many of each sign: taking it away moves the lowest round to the top
  uint64_t nan_key;       // the lowest key that a NaN can have
} Order;

#define FRACTION_IN(option, Type) fraction_bits(TYPE_IN(option), sizeof(Type))

GPUCC_STEP Order order_of(unsigned option, int bytes, int fraction) {
  const uint64_t sign = 1ULL << 63;
  const uint64_t unit = 1ULL << (64 - 8 * bytes);
  const uint64_t all = -unit;
  gpucc_type type = TYPE_IN(option);
  bool is_unsigned =
      type == GPUCC_UINT8 || type == GPUCC_UINT16 || type == GPUCC_UINT32 || type == GPUCC_UINT64;
  uint64_t nans = (unit << fraction) - unit;
  return (Order){.negative_flip = nans > 0 ? all ^ sign : 0,
                 .flip = (is_unsigned ? 0 : sign) ^ (option & SEEKS_LEAST ? all : 0),
                 .nans = nans,
                 .nan_key = nans > 0 ? -2 * nans : all};
}

#define TOP(Key, bits) ((Key)((bits) >> (64 - 8 * sizeof(Key))))
#define PADDING(Key, bytes) (8 * (sizeof(Key) - (bytes)))

// Among equal keys the lowest index wins. If the identity stays, all keys were 0, and so it has the
// index 0.
#define KEYS(Key, Signed, Winner)                                                                  \
  GPUCC_STEP Key Key##_unsigned(Key bits, const Order *order) {                                    \
    return bits ^ ((Key)((Signed)bits >> (8 * sizeof(Key) - 1)) & TOP(Key, order->negative_flip)); \
  }                                                                                                \
  GPUCC_STEP Key Key##_of(const gpucc_pack *pack, int bytes, int lane, const Order *order) {       \
    Key bits = (Key)gpucc_lane_bits(pack, bytes, lane) << PADDING(Key, bytes);                     \
    return (Key##_unsigned(bits, order) ^ TOP(Key, order->flip)) - TOP(Key, order->nans);          \
  }                                                                                                \
  GPUCC_STEP uint64_t Key##_bits(Key key, int bytes, const Order *order) {                         \
    Key bits = Key##_unsigned((key + TOP(Key, order->nans)) ^ TOP(Key, order->flip), order);       \
    return bits >> PADDING(Key, bytes);                                                            \
  }                                                                                                \
  typedef struct {                                                                                 \
    int64_t index;                                                                                 \
    Key key;                                                                                       \
  } Winner;                                                                                        \
  GPUCC_STEP Winner Winner##_of(Winner first, Winner second) {                                     \
    bool wins = second.key > first.key || (second.key == first.key && second.index < first.index); \
    return (Winner){wins ? second.index : first.index, max(first.key, second.key)};                \
  }                                                                                                \
  GPUCC_STEP uint64_t Winner##_index(Winner winner, unsigned) {                                    \
    return (uint64_t)winner.index;                                                                 \
  }

typedef uint32_t ShortKey;
typedef uint64_t LongKey;
KEYS(ShortKey, int32_t, ShortWinner)
KEYS(LongKey, int64_t, LongWinner)

// Lanes that are not used repeat an earlier one, and so cannot win.
#define EXTREME(name, Type, Key)                                                                   \
  GPUCC_STEP Key name##_fold(Key best, const gpucc_lanes *all, unsigned option) {                  \
    Order order = order_of(option, sizeof(Type), FRACTION_IN(option, Type));                       \
    GPUCC_UNROLLED(lane, all->lanes) {                                                             \
      best = max(best, Key##_of(all->inputs, sizeof(Type), lane, &order));                         \
    }                                                                                              \
    return best;                                                                                   \
  }                                                                                                \
  GPUCC_STEP uint64_t name##_finish(Key best, unsigned option) {                                   \
    Order order = order_of(option, sizeof(Type), FRACTION_IN(option, Type));                       \
    return Key##_bits(best, sizeof(Type), &order);                                                 \
  }                                                                                                \
  GPUCC_REDUCE_FRAME(name, Type, Key, 0, name##_fold, max, name##_finish, (Type, a))

// All NaNs get one key. Where a key has bits to spare, they carry its lane through the maximum.
#define PLACE_OF_EXTREME(name, Type, Key, Winner, fraction)                                        \
  GPUCC_STEP Winner name##_fold(Winner winner, const gpucc_lanes *all, unsigned option) {          \
    Order order = order_of(option, sizeof(Type), fraction);                                        \
    const Key spare = sizeof(Type) < sizeof(Key) ? GPUCC_PACK_BYTES - 1 : 0;                       \
    Key best = 0;                                                                                  \
    int best_lane = 0;                                                                             \
    GPUCC_UNROLLED(lane, all->lanes) {                                                             \
      Key key = Key##_of(all->inputs, sizeof(Type), lane, &order);                                 \
      key = (sizeof(Type) > 1 ? min(key, TOP(Key, order.nan_key)) : key) | (~lane & spare);        \
      best_lane = key > best ? lane : best_lane;                                                   \
      best = max(best, key);                                                                       \
    }                                                                                              \
    best_lane = spare ? (int)(~best & spare) : best_lane;                                          \
    Winner own = (Winner){all->index + best_lane * all->index_step, best & ~spare};                \
    Winner greater = {own.key > winner.key ? own.index : winner.index, max(winner.key, own.key)};  \
    return all->comes_last ? greater : Winner##_of(winner, own);                                   \
  }                                                                                                \
  GPUCC_REDUCE_FRAME(name, int64_t, Winner, ((Winner){0, 0}), name##_fold, Winner##_of,            \
                     Winner##_index, (Type, a))

EXTREME(array_extreme_1, uint8_t, ShortKey)
EXTREME(array_extreme_2, uint16_t, ShortKey)
EXTREME(array_extreme_4, uint32_t, ShortKey)
EXTREME(array_extreme_8, uint64_t, LongKey)

// With 64 bits the keys take longer than the loads, unless it is known whether there are NaNs.
PLACE_OF_EXTREME(array_place_1, uint8_t, ShortKey, ShortWinner, 0)
PLACE_OF_EXTREME(array_place_2, uint16_t, ShortKey, ShortWinner, FRACTION_IN(option, uint16_t))
PLACE_OF_EXTREME(array_place_4, uint32_t, ShortKey, ShortWinner, FRACTION_IN(option, uint32_t))
PLACE_OF_EXTREME(array_place_8, uint64_t, LongKey, LongWinner, 0)
PLACE_OF_EXTREME(array_place_double, uint64_t, LongKey, LongWinner,
                 FRACTION_IN(GPUCC_DOUBLE, uint64_t))
