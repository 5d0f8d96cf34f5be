// RUN: gpucc --target=ptx --emit=asm %s -o - | FileCheck --check-prefixes=FUSED,EXACT %s
// RUN: gpucc --target=ptx --emit=asm -ffp-contract=off %s -o - | FileCheck --check-prefixes=APART,EXACT %s
// RUN: gpucc --target=ptx --emit=asm -ffast-math %s -o - | FileCheck --check-prefixes=FUSED,FAST %s
// RUN: gpucc --target=cpu:x86-64-v3 --emit=asm %s -o - | grep vfmadd
// RUN: gpucc --target=cpu:x86-64-v3 --emit=asm -ffp-contract=off %s -o - | not grep vfmadd
// RUN: gpucc --target=cpu --emit=llvm -ffast-math %s -o - | grep "fdiv reassoc nsz arcp contract afn"

// ptxas may fuse operations without ".rn".
// FUSED: fma.rn.f32
// APART: mul.rn.f32
// APART: add.rn.f32
__global__ void multiply_add(float *x) {
  x[0] = x[1] * x[2] + x[3];
}

// EXACT: div.rn.f32
// EXACT: sqrt.rn.f32
// FAST: div.approx.f32
// FAST: sqrt.approx.f32
__global__ void divide(float *x) {
  x[0] = sqrtf(x[1] / x[2]);
}

// The exact operations are slowest for the operands that these guards keep out.
// EXACT-LABEL: .entry guarded(
// EXACT: bra
// EXACT: sqrt.rn.f32
// EXACT: bra
// EXACT: div.rn.f32
__global__ void guarded(float a, float b, float *x) {
  x[0] = a > 0 ? sqrtf(a) : 0;
  x[1] = b != 0 ? a / b : 0;
}
