// A kernel's fault is a status that names the kernel. A GPU is unusable afterwards, so each case
// has its own process.
#ifdef __GPUCC__
#include <assert.h>

__global__ void harmless(int *place) {
  *place = 1;
}

__global__ void wild_store(int *place) {
  place[threadIdx.x] = 1;
}

__global__ void failed_assertion(const int *place) {
  assert(*place == 2);
}

__global__ void divide(int *place) {
  place[0] = 1000 / place[1];
}

__global__ void mismatched(int *place) {
  if (threadIdx.x < 16) {
    *place = __shfl_sync(~0U, 1, 0);
  }
  __syncthreads();
}

__global__ void forgot_shared_bytes(int *place) {
  extern __shared__ volatile int tile[];
  tile[threadIdx.x] = 1;
  *place = tile[0];
}

// The first block fails before it sets the flag that the others wait for.
__global__ void abandoned(volatile int *flag, const int *nowhere) {
  if (blockIdx.x == 0) {
    *flag = *nowhere + 1;
  }
  while (*flag == 0) {
  }
}

#else
#include "faults.h"
#include "harness.h"

#include <sys/wait.h>
#include <unistd.h>

// OpenCL and Metal need not report a stray access: a GPU may ignore it, and on a CPU it ends the
// process.
static bool catches_stray_accesses(void) {
  return !is_on_opencl() && !is_on_metal();
}

static void test_wild_store(int *place) {
  if (!catches_stray_accesses()) {
    return;
  }
  OK(wild_store_launch(blocks_of(64, 32), NULL));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "kernel 'wild_store' faulted", "illegal memory");
  if (is_on_cpu()) {
    OK(harmless_launch(blocks_of(1, 1), place));
    OK(gpucc_sync());
  } else {
    FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'wild_store'");
  }
}

static void test_assertion(int *place) {
  int got = 0;
  OK(failed_assertion_launch(blocks_of(1, 1), place));
  FAILS(gpucc_copy(&got, place, sizeof got), GPUCC_ERROR_KERNEL_FAULT, "'failed_assertion'");
}

static void test_abandoned(int *place) {
  if (!catches_stray_accesses()) {
    return;
  }
  OK(abandoned_launch(blocks_of(8, 1), place + 1, NULL));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'abandoned'");
}

// A GPU gives some value or other for these, or hangs.
static void test_cpu_only(int *place) {
  if (!is_on_cpu()) {
    return;
  }
  OK(mismatched_launch(blocks_of(1, 32), place));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'mismatched'", "deadlock");
  OK(forgot_shared_bytes_launch(blocks_of(1, 256), place));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'forgot_shared_bytes'", "illegal memory");
#ifdef __x86_64__
  OK(divide_launch(blocks_of(1, 1), place));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'divide'", "division by zero");
#endif
}

// A missing `if (i < n)` must not harm the host's heap, and is caught past the buffer's last page.
static void test_overrun(int *place) {
  if (!is_on_cpu()) {
    return;
  }
  OK(wild_store_launch(blocks_of(1, 1024), place));
  OK(gpucc_sync());
  OK(harmless_launch(blocks_of(1, 1), (void *)((char *)place + sysconf(_SC_PAGESIZE))));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'harmless'", "illegal memory");
  OK(harmless_launch(blocks_of(1, 1), place - 1));
  FAILS(gpucc_sync(), GPUCC_ERROR_KERNEL_FAULT, "'harmless'", "illegal memory");
  OK(gpucc_free(place));
}

int main(void) {
  void (*const tests[])(int *) = {test_wild_store, test_assertion, test_abandoned, test_cpu_only,
                                  test_overrun};
  for (size_t i = 0; i < LENGTH(tests); i++) {
    pid_t child = fork();
    if (child == 0) {
      int *place = filled(0, 2 * sizeof(int));
      OK(harmless_launch(blocks_of(1, 1), place));
      OK(gpucc_sync());
      tests[i](place);
      return 0;
    }
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0, "case %zu: status %d", i, status);
  }
}
#endif
