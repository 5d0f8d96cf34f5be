// Loads and stores with cache hints, which move the same bytes as plain ones.
#include "test.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// Each thread has a slot of 16 bytes to load from, and one to store to for each kind of store.
enum { THREADS = 4, SLOT_BYTES = 16, STORE_KINDS = 4, TYPE_BYTES = 1024 };

static __device__ unsigned char pattern(unsigned index) {
  return (unsigned char)(0x81 + 5 * index);
}

static __device__ unsigned char *slot(Test test, int type, int kind) {
  unsigned index = kind * THREADS + threadIdx.x;
  return (unsigned char *)test.memory + type * TYPE_BYTES + index * SLOT_BYTES;
}

static __device__ __noinline__ void fill(void *object, unsigned size) {
  for (unsigned i = 0; i < size; i++) {
    ((unsigned char *)object)[i] = pattern(threadIdx.x + i);
  }
}

// The object has the pattern, and zeros follow it up to `padded_size`.
static __device__ __noinline__ bool is_filled(const void *object, unsigned size,
                                              unsigned padded_size) {
  bool matches = true;
  for (unsigned i = 0; i < padded_size; i++) {
    matches &= ((const unsigned char *)object)[i] == (i < size ? pattern(threadIdx.x + i) : 0);
  }
  return matches;
}

#define CHECK_LOAD(load, Type, type)                                                               \
  do {                                                                                             \
    HAS_TYPE(load((const Type *)test.memory), Type);                                               \
    Type loaded = load((const Type *)slot(test, type, STORE_KINDS));                               \
    HOLDS(is_filled(&loaded, sizeof loaded, sizeof loaded));                                       \
  } while (0)

// __ldg needs memory that the kernel does not change, so one launch writes and the next reads.
#define CHECK_TYPE(Type, type)                                                                     \
  if (test.launch == 0) {                                                                          \
    Type value;                                                                                    \
    fill(&value, sizeof value);                                                                    \
    __stwb((Type *)slot(test, type, 0), value);                                                    \
    __stcg((Type *)slot(test, type, 1), value);                                                    \
    __stcs((Type *)slot(test, type, 2), value);                                                    \
    __stwt((Type *)slot(test, type, 3), value);                                                    \
    fill(slot(test, type, STORE_KINDS), SLOT_BYTES);                                               \
  } else {                                                                                         \
    for (int kind = 0; kind < STORE_KINDS; kind++) {                                               \
      HOLDS(is_filled(slot(test, type, kind), sizeof(Type), SLOT_BYTES));                          \
    }                                                                                              \
    CHECK_LOAD(__ldg, Type, type);                                                                 \
    CHECK_LOAD(__ldca, Type, type);                                                                \
    CHECK_LOAD(__ldcg, Type, type);                                                                \
    CHECK_LOAD(__ldcs, Type, type);                                                                \
    CHECK_LOAD(__ldcv, Type, type);                                                                \
    CHECK_LOAD(__ldlu, Type, type);                                                                \
  }

TEST(narrow_integers, .threads = THREADS,
     .launches = 2){CHECK_TYPE(char, 0) CHECK_TYPE(signed char, 1) CHECK_TYPE(unsigned char, 2)
                        CHECK_TYPE(short, 3) CHECK_TYPE(unsigned short, 4)}

TEST(wide_integers, .threads = THREADS, .launches = 2){
    CHECK_TYPE(int, 0) CHECK_TYPE(unsigned, 1) CHECK_TYPE(long, 2) CHECK_TYPE(unsigned long, 3)
        CHECK_TYPE(long long, 4) CHECK_TYPE(unsigned long long, 5)}

TEST(floats, .threads = THREADS, .launches = 2){CHECK_TYPE(float, 0) CHECK_TYPE(double, 1)
                                                    CHECK_TYPE(float2, 2) CHECK_TYPE(float4, 3)
                                                        CHECK_TYPE(double2, 4)}

TEST(narrow_vectors, .threads = THREADS, .launches = 2){
    CHECK_TYPE(char2, 0) CHECK_TYPE(uchar2, 1) CHECK_TYPE(char4, 2) CHECK_TYPE(uchar4, 3)
        CHECK_TYPE(short2, 4) CHECK_TYPE(ushort2, 5) CHECK_TYPE(short4, 6) CHECK_TYPE(ushort4, 7)}

TEST(wide_vectors, .threads = THREADS,
     .launches = 2){CHECK_TYPE(int2, 0) CHECK_TYPE(uint2, 1) CHECK_TYPE(int4, 2)
                        CHECK_TYPE(uint4, 3) CHECK_TYPE(longlong2, 4) CHECK_TYPE(ulonglong2, 5)}

TEST(narrow_floats, .threads = THREADS, .launches = 2){CHECK_TYPE(__half, 0) CHECK_TYPE(__half2, 1)
                                                           CHECK_TYPE(__nv_bfloat16, 2)
                                                               CHECK_TYPE(__nv_bfloat162, 3)}

TEST(loads_extend_by_their_type, .launches = 2) {
  if (test.launch == 0) {
    *(unsigned *)test.memory = 0xfffefdfc;
    return;
  }
  SAME(__ldg((const signed char *)test.memory + 1), -3);
  SAME(__ldg((const unsigned char *)test.memory + 1), 0xfd);
  SAME(__ldcs((const short *)test.memory + 1), -2);
  SAME(__ldcs((const unsigned short *)test.memory + 1), 0xfffe);
}

TEST(ordered_with_plain_accesses, .threads = 32) {
  int *place = (int *)test.memory + threadIdx.x;
  *place = 1;
  __stcs(place, 2);
  SAME(*place, 2);
  *place = 3;
  SAME(__ldcv(place), 3);
  __stcg(place, 4);
  SAME(__ldcv(place), 4);
}

// A guarded load must not be made when its guard is false.
TEST(guarded_load, .threads = 32) {
  const int *pointer = threadIdx.x % 2 ? (const int *)test.memory : (const int *)ULONG(0);
  SAME(threadIdx.x % 2 == UINT(1) ? __ldg(pointer) : -1, threadIdx.x % 2 ? 0 : -1);
}
