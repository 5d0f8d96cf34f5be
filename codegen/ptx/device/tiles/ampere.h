// Between the PTX back end and its library for tiles.
#ifndef CODEGEN_PTX_DEVICE_TILES_AMPERE_H
#define CODEGEN_PTX_DEVICE_TILES_AMPERE_H

// As the builtin tile_load, for lines that are known to be aligned and in shared memory.
#define LOAD_SHARED_TILE_SYMBOL "gpucc_load_shared_tile"

#endif
