// The codes that put each type's elements in order.
#ifndef LIBS_ARRAY_KEY_ORDER_H
#define LIBS_ARRAY_KEY_ORDER_H

#include "libs/array/kernels/key_code.h"

#include <gpucc/array.h>

// From the least number to the greatest, with -0 before +0, and then the NaNs.
KeyCode ascending_code(gpucc_type type);

// Exactly the reverse, so the NaNs come first.
KeyCode descending_code(gpucc_type type);

// From the greatest number to the least, and then the NaNs.
KeyCode descending_code_with_nans_last(gpucc_type type);

#endif
