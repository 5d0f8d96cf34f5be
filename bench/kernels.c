// All the benchmark's kernels. gpucc and nvcc both compile this file as it stands.
#include "ordinary.c" // NOLINT(bugprone-suspicious-include)
#include "tuned.c"    // NOLINT(bugprone-suspicious-include)
