// CUB, as the array library's peer. Each call is queued on the stream, takes contiguous arrays, and
// ends the program if it fails or lacks the type. CUB's temporary memory is kept between calls.
#ifndef BENCH_ARRAY_PEER_H
#define BENCH_ARRAY_PEER_H

#include <gpucc/array.h>

#ifdef __cplusplus
extern "C" {
#endif

// Of all elements, for int32, int64, float and double. An argmax is an int64.
void peer_reduce(const gpucc_array *result, const gpucc_array *array, gpucc_reduction reduction,
                 gpucc_stream stream);
void peer_argmax(const gpucc_array *result, const gpucc_array *array, gpucc_stream stream);

// Inclusive, of all elements: the sum or maximum, for those types and for uint8 and uint16.
void peer_scan(const gpucc_array *result, const gpucc_array *array, gpucc_reduction reduction,
               gpucc_stream stream);

// Ascending. Keys alone are unsigned or float, and each side of a pair is uint32 or uint64.
void peer_sort(const gpucc_array *sorted, const gpucc_array *keys, gpucc_stream stream);
void peer_sort_pairs(const gpucc_array *sorted_keys, const gpucc_array *sorted_values,
                     const gpucc_array *keys, const gpucc_array *values, gpucc_stream stream);

#ifdef __cplusplus
}
#endif

#endif
