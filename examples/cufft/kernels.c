// Multiplies one spectrum by another. A float2 is what cuFFT calls a complex number.
__global__ void multiply(int n, float scale, float2 *x, const float2 *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float2 a = x[i];
    float2 b = y[i];
    x[i] = make_float2(scale * (a.x * b.x - a.y * b.y), scale * (a.x * b.y + a.y * b.x));
  }
}
