// Where a lane's elements are in a tile on the CPU.
#ifndef CODEGEN_CPU_DEVICE_TILES_CPU_H
#define CODEGEN_CPU_DEVICE_TILES_CPU_H

#include "codegen/device/tiles/tiles.h"

// Each lane has half a row. The roles have the halves in different orders, as no GPU has one order
// for all, so that a program that counts on that fails here too.
static inline unsigned first_place(unsigned role, unsigned lane) {
  enum { LANE_BITS = 5 };
  return (lane << role | lane >> (LANE_BITS - role)) % WARP_SIZE * ELEMENTS;
}

#endif
