// Between the PTX back end and its library for tiles. The back end replaces each call of these.
#ifndef CODEGEN_PTX_DEVICE_TILES_AMPERE_H
#define CODEGEN_PTX_DEVICE_TILES_AMPERE_H

// Whether all lines of a matrix are aligned and in shared memory, given its start and its stride.
#define SUITS_LDMATRIX_SYMBOL "gpucc_suits_ldmatrix"

// The 32 bits of a pointer's address in shared memory, for an operand of inline assembly.
#define SHARED_ADDRESS_SYMBOL "gpucc_shared_address"

#endif
