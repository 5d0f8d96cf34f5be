// The builtins that access memory, on NVIDIA GPUs. Sizes and hints are constants after inlining.
#include <gpucc/device/builtins.h>
#include <gpucc/device/constants.h>

#include <stdint.h>

#define GLOBAL __attribute__((address_space(1)))

// LLVM knows these loads, so it can still merge them, and move them out of loops. It would
// take a vector apart, and forget the hint.
static void load_read_only(void *value, const void *address, unsigned size) {
  if (size == 1) {
    *(uint8_t *)value = __nvvm_ldg_uc(address);
  } else if (size == 2) {
    *(uint16_t *)value = __nvvm_ldg_us(address);
  } else if (size == 4) {
    *(uint32_t *)value = __nvvm_ldg_ui(address);
  } else if (size == 8) {
    *(uint64_t *)value = __nvvm_ldg_ul(address);
  } else {
    uint32_t *words = value;
    __asm__("ld.global.nc.v4.b32 {%0, %1, %2, %3}, [%4];"
            : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
            : "l"((const GLOBAL void *)address));
  }
}

// PTX has no register of 8 bits.
#define LOAD(name, hint)                                                                           \
  static void name(void *value, const GLOBAL void *address, unsigned size) {                       \
    uint32_t *words = value;                                                                       \
    uint16_t byte = 0;                                                                             \
    if (size == 1) {                                                                               \
      __asm__ volatile("ld.global." hint ".u8 %0, [%1];" : "=h"(byte) : "l"(address));             \
      *(uint8_t *)value = (uint8_t)byte;                                                           \
    } else if (size == 2) {                                                                        \
      __asm__ volatile("ld.global." hint ".b16 %0, [%1];"                                          \
                       : "=h"(*(uint16_t *)value)                                                  \
                       : "l"(address));                                                            \
    } else if (size == 4) {                                                                        \
      __asm__ volatile("ld.global." hint ".b32 %0, [%1];" : "=r"(words[0]) : "l"(address));        \
    } else if (size == 8) {                                                                        \
      __asm__ volatile("ld.global." hint ".v2.b32 {%0, %1}, [%2];"                                 \
                       : "=r"(words[0]), "=r"(words[1])                                            \
                       : "l"(address));                                                            \
    } else {                                                                                       \
      __asm__ volatile("ld.global." hint ".v4.b32 {%0, %1, %2, %3}, [%4];"                         \
                       : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])            \
                       : "l"(address));                                                            \
    }                                                                                              \
  }
LOAD(load_all, "ca")
LOAD(load_streaming, "cs")
LOAD(load_last_use, "lu")
LOAD(load_global, "cg")
LOAD(load_uncached, "cv")

void __gpucc_builtin_hinted_load(void *value, const void *address, unsigned size, unsigned hint) {
  const GLOBAL void *global = (const GLOBAL void *)address;
  switch (hint) {
  case __GPUCC_CACHE_READ_ONLY:
    load_read_only(value, address, size);
    break;
  case __GPUCC_CACHE_STREAMING:
    load_streaming(value, global, size);
    break;
  case __GPUCC_CACHE_LAST_USE:
    load_last_use(value, global, size);
    break;
  case __GPUCC_CACHE_GLOBAL:
    load_global(value, global, size);
    break;
  case __GPUCC_CACHE_NONE:
    load_uncached(value, global, size);
    break;
  default:
    load_all(value, global, size);
    break;
  }
}

#define STORE(name, hint)                                                                          \
  static void name(const void *value, GLOBAL void *address, unsigned size) {                       \
    const uint32_t *words = value;                                                                 \
    if (size == 1) {                                                                               \
      __asm__("st.global." hint ".u8 [%0], %1;" ::"l"(address),                                    \
              "h"((uint16_t)*(const uint8_t *)value)                                               \
              : "memory");                                                                         \
    } else if (size == 2) {                                                                        \
      __asm__("st.global." hint ".b16 [%0], %1;" ::"l"(address), "h"(*(const uint16_t *)value)     \
              : "memory");                                                                         \
    } else if (size == 4) {                                                                        \
      __asm__("st.global." hint ".b32 [%0], %1;" ::"l"(address), "r"(words[0]) : "memory");        \
    } else if (size == 8) {                                                                        \
      __asm__("st.global." hint ".v2.b32 [%0], {%1, %2};" ::"l"(address), "r"(words[0]),           \
              "r"(words[1])                                                                        \
              : "memory");                                                                         \
    } else {                                                                                       \
      __asm__("st.global." hint ".v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(words[0]),   \
              "r"(words[1]), "r"(words[2]), "r"(words[3])                                          \
              : "memory");                                                                         \
    }                                                                                              \
  }
STORE(store_back, "wb")
STORE(store_streaming, "cs")
STORE(store_global, "cg")
STORE(store_through, "wt")

void __gpucc_builtin_hinted_store(const void *value, void *address, unsigned size, unsigned hint) {
  GLOBAL void *global = (GLOBAL void *)address;
  switch (hint) {
  case __GPUCC_CACHE_STREAMING:
    store_streaming(value, global, size);
    break;
  case __GPUCC_CACHE_GLOBAL:
    store_global(value, global, size);
    break;
  case __GPUCC_CACHE_NONE:
    store_through(value, global, size);
    break;
  default:
    store_back(value, global, size);
    break;
  }
}

// LLVM would make a loop of an atomic on a vector.
unsigned __gpucc_builtin_add_half_pair(void *address, unsigned pair) {
  unsigned old = 0;
  __asm__ volatile("atom.add.noftz.f16x2 %0, [%1], %2;"
                   : "=r"(old)
                   : "l"(address), "r"(pair)
                   : "memory");
  return old;
}

unsigned __gpucc_builtin_add_bfloat16_pair(void *address, unsigned pair) {
  typedef __bf16 Pair __attribute__((ext_vector_type(2)));
  unsigned old = 0;
  if (__nvvm_reflect("__CUDA_ARCH") >= 900) {
    __asm__ volatile("atom.add.noftz.bf16x2 %0, [%1], %2;"
                     : "=r"(old)
                     : "l"(address), "r"(pair)
                     : "memory");
    return old;
  }
  unsigned *word = address;
  old = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(
      word, &old,
      __builtin_bit_cast(unsigned, __builtin_bit_cast(Pair, old) + __builtin_bit_cast(Pair, pair)),
      false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return old;
}
