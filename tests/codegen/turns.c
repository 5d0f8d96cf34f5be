// Taking turns is slow, so only the kernels that need it on a target may do it. Each name says
// where that is, and the scheduler's block `dispatch` tells that a kernel does.
//
// RUN: gpucc -fno-specialize --target=spirv --emit=llvm --dump-after=lower-waits %s -o /dev/null 2> %t.spirv
// RUN: gpucc -fno-specialize --target=amdgcn:gfx942 --emit=llvm --dump-after=lower-waits %s -o /dev/null 2> %t.amdgcn
// RUN: for target in spirv amdgcn; do \
// RUN:   awk '/^define/ { match($0, /(nowhere|everywhere|spirv)_[a-z_]*/); name = substr($0, RSTART, RLENGTH) } \
// RUN:        /^dispatch[.a-z0-9]*:/ && !seen[name]++ { print name }' %t.$target | sort > %t.got && \
// RUN:   grep -oE "void (everywhere|$target)_[a-z_]+" %s | cut -c6- | sort | diff - %t.got || exit 1; \
// RUN: done

#include <assert.h>

enum { ALL = ~0U };

static int warp_sum(int value) {
  for (int flip = 16; flip > 0; flip /= 2) {
    value += __shfl_xor_sync(ALL, value, flip);
  }
  return value;
}

__global__ void nowhere_tiles(int n, const float *in, float *out) {
  __shared__ float tile[256];
  for (int start = 0; start < n; start += 256) {
    if (start + threadIdx.x < n) {
      tile[threadIdx.x] = in[start + threadIdx.x];
    }
    __syncthreads();
    out[threadIdx.x] += tile[255 - threadIdx.x];
    __syncthreads();
  }
}

__global__ void nowhere_whole_block_returns(const int *count, int *x) {
  if (blockIdx.x >= *count) {
    return;
  }
  __syncthreads();
  x[threadIdx.x] = 1;
}

__global__ void nowhere_first_warp_finishes(int *x) {
  __shared__ int sums[32];
  sums[threadIdx.x / 32] = warp_sum(x[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x < 32) {
    *x = warp_sum(sums[threadIdx.x]);
  }
}

__global__ void nowhere_warp_returns(int rows, int *x) {
  if (threadIdx.x / 32 >= rows) {
    return;
  }
  x[threadIdx.x] = warp_sum(x[threadIdx.x]);
}

__global__ void nowhere_assertion(int n, int *x) {
  assert(threadIdx.x < n);
  printf("%d\n", warp_sum(x[threadIdx.x]));
}

__global__ void nowhere_vote_steers_a_loop(int *x) {
  while (__syncthreads_or(x[threadIdx.x]-- > 0)) {
  }
}

__global__ void nowhere_masks_differ(int *x) {
  if (threadIdx.x < 16) {
    x[0] = __shfl_sync(0xffff, x[1], 0);
  } else {
    x[2] = __shfl_sync(0xffff0000, x[3], 16) + 1;
  }
}

__global__ void nowhere_retried_swap(int *place, float value) {
  int old = *place;
  int expected = 0;
  do {
    expected = old;
    old = atomicCAS(place, expected, __float_as_int(fmaxf(value, __int_as_float(expected))));
  } while (old != expected);
}

__global__ void nowhere_hash_table(int *keys, int key) {
  for (unsigned slot = key % 1024; atomicCAS(&keys[slot], 0, key) != 0; slot = (slot + 1) % 1024) {
  }
}

__global__ void nowhere_queue_of_work(int *next, int n, int *x) {
  for (int i = atomicAdd(next, 1); i < n; i = atomicAdd(next, 1)) {
    x[i] = i;
  }
}

__global__ void nowhere_queue_of_a_block(int n, int **x) {
  __shared__ int next;
  next = 0;
  __syncthreads();
  for (int i = atomicAdd(&next, 1); i < n; i = atomicAdd(&next, 1)) {
    *x[i] = i;
  }
}

__global__ void nowhere_volatile_sum(int n, volatile int *parts) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += parts[i];
  }
  *parts = sum;
}

__global__ void spirv_return_before_barrier(int n, int *x) {
  if (threadIdx.x >= n) {
    return;
  }
  x[threadIdx.x] = 1;
  __syncthreads();
  x[threadIdx.x + n] = x[0];
}

__global__ void spirv_returns_in_a_loop(int n, int *x) {
  for (int step = n; step > 0; step /= 2) {
    if (threadIdx.x >= step) {
      if (x[threadIdx.x] == 0) {
        return;
      }
      x[threadIdx.x] = 0;
    }
    __syncthreads();
  }
}

__global__ void everywhere_two_calls(int *x) {
  if (threadIdx.x % 2) {
    x[0] = __shfl_xor_sync(ALL, x[1], 1);
  } else {
    x[2] = __shfl_xor_sync(ALL, x[3], 1) + 1;
  }
}

// Two warps may share a wavefront, which would come to the barrier twice.
__global__ void everywhere_two_barriers(int *x) {
  if (threadIdx.x < 32) {
    x[0] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    x[1] = x[0];
  }
}

__global__ void everywhere_store_and_return(int n, int *x) {
  if (threadIdx.x >= n) {
    x[threadIdx.x] = 0;
    return;
  }
  __syncthreads();
  x[n] = x[threadIdx.x + n];
}

__global__ void everywhere_lock(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  lock[1]++;
  atomicExch(lock, 0);
}

__global__ void everywhere_semaphore(int *users) {
  while (atomicAdd(users, 1) >= 4) {
    atomicSub(users, 1);
  }
  atomicSub(users, 1);
}

__global__ void everywhere_spin_through_an_array(int n, const volatile int *flags) {
  int seen[8] = {0};
  while (seen[n] == 0) {
    seen[flags[1]] = flags[0];
  }
}

static __noinline__ int is_set(const volatile int *flag) {
  return *flag;
}

__global__ void everywhere_spin_through_a_call(int *flag) {
  while (!is_set(flag)) {
  }
}
