// How a thread of a kernel that makes values finds and stores its pack.
#ifndef LIBS_ARRAY_KERNELS_OUTPUT_H
#define LIBS_ARRAY_KERNELS_OUTPUT_H

#include "options.h"

#include <gpucc/array_kernels.h>

GPUCC_STEP uint64_t own_pack(void) {
  return gpucc_block_number() * blockDim.x + threadIdx.x;
}

// Moves the bytes down by an element, so that a loop over the lanes needs no array in memory.
GPUCC_STEP void drop_lane(uint64_t *low, uint64_t *high, int bytes) {
  int half_bits = 4 * bytes; // a shift by all 64 bits is undefined
  *low = *low >> half_bits >> half_bits | *high << (64 - 2 * half_bits);
  *high = *high >> half_bits >> half_bits;
}

// Stores those of the pack's lanes that lie in the array.
GPUCC_STEP void store_own_pack(const Output *output, const gpucc_pack *pack) {
  int bytes = output->element_bytes;
  int64_t end = output->count * bytes;
  int64_t start = (int64_t)own_pack() * GPUCC_PACK_BYTES - output->skipped_lanes * bytes;
  bool is_aligned = ((uintptr_t)output->data + start) % GPUCC_PACK_BYTES == 0;
  if (is_aligned && start >= 0 && start + GPUCC_PACK_BYTES <= end) {
    gpucc_store_wide(output->data + start, GPUCC_PACK_BYTES, pack);
    return;
  }
  uint64_t low = gpucc_lane_bits(pack, sizeof low, 0);
  uint64_t high = gpucc_lane_bits(pack, sizeof high, 1);
#pragma unroll 1
  for (int64_t offset = start; offset < min(start + GPUCC_PACK_BYTES, end); offset += bytes) {
    if (offset >= 0) {
      gpucc_store_bits(output->data + offset, bytes, low);
    }
    drop_lane(&low, &high, bytes);
  }
}

#define EACH_LANE(Type, lane) GPUCC_UNROLLED(lane, GPUCC_PACK_BYTES / sizeof(Type))

#endif
