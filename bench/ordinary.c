// Kernels as people ordinarily write them: a thread for each result, or shared memory as a first
// textbook uses it. They have none of the optimisations that tuned.c lists.
#include <math.h>

#define TILE 16
#define BLOCK 256

// ---- Element-wise ----

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

__global__ void gelu(int n, const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float x = in[i];
    out[i] = 0.5F * x * (1.0F + tanhf(0.7978845608F * (x + 0.044715F * x * x * x)));
  }
}

__device__ float normal_cdf(float x) {
  return 0.5F * erfcf(-x * 0.70710678F);
}

__global__ void black_scholes(int n, const float *spot, const float *strike, const float *years,
                              float *call) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    const float rate = 0.02F;
    const float volatility = 0.3F;
    float s = 5 + 25 * spot[i];
    float k = 1 + 99 * strike[i];
    float t = 0.25F + 10 * years[i];
    float spread = volatility * sqrtf(t);
    float d = (logf(s / k) + (rate + 0.5F * volatility * volatility) * t) / spread;
    call[i] = s * normal_cdf(d) - k * expf(-rate * t) * normal_cdf(d - spread);
  }
}

__global__ void triad(int n, double scalar, const double *b, const double *c, double *a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    a[i] = b[i] + scalar * c[i];
  }
}

__global__ void adam_step(int n, float rate, float correction1, float correction2,
                          const float *gradients, float *m, float *v, float *weights) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  m[i] = 0.9F * m[i] + 0.1F * gradients[i];
  v[i] = 0.999F * v[i] + 0.001F * gradients[i] * gradients[i];
  weights[i] -= rate * (m[i] / correction1) / (sqrtf(v[i] / correction2) + 1e-8F);
}

typedef struct {
  float position[3];
  float velocity[3];
} Particle;

typedef struct {
  int count;
  float step, drag;
  float gravity[3];
} Physics;

__global__ void move_particles(Physics physics, Particle *particles) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= physics.count) {
    return;
  }
  Particle *p = &particles[i];
  for (int axis = 0; axis < 3; axis++) {
    p->velocity[axis] += (physics.gravity[axis] - physics.drag * p->velocity[axis]) * physics.step;
    p->position[axis] += p->velocity[axis] * physics.step;
  }
}

// ---- Bytes ----

__global__ void brighten(int n, int amount, const unsigned char *in, unsigned char *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int value = in[i] + amount;
    out[i] = min(max(value, 0), 255);
  }
}

__global__ void rgb_to_grey(int width, int height, const unsigned char *rgb, unsigned char *grey) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    int i = y * width + x;
    grey[i] = 0.299F * rgb[3 * i] + 0.587F * rgb[3 * i + 1] + 0.114F * rgb[3 * i + 2];
  }
}

__global__ void sobel(int width, int height, const unsigned char *in, unsigned char *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) {
    return;
  }
  int above = (y - 1) * width + x;
  int here = y * width + x;
  int below = (y + 1) * width + x;
  int across = in[above + 1] + 2 * in[here + 1] + in[below + 1] - in[above - 1] - 2 * in[here - 1] -
               in[below - 1];
  int down =
      in[below - 1] + 2 * in[below] + in[below + 1] - in[above - 1] - 2 * in[above] - in[above + 1];
  out[here] = min(abs(across) + abs(down), 255);
}

__global__ void count_mismatches(int n, int length, const char *genome, const char *pattern,
                                 unsigned char *counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + length <= n) {
    int count = 0;
    for (int j = 0; j < length; j++) {
      if (genome[i + j] != pattern[j]) {
        count++;
      }
    }
    counts[i] = count;
  }
}

// ---- Stencils ----

__global__ void jacobi_2d(int n, const float *in, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
    out[y * n + x] = 0.2F * (in[y * n + x] + in[y * n + x - 1] + in[y * n + x + 1] +
                             in[(y - 1) * n + x] + in[(y + 1) * n + x]);
  }
}

__global__ void heat_3d(int n, const double *in, double *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) {
    return;
  }
  for (int z = 1; z < n - 1; z++) {
    int i = (z * n + y) * n + x;
    out[i] = in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] +
                            in[i + n * n] - 6 * in[i]);
  }
}

__global__ void wave_2d(int nx, int ny, double courant, const double *previous, const double *u,
                        double *next) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i > 0 && i < nx - 1 && j > 0 && j < ny - 1) {
    int k = j * nx + i;
    double laplacian = u[k - 1] + u[k + 1] + u[k - nx] + u[k + nx] - 4 * u[k];
    next[k] = 2 * u[k] - previous[k] + courant * courant * laplacian;
  }
}

__global__ void convolve(int n, int radius, const float *image, const float *filter, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) {
    return;
  }
  float sum = 0;
  for (int j = -radius; j <= radius; j++) {
    for (int i = -radius; i <= radius; i++) {
      int u = min(max(x + i, 0), n - 1);
      int v = min(max(y + j, 0), n - 1);
      sum += image[v * n + u] * filter[(j + radius) * (2 * radius + 1) + i + radius];
    }
  }
  out[y * n + x] = sum;
}

// Halves the width and height of each plane.
__global__ void max_pool(int n, int width, int height, const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  int x = i % (width / 2);
  int y = i / (width / 2) % (height / 2);
  int plane = i / (width / 2) / (height / 2);
  float largest = -INFINITY;
  for (int dy = 0; dy < 2; dy++) {
    for (int dx = 0; dx < 2; dx++) {
      largest = fmaxf(largest, in[(plane * height + 2 * y + dy) * width + 2 * x + dx]);
    }
  }
  out[i] = largest;
}

// One item's row of the table of best values.
__global__ void knapsack_row(int capacity, int weight, int value, const int *previous, int *next) {
  int room = blockIdx.x * blockDim.x + threadIdx.x;
  if (room > capacity) {
    return;
  }
  if (room < weight) {
    next[room] = previous[room];
  } else {
    next[room] = max(previous[room], previous[room - weight] + value);
  }
}

// ---- Reductions, scans and sorts ----

__global__ void reduce_tree(int n, const float *in, float *out) {
  extern __shared__ float partial[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (t < stride) {
      partial[t] += partial[t + stride];
    }
    __syncthreads();
  }
  if (t == 0) {
    out[blockIdx.x] = partial[0];
  }
}

__global__ void scan_block(int n, const int *in, int *out) {
  __shared__ int buffer[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * BLOCK + t;
  buffer[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int offset = 1; offset < BLOCK; offset *= 2) {
    int earlier = t >= offset ? buffer[t - offset] : 0;
    __syncthreads();
    buffer[t] += earlier;
    __syncthreads();
  }
  if (i < n) {
    out[i] = buffer[t];
  }
}

__global__ void bitonic_sort(const int *in, int *out) {
  __shared__ int keys[BLOCK];
  unsigned t = threadIdx.x;
  keys[t] = in[blockIdx.x * BLOCK + t];
  __syncthreads();
  for (unsigned size = 2; size <= blockDim.x; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      unsigned partner = t ^ stride;
      if (partner > t && (keys[t] > keys[partner]) == ((t & size) == 0)) {
        int own = keys[t];
        keys[t] = keys[partner];
        keys[partner] = own;
      }
      __syncthreads();
    }
  }
  out[blockIdx.x * BLOCK + t] = keys[t];
}

// ---- Matrices ----

__global__ void transpose_naive(int n, const float *in, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) {
    out[x * n + y] = in[y * n + x];
  }
}

__global__ void matvec(int rows, int columns, const double *a, const double *x, double *y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    y[row] = 0;
    for (int j = 0; j < columns; j++) {
      y[row] += a[row * columns + j] * x[j];
    }
  }
}

__global__ void matmul_naive(int n, const float *a, const float *b, float *c) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[row * n + k] * b[k * n + column];
    }
    c[row * n + column] = sum;
  }
}

__global__ void matmul_in_place(int n, const float *a, const float *b, float *c) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n) {
    for (int k = 0; k < n; k++) {
      c[row * n + column] += a[row * n + k] * b[k * n + column];
    }
  }
}

__global__ void matmul_tiled(int n, const float *a, const float *b, float *c) {
  __shared__ float left[TILE][TILE];
  __shared__ float right[TILE][TILE];
  int x = threadIdx.x;
  int y = threadIdx.y;
  int column = blockIdx.x * TILE + x;
  int row = blockIdx.y * TILE + y;
  float sum = 0;
  for (int first = 0; first < n; first += TILE) {
    left[y][x] = a[row * n + first + x];
    right[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) {
      sum += left[y][k] * right[k][x];
    }
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// ---- Rows ----

__global__ void softmax_thread(int rows, int width, const float *in, float *out) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) {
    return;
  }
  float largest = -INFINITY;
  for (int j = 0; j < width; j++) {
    largest = fmaxf(largest, in[row * width + j]);
  }
  float sum = 0;
  for (int j = 0; j < width; j++) {
    out[row * width + j] = expf(in[row * width + j] - largest);
    sum += out[row * width + j];
  }
  for (int j = 0; j < width; j++) {
    out[row * width + j] /= sum;
  }
}

__global__ void softmax_block(int width, const float *in, float *out) {
  __shared__ float partial[BLOCK];
  int t = threadIdx.x;
  const float *row = in + (size_t)blockIdx.x * width;
  float largest = -INFINITY;
  for (int j = t; j < width; j += blockDim.x) {
    largest = fmaxf(largest, row[j]);
  }
  partial[t] = largest;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      partial[t] = fmaxf(partial[t], partial[t + stride]);
    }
    __syncthreads();
  }
  largest = partial[0];
  __syncthreads();
  float sum = 0;
  for (int j = t; j < width; j += blockDim.x) {
    sum += expf(row[j] - largest);
  }
  partial[t] = sum;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      partial[t] += partial[t + stride];
    }
    __syncthreads();
  }
  for (int j = t; j < width; j += blockDim.x) {
    out[(size_t)blockIdx.x * width + j] = expf(row[j] - largest) / partial[0];
  }
}

// ---- Arithmetic ----

typedef struct {
  float x, y, z, mass;
} Body;

__global__ void nbody(int n, const Body *bodies, float *force) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  Body own = bodies[i];
  float sum[3] = {0, 0, 0};
  for (int j = 0; j < n; j++) {
    float dx = bodies[j].x - own.x;
    float dy = bodies[j].y - own.y;
    float dz = bodies[j].z - own.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-3F);
    float strength = bodies[j].mass * inverse * inverse * inverse;
    sum[0] += dx * strength;
    sum[1] += dy * strength;
    sum[2] += dz * strength;
  }
  for (int axis = 0; axis < 3; axis++) {
    force[3 * i + axis] = sum[axis];
  }
}

__global__ void potential_tiled(int n, const Body *bodies, float *potential) {
  __shared__ Body tile[BLOCK];
  int i = blockIdx.x * BLOCK + threadIdx.x;
  Body own = bodies[i];
  float sum = 0;
  for (int first = 0; first < n; first += BLOCK) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < BLOCK; j++) {
      float dx = tile[j].x - own.x;
      float dy = tile[j].y - own.y;
      float dz = tile[j].z - own.z;
      sum += tile[j].mass / sqrtf(dx * dx + dy * dy + dz * dz + 1e-3F);
    }
    __syncthreads();
  }
  potential[i] = sum;
}

__global__ void mandelbrot(int n, int limit, float *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  float real = 3.0F * x / n - 2;
  float imaginary = 3.0F * y / n - 1.5F;
  float a = 0;
  float b = 0;
  int steps = 0;
  while (steps < limit && a * a + b * b < 4) {
    float next = a * a - b * b + real;
    b = 2 * a * b + imaginary;
    a = next;
    steps++;
  }
  out[y * n + x] = steps;
}

__global__ void oscillator(int steps, const float *start, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float position = start[i];
  float velocity = 0;
  for (int step = 0; step < steps; step++) {
    velocity -= 0.001F * position;
    position += 0.001F * velocity;
  }
  out[i] = position;
}

__global__ void horner(const double *in, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = in[i];
  double sum = 0;
  for (int k = 0; k < 1000; k++) {
    sum = sum * x + 0.5;
  }
  out[i] = sum;
}

__global__ void monte_carlo(int trials, int *hits) {
  unsigned state = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761U + 1;
  int inside = 0;
  for (int i = 0; i < trials; i++) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    unsigned x = state & 0x7fff;
    unsigned y = state >> 17;
    if (x * x + y * y < 1U << 30) {
      inside++;
    }
  }
  hits[blockIdx.x * blockDim.x + threadIdx.x] = inside;
}

// ---- Irregular access ----

__global__ void gather(int n, const int *indices, const float *table, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = table[indices[i]];
  }
}

__global__ void spmv_row(int rows, const int *starts, const int *columns, const float *values,
                         const float *x, float *y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float sum = 0;
    for (int j = starts[row]; j < starts[row + 1]; j++) {
      sum += values[j] * x[columns[j]];
    }
    y[row] = sum;
  }
}

__global__ void nearest_centre(int n, int centres, int dimensions, const float *points,
                               const float *means, float *distances) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) {
    return;
  }
  float best = INFINITY;
  for (int centre = 0; centre < centres; centre++) {
    float distance = 0;
    for (int d = 0; d < dimensions; d++) {
      float difference = points[d * n + i] - means[centre * dimensions + d];
      distance += difference * difference;
    }
    if (distance < best) {
      best = distance;
    }
  }
  distances[i] = best;
}

__global__ void binary_search(int n, const int *sorted, const int *keys, int *places) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int low = 0;
  int high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < keys[i]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  places[i] = low;
}
