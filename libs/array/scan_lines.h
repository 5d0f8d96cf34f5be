// Scans of memory without gaps, whose arguments have been checked.
#ifndef LIBS_ARRAY_SCAN_LINES_H
#define LIBS_ARRAY_SCAN_LINES_H

#include <gpucc/array.h>

#include <stdbool.h>

// Along the middle axis of [outer][length][inner], none of which is 0.
typedef struct {
  void *to;
  const void *from; // the same as `to`, or apart from it
  gpucc_type type;
  gpucc_reduction reduction;
  bool is_exclusive;
  int64_t outer, length, inner;
} Lines;

gpucc_status scan_lines(const Lines *lines, const gpucc_device_info *device, gpucc_stream stream);

#endif
