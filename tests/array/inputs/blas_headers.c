// Compares the library's declarations with those of the vendor that a macro names.
#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif
#ifdef WITH_ROCBLAS
#include <rocblas/rocblas.h>
#endif

#include "libs/array/cublas_api.h"
#include "libs/array/rocblas_api.h"

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
#define SAME_TYPE(Result, name, ...)                                                               \
  _Static_assert(__builtin_types_compatible_p(__typeof__(name), Result(__VA_ARGS__)), #name);

#ifdef WITH_CUBLAS
CUBLAS_CONSTANTS(SAME_VALUE)
CUBLAS_FUNCTIONS(SAME_TYPE)
#endif
#ifdef WITH_ROCBLAS
ROCBLAS_CONSTANTS(SAME_VALUE)
ROCBLAS_FUNCTIONS(SAME_TYPE)
#endif
