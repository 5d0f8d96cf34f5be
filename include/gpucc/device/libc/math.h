// <math.h> for kernel files. The language has its functions and constants already.
#ifndef GPUCC_LIBC_MATH_H
#define GPUCC_LIBC_MATH_H

typedef float float_t;
typedef double double_t;

#endif
