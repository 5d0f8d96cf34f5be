// The part of the CUDA Driver API that the runtime calls, declared here so that building needs no
// SDK. The names and values are those of cuda.h, and tests/runtime/cuda_header.c compares them.
#ifndef RUNTIME_CUDA_API_H
#define RUNTIME_CUDA_API_H

#include <gpucc/runtime.h>

#include <stddef.h>

typedef unsigned CudaResult;
typedef unsigned long long CudaAddress;
typedef struct CUctx_st *CudaContext;
typedef struct CUmod_st *CudaModule;
typedef struct CUfunc_st *CudaFunction;
typedef struct CUstream_st *CudaStream;
typedef struct CUevent_st *CudaEvent;

enum { CUDA_STREAM_PER_THREAD = 2 }; // a handle

// CUDA_MEMCPY3D, whose two halves have one layout.
typedef struct {
  size_t x_bytes, y, z, level;
  unsigned type;
  const void *host;
  CudaAddress address;
  void *array, *reserved;
  size_t pitch, height;
} CudaCopySide;

struct CudaCopy {
  CudaCopySide from, to;
  size_t width, height, depth;
};

#ifdef CUDA_VERSION
typedef CUDA_MEMCPY3D CudaCopy;
#else
typedef struct CudaCopy CudaCopy;
#endif

#define CUDA_CONSTANTS(X)                                                                          \
  X(CUDA_SUCCESS, 0)                                                                               \
  X(CUDA_ERROR_INVALID_VALUE, 1)                                                                   \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                   \
  X(CUDA_ERROR_INVALID_IMAGE, 200)                                                                 \
  X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                             \
  X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                                       \
  X(CUDA_ERROR_NOT_READY, 600)                                                                     \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                                               \
  X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                                                       \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                                \
  X(CUDA_ERROR_ASSERT, 710)                                                                        \
  X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                                          \
  X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)                                                           \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)                                                            \
  X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                                                         \
  X(CUDA_ERROR_INVALID_PC, 718)                                                                    \
  X(CUDA_ERROR_LAUNCH_FAILED, 719)                                                                 \
  X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                                  \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                  \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                              \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                              \
  X(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                     \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                    \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                        \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                            \
  X(CU_EVENT_DEFAULT, 0)                                                                           \
  X(CU_EVENT_DISABLE_TIMING, 2)                                                                    \
  X(CU_STREAM_DEFAULT, 0)                                                                          \
  X(CU_STREAM_NON_BLOCKING, 1)                                                                     \
  X(CU_MEM_ATTACH_GLOBAL, 1)                                                                       \
  X(CU_MEMORYTYPE_UNIFIED, 4)                                                                      \
  X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                                           \
  X(CU_MEMHOSTALLOC_PORTABLE, 1)                                                                   \
  X(CU_MEMHOSTALLOC_DEVICEMAP, 2)                                                                  \
  X(CU_JIT_ERROR_LOG_BUFFER, 5)                                                                    \
  X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

// Each returns a CudaResult.
#define CUDA_FUNCTIONS(X)                                                                          \
  X(cuInit, unsigned)                                                                              \
  X(cuDriverGetVersion, int *)                                                                     \
  X(cuGetErrorString, CudaResult, const char **)                                                   \
  X(cuDeviceGetCount, int *)                                                                       \
  X(cuDeviceGet, int *, int)                                                                       \
  X(cuDeviceGetName, char *, int, int)                                                             \
  X(cuDeviceGetAttribute, int *, unsigned, int)                                                    \
  X(cuDeviceTotalMem_v2, size_t *, int)                                                            \
  X(cuDevicePrimaryCtxRetain, CudaContext *, int)                                                  \
  X(cuDevicePrimaryCtxGetState, int, unsigned *, int *)                                            \
  X(cuDeviceCanAccessPeer, int *, int, int)                                                        \
  X(cuCtxEnablePeerAccess, CudaContext, unsigned)                                                  \
  X(cuCtxGetStreamPriorityRange, int *, int *)                                                     \
  X(cuCtxGetCurrent, CudaContext *)                                                                \
  X(cuCtxSetCurrent, CudaContext)                                                                  \
  X(cuCtxSynchronize, void)                                                                        \
  X(cuMemGetInfo_v2, size_t *, size_t *)                                                           \
  X(cuMemAlloc_v2, CudaAddress *, size_t)                                                          \
  X(cuMemFree_v2, CudaAddress)                                                                     \
  X(cuMemHostAlloc, void **, size_t, unsigned)                                                     \
  X(cuMemFreeHost, void *)                                                                         \
  X(cuMemAllocManaged, CudaAddress *, size_t, unsigned)                                            \
  X(cuPointerGetAttribute, void *, unsigned, CudaAddress)                                          \
  X(cuMemcpyAsync, CudaAddress, CudaAddress, size_t, CudaStream)                                   \
  X(cuMemcpy3DAsync_v2, const CudaCopy *, CudaStream)                                              \
  X(cuMemsetD8Async, CudaAddress, unsigned char, size_t, CudaStream)                               \
  X(cuMemsetD16Async, CudaAddress, unsigned short, size_t, CudaStream)                             \
  X(cuMemsetD32Async, CudaAddress, unsigned, size_t, CudaStream)                                   \
  X(cuStreamCreateWithPriority, CudaStream *, unsigned, int)                                       \
  X(cuStreamDestroy_v2, CudaStream)                                                                \
  X(cuStreamGetCtx, CudaStream, CudaContext *)                                                     \
  X(cuStreamQuery, CudaStream)                                                                     \
  X(cuStreamWaitEvent, CudaStream, CudaEvent, unsigned)                                            \
  X(cuStreamSynchronize, CudaStream)                                                               \
  X(cuEventCreate, CudaEvent *, unsigned)                                                          \
  X(cuEventRecord, CudaEvent, CudaStream)                                                          \
  X(cuEventQuery, CudaEvent)                                                                       \
  X(cuEventSynchronize, CudaEvent)                                                                 \
  X(cuEventElapsedTime, float *, CudaEvent, CudaEvent)                                             \
  X(cuEventDestroy_v2, CudaEvent)                                                                  \
  X(cuModuleLoadDataEx, CudaModule *, const void *, unsigned, unsigned *, void **)                 \
  X(cuModuleUnload, CudaModule)                                                                    \
  X(cuModuleGetFunction, CudaFunction *, CudaModule, const char *)                                 \
  X(cuModuleGetGlobal_v2, CudaAddress *, size_t *, CudaModule, const char *)                       \
  X(cuFuncGetAttribute, int *, unsigned, CudaFunction)                                             \
  X(cuFuncSetAttribute, CudaFunction, unsigned, int)                                               \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, CudaFunction, int, size_t)                 \
  X(cuLaunchKernel, CudaFunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,      \
    unsigned, CudaStream, void **, void **)

#ifndef CUDA_VERSION // cuda.h has its own
#define CUDA_ENUMERATOR(name, value) name = (value),
enum { CUDA_CONSTANTS(CUDA_ENUMERATOR) };
#endif

#define CUDA_MEMBER(name, ...) CudaResult (*(name))(__VA_ARGS__);
typedef struct {
  CUDA_FUNCTIONS(CUDA_MEMBER)
} CudaApi;

// Valid once cuda_open has succeeded.
extern CudaApi cuda;

// Loads the driver's library and initialises it.
gpucc_status cuda_open(void);

// The driver's own words for a result.
const char *cuda_result_text(CudaResult result);

#endif
