// Each alignment up to the limits, in each kind of memory. What a driver aligns by itself can
// depend on the processor and on the size asked for, so each kernel is launched with many sizes.
#include <stdint.h>

enum { BLOCKS = 4, THREADS = 32, ODD_BYTES = 37, SIZE_STEP = 16, MAX_DYNAMIC_BYTES = 512 };
enum { IN_GLOBAL, IN_SHARED, IN_DYNAMIC, ON_STACK, PLACES };

#define FOR_EACH_ALIGNMENT(X) X(16) X(32) X(64) X(128) X(256) X(1024) X(4096)

#ifdef __GPUCC__

// Or -1 if the memory loses a byte. The optimiser would take a plain address's alignment on trust.
static int misalignment(char *bytes, int count, int alignment) {
  char *volatile hidden = bytes;
  hidden[count - 1 - threadIdx.x] = 7;
  __syncthreads();
  return hidden[count - 1 - threadIdx.x] == 7 ? (int)((uintptr_t)hidden % alignment) : -1;
}

#define STATIC_ALIGNMENT(N) ((N) < 256 ? (N) : 256)
#define SHARED_ALIGNMENT(N) ((N) < 1024 ? (N) : 1024)

#define DEFINE_KERNEL(N)                                                                           \
  __global__ void aligned_to_##N(int dynamic_bytes, int (*out)[PLACES]) {                          \
    static __align__(STATIC_ALIGNMENT(N)) char global[ODD_BYTES];                                  \
    __shared__ __align__(SHARED_ALIGNMENT(N)) char shared[ODD_BYTES];                              \
    extern __shared__ char dynamic[];                                                              \
    __align__(N) char own[ODD_BYTES];                                                              \
    int *results = out[blockIdx.x * THREADS + threadIdx.x];                                        \
    results[IN_GLOBAL] = misalignment(global, sizeof global, STATIC_ALIGNMENT(N));                 \
    results[IN_SHARED] = misalignment(shared, sizeof shared, SHARED_ALIGNMENT(N));                 \
    results[IN_DYNAMIC] = misalignment(dynamic, dynamic_bytes, 16);                                \
    results[ON_STACK] = misalignment(own, sizeof own, N);                                          \
  }

FOR_EACH_ALIGNMENT(DEFINE_KERNEL)

#else

#include "alignment.h"
#include "harness.h"

typedef gpucc_status Launch(gpucc_config config, int dynamic_bytes, int (*out)[PLACES]);

static void check(Launch *launch, int alignment, int dynamic_bytes) {
  int results[BLOCKS * THREADS][PLACES];
  void *out = OUTPUT(results);
  gpucc_config config = blocks_of(BLOCKS, THREADS);
  config.shared_bytes = dynamic_bytes;
  OK(launch(config, dynamic_bytes, out));
  DOWNLOAD(results, out);
  OK(gpucc_free(out));
  for (size_t thread = 0; thread < LENGTH(results); thread++) {
    for (int place = 0; place < PLACES; place++) {
      EXPECT(results[thread][place] == 0, "aligned to %d, with %d bytes: place %d gives %d",
             alignment, dynamic_bytes, place, results[thread][place]);
    }
  }
}

#define CHECK_KERNEL(N) check(aligned_to_##N##_launch, N, bytes);

int main(void) {
  for (int bytes = ODD_BYTES; bytes < MAX_DYNAMIC_BYTES; bytes += SIZE_STEP) {
    FOR_EACH_ALIGNMENT(CHECK_KERNEL)
  }
  return 0;
}

#endif
