// Enough of CUDA for a C++ compiler to run one thread of a kernel.
#ifdef __cplusplus
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__ static
#define __CUDACC__
#define __CUDA_ARCH__ 800

struct alignas(16) float4 {
  float x, y, z, w;
};

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {
  }
};

extern "C" void run(double *out);
#endif
