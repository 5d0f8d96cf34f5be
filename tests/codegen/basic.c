// The forms in basic IR that matter for speed, or for a device without double. The conformance
// suite checks the values.
// RUN: gpucc --target=spirv --emit=llvm %s -o - | FileCheck %s --implicit-check-not=double \
// RUN:   --implicit-check-not='{{bfloat|i128|freeze|llvm.mem| poison| undef}}'
// RUN: gpucc --target=spirv --emit=llvm -O0 %s -o - | not grep -E 'double|bfloat|i128|byval'

typedef float Four __attribute__((ext_vector_type(4)));
typedef unsigned char Bytes __attribute__((ext_vector_type(8)));

// CHECK-LABEL: define {{.*}}aligned_vector(
// CHECK: load <4 x float>, {{.*}} align 16
// CHECK-COUNT-4: fmul {{.*}}float
// CHECK: store <4 x float> {{.*}} align 16
__global__ void aligned_vector(Four *x) {
  x[0] = x[1] * 3;
}

// CHECK-LABEL: define {{.*}}unaligned_vector(
// CHECK-NOT: <4 x float>
// CHECK-COUNT-4: store float
typedef Four Loose __attribute__((aligned(4)));
__global__ void unaligned_vector(Loose *x) {
  x[0] = x[1] * 3;
}

// CHECK-LABEL: define {{.*}}bytes_in_one_word(
// CHECK: load i64
// CHECK-COUNT-8: add i8
// CHECK: store i64
__global__ void bytes_in_one_word(Bytes *x) {
  x[0] = x[1] + 3;
}

typedef struct {
  _Alignas(16) float values[1000];
} Large;

// CHECK-LABEL: define {{.*}}wide_copy(
// CHECK: phi i64
// CHECK: load <4 x i32>
// CHECK: store <4 x i32>
// CHECK: icmp ult i64 %{{.*}}, 4000
__global__ void wide_copy(Large *to, const Large *from) {
  *to = *from;
}

// CHECK-LABEL: define {{.*}}wide_integers(
// CHECK: uitofp i64 %{{.*}} to float
// CHECK: fptoui float %{{.*}} to i64
__global__ void wide_integers(__int128 *x) {
  x[0] = (__int128)((float)(x[1] / x[2]) * 0.1F);
}

// CHECK-LABEL: define {{.*}}narrow_reals(
// CHECK: fadd {{.*}}half
// CHECK: fdiv {{.*}}float
// CHECK: call float @llvm.fma.f32
__global__ void narrow_reals(_Float16 *x, __bf16 *y, long n) {
  x[0] = (x[1] + x[2]) / (_Float16)n;
  y[0] = __builtin_elementwise_fma(y[1], y[2], (__bf16)n);
}
