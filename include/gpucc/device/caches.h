// Loads and stores of global memory that say how to cache it. They are macros, so that they take a
// pointer to any type. Part of language.h.
#ifndef GPUCC_DEVICE_CACHES_H
#define GPUCC_DEVICE_CACHES_H

// A value moves in the largest pieces that its alignment allows.
#define __GPUCC_IN_PIECES(name, builtin, Value, Address)                                           \
  __GPUCC_FUNCTION void name(Value void *value, Address void *address, size_t size,                \
                             size_t alignment, unsigned hint) {                                    \
    unsigned piece = alignment < 16 ? alignment : 16;                                              \
    if (size == piece) {                                                                           \
      builtin(value, address, piece, hint);                                                        \
      return;                                                                                      \
    }                                                                                              \
    _Pragma("unroll") for (size_t done = 0; done < size; done += piece) {                          \
      builtin((Value char *)value + done, (Address char *)address + done, piece, hint);            \
    }                                                                                              \
  }
__GPUCC_IN_PIECES(__gpucc_load_pieces, __gpucc_builtin_hinted_load, , const)
__GPUCC_IN_PIECES(__gpucc_store_pieces, __gpucc_builtin_hinted_store, const, )

// The comma drops the qualifiers. An alignment from a typedef may be more than the size.
#define __GPUCC_VALUE_AT(address) __typeof__((void)0, *(address))
#define __GPUCC_PIECES_OF(T) sizeof(T), (__alignof__(T) | sizeof(T)) & -(__alignof__(T) | sizeof(T))

#define __GPUCC_LOAD(hint, address)                                                                \
  __extension__({                                                                                  \
    __auto_type __gpucc_address = (address);                                                       \
    __GPUCC_VALUE_AT(__gpucc_address) __gpucc_loaded;                                              \
    __gpucc_load_pieces(&__gpucc_loaded, (const void *)__gpucc_address,                            \
                        __GPUCC_PIECES_OF(__typeof__(__gpucc_loaded)), __GPUCC_CACHE_##hint);      \
    __gpucc_loaded;                                                                                \
  })

#define __GPUCC_STORE(hint, address, ...)                                                          \
  __extension__({                                                                                  \
    __auto_type __gpucc_place = (address);                                                         \
    __GPUCC_VALUE_AT(__gpucc_place) __gpucc_stored = (__VA_ARGS__);                                \
    __gpucc_store_pieces(&__gpucc_stored, __gpucc_place,                                           \
                         __GPUCC_PIECES_OF(__typeof__(__gpucc_stored)), __GPUCC_CACHE_##hint);     \
  })

#define __ldg(address) __GPUCC_LOAD(READ_ONLY, address)
#define __ldca(address) __GPUCC_LOAD(ALL, address)
#define __ldcs(address) __GPUCC_LOAD(STREAMING, address)
#define __ldlu(address) __GPUCC_LOAD(LAST_USE, address)
#define __ldcg(address) __GPUCC_LOAD(GLOBAL, address)
#define __ldcv(address) __GPUCC_LOAD(NONE, address)
#define __stwb(address, ...) __GPUCC_STORE(ALL, address, __VA_ARGS__)
#define __stcs(address, ...) __GPUCC_STORE(STREAMING, address, __VA_ARGS__)
#define __stcg(address, ...) __GPUCC_STORE(GLOBAL, address, __VA_ARGS__)
#define __stwt(address, ...) __GPUCC_STORE(NONE, address, __VA_ARGS__)

#endif
