// Stands in for CUDA's header in kernel files.
#include <cuda_runtime.h>
