// The part of Metal, Foundation and the Objective-C runtime that the driver uses, declared here so
// that it builds without Apple's SDK and as plain C.
//
// The caller owns what `new...`, `Copy` and `Create` return. All other objects belong to the
// thread's autorelease pool, and any message may put some there, so none is sent without a pool.
#ifndef RUNTIME_METAL_API_H
#define RUNTIME_METAL_API_H

#include <gpucc/runtime.h>

#include <stddef.h>
#include <stdint.h>

typedef struct ObjcObject *Object; // a message to null does nothing, and gives zero
typedef struct ObjcSelector *Selector;
typedef signed char ObjcBool;
typedef uint32_t IoObject;

typedef struct {
  size_t width, height, depth;
} MTLSize;

typedef struct {
  size_t location, length;
} NSRange;

typedef struct {
  long major, minor, patch;
} NSOperatingSystemVersion;

enum {
  MTLGPUFamilyApple1 = 1001,
  MTLGPUFamilyApple7 = 1007,
  MTLResourceStorageModeShared = 0,
  MTLResourceUsageRead = 1,
  MTLResourceUsageWrite = 2,
  MTLCommandBufferStatusCompleted = 4,
  MTLLibraryErrorUnsupported = 1,
  MTLCaptureDestinationGPUTraceDocument = 2,
  kIOMainPortDefault = 0,
};

// Each row has our name, the selector, the result and the parameters. None returns a struct, for
// which x86-64 has another entry point.
#define METAL_MESSAGES(X)                                                                          \
  /* Foundation */                                                                                 \
  X(create, "new", Object)                                                                         \
  X(retain, "retain", Object)                                                                      \
  X(release, "release", void)                                                                      \
  X(count, "count", size_t)                                                                        \
  X(object_at, "objectAtIndex:", Object, size_t)                                                   \
  X(make_string, "stringWithUTF8String:", Object, const char *)                                    \
  X(text, "UTF8String", const char *)                                                              \
  X(make_file_url, "fileURLWithPath:", Object, Object)                                             \
  X(description, "localizedDescription", Object)                                                   \
  X(code, "code", long)                                                                            \
  X(responds_to, "respondsToSelector:", ObjcBool, Selector)                                        \
  X(unsigned_value, "unsignedIntValue", unsigned)                                                  \
  X(process_info, "processInfo", Object)                                                           \
  X(is_at_least, "isOperatingSystemAtLeastVersion:", ObjcBool, NSOperatingSystemVersion)           \
  /* MTLDevice */                                                                                  \
  X(name, "name", Object)                                                                          \
  X(supports_family, "supportsFamily:", ObjcBool, long)                                            \
  X(working_set_bytes, "recommendedMaxWorkingSetSize", uint64_t)                                   \
  X(max_buffer_bytes, "maxBufferLength", size_t)                                                   \
  X(max_shared_bytes, "maxThreadgroupMemoryLength", size_t)                                        \
  X(new_queue, "newCommandQueue", Object)                                                          \
  X(new_fence, "newFence", Object)                                                                 \
  X(new_buffer, "newBufferWithLength:options:", Object, size_t, size_t)                            \
  X(new_filled_buffer, "newBufferWithBytes:length:options:", Object, const void *, size_t, size_t) \
  X(new_library, "newLibraryWithData:error:", Object, Object, Object *)                            \
  X(new_pipeline, "newComputePipelineStateWithFunction:error:", Object, Object, Object *)          \
  X(new_residency_set, "newResidencySetWithDescriptor:error:", Object, Object, Object *)           \
  /* MTLBuffer, MTLResidencySet */                                                                 \
  X(contents, "contents", void *)                                                                  \
  X(length, "length", size_t)                                                                      \
  X(owner, "device", Object)                                                                       \
  X(gpu_address, "gpuAddress", uint64_t)                                                           \
  X(add_allocation, "addAllocation:", void, Object)                                                \
  X(remove_allocation, "removeAllocation:", void, Object)                                          \
  /* MTLLibrary, MTLComputePipelineState */                                                        \
  X(new_function, "newFunctionWithName:", Object, Object)                                          \
  X(max_threads, "maxTotalThreadsPerThreadgroup", size_t)                                          \
  X(simd_width, "threadExecutionWidth", size_t)                                                    \
  X(static_shared_bytes, "staticThreadgroupMemoryLength", size_t)                                  \
  /* MTLCommandQueue, MTLCommandBuffer */                                                          \
  X(add_residency_set, "addResidencySet:", void, Object)                                           \
  X(command_buffer, "commandBuffer", Object)                                                       \
  X(compute_encoder, "computeCommandEncoder", Object)                                              \
  X(blit_encoder, "blitCommandEncoder", Object)                                                    \
  X(commit, "commit", void)                                                                        \
  X(wait, "waitUntilCompleted", void)                                                              \
  X(status, "status", size_t)                                                                      \
  X(start_time, "GPUStartTime", double)                                                            \
  X(end_time, "GPUEndTime", double)                                                                \
  X(error, "error", Object)                                                                        \
  /* MTLComputeCommandEncoder */                                                                   \
  X(set_pipeline, "setComputePipelineState:", void, Object)                                        \
  X(set_buffer, "setBuffer:offset:atIndex:", void, Object, size_t, size_t)                         \
  X(set_bytes, "setBytes:length:atIndex:", void, const void *, size_t, size_t)                     \
  X(set_shared_bytes, "setThreadgroupMemoryLength:atIndex:", void, size_t, size_t)                 \
  X(use_resources, "useResources:count:usage:", void, const Object *, size_t, size_t)              \
  X(wait_for_fence, "waitForFence:", void, Object)                                                 \
  X(update_fence, "updateFence:", void, Object)                                                    \
  X(dispatch, "dispatchThreadgroups:threadsPerThreadgroup:", void, MTLSize, MTLSize)               \
  X(end_encoding, "endEncoding", void)                                                             \
  /* MTLBlitCommandEncoder, which also has the last one's messages for fences and for its end */   \
  X(copy_buffer, "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", void, Object,     \
    size_t, Object, size_t, size_t)                                                                \
  X(fill_buffer, "fillBuffer:range:value:", void, Object, NSRange, uint8_t)                        \
  /* MTLCaptureManager, MTLCaptureDescriptor */                                                    \
  X(capture_manager, "sharedCaptureManager", Object)                                               \
  X(supports_destination, "supportsDestination:", ObjcBool, long)                                  \
  X(start_capture, "startCaptureWithDescriptor:error:", ObjcBool, Object, Object *)                \
  X(stop_capture, "stopCapture", void)                                                             \
  X(is_capturing, "isCapturing", ObjcBool)                                                         \
  X(set_capture_object, "setCaptureObject:", void, Object)                                         \
  X(set_destination, "setDestination:", void, long)                                                \
  X(set_output_url, "setOutputURL:", void, Object)

// `send` is objc_msgSend. It jumps to the method, so it must be called with the method's prototype.
#define METAL_DECLARE_MESSAGE(message, spelling, Result, ...)                                      \
  struct {                                                                                         \
    Result (*send)(Object, Selector __VA_OPT__(, ) __VA_ARGS__);                                   \
    Selector selector;                                                                             \
  } message;

typedef struct {
  Object (*objc_getClass)(const char *name);
  Selector (*sel_registerName)(const char *name);
  void (*objc_msgSend)(void);
  void *(*objc_autoreleasePoolPush)(void);
  void (*objc_autoreleasePoolPop)(void *pool);
  // With no destructor it copies the bytes.
  Object (*dispatch_data_create)(const void *bytes, size_t size, Object queue, Object destructor);
  void (*dispatch_release)(Object object);
  Object (*MTLCopyAllDevices)(void);
  Object (*IOServiceMatching)(const char *name);
  IoObject (*IOServiceGetMatchingService)(uint32_t port, Object consumed_matching);
  Object (*IORegistryEntryCreateCFProperty)(IoObject entry, Object key, Object allocator,
                                            uint32_t options);
  int (*IOObjectRelease)(IoObject object);
  METAL_MESSAGES(METAL_DECLARE_MESSAGE)
} MetalApi;

extern MetalApi metal;

#define SEND(receiver, message, ...)                                                               \
  metal.message.send(receiver, metal.message.selector __VA_OPT__(, ) __VA_ARGS__)

// Loads Apple's libraries and fills in `metal`.
gpucc_status metal_open(void);

// An NSString of the pool's, or null if the text is not UTF-8.
Object metal_string(const char *text);

// Apple's words for an NSError, which may be null. They last as long as the pool.
const char *metal_error_text(Object error);

#endif
