// What each kind of variant makes of a kernel, in PTX.
// RUN: gpucc --target=ptx:sm_90 --variants=apart,aligned,blocks_4x1,threads_4x1,threads_4x4,blocks_2x2 --emit=asm %s -o %t.ptx
// RUN: %if cuda-toolkit %{ %toolkit/bin/ptxas -arch=sm_90 %t.ptx -o %t.cubin %}
// DEFINE: %{entry} = %python %S/inputs/entry.py %t.ptx

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

// RUN: %{entry} saxpy | FileCheck --check-prefix=GENERAL --implicit-check-not=.nc --implicit-check-not=.v4 %s
// GENERAL: fma.rn.f32
// RUN: %{entry} saxpy__threads_4x1 | FileCheck --check-prefix=WIDE %s
// WIDE-DAG: ld.global.nc.v4.b32
// WIDE-DAG: ld.global.v4.b32
// WIDE-DAG: st.global.v4.b32
// RUN: %{entry} saxpy__blocks_4x1 --most-loads | FileCheck --check-prefix=TOGETHER %s
// TOGETHER-NOT: st.global
// TOGETHER-COUNT-8: ld.global
// TOGETHER-COUNT-4: st.global
__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = X;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

// RUN: %{entry} row_sums --loops | FileCheck --check-prefix=IN-MEMORY %s
// IN-MEMORY: st.global
// RUN: %{entry} row_sums__apart --loops | FileCheck --check-prefix=IN-REGISTER --implicit-check-not=st.global %s
// IN-REGISTER: ld.global.nc.b32
// RUN: %{entry} row_sums__aligned --loops | FileCheck --check-prefix=BY-FOURS --implicit-check-not=ld.global.nc.b32 %s
// BY-FOURS: ld.global.nc.v4.b32
__global__ void row_sums(int width, const float *in, float *sums) {
  int row = X;
  for (int j = 0; j < width; j++) {
    sums[row] += in[row * width + j];
  }
}

// An index that may wrap is as good, and so is a pointer in a struct.
// RUN: %{entry} invert__threads_4x1 | FileCheck --check-prefix=BYTES %s
// BYTES-DAG: ld.global.nc.{{b32|v4.b8}}
// BYTES-DAG: st.global.{{b32|v4.b8}}
typedef struct {
  unsigned pitch;
  unsigned char *pixels;
} Image;

__global__ void invert(Image in, Image out) {
  out.pixels[Y * out.pitch + X] = 255 - in.pixels[Y * in.pitch + X];
}

// Four rounds of sixteen products need four loads of each matrix.
// RUN: %{entry} product__threads_4x4 --most-loads | FileCheck --check-prefix=SHARED %s
// SHARED-COUNT-8: ld.global.nc.v4.b32
// SHARED-NOT: ld.global
// RUN: %{entry} product__threads_4x4 --most-loads | grep -c fma.rn | grep -x 64
__global__ void product(int n, const float *a, const float *b, float *c) {
  int column = X;
  int row = Y;
  float sum = 0;
  for (int k = 0; k < n; k++) {
    sum += a[row * n + k] * b[k * n + column];
  }
  c[row * n + column] = sum;
}

// Six rows serve four, and the checks of bounds leave the loads in one block.
// RUN: %{entry} smooth__threads_4x4 --most-loads | grep -c ld.global.nc.v4.b32 | grep -x 6
__global__ void smooth(int width, int height, const float *in, float *out) {
  int x = X;
  int y = Y;
  if (x >= width || y >= height) {
    return;
  }
  float sum = 0;
  for (int row = y - 1; row <= y + 1; row++) {
    if (row >= 0 && row < height) {
      sum += in[row * width + x];
    }
  }
  out[y * width + x] = sum;
}

// Each tile is the same for the blocks along one axis, so four blocks add only one copy of each.
// RUN: %{entry} tiled__blocks_2x2 | grep -c '^\s*\.shared' | grep -x 2
__global__ void tiled(const float *rows, const float *columns, float *out) {
  __shared__ float left[16];
  __shared__ float top[16];
  if (threadIdx.y == 0) {
    left[threadIdx.x] = rows[blockIdx.y * 16 + threadIdx.x];
    top[threadIdx.x] = columns[blockIdx.x * 16 + threadIdx.x];
  }
  __syncthreads();
  out[Y * 1024 + X] = left[threadIdx.y] * top[threadIdx.x];
}

// A pointer from memory may lead anywhere, so nothing is sure to stay as it is.
// RUN: %{entry} indirect__apart | FileCheck --check-prefix=UNKNOWN --implicit-check-not=.nc %s
// UNKNOWN: st.
__global__ void indirect(float *const *targets, const float *in) {
  targets[X][0] = in[0];
  targets[X][1] = in[0];
}

// Whichever variant runs, nothing is left for ptxas to fuse.
// RUN: not grep -E '(add|sub|mul)\.f32' %t.ptx
