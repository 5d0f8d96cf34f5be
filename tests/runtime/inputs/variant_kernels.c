// The tests make the later kernels variants of the first, by editing the fat binary. Each says in
// `seen` that it has run, so a test need not take the runtime's word for it.
#include "variant_types.h"

// The arguments are at 0, 8, 16, 24 and 40, and view.data is at 32.
#define PARAMETERS Seen *seen, const char *in, char *out, View view, char tail

// NOLINTBEGIN(misc-unused-parameters): variants have the same parameters.
__global__ void k(PARAMETERS) {
  seen->code = GENERAL_CODE;
}

__global__ void special(PARAMETERS) {
  seen->code = SPECIAL_CODE;
}

__global__ void merged(PARAMETERS, unsigned grid_x, unsigned grid_y, unsigned stride) {
  if (tail == TRAPPING_TAIL) {
    __trap();
  }
  *seen = (Seen){MERGED_CODE, {gridDim.x, gridDim.y, gridDim.z}, {grid_x, grid_y, stride}, tail};
}

__global__ void shares(PARAMETERS, unsigned grid_x, unsigned grid_y, unsigned stride) {
  __shared__ unsigned table[SHARED_WORDS];
  table[threadIdx.x] = MERGED_CODE;
  __syncthreads();
  seen->code = table[view.count];
}

// For the stand-in for HIP, which runs nothing. It heeds the bounds, and faults at this name.
__global__ void __launch_bounds__(64) faults(PARAMETERS) {
}
// NOLINTEND(misc-unused-parameters)

__device__ char variable[256];
