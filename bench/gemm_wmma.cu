// The portable kernel of examples/gemm, unchanged, with NVIDIA's WMMA for its tiles.
#include "tests/conformance/wmma.h"

#include <cuda_pipeline.h>

extern "C" {
#include "examples/gemm/kernels.c"
}
