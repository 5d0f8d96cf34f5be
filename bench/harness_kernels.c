// The kernels with which kernel_speed checks and times the others.

typedef struct {
  double difference, norm; // both squared
  int has_other_bits;
} Distance;

static __device__ unsigned long long bits_at(const void *data, int element_bytes, size_t i) {
  if (element_bytes == 1) {
    return ((const unsigned char *)data)[i];
  }
  return element_bytes == 4 ? ((const unsigned *)data)[i] : ((const unsigned long long *)data)[i];
}

static __device__ double value_of(unsigned long long bits, int element_bytes, int is_real) {
  if (!is_real) {
    return (int)bits;
  }
  return element_bytes == 4 ? __uint_as_float(bits) : __longlong_as_double(bits);
}

// Adds to `total`. An infinity or a NaN is far from everything but the same bits.
__global__ void measure_distance(size_t count, int element_bytes, int is_real, const void *got,
                                 const void *expected, Distance *total) {
  double difference = 0;
  double norm = 0;
  int has_other_bits = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) {
    unsigned long long got_bits = bits_at(got, element_bytes, i);
    unsigned long long expected_bits = bits_at(expected, element_bytes, i);
    double wanted = value_of(expected_bits, element_bytes, is_real);
    norm += __builtin_isfinite(wanted) ? wanted * wanted : 0;
    if (got_bits != expected_bits) {
      double error = value_of(got_bits, element_bytes, is_real) - wanted;
      difference += error * error;
      has_other_bits = 1;
    }
  }
  atomicAdd(&total->difference, difference);
  atomicAdd(&total->norm, norm);
  atomicOr(&total->has_other_bits, has_other_bits);
}

// Keeps one thread busy. Each step waits for the one before.
__global__ void stall(int steps, float *sink) {
  float value = *sink;
  for (int i = 0; i < steps; i++) {
    value = value * 0.5F + 1;
  }
  *sink = value;
}
