// An explicit step in time: u += dt * (flow - u³).
__global__ void advance(int n, double dt, double *u, const double *flow) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    u[i] += dt * (flow[i] - u[i] * u[i] * u[i]);
  }
}
