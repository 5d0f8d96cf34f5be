/* CUDA's vector types and their make_ functions, for both kernels and the host. The includer
 * defines GPUCC_VECTOR_NAME(name) and GPUCC_VECTOR_FUNCTION. */

#define GPUCC_LIST(...) __VA_ARGS__
#define GPUCC_VECTOR(name, T, alignment, parameters, members)                                      \
  typedef struct __attribute__((__aligned__(alignment))) GPUCC_VECTOR_NAME(name) {                 \
    T GPUCC_LIST members;                                                                          \
  } GPUCC_VECTOR_NAME(name);                                                                       \
  GPUCC_VECTOR_FUNCTION GPUCC_VECTOR_NAME(name) GPUCC_VECTOR_NAME(make_##name) parameters {        \
    GPUCC_VECTOR_NAME(name) gpucc_vector = {GPUCC_LIST members};                                   \
    return gpucc_vector;                                                                           \
  }
#define GPUCC_VECTOR_4(name, T, alignment)                                                         \
  GPUCC_VECTOR(name, T, alignment, (T x, T y, T z, T w), (x, y, z, w))
#define GPUCC_VECTORS(name, T)                                                                     \
  GPUCC_VECTOR(name##1, T, sizeof(T), (T x), (x))                                                  \
  GPUCC_VECTOR(name##2, T, 2 * sizeof(T), (T x, T y), (x, y))                                      \
  GPUCC_VECTOR(name##3, T, sizeof(T), (T x, T y, T z), (x, y, z))                                  \
  GPUCC_VECTOR_4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define GPUCC_WIDE_VECTORS(name, T)                                                                \
  GPUCC_VECTORS(name, T)                                                                           \
  GPUCC_VECTOR_4(name##4_16a, T, 16)                                                               \
  GPUCC_VECTOR_4(name##4_32a, T, 32)

GPUCC_VECTORS(char, signed char)
GPUCC_VECTORS(uchar, unsigned char)
GPUCC_VECTORS(short, short)
GPUCC_VECTORS(ushort, unsigned short)
GPUCC_VECTORS(int, int)
GPUCC_VECTORS(uint, unsigned)
GPUCC_VECTORS(float, float)
GPUCC_WIDE_VECTORS(long, long)
GPUCC_WIDE_VECTORS(ulong, unsigned long)
GPUCC_WIDE_VECTORS(longlong, long long)
GPUCC_WIDE_VECTORS(ulonglong, unsigned long long)
GPUCC_WIDE_VECTORS(double, double)

#undef GPUCC_WIDE_VECTORS
#undef GPUCC_VECTORS
#undef GPUCC_VECTOR_4
#undef GPUCC_VECTOR
#undef GPUCC_LIST
#undef GPUCC_VECTOR_FUNCTION
#undef GPUCC_VECTOR_NAME
