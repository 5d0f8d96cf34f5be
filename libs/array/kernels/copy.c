// Copies between layouts, and fills. Only the elements' size matters to them.
// FLAGS: -fno-specialize
#include <gpucc/array_kernels.h>

GPUCC_STEP void keep(gpucc_pack *result, const gpucc_pack *inputs, int /*lanes*/,
                     unsigned /*option*/) {
  *result = inputs[0];
}

GPUCC_MAP_FRAME(array_copy_1, uint8_t, keep, (uint8_t, from))
GPUCC_MAP_FRAME(array_copy_2, uint16_t, keep, (uint16_t, from))
GPUCC_MAP_FRAME(array_copy_4, uint32_t, keep, (uint32_t, from))
GPUCC_MAP_FRAME(array_copy_8, uint64_t, keep, (uint64_t, from))
