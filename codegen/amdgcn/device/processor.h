// What the back end and its libraries tell each other.
#ifndef CODEGEN_AMDGCN_DEVICE_PROCESSOR_H
#define CODEGEN_AMDGCN_DEVICE_PROCESSOR_H

#define GENERATION_SYMBOL "gpucc_amdgcn_generation"
#define WAVEFRONT_SIZE_SYMBOL "gpucc_amdgcn_wavefront_size"
#define CLOCK_SYMBOL "gpucc_amdgcn_clock"

// Generations: 9 is that of gfx90a, and 11 that of gfx1100.
enum { FIRST_WITH_HALF = 8, FIRST_WITH_PERMUTATIONS = 8 };

#ifdef __AMDGCN__
// The back end replaces each call with a constant.
unsigned generation(void) __asm__(GENERATION_SYMBOL);
unsigned wavefront_size(void) __asm__(WAVEFRONT_SIZE_SYMBOL);
#endif

#endif
