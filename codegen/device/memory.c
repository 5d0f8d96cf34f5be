// The builtins that access memory, for a target that has no use for hints about its caches.
#include <gpucc/device/builtins.h>
#include <gpucc/device/constants.h>

#include <stdint.h>

typedef uint32_t Words4 __attribute__((ext_vector_type(4), aligned(4)));

#define COPY(To, to, From, from, size)                                                             \
  if ((size) == 1) {                                                                               \
    *(To uint8_t *)(to) = *(const From uint8_t *)(from);                                           \
  } else if ((size) == 2) {                                                                        \
    *(To uint16_t *)(to) = *(const From uint16_t *)(from);                                         \
  } else if ((size) == 4) {                                                                        \
    *(To uint32_t *)(to) = *(const From uint32_t *)(from);                                         \
  } else if ((size) == 8) {                                                                        \
    *(To uint64_t *)(to) = *(const From uint64_t *)(from);                                         \
  } else {                                                                                         \
    *(To Words4 *)(to) = *(const From Words4 *)(from);                                             \
  }

void __gpucc_builtin_hinted_load(void *value, const void *address, unsigned size, unsigned hint) {
  if (hint == __GPUCC_CACHE_GLOBAL || hint == __GPUCC_CACHE_NONE) {
    COPY(, value, volatile, address, size)
  } else {
    __builtin_memcpy(value, address, size);
  }
}

void __gpucc_builtin_hinted_store(const void *value, void *address, unsigned size, unsigned hint) {
  if (hint == __GPUCC_CACHE_GLOBAL || hint == __GPUCC_CACHE_NONE) {
    COPY(volatile, address, , value, size)
  } else {
    __builtin_memcpy(address, value, size);
  }
}

// As in CUDA, each element is atomic by itself.
#define ADD_PAIR(name, T)                                                                          \
  unsigned __gpucc_builtin_add_##name##_pair(void *address, unsigned pair) {                       \
    typedef T Pair __attribute__((ext_vector_type(2)));                                            \
    Pair added = __builtin_bit_cast(Pair, pair);                                                   \
    Pair old = {__atomic_fetch_add((T *)address, added.x, __ATOMIC_RELAXED),                       \
                __atomic_fetch_add((T *)address + 1, added.y, __ATOMIC_RELAXED)};                  \
    return __builtin_bit_cast(unsigned, old);                                                      \
  }
ADD_PAIR(half, _Float16)
ADD_PAIR(bfloat16, __bf16)
