// The same input gives the same PTX, also where an initialiser names variables that follow it.
// RUN: gpucc --target=ptx --emit=asm %s -o - | FileCheck %s

// CHECK: .global {{.*}} first =
// CHECK-NEXT: .global {{.*}} second =
// CHECK-NEXT: .global {{.*}} third =
// CHECK-NEXT: .global {{.*}} fourth =
// CHECK-NEXT: .global {{.*}} fifth =
// CHECK-NEXT: .global {{.*}} sixth =
// CHECK-NEXT: .global {{.*}} TABLE[6] =
extern int first, second, third, fourth, fifth, sixth;
static int *const TABLE[] = {&first, &second, &third, &fourth, &fifth, &sixth};

__global__ void count(void) {
  *TABLE[threadIdx.x] += 1;
}

int first = 1, second = 2, third = 3, fourth = 4, fifth = 5, sixth = 6;
