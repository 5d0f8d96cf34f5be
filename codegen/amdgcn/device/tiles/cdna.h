// A product on CDNA stays one call until the back end knows whether both of a wavefront's warps
// come to it together. It then links cdna_products.c, which has these two forms.
#ifndef CODEGEN_AMDGCN_DEVICE_TILES_CDNA_H
#define CODEGEN_AMDGCN_DEVICE_TILES_CDNA_H

#define MULTIPLY_ANYWHERE_SYMBOL "gpucc_amdgcn_multiply_anywhere"
#define MULTIPLY_TOGETHER_SYMBOL "gpucc_amdgcn_multiply_together"

#endif
