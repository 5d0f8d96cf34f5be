// The gamma and Bessel functions, and the maths that CUDA adds to <math.h>.
#include "maths.h"

// CUDA's own bounds for these are up to 10.
enum { ULPS = 12 };

#define Number float
#include "maths_special.h"
#undef Number

#define Number double
#include "maths_special.h"
#undef Number
