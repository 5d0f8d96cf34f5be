// CUDA's vector types. The sizes and alignments are those of its programming guide.
#include "test.h"

#include <stddef.h>

#define CHECK_LAYOUT(Vector, Element, count, alignment)                                            \
  SAME(sizeof(Vector), (count) * sizeof(Element));                                                 \
  SAME(alignof(Vector), alignment)

#define CHECK_FAMILY(name, Element, pair_alignment, four_alignment)                                \
  do {                                                                                             \
    CHECK_LAYOUT(name##1, Element, 1, sizeof(Element));                                            \
    CHECK_LAYOUT(name##2, Element, 2, pair_alignment);                                             \
    CHECK_LAYOUT(name##3, Element, 3, sizeof(Element));                                            \
    CHECK_LAYOUT(name##4, Element, 4, four_alignment);                                             \
    const Element a = (Element)INT(-1);                                                            \
    name##1 one = make_##name##1(a);                                                               \
    name##2 two = make_##name##2(a, 2);                                                            \
    name##3 three = make_##name##3(a, 2, 3);                                                       \
    name##4 four = make_##name##4(a, 2, 3, 4);                                                     \
    HAS_TYPE(one.x, Element);                                                                      \
    HAS_TYPE(four.w, Element);                                                                     \
    HOLDS(one.x == a && two.x == a && two.y == 2);                                                 \
    HOLDS(three.x == a && three.y == 2 && three.z == 3);                                           \
    HOLDS(four.x == a && four.y == 2 && four.z == 3 && four.w == 4);                               \
    SAME(offsetof(name##4, w), 3 * sizeof(Element));                                               \
  } while (0)

TEST(of_char) {
  CHECK_FAMILY(char, signed char, 2, 4);
  CHECK_FAMILY(uchar, unsigned char, 2, 4);
}

TEST(of_short) {
  CHECK_FAMILY(short, short, 4, 8);
  CHECK_FAMILY(ushort, unsigned short, 4, 8);
}

TEST(of_int) {
  CHECK_FAMILY(int, int, 8, 16);
  CHECK_FAMILY(uint, unsigned, 8, 16);
}

TEST(of_long) {
  CHECK_FAMILY(long, long, 16, 16);
  CHECK_FAMILY(ulong, unsigned long, 16, 16);
  CHECK_FAMILY(longlong, long long, 16, 16);
  CHECK_FAMILY(ulonglong, unsigned long long, 16, 16);
}

TEST(of_float) {
  CHECK_FAMILY(float, float, 8, 16);
}

TEST(family_with_doubles) {
  CHECK_FAMILY(double, double, 16, 16);
}

typedef struct {
  char tag;
  float3 position;
  float4 colour;
  uchar2 flags;
  double2 range;
} Particle;

TEST(inside_a_struct) {
  SAME(offsetof(Particle, position), 4);
  SAME(offsetof(Particle, colour), 16);
  SAME(offsetof(Particle, flags), 32);
  SAME(offsetof(Particle, range), 48);
  SAME(sizeof(Particle), 64);
}

TEST(braces_and_tags) {
  struct float2 tagged = {FLOAT(1.5F), 2};
  int4 partial = {INT(7)};
  EXACTLY(tagged.x + tagged.y, 3.5);
  SAME(partial.x, 7);
  SAME(partial.y | partial.z | partial.w, 0);
}

static __device__ __noinline__ float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static __device__ __noinline__ char3 reversed(char3 value) {
  return make_char3(value.z, value.y, value.x);
}

TEST(passed_and_returned) {
  float3 normal = cross(make_float3(FLOAT(1), 2, 3), make_float3(4, FLOAT(5), 7));
  EXACTLY(normal.x, -1);
  EXACTLY(normal.y, 5);
  EXACTLY(normal.z, -3);
  char3 bytes = reversed(make_char3((signed char)INT(-1), 2, -3));
  HOLDS(bytes.x == -3 && bytes.y == 2 && bytes.z == -1);
}

TEST(array_read_as_vectors, .threads = 32) {
  float *reals = (float *)test.memory;
  int t = threadIdx.x;
  for (int i = t; i < 128; i += 32) {
    reals[i] = (float)i;
  }
  __syncthreads();
  float4 four = ((const float4 *)reals)[t];
  EXACTLY(four.x, 4 * t);
  EXACTLY(four.w, 4 * t + 3);
  ((int4 *)reals)[32 + t] = make_int4(t, -t, 2 * t, 3 * t);
  __syncthreads();
  SAME(((const int *)reals)[128 + 4 * (t ^ 1) + 1], -(t ^ 1));
}

TEST(three_elements_have_no_padding, .threads = 32) {
  __shared__ uchar3 pixels[32];
  short3 *points = (short3 *)test.memory;
  int t = threadIdx.x;
  pixels[t] = make_uchar3(3 * t, 3 * t + 1, 3 * t + 2);
  points[t] = make_short3(-3 * t, -3 * t - 1, -3 * t - 2);
  __syncthreads();
  for (int i = t; i < 96; i += 32) {
    SAME(((const unsigned char *)pixels)[i], i);
    SAME(((const short *)points)[i], -i);
  }
}

TEST(bytes_are_little_endian) {
  uchar4 *bytes = (uchar4 *)test.memory;
  *bytes = make_uchar4(INT(1), 2, 3, 0xf4);
  bytes->y += 0x10;
  __syncthreads();
  SAME(*(const unsigned *)bytes, 0xf4031201);
}
