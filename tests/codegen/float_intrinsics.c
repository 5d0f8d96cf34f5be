// On PTX these are the hardware's instructions, with or without the toolkit.
// RUN: gpucc --target=ptx:sm_75 --emit=asm %s -o - | FileCheck --implicit-check-not=call %s
// RUN: gpucc --target=ptx:sm_75 --emit=asm --cuda-toolkit=none -ffast-math %s -o - | FileCheck --implicit-check-not=call %s
// RUN: gpucc --target=ptx:sm_70 --emit=asm %s -o - | not grep tanh.approx

// CHECK-LABEL: .entry fast(
// CHECK: ex2.approx.f32
// CHECK: lg2.approx.f32
// CHECK: sin.approx.f32
// CHECK: cos.approx.f32
// CHECK: tanh.approx.f32
// CHECK: div.approx.f32
// CHECK: cvt.sat.f32.f32
__global__ void fast(float x, float *out) {
  *out = __saturatef(__fdividef(x, __tanhf(__cosf(__sinf(__logf(__expf(x)))))));
}

// CHECK-LABEL: .entry rounded(
// CHECK: mul.rn.f32
// CHECK-NEXT: add.rn.f32
// CHECK-NEXT: sub.rm.f32
// CHECK-NEXT: rcp.rp.f32
// CHECK-NEXT: cvt.rpi.u64.f32
// CHECK-NEXT: cvt.rz.f64.u64
// CHECK-NEXT: sqrt.rm.f64
// CHECK-NEXT: cvt.rz.f32.f64
__global__ void rounded(float *x) {
  float y = __frcp_ru(__fsub_rd(__fadd_rn(__fmul_rn(*x, *x), *x), *x));
  *x = __double2float_rz(__dsqrt_rd(__ull2double_rz(__float2ull_ru(y))));
}
