// Copies between layouts.
// FLAGS: -fno-specialize
typedef struct {
  char *to;
  const char *from;
  int64_t count, size;
  int rank;
  int64_t shape[8], to_strides[8], from_strides[8];
} Strided;

__global__ void copy_strided(Strided plan) {
  int64_t index = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= plan.count) {
    return;
  }
  int64_t to = 0;
  int64_t from = 0;
  for (int axis = plan.rank - 1; axis >= 0; axis--) {
    to += index % plan.shape[axis] * plan.to_strides[axis];
    from += index % plan.shape[axis] * plan.from_strides[axis];
    index /= plan.shape[axis];
  }
  memcpy(plan.to + to * plan.size, plan.from + from * plan.size, plan.size);
}
