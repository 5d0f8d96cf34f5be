// The kernels that accuracy.c measures.
#include "../tests/run/maths/kernels.h"
