// Where an array's elements lie. Unless it says otherwise, a function needs a checked array.
#ifndef LIBS_ARRAY_LAYOUT_H
#define LIBS_ARRAY_LAYOUT_H

#include <gpucc/array.h>

#include <stdbool.h>

// The addresses from `start` up to `end`. Both are 0 for an array without elements.
typedef struct {
  uintptr_t start, end;
} Span;

// It needs only a checked type and shape, and gives false if an address would overflow.
bool find_span(const gpucc_array *array, Span *span);

// Gives the array the strides of C's order.
void set_contiguous_strides(gpucc_array *array);

// Whether the elements lie in C's order without gaps, as those of an empty array do.
bool is_contiguous(const gpucc_array *array);

// Whether two indices may lead to one element, as in a broadcast view.
bool may_repeat_elements(const gpucc_array *array);

// Whether the ranges of addresses meet. The elements may still lie between each other.
bool may_overlap(const gpucc_array *first, const gpucc_array *second);

bool is_same_shape(const gpucc_array *first, const gpucc_array *second);

// Whether each index leads to the same bytes in both.
bool is_same_view(const gpucc_array *first, const gpucc_array *second);

// Whether work that goes element for element could write one array where it has yet to read the
// other.
static inline bool overlaps_out_of_step(const gpucc_array *first, const gpucc_array *second) {
  return may_overlap(first, second) && !is_same_view(first, second);
}

// Stretches the array to a shape by NumPy's rules, or gives false. `view` may be `array`.
bool broadcast_to(gpucc_array *view, const gpucc_array *array, int rank, const int64_t *shape);

// The array with this axis left out, at its index 0.
gpucc_array without_axis(const gpucc_array *array, int axis);

// Of its elements, without the gaps.
static inline size_t bytes_of(const gpucc_array *array) {
  return (size_t)gpucc_array_count(array) * gpucc_type_size(array->type);
}

static inline int64_t magnitude(int64_t value) {
  return value < 0 ? -value : value;
}

static inline int64_t divide_up(int64_t count, int64_t divisor) {
  return count / divisor + (count % divisor != 0);
}

// For messages, such as "(3, 4)": INVALID("its shape is %s", shape_of(array).text).
typedef struct {
  char text[GPUCC_ARRAY_MAX_RANK * sizeof "-9223372036854775808, " + sizeof "()"];
} ShapeText;
ShapeText shape_text(int rank, const int64_t *shape);

static inline ShapeText shape_of(const gpucc_array *array) {
  return shape_text(array->rank, array->shape);
}

#endif
