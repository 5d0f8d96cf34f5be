// <math.h> for kernel files. The language has its functions and constants already.
#ifndef GPUCC_LIBC_MATH_H
#define GPUCC_LIBC_MATH_H

// No function sets errno or raises an exception.
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0

#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1
#define MAXFLOAT __FLT_MAX__

typedef float float_t;
typedef double double_t;

#endif
