// Stands in for CUDA's header in kernel files. The language has its device side already, and this
// adds the standard headers that come with it under nvcc.
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
