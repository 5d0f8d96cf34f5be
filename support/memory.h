// Memory for the programs, which are short-lived: it comes from one arena, and is never freed.
// Running out of it ends the program with a message. The runtime does not use it.
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Zeroed, and never null.
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

#define NEW(type, count) ((type *)allocate((count), sizeof(type)))

// Frees all that has been allocated. It is for a fuzzer, which does a program's work many times.
void release_arena(void);

// Returns `items`, or a larger copy of it if `count` elements fill it.
__attribute__((returns_nonnull)) void *make_room(void *items, size_t count, size_t *capacity,
                                                 size_t size);

// A growing array. All zeros is an empty one.
#define ARRAY(type)                                                                                \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

#define PUSH(array, ...)                                                                           \
  ((array).items = (__typeof__((array).items))make_room((void *)(array).items, (array).count,      \
                                                        &(array).capacity,                         \
                                                        sizeof(__typeof__(*(array).items))),       \
   (array).items[(array).count] = (__VA_ARGS__), (void)(array).count++)

#define POP(array) ((array).items[--(array).count])

// `item` points to each element in turn. The array must not grow meanwhile.
#define FOR_EACH(item, array)                                                                      \
  for (__typeof__(&*(array).items) item = (array).items;                                           \
       (item) && (item) < (array).items + (array).count; (item)++)

#define LENGTH(fixed_array) (sizeof(fixed_array) / sizeof(__typeof__((fixed_array)[0])))

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

static inline unsigned smaller(unsigned x, unsigned y) {
  return x < y ? x : y;
}

static inline unsigned larger(unsigned x, unsigned y) {
  return x > y ? x : y;
}

#ifdef __cplusplus
}
#endif

#endif
