// Hopper's instructions, as inline PTX. An address in shared memory is a number of 32 bits.
#ifndef HOPPER_PTX_H
#define HOPPER_PTX_H

#include "common.h"

FUNCTION unsigned address_of(const void *shared) {
  return (unsigned)__cvta_generic_to_shared(shared);
}

// ---- Barriers in shared memory. A phase ends when all have arrived and all bytes have come ----

FUNCTION void create_barrier(unsigned barrier, unsigned arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

FUNCTION void arrive(unsigned barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier) : "memory");
}

FUNCTION void arrive_and_expect(unsigned barrier, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

// Waits for the end of an even or an odd phase. A new barrier counts as having ended an odd one.
FUNCTION void await_phase(unsigned barrier, unsigned parity) {
  asm volatile("{ .reg .pred is_over;\n"
               "again: mbarrier.try_wait.parity.shared.b64 is_over, [%0], %1;\n"
               "@!is_over bra again; }" ::"r"(barrier),
               "r"(parity)
               : "memory");
}

// As __syncthreads, for some of a block's warps.
FUNCTION void meet_at(unsigned barrier_number, unsigned threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier_number), "r"(threads) : "memory");
}

// ---- The copy engine ----

// Lets it see what this thread has written to shared memory.
FUNCTION void fence_for_engine(void) {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// What is outside the matrix comes as zeros.
FUNCTION void load_box(unsigned to, const TensorMap *map, int row, int column, unsigned barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
               "[%0], [%1, {%2, %3}], [%4];" ::"r"(to),
               "l"(map), "r"(column), "r"(row), "r"(barrier)
               : "memory");
}

// What is outside the matrix is left out.
FUNCTION void store_box(const TensorMap *map, int row, int column, unsigned from) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];\n"
               "cp.async.bulk.commit_group;" ::"l"(map),
               "r"(column), "r"(row), "r"(from)
               : "memory");
}

// Waits until the engine has read all but so many of the thread's latest boxes.
#define AWAIT_STORES(left) asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(left) : "memory")

// ---- Products, by a group of four warps ----

// For boxes whose rows are 128 bytes, swizzled. Each eight rows, and each 64 columns, are this far
// from the next.
FUNCTION unsigned long long describe_boxes(unsigned address) {
  enum { TO_NEXT_ROWS = 8 * 128, TO_NEXT_COLUMNS = BOX_SIZE * 128, UNIT = 16, SWIZZLE_128 = 1 };
  return address / UNIT | (unsigned long long)(TO_NEXT_COLUMNS / UNIT) << 16 |
         (unsigned long long)(TO_NEXT_ROWS / UNIT) << 32 | (unsigned long long)SWIZZLE_128 << 62;
}

enum { OWN_SUMS = 128 };

#define SUMS_2(i) "+f"(sums[i]), "+f"(sums[(i) + 1])
#define SUMS_8(i) SUMS_2(i), SUMS_2((i) + 2), SUMS_2((i) + 4), SUMS_2((i) + 6)
#define SUMS_32(i) SUMS_8(i), SUMS_8((i) + 8), SUMS_8((i) + 16), SUMS_8((i) + 24)
#define ALL_SUMS SUMS_32(0), SUMS_32(32), SUMS_32(64), SUMS_32(96)

// Starts to add the product of 64 by 16 of a and 16 by 256 of b. The last operand says that b's
// rows, and not its columns, are contiguous.
FUNCTION void start_product(float *sums, unsigned a, unsigned b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
      "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
      "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
      "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, "
      "%70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, "
      "%87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, "
      "%103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, "
      "%117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
      "}, %128, %129, 1, 1, 1, 0, 1;"
      : ALL_SUMS
      : "l"(describe_boxes(a)), "l"(describe_boxes(b)));
}

// These two go around a batch of them.
FUNCTION void open_batch(float *sums) {
  asm volatile("wgmma.fence.sync.aligned;" : ALL_SUMS::"memory");
}

FUNCTION void close_batch(void) {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

FUNCTION void await_earlier_batches(void) {
  asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// The operands keep the compiler from reading the sums before.
FUNCTION void await_all_batches(float *sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_SUMS::"memory");
}

#endif
