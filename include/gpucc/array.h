/* libgpucc-array: arrays on a device, and the operations that users should not have to write.
 *
 * Failures are reported as the runtime's are, and no function exits or aborts. A call that is
 * refused for its arguments queues nothing. Every function may be called from any thread.
 *
 * An operation is queued on its stream and does not wait, unless its comment says so. A null
 * stream is the default stream of the arrays' device. The result comes first, and the caller makes
 * it. All arrays of one operation are on one device, and nothing is converted in silence. */
#ifndef GPUCC_ARRAY_H
#define GPUCC_ARRAY_H

#include <gpucc/runtime.h>

#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Arrays ---- */

typedef enum {
  GPUCC_INT8 = 1,
  GPUCC_UINT8 = 2,
  GPUCC_INT16 = 3,
  GPUCC_UINT16 = 4,
  GPUCC_INT32 = 5,
  GPUCC_UINT32 = 6,
  GPUCC_INT64 = 7,
  GPUCC_UINT64 = 8,
  GPUCC_HALF = 9,
  GPUCC_BFLOAT16 = 10,
  GPUCC_FLOAT = 11,
  GPUCC_DOUBLE = 12
} gpucc_type;

/* 0 and null for a value that is no type. */
GPUCC_API size_t gpucc_type_size(gpucc_type type);
GPUCC_API const char *gpucc_type_name(gpucc_type type);

enum { GPUCC_ARRAY_MAX_RANK = 8 };

/* A description of elements in memory, which may be copied. A view is another description of the
 * same memory, and needs no freeing. Rank 0 is a single element. */
typedef struct {
  void *data; /* the element whose indices are all 0 */
  gpucc_type type;
  int device;
  int is_read_only; /* it cannot be a result, and nor can its views */
  int rank;
  int64_t shape[GPUCC_ARRAY_MAX_RANK];
  int64_t strides[GPUCC_ARRAY_MAX_RANK]; /* in elements; they may be 0 or negative */
  uint64_t storage; /* names the memory; it is never reused, so use after freeing is an error */
} gpucc_array;

/* The rank and the shape, as two arguments: gpucc_array_create(&a, 0, type, GPUCC_SHAPE(3, 4)). */
#ifndef __cplusplus
#define GPUCC_SHAPE(...)                                                                           \
  (int)(sizeof(const int64_t[]){__VA_ARGS__} / sizeof(int64_t)), (const int64_t[]) {               \
    __VA_ARGS__                                                                                    \
  }
#endif

/* Makes an array in C's order, in which the last index varies fastest. Its elements are not set. */
GPUCC_API gpucc_status gpucc_array_create(gpucc_array *array, int device, gpucc_type type, int rank,
                                          const int64_t *shape);

/* Makes an array of memory that is someone else's: from gpucc_alloc, or from another library. The
 * caller has filled in all but `storage`. `release`, if not null, is called once with `context`
 * when gpucc no longer needs the memory, and not at all if this call fails. */
GPUCC_API gpucc_status gpucc_array_wrap(gpucc_array *array, void (*release)(void *context),
                                        void *context);

/* An array starts with one reference to its memory. gpucc_array_retain adds one, and
 * gpucc_array_free takes one away, through the array or any view of it. After the last, and the
 * device's earlier work, the memory is released. A zeroed array is ignored. */
GPUCC_API gpucc_status gpucc_array_retain(const gpucc_array *array);
GPUCC_API gpucc_status gpucc_array_free(const gpucc_array *array);

/* The number of elements. */
GPUCC_API int64_t gpucc_array_count(const gpucc_array *array);

/* ---- Views. `view` may be `array`, and a negative axis counts from the last ---- */

GPUCC_API gpucc_status gpucc_array_slice(gpucc_array *view, const gpucc_array *array, int axis,
                                         int64_t start, int64_t count, int64_t step);
/* Fixes one index, which leaves an axis fewer. */
GPUCC_API gpucc_status gpucc_array_select(gpucc_array *view, const gpucc_array *array, int axis,
                                          int64_t index);
/* Axis i of the view is axis axes[i] of the array. Null reverses them. */
GPUCC_API gpucc_status gpucc_array_transpose(gpucc_array *view, const gpucc_array *array,
                                             const int *axes);
/* It fails where the strides would need a copy. */
GPUCC_API gpucc_status gpucc_array_reshape(gpucc_array *view, const gpucc_array *array, int rank,
                                           const int64_t *shape);
GPUCC_API gpucc_status gpucc_array_broadcast(gpucc_array *view, const gpucc_array *array, int rank,
                                             const int64_t *shape);

/* ---- Copies ---- */

/* Between any two layouts and devices, with one type. `from` is broadcast. */
GPUCC_API gpucc_status gpucc_array_copy(const gpucc_array *to, const gpucc_array *from,
                                        gpucc_stream stream);

/* ---- Scans and sorts ---- */

typedef enum { GPUCC_SUM = 1, GPUCC_MIN = 2, GPUCC_MAX = 3 } gpucc_reduction;

/* For `axis`: all elements, in C's order. */
enum { GPUCC_ALL_AXES = -0x8000 };

enum { GPUCC_SCAN_EXCLUSIVE = 1 };
GPUCC_API gpucc_status gpucc_array_scan(const gpucc_array *result, const gpucc_array *array,
                                        gpucc_reduction reduction, int axis, unsigned flags,
                                        gpucc_stream stream);

/* Stable sorts of arrays of rank 1. A result may be its own input. */
enum { GPUCC_SORT_DESCENDING = 1 };
GPUCC_API gpucc_status gpucc_array_sort(const gpucc_array *sorted, const gpucc_array *keys,
                                        unsigned flags, gpucc_stream stream);
GPUCC_API gpucc_status gpucc_array_sort_pairs(const gpucc_array *sorted_keys,
                                              const gpucc_array *sorted_values,
                                              const gpucc_array *keys, const gpucc_array *values,
                                              unsigned flags, gpucc_stream stream);

/* ---- Matrices ---- */

/* c = alpha * a * b + beta * c, for arrays of rank 2, which may overlap. All have one type, except
 * that half and bfloat16 may give float. Sums are kept in float at least, and integers wrap. With a
 * beta of 0, c is not read, and with an alpha of 0, a and b are not.
 *
 * cuBLAS or rocBLAS does the work where it is found, and otherwise gpucc's own kernels do. */
GPUCC_API gpucc_status gpucc_array_matmul(const gpucc_array *c, const gpucc_array *a,
                                          const gpucc_array *b, double alpha, double beta,
                                          gpucc_stream stream);

/* Who computed the calling thread's latest product: "cuBLAS", "rocBLAS" or "gpucc". It is "" if
 * there was none, or that failed or was empty. */
GPUCC_API const char *gpucc_array_last_matmul(void);

/* With 0, the calling thread's products take gpucc's own kernels. */
GPUCC_API void gpucc_array_allow_blas(int is_allowed);

#ifdef __cplusplus
}
#endif

#endif
