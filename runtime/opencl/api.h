// The part of OpenCL that the runtime calls, declared here so that building needs no SDK. The names
// and values are those of Khronos's headers, and tests/runtime/opencl_header.c compares them.
#ifndef RUNTIME_OPENCL_API_H
#define RUNTIME_OPENCL_API_H

#include <gpucc/runtime.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int32_t ClResult;
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the tags are Khronos's.
typedef struct _cl_platform_id *ClPlatform;
typedef struct _cl_device_id *ClDevice;
typedef struct _cl_context *ClContext;
typedef struct _cl_command_queue *ClQueue;
typedef struct _cl_program *ClProgram;
typedef struct _cl_kernel *ClKernel;
typedef struct _cl_event *ClEvent;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#define OPENCL_RESULTS(X)                                                                          \
  X(CL_SUCCESS, 0)                                                                                 \
  X(CL_DEVICE_NOT_FOUND, -1)                                                                       \
  X(CL_DEVICE_NOT_AVAILABLE, -2)                                                                   \
  X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                          \
  X(CL_OUT_OF_RESOURCES, -5)                                                                       \
  X(CL_OUT_OF_HOST_MEMORY, -6)                                                                     \
  X(CL_MEM_COPY_OVERLAP, -8)                                                                       \
  X(CL_BUILD_PROGRAM_FAILURE, -11)                                                                 \
  X(CL_PROFILING_INFO_NOT_AVAILABLE, -7)                                                           \
  X(CL_INVALID_VALUE, -30)                                                                         \
  X(CL_INVALID_BINARY, -42)                                                                        \
  X(CL_INVALID_BUILD_OPTIONS, -43)                                                                 \
  X(CL_INVALID_KERNEL_NAME, -46)                                                                   \
  X(CL_INVALID_ARG_INDEX, -49)                                                                     \
  X(CL_INVALID_ARG_SIZE, -51)                                                                      \
  X(CL_INVALID_KERNEL_ARGS, -52)                                                                   \
  X(CL_INVALID_WORK_GROUP_SIZE, -54)                                                               \
  X(CL_INVALID_OPERATION, -59)                                                                     \
  X(CL_INVALID_BUFFER_SIZE, -61)                                                                   \
  X(CL_INVALID_GLOBAL_WORK_SIZE, -63)                                                              \
  X(CL_PLATFORM_NOT_FOUND_KHR, -1001)

#define OPENCL_CONSTANTS(X)                                                                        \
  OPENCL_RESULTS(X)                                                                                \
  X(CL_FALSE, 0)                                                                                   \
  X(CL_TRUE, 1)                                                                                    \
  X(CL_PLATFORM_NAME, 0x902)                                                                       \
  X(CL_DEVICE_TYPE_CPU, 2)                                                                         \
  X(CL_DEVICE_TYPE_GPU, 4)                                                                         \
  X(CL_DEVICE_TYPE_ACCELERATOR, 8)                                                                 \
  X(CL_DEVICE_TYPE, 0x1000)                                                                        \
  X(CL_DEVICE_VENDOR_ID, 0x1001)                                                                   \
  X(CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                           \
  X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                                         \
  X(CL_DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                                         \
  X(CL_DEVICE_ADDRESS_BITS, 0x100d)                                                                \
  X(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                          \
  X(CL_DEVICE_SINGLE_FP_CONFIG, 0x101b)                                                            \
  X(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101f)                                                             \
  X(CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)                                                              \
  X(CL_DEVICE_ENDIAN_LITTLE, 0x1026)                                                               \
  X(CL_DEVICE_AVAILABLE, 0x1027)                                                                   \
  X(CL_DEVICE_COMPILER_AVAILABLE, 0x1028)                                                          \
  X(CL_DEVICE_NAME, 0x102b)                                                                        \
  X(CL_DRIVER_VERSION, 0x102d)                                                                     \
  X(CL_DEVICE_VERSION, 0x102f)                                                                     \
  X(CL_DEVICE_EXTENSIONS, 0x1030)                                                                  \
  X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                            \
  X(CL_DEVICE_SVM_CAPABILITIES, 0x1053)                                                            \
  X(CL_DEVICE_IL_VERSION, 0x105b)                                                                  \
  X(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 0x1069)                                               \
  X(CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0x4108)                                                       \
  X(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 0x4190)                                                 \
  X(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, 0x4191)                                               \
  X(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0x4192)                                 \
  X(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 0x80)                                                     \
  X(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 1)                                                          \
  X(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, 2)                                                            \
  X(CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, 1)                                                      \
  X(CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL, 2)                                               \
  X(CL_CONTEXT_PLATFORM, 0x1084)                                                                   \
  X(CL_QUEUE_CONTEXT, 0x1090)                                                                      \
  X(CL_QUEUE_PROPERTIES, 0x1093)                                                                   \
  X(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 1)                                                     \
  X(CL_QUEUE_PROFILING_ENABLE, 2)                                                                  \
  X(CL_MEM_FLAGS, 0x1101)                                                                          \
  X(CL_MEM_READ_WRITE, 1)                                                                          \
  X(CL_MEM_SVM_FINE_GRAIN_BUFFER, 0x400)                                                           \
  X(CL_MAP_READ, 1)                                                                                \
  X(CL_MAP_WRITE, 2)                                                                               \
  X(CL_PROGRAM_BINARY_SIZES, 0x1165)                                                               \
  X(CL_PROGRAM_BINARIES, 0x1166)                                                                   \
  X(CL_PROGRAM_BUILD_LOG, 0x1183)                                                                  \
  X(CL_KERNEL_WORK_GROUP_SIZE, 0x11b0)                                                             \
  X(CL_KERNEL_LOCAL_MEM_SIZE, 0x11b2)                                                              \
  X(CL_KERNEL_EXEC_INFO_SVM_PTRS, 0x11b6)                                                          \
  X(CL_EVENT_COMMAND_EXECUTION_STATUS, 0x11d3)                                                     \
  X(CL_COMPLETE, 0)                                                                                \
  X(CL_PROFILING_COMMAND_QUEUED, 0x1280)                                                           \
  X(CL_PROFILING_COMMAND_START, 0x1282)                                                            \
  X(CL_PROFILING_COMMAND_END, 0x1283)                                                              \
  X(CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, 0x4200)                                        \
  X(CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, 0x4201)                                      \
  X(CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, 0x4202)                                      \
  X(CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 0x4203)

// The last three parameters of each function that queues a command.
#define EVENT_PARAMETERS uint32_t, const ClEvent *, ClEvent *
#define NO_EVENTS 0, NULL, NULL
#define EVENT_IF(is_wanted, event) 0, NULL, (is_wanted) ? &(event) : NULL

// The ICD loader has these.
#define OPENCL_FUNCTIONS(X)                                                                        \
  X(ClResult, clGetPlatformIDs, uint32_t, ClPlatform *, uint32_t *)                                \
  X(ClResult, clGetPlatformInfo, ClPlatform, uint32_t, size_t, void *, size_t *)                   \
  X(void *, clGetExtensionFunctionAddressForPlatform, ClPlatform, const char *)                    \
  X(ClResult, clGetDeviceIDs, ClPlatform, uint64_t, uint32_t, ClDevice *, uint32_t *)              \
  X(ClResult, clGetDeviceInfo, ClDevice, uint32_t, size_t, void *, size_t *)                       \
  X(ClContext, clCreateContext, const intptr_t *, uint32_t, const ClDevice *,                      \
    void (*)(const char *, const void *, size_t, void *), void *, ClResult *)                      \
  X(ClQueue, clCreateCommandQueueWithProperties, ClContext, ClDevice, const uint64_t *,            \
    ClResult *)                                                                                    \
  X(ClResult, clGetCommandQueueInfo, ClQueue, uint32_t, size_t, void *, size_t *)                  \
  X(ClResult, clRetainCommandQueue, ClQueue)                                                       \
  X(ClResult, clReleaseCommandQueue, ClQueue)                                                      \
  X(ClResult, clEnqueueMarkerWithWaitList, ClQueue, EVENT_PARAMETERS)                              \
  X(ClResult, clEnqueueBarrierWithWaitList, ClQueue, EVENT_PARAMETERS)                             \
  X(ClResult, clFlush, ClQueue)                                                                    \
  X(ClResult, clFinish, ClQueue)                                                                   \
  X(ClResult, clGetEventInfo, ClEvent, uint32_t, size_t, void *, size_t *)                         \
  X(ClResult, clGetEventProfilingInfo, ClEvent, uint32_t, size_t, void *, size_t *)                \
  X(ClResult, clWaitForEvents, uint32_t, const ClEvent *)                                          \
  X(ClResult, clRetainEvent, ClEvent)                                                              \
  X(ClResult, clReleaseEvent, ClEvent)                                                             \
  X(void *, clSVMAlloc, ClContext, uint64_t, size_t, uint32_t)                                     \
  X(void, clSVMFree, ClContext, void *)                                                            \
  X(ClResult, clEnqueueSVMMemcpy, ClQueue, uint32_t, void *, const void *, size_t,                 \
    EVENT_PARAMETERS)                                                                              \
  X(ClResult, clEnqueueSVMMemFill, ClQueue, void *, const void *, size_t, size_t,                  \
    EVENT_PARAMETERS)                                                                              \
  X(ClResult, clEnqueueSVMMap, ClQueue, uint32_t, uint64_t, void *, size_t, EVENT_PARAMETERS)      \
  X(ClResult, clEnqueueSVMUnmap, ClQueue, void *, EVENT_PARAMETERS)                                \
  X(ClProgram, clCreateProgramWithIL, ClContext, const void *, size_t, ClResult *)                 \
  X(ClProgram, clCreateProgramWithBinary, ClContext, uint32_t, const ClDevice *, const size_t *,   \
    const unsigned char **, ClResult *, ClResult *)                                                \
  X(ClResult, clBuildProgram, ClProgram, uint32_t, const ClDevice *, const char *,                 \
    void (*)(ClProgram, void *), void *)                                                           \
  X(ClResult, clGetProgramInfo, ClProgram, uint32_t, size_t, void *, size_t *)                     \
  X(ClResult, clGetProgramBuildInfo, ClProgram, ClDevice, uint32_t, size_t, void *, size_t *)      \
  X(ClResult, clReleaseProgram, ClProgram)                                                         \
  X(ClKernel, clCreateKernel, ClProgram, const char *, ClResult *)                                 \
  X(ClResult, clGetKernelWorkGroupInfo, ClKernel, ClDevice, uint32_t, size_t, void *, size_t *)    \
  X(ClResult, clSetKernelArg, ClKernel, uint32_t, size_t, const void *)                            \
  X(ClResult, clSetKernelExecInfo, ClKernel, uint32_t, size_t, const void *)                       \
  X(ClResult, clReleaseKernel, ClKernel)                                                           \
  X(ClResult, clEnqueueNDRangeKernel, ClQueue, ClKernel, uint32_t, const size_t *, const size_t *, \
    const size_t *, EVENT_PARAMETERS)

// Each platform with Intel's unified shared memory (USM) has its own of these.
#define OPENCL_USM_FUNCTIONS(X)                                                                    \
  X(void *, clDeviceMemAllocINTEL, ClContext, ClDevice, const uint64_t *, size_t, uint32_t,        \
    ClResult *)                                                                                    \
  X(void *, clHostMemAllocINTEL, ClContext, const uint64_t *, size_t, uint32_t, ClResult *)        \
  X(void *, clSharedMemAllocINTEL, ClContext, ClDevice, const uint64_t *, size_t, uint32_t,        \
    ClResult *)                                                                                    \
  X(ClResult, clEnqueueMemFillINTEL, ClQueue, void *, const void *, size_t, size_t,                \
    EVENT_PARAMETERS)                                                                              \
  X(ClResult, clMemFreeINTEL, ClContext, void *)                                                   \
  X(ClResult, clEnqueueMemcpyINTEL, ClQueue, uint32_t, void *, const void *, size_t,               \
    EVENT_PARAMETERS)

#ifndef CL_VERSION_1_0 // Khronos's headers have their own
#define OPENCL_ENUMERATOR(name, value) name = (value),
enum { OPENCL_CONSTANTS(OPENCL_ENUMERATOR) };
#endif

// CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL, which is only in the headers of Intel's GPU driver.
enum { INTEL_UNRESTRICTED_SIZE = 1 << 23 };

#define OPENCL_MEMBER(result, name, ...) result (*(name))(__VA_ARGS__);
typedef struct {
  OPENCL_FUNCTIONS(OPENCL_MEMBER)
} OpenclApi;

typedef struct {
  OPENCL_USM_FUNCTIONS(OPENCL_MEMBER)
} UsmApi;

// Valid once opencl_open has succeeded.
extern OpenclApi opencl;

// Loads the ICD loader.
gpucc_status opencl_open(void);

// Returns whether the platform has all of the functions.
bool opencl_find_usm(ClPlatform platform, UsmApi *usm);

// Turns what `call` has returned into a status and a message.
gpucc_status opencl_check(const char *call, ClResult result);

// Calls a function of the loader that returns a ClResult, and checks that.
#define OPENCL_CALL(function, ...) opencl_check(#function, opencl.function(__VA_ARGS__))

#endif
