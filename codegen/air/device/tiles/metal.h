// Between the AIR back end and its library for tiles. A matrix is no type of basic IR, so until the
// last stages a product of two blocks is a call of one of these. Each has three arguments and a
// result, which are integers with the bits of a lane's two elements.
#ifndef CODEGEN_AIR_DEVICE_TILES_METAL_H
#define CODEGEN_AIR_DEVICE_TILES_METAL_H

#define MULTIPLY_BLOCKS_PREFIX "gpucc_multiply_blocks."

#endif
