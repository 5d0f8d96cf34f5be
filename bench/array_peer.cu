// The calls of CUB. Counts are ints, with which it is fastest.
#include "bench/array_peer.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

extern "C" [[noreturn]] void give_up(const char *message);

namespace {

void must(cudaError_t error) {
  if (error != cudaSuccess) {
    give_up(cudaGetErrorString(error));
  }
}

template <class T> constexpr gpucc_type type_of = gpucc_type{};
template <> constexpr gpucc_type type_of<uint8_t> = GPUCC_UINT8;
template <> constexpr gpucc_type type_of<uint16_t> = GPUCC_UINT16;
template <> constexpr gpucc_type type_of<int32_t> = GPUCC_INT32;
template <> constexpr gpucc_type type_of<uint32_t> = GPUCC_UINT32;
template <> constexpr gpucc_type type_of<int64_t> = GPUCC_INT64;
template <> constexpr gpucc_type type_of<uint64_t> = GPUCC_UINT64;
template <> constexpr gpucc_type type_of<float> = GPUCC_FLOAT;
template <> constexpr gpucc_type type_of<double> = GPUCC_DOUBLE;

// Calls `use` with the array's data, as a pointer to whichever of these types it has.
template <class... Types, class Use> void with_data(const gpucc_array *array, Use use) {
  if (!((array->type == type_of<Types> && (use(static_cast<Types *>(array->data)), true)) || ...)) {
    give_up("the peer was not built for this type");
  }
}

void *temporary;
size_t temporary_bytes;

// CUB's functions are called twice: first to learn how much memory they need.
template <class Call> void run(gpucc_stream stream, Call call) {
  void *native = nullptr;
  if (gpucc_stream_native(stream, &native) != GPUCC_OK) {
    give_up(gpucc_last_error());
  }
  size_t bytes = 0;
  must(call(nullptr, bytes, static_cast<cudaStream_t>(native)));
  if (bytes > temporary_bytes) {
    must(cudaFree(temporary));
    must(cudaMalloc(&temporary, bytes));
    temporary_bytes = bytes;
  }
  must(call(temporary, bytes, static_cast<cudaStream_t>(native)));
}

int count_of(const gpucc_array *array) {
  return static_cast<int>(gpucc_array_count(array));
}

} // namespace

#define RUN(stream, function, ...)                                                                 \
  run(stream, [&](void *memory, size_t &bytes, cudaStream_t native) {                              \
    return cub::function(memory, bytes, __VA_ARGS__);                                              \
  })

void peer_reduce(const gpucc_array *result, const gpucc_array *array, gpucc_reduction reduction,
                 gpucc_stream stream) {
  with_data<int32_t, int64_t, float, double>(array, [&](auto *from) {
    auto *to = static_cast<decltype(from)>(result->data);
    if (reduction == GPUCC_SUM) {
      RUN(stream, DeviceReduce::Sum, from, to, count_of(array), native);
    } else if (reduction == GPUCC_MIN) {
      RUN(stream, DeviceReduce::Min, from, to, count_of(array), native);
    } else {
      RUN(stream, DeviceReduce::Max, from, to, count_of(array), native);
    }
  });
}

void peer_argmax(const gpucc_array *result, const gpucc_array *array, gpucc_stream stream) {
  static void *greatest;
  if (!greatest) {
    must(cudaMalloc(&greatest, sizeof(double)));
  }
  with_data<int32_t, int64_t, float, double>(array, [&](auto *from) {
    RUN(stream, DeviceReduce::ArgMax, from, static_cast<decltype(from)>(greatest),
        static_cast<int64_t *>(result->data), count_of(array), native);
  });
}

void peer_scan(const gpucc_array *result, const gpucc_array *array, gpucc_reduction reduction,
               gpucc_stream stream) {
  with_data<uint8_t, uint16_t, int32_t, int64_t, float, double>(array, [&](auto *from) {
    auto *to = static_cast<decltype(from)>(result->data);
    if (reduction == GPUCC_SUM) {
      RUN(stream, DeviceScan::InclusiveSum, from, to, count_of(array), native);
    } else {
      RUN(stream, DeviceScan::InclusiveScan, from, to, cuda::maximum<>{}, count_of(array), native);
    }
  });
}

void peer_sort(const gpucc_array *sorted, const gpucc_array *keys, gpucc_stream stream) {
  with_data<uint8_t, uint16_t, uint32_t, uint64_t, float>(keys, [&](auto *from) {
    RUN(stream, DeviceRadixSort::SortKeys, from, static_cast<decltype(from)>(sorted->data),
        count_of(keys), 0, sizeof *from * CHAR_BIT, native);
  });
}

void peer_sort_pairs(const gpucc_array *sorted_keys, const gpucc_array *sorted_values,
                     const gpucc_array *keys, const gpucc_array *values, gpucc_stream stream) {
  with_data<uint32_t, uint64_t>(keys, [&](auto *key) {
    with_data<uint32_t, uint64_t>(values, [&](auto *value) {
      RUN(stream, DeviceRadixSort::SortPairs, key, static_cast<decltype(key)>(sorted_keys->data),
          value, static_cast<decltype(value)>(sorted_values->data), count_of(keys), 0,
          sizeof *key * CHAR_BIT, native);
    });
  });
}
