// The part of HIP's API that the runtime calls, declared here so that building needs no ROCm. The
// names and values are those of hip_runtime_api.h, and tests/runtime/hip_header.c compares them.
#ifndef RUNTIME_HIP_API_H
#define RUNTIME_HIP_API_H

#include <gpucc/runtime.h>

#include <stddef.h>

typedef unsigned HipResult;
typedef struct ihipModule_t *HipModule;
typedef struct ihipModuleSymbol_t *HipFunction;
typedef struct ihipStream_t *HipStream;
typedef struct ihipEvent_t *HipEvent;

#ifdef hipGetDeviceProperties // a macro in the headers of ROCm 6 and later
typedef hipDeviceProp_t HipProperties;
#else
typedef struct HipProperties HipProperties;
#endif

// The layout is frozen under the name hipDeviceProp_tR0600.
struct HipProperties {
  _Alignas(size_t) char name[256];
  char unused[904];
  char gcnArchName[256]; // such as "gfx90a:sramecc+:xnack-"
  char also_unused[56];
};

enum { HIP_STREAM_PER_THREAD = 2 }; // a handle

#define HIP_CONSTANTS(X)                                                                           \
  X(hipSuccess, 0)                                                                                 \
  X(hipErrorInvalidValue, 1)                                                                       \
  X(hipErrorOutOfMemory, 2)                                                                        \
  X(hipErrorInvalidDevicePointer, 17)                                                              \
  X(hipErrorNoDevice, 100)                                                                         \
  X(hipErrorInvalidDevice, 101)                                                                    \
  X(hipErrorInvalidImage, 200)                                                                     \
  X(hipErrorNoBinaryForGpu, 209)                                                                   \
  X(hipErrorInvalidKernelFile, 218)                                                                \
  X(hipErrorNotFound, 500)                                                                         \
  X(hipErrorNotReady, 600)                                                                         \
  X(hipErrorLaunchOutOfResources, 701)                                                             \
  X(hipDeviceAttributeHostNativeAtomicSupported, 15)                                               \
  X(hipDeviceAttributeMaxThreadsPerBlock, 56)                                                      \
  X(hipDeviceAttributeMultiprocessorCount, 63)                                                     \
  X(hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                                                 \
  X(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                   \
  X(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                       \
  X(hipMemcpyDefault, 4)                                                                           \
  X(hipStreamDefault, 0)                                                                           \
  X(hipStreamNonBlocking, 1)                                                                       \
  X(hipEventDefault, 0)                                                                            \
  X(hipEventDisableTiming, 2)                                                                      \
  X(hipMemAttachGlobal, 1)                                                                         \
  X(hipHostMallocPortable, 1)                                                                      \
  X(hipHostMallocMapped, 2)                                                                        \
  X(hipHostMallocCoherent, 0x40000000)                                                             \
  X(hipHostMallocNonCoherent, 0x80000000)

// Each has its result's type, its name, and its parameters' types.
#define HIP_FUNCTIONS(X)                                                                           \
  X(HipResult, hipRuntimeGetVersion, int *)                                                        \
  X(const char *, hipGetErrorString, HipResult)                                                    \
  X(HipResult, hipGetLastError, void)                                                              \
  X(HipResult, hipGetDeviceCount, int *)                                                           \
  X(HipResult, hipGetDevicePropertiesR0600, HipProperties *, int)                                  \
  X(HipResult, hipDeviceGetAttribute, int *, unsigned, int)                                        \
  X(HipResult, hipDeviceTotalMem, size_t *, int)                                                   \
  X(HipResult, hipGetDevice, int *)                                                                \
  X(HipResult, hipSetDevice, int)                                                                  \
  X(HipResult, hipDeviceSynchronize, void)                                                         \
  X(HipResult, hipDeviceCanAccessPeer, int *, int, int)                                            \
  X(HipResult, hipDeviceEnablePeerAccess, int, unsigned)                                           \
  X(HipResult, hipDeviceGetStreamPriorityRange, int *, int *)                                      \
  X(HipResult, hipStreamCreateWithPriority, HipStream *, unsigned, int)                            \
  X(HipResult, hipStreamDestroy, HipStream)                                                        \
  X(HipResult, hipStreamGetDevice, HipStream, int *)                                               \
  X(HipResult, hipStreamQuery, HipStream)                                                          \
  X(HipResult, hipStreamWaitEvent, HipStream, HipEvent, unsigned)                                  \
  X(HipResult, hipStreamSynchronize, HipStream)                                                    \
  X(HipResult, hipMemGetInfo, size_t *, size_t *)                                                  \
  X(HipResult, hipMalloc, void **, size_t)                                                         \
  X(HipResult, hipFree, void *)                                                                    \
  X(HipResult, hipHostMalloc, void **, size_t, unsigned)                                           \
  X(HipResult, hipHostFree, void *)                                                                \
  X(HipResult, hipMallocManaged, void **, size_t, unsigned)                                        \
  X(HipResult, hipMemGetAddressRange, void **, size_t *, void *)                                   \
  X(HipResult, hipMemcpyAsync, void *, const void *, size_t, unsigned, HipStream)                  \
  X(HipResult, hipMemcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t, unsigned,   \
    HipStream)                                                                                     \
  X(HipResult, hipMemsetD8Async, void *, unsigned char, size_t, HipStream)                         \
  X(HipResult, hipMemsetD16Async, void *, unsigned short, size_t, HipStream)                       \
  X(HipResult, hipMemsetD32Async, void *, int, size_t, HipStream)                                  \
  X(HipResult, hipEventCreateWithFlags, HipEvent *, unsigned)                                      \
  X(HipResult, hipEventRecord, HipEvent, HipStream)                                                \
  X(HipResult, hipEventQuery, HipEvent)                                                            \
  X(HipResult, hipEventSynchronize, HipEvent)                                                      \
  X(HipResult, hipEventElapsedTime, float *, HipEvent, HipEvent)                                   \
  X(HipResult, hipEventDestroy, HipEvent)                                                          \
  X(HipResult, hipModuleLoadData, HipModule *, const void *)                                       \
  X(HipResult, hipModuleUnload, HipModule)                                                         \
  X(HipResult, hipModuleGetFunction, HipFunction *, HipModule, const char *)                       \
  X(HipResult, hipModuleGetGlobal, void **, size_t *, HipModule, const char *)                     \
  X(HipResult, hipFuncGetAttribute, int *, unsigned, HipFunction)                                  \
  X(HipResult, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, int *, HipFunction, int,        \
    size_t)                                                                                        \
  X(HipResult, hipModuleLaunchKernel, HipFunction, unsigned, unsigned, unsigned, unsigned,         \
    unsigned, unsigned, unsigned, HipStream, void **, void **)

#ifndef HIP_VERSION // HIP's header has its own
#define HIP_ENUMERATOR(name, value) name = (value),
enum { HIP_CONSTANTS(HIP_ENUMERATOR) };
#endif

// The parts of the number from hipRuntimeGetVersion.
enum { HIP_MAJOR_UNIT = 10000000, HIP_MINOR_UNIT = 100000 };

#define HIP_MEMBER(Result, name, ...) Result (*(name))(__VA_ARGS__);
typedef struct {
  int major, minor; // of the version
  HIP_FUNCTIONS(HIP_MEMBER)
} HipApi;

// Valid once hip_open has succeeded.
extern HipApi hip;

// Loads HIP's library, and counts its GPUs. It fails if there are none.
gpucc_status hip_open(int *device_count);

#endif
