// The sort's kernels for CPUs, where a block is one thread that goes through its span in order.
// FLAGS: -fno-specialize
#include "sort_pass.h"
#include "words.h"

static int64_t span_start(void) {
  return (int64_t)blockIdx.x * SORT_SERIAL_SPAN;
}

static int64_t span_end(const SortPass *pass) {
  return min(span_start() + SORT_SERIAL_SPAN, pass->count);
}

static uint64_t *place_of(const SortPass *pass, unsigned digit) {
  return &pass->places[(uint64_t)digit * gridDim.x + blockIdx.x];
}

static __forceinline__ uint64_t load_key(const SortPass *pass, uint64_t index) {
  uint64_t key = load_word(pass->keys, index, pass->key_bytes);
  return pass->is_first ? encode_64(pass->code, key) : key;
}

__global__ void __launch_bounds__(1) sort_count_serial(SortPass pass) {
  unsigned counts[SORT_DIGITS] = {};
  for (int64_t i = span_start(); i < span_end(&pass); i++) {
    counts[(load_key(&pass, i) >> pass.shift) % SORT_DIGITS]++;
  }
  for (unsigned digit = 0; digit < SORT_DIGITS; digit++) {
    *place_of(&pass, digit) = counts[digit];
  }
}

__global__ void __launch_bounds__(1) sort_move_serial(SortPass pass) {
  uint64_t places[SORT_DIGITS];
  for (unsigned digit = 0; digit < SORT_DIGITS; digit++) {
    places[digit] = *place_of(&pass, digit);
  }
  for (int64_t i = span_start(); i < span_end(&pass); i++) {
    uint64_t key = load_key(&pass, i);
    uint64_t place = places[(key >> pass.shift) % SORT_DIGITS]++;
    store_word(pass.sorted_keys, place, pass.key_bytes,
               pass.is_last ? decode_64(pass.code, key) : key);
    if (pass.values) {
      store_word(pass.sorted_values, place, pass.value_bytes,
                 load_word(pass.values, i, pass.value_bytes));
    }
  }
}
