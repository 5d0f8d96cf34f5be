// Kernels for vectors.c, each of which takes one way through the vectoriser. Both buffers have
// COUNT words, with no memory mapped on either side, so a lane that is left out must not touch its
// element. `n` is at most COUNT, and `k` is small and may be 0.
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

enum { COUNT = 1024 };

#define KERNEL(name) __global__ void name(int n, int k, const int *in, int *out)
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define ROW (blockIdx.y * blockDim.y + threadIdx.y)

// ---- The host compiler runs these too, a thread at a time ----

KERNEL(neighbours) {
  unsigned i = INDEX;
  if (i > 0 && i + 1 < (unsigned)n) {
    out[i] = in[i - 1] * k + in[i + 1];
  }
}

KERNEL(backwards) {
  int i = INDEX;
  if (i < n) {
    out[n - 1 - i] = in[i] - in[COUNT - 1 - i] + k;
  }
}

KERNEL(spread) {
  int i = INDEX;
  if (3 * i + 2 < n) {
    out[3 * i] = in[COUNT - n + 3 * i + 2] + k;
    out[3 * i + 2] = in[2 * i];
  }
}

typedef struct {
  int first, second, third, fourth, fifth;
} Record;

KERNEL(records) {
  int i = INDEX;
  if (i < n / 5) {
    const Record *from = (const Record *)(in + COUNT) - n / 5 + i;
    Record *to = (Record *)out + i;
    to->second += from->fifth;
    to->first = to->second + from->first;
    to->fourth -= to->first * k;
    if (from->third > 0) {
      *to = *from;
    }
  }
}

// The second member is stored, and then loaded in halves, between accesses to its neighbours.
KERNEL(overlapping_members) {
  int i = INDEX;
  if (i < n / 4) {
    int *members = out + 4 * i;
    members[1] = in[i];
    int first = members[0];
    members[2] = k;
    short half = 0;
    memcpy(&half, (char *)members + 5, sizeof half);
    int straddling = 0;
    memcpy(&straddling, (char *)members + 6, sizeof straddling);
    members[3] += first + half + (straddling & 0xffffff);
  }
}

KERNEL(narrow_and_wide) {
  int i = INDEX;
  const unsigned char *bytes = (const unsigned char *)in;
  if (i < n / 2) {
    long wide = 0;
    memcpy(&wide, in + 2 * i, sizeof wide);
    ((char *)out)[i] = (char)(bytes[4 * COUNT - 1 - i] + bytes[3 * i] + wide / (k + 1));
    ((char *)out)[2 * COUNT + 2 * i] = (char)(wide >> 37);
  }
}

KERNEL(clamped) {
  int i = INDEX;
  if (i < n) {
    int left = i - k < 0 ? 0 : i - k;
    int right = i + k > n - 1 ? n - 1 : i + k;
    int before = i == 0 ? n - 1 : i - 1;
    out[i] = in[left] + 2 * in[right] + 3 * in[before] + 5 * in[(i + k) % n] + 7 * in[(i + k) & 63];
  }
}

KERNEL(rows_by_division) {
  int i = INDEX;
  int width = 7 * k + 1;
  if (i < n) {
    int centred = i - 100;
    out[i] = in[i / width] * in[i % width] + in[100 + centred / width] + in[100 + centred % width] +
             in[(i + k) >> 6] + in[(unsigned char)(i + k)];
  }
}

KERNEL(guarded_divisions) {
  int i = INDEX;
  if (i >= n) {
    return;
  }
  unsigned bits = (unsigned)in[i] * 2654435761U;
  if (in[i] != 0) {
    out[i] += (int)(bits >> 1) / in[i] % 1000 + (int)(bits % (unsigned)in[i] % 1000);
    out[i] += (int)((long)bits * 12345 % in[i]);
  }
  if (i < k) {
    out[i] += n / k + in[COUNT * 1000 * (k == 0)];
  }
}

// Its input is null. An access that no lane makes must not say otherwise.
KERNEL(optional_input) {
  int i = INDEX;
  if (i < n) {
    if (out[i] > 0) {
      out[i] *= 3;
      out[i] += in ? *in : 1;
    }
    out[i] += in ? in[i] : k;
  }
}

KERNEL(loops) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) {
    int sum = 0;
    for (int j = 0; j < (in[i] & 7); j++) {
      if (in[j] % 3 == 0) {
        continue;
      }
      for (int m = i; m < n && m < i + k; m++) {
        sum += in[m];
        if (sum > 150) {
          goto done;
        }
      }
    }
    sum = -sum;
  done:
    switch (sum & 3) {
    case 0:
      out[i] = sum;
      break;
    case 1:
      return;
    default:
      out[i]++;
    }
  }
}

KERNEL(own_array) {
  int i = INDEX;
  int counts[8] = {0};
  for (int j = 0; i < n && j < k; j++) {
    counts[in[(i + j) % n] & 7] += j;
    counts[j & 7] += i;
  }
  if (i < n) {
    out[i] = counts[i & 7] - counts[k & 7];
  }
}

KERNEL(scattered) {
  int i = INDEX;
  if (i < n) {
    out[i * 37 % COUNT] = in[(in[i] + 100) * 5] + k;
  }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the atomics write it.
KERNEL(counters) {
  int i = INDEX;
  if (i < n && in[i] > k) {
    __atomic_fetch_add(&out[in[i] & 15], i, __ATOMIC_RELAXED);
    __atomic_fetch_add(&out[16], in[i], __ATOMIC_RELAXED);
  }
}

KERNEL(plane) {
  int x = INDEX;
  int y = ROW;
  int width = k + 2;
  if (x > 0 && x < width && (y + 1) * width <= n) {
    out[y * width + x] = in[y * width + x - 1] + in[x * (n / width) + y];
  }
}

#ifdef __GPUCC__

// ---- The results of these are plain to see ----

// The index passes from the largest unsigned number to 0 inside a group, and then from the largest
// int to the least. These two have a buffer of 4 GiB.
KERNEL(unsigned_wrap) {
  unsigned i = INDEX - k;
  if ((int)INDEX < n) {
    ((char *)out)[i] = (char)(((const char *)in)[i] + 1);
  }
}

KERNEL(signed_wrap) {
  int i = (int)(INDEX - k + 0x80000000U);
  if ((int)INDEX < n) {
    ((char *)out + 0x80000000U)[i] = (char)((((const char *)in) + 0x80000000U)[i] + 1);
  }
}

KERNEL(asserting) {
  int i = INDEX;
  assert(i != n);
  out[i % COUNT] = in[k];
}

KERNEL(dividing) {
  int i = INDEX;
  out[i] = in[k] / (i - n);
}

// ---- For these, the general variant is the reference ----

KERNEL(float_maths) {
  int i = INDEX;
  if (i < n) {
    float x = (float)in[i] * 0.37F * (float)(k * k * k + 1);
    float y = fabsf(x) + 0.01F;
    out[i] = __float_as_int(sinf(x)) ^ __float_as_int(expf(x)) ^ __float_as_int(logf(y)) ^
             __float_as_int(tanhf(x)) ^ __float_as_int(powf(y, 0.3F)) ^ __float_as_int(erfcf(x));
  }
}

KERNEL(double_maths) {
  int i = INDEX;
  if (i < n) {
    double x = in[i] * 0.37 * (k + 1);
    long bits = __double_as_longlong(exp(x)) ^ __double_as_longlong(log(fabs(x) + 0.01)) ^
                __double_as_longlong(atan(x));
    out[i] = (int)(bits ^ bits >> 32);
  }
}

KERNEL(tree) {
  __shared__ int partial[COUNT];
  int t = threadIdx.x;
  partial[t] = (int)INDEX < n ? in[INDEX] * k : 0;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      partial[t] += partial[t + stride];
    }
    __syncthreads();
  }
  if (t == 0) {
    out[blockIdx.x] = partial[0];
  }
}

KERNEL(return_before_barriers) {
  __shared__ int tile[COUNT];
  int i = INDEX;
  if (i >= n) {
    return;
  }
  int value = in[i];
  for (int round = 0; round < k; round++) {
    tile[threadIdx.x] = value;
    __syncthreads();
    value += threadIdx.x > 0 ? tile[threadIdx.x - 1] : round;
    value %= 1000;
    __syncthreads();
  }
  out[i] = value;
}

// Whether the least of a window is negative, and then whether the greatest is.
KERNEL(extreme_zeros) {
  const float *window = (const float *)in + (size_t)INDEX * 4;
  float greatest = -1;
  for (int i = 0; i < 4; i++) {
    greatest = fmaxf(window[i], greatest);
  }
  float least = 1;
  for (int i = k; i < n; i++) {
    least = fminf(least, window[i]);
  }
  out[INDEX] = signbit(least) != 0;
  out[blockDim.x + INDEX] = signbit(greatest) != 0;
}

KERNEL(warps) {
  int i = INDEX;
  if (i / 32 >= n / 32) {
    return;
  }
  int value = in[i];
  value += __shfl_xor_sync(~0U, value, 5) + 2 * __shfl_up_sync(~0U, value, k, 16);
  value += __shfl_sync(~0U, value, in[i]) - __shfl_sync(~0U, value, k);
  if (threadIdx.x < 32) {
    value += __shfl_down_sync(~0U, value, 3);
  }
  while (__any_sync(~0U, value > 50)) {
    value = __shfl_xor_sync(~0U, value, 1) / 2;
  }
  out[i] = value ^ (int)__ballot_sync(~0U, value > 0);
}

#endif
