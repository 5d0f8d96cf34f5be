// RUN: gpucc --target=ptx:sm_90 -fno-specialize --emit=asm %s -o %t.ptx
// RUN: FileCheck --input-file=%t.ptx --implicit-check-not=.local %s
// RUN: %if cuda-toolkit %{ %toolkit/bin/ptxas -arch=sm_90 %t.ptx -o %t.cubin %}

// CHECK-LABEL: .entry index_order(
// CHECK: %ctaid.x
// CHECK: %ntid.x
__global__ void index_order(int *out) {
  *out = blockDim.x * blockIdx.x + threadIdx.x;
}

typedef struct {
  float values[24];
} Row;

// CHECK-LABEL: .entry copies_rows(
// CHECK-NOT: global.b8
// CHECK: st.global.b32
// CHECK-NOT: global.b8
__global__ void copies_rows(const Row *in, Row *out, Row *cleared) {
  out[threadIdx.x] = in[threadIdx.x];
  cleared[threadIdx.x] = (Row){0};
}

typedef struct {
  float *out;
  Row row;
} Job;

static float pick(Job job, unsigned i) {
  return job.row.values[i];
}

// CHECK-LABEL: .entry passes_argument(
// CHECK: ld.param.b32 %r{{[0-9]+}}, [%rd
__global__ void passes_argument(Job job) {
  job.out[threadIdx.x] = pick(job, threadIdx.x);
}

// CHECK-LABEL: .entry rounds(
// CHECK: add.rz.f32
// CHECK-NEXT: cvt.rzi.f32.f32
// CHECK-NOT: selp
__global__ void rounds(float *x) {
  *x = roundf(*x);
}

// CHECK-LABEL: .entry mixes_sound(
// CHECK: add.s32
// CHECK-NEXT: max.s32 {{.*}}, -32768;
// CHECK-NEXT: min.s32 {{.*}}, 32767;
__global__ void mixes_sound(short *x) {
  x[0] = min(max(x[0] + x[1], -32768), 32767);
}

// CHECK-LABEL: .entry distance(
// CHECK: sad.s32
__global__ void distance(const unsigned char *x, int *out) {
  *out = abs(x[0] - x[1]);
}

// CHECK-LABEL: .entry blurs(
// CHECK-NOT: add.s16
// CHECK: div.u32
__global__ void blurs(int n, const unsigned char *in, unsigned char *out) {
  int x = threadIdx.x;
  int sum = 0;
  int count = 0;
  for (int i = x - 2; i <= x + 2; i++) {
    if (i >= 0 && i < n) {
      sum += in[i];
      count++;
    }
  }
  out[x] = sum / max(count, 1);
}

// CHECK-LABEL: .entry wide_if_aligned(
// CHECK: ld.global.v4.b32
__global__ void wide_if_aligned(const float *from, int stride, float *sum) {
  float4 values;
  if (stride == 1 && (size_t)from % sizeof values == 0) {
    values = *(const float4 *)from;
  } else {
    values = make_float4(from[0], from[stride], from[2 * stride], from[3 * stride]);
  }
  *sum = values.x + values.y + values.z + values.w;
}
