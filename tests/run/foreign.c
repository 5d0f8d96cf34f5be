// Memory and streams pass between gpucc and the vendor's own API, in both directions.
#include "slow.h"

#ifdef __GPUCC__

__global__ void fail(void) {
  __trap();
}

#else
#include "foreign.h"

#include <dlfcn.h>

enum { BYTES = 4096 };

// Each function that is called here takes only integers and pointers, and at most eight.
typedef intptr_t Word;
typedef Word Call(Word, Word, Word, Word, Word, Word, Word, Word);

static void *library;

static Call *named(const char *name) {
  Call *function = (Call *)dlsym(library, name);
  EXPECT(function, "there is no %s", name);
  return function;
}

#define CALL_WITH(function, a, b, c, d, e, f, g, h, ...)                                           \
  (function)((Word)(a), (Word)(b), (Word)(c), (Word)(d), (Word)(e), (Word)(f), (Word)(g), (Word)(h))
#define CALL(name, ...) CALL_WITH(named(name), __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0)
#define SUCCEEDS(...) SAME((int)CALL(__VA_ARGS__), 0)

static void *as_pointer(Word word) {
  return (void *)word; // NOLINT(performance-no-int-to-ptr): it was one.
}

static unsigned value_of(const unsigned *cell) {
  unsigned value = 0;
  OK(gpucc_copy(&value, cell, sizeof value));
  return value;
}

static void use_memory(void *native, gpucc_stream stream) {
  unsigned *wrapped = NULL;
  gpucc_pointer_info info;
  OK(gpucc_wrap((void **)&wrapped, BYTES, 0, native));
  OK(gpucc_get_pointer_info(wrapped + 1, &info));
  EXPECT(info.kind == GPUCC_MEMORY_WRAPPED && info.native == native, "it is not known");
  OK(gpucc_fill_async(wrapped, &(unsigned){3}, sizeof *wrapped, 2, stream));
  SLOWLY(stream, wrapped, wrapped + 1);
  OK(gpucc_stream_sync(stream));
  SAME(value_of(wrapped), after_slowly(3));
  FAILS(gpucc_copy((char *)wrapped + BYTES - 4, "12345", 5), GPUCC_ERROR_INVALID_VALUE,
        "4096 bytes");
  OK(gpucc_unwrap(wrapped));
}

static void use_both(void *memory, void *native_stream) {
  gpucc_stream stream = NULL;
  void *given = NULL;
  OK(gpucc_stream_wrap(&stream, 0, native_stream));
  OK(gpucc_stream_native(stream, &given));
  EXPECT(given == native_stream, "the handle has changed");
  use_memory(memory, stream);
  for (int is_done = 0; !is_done;) {
    OK(gpucc_stream_query(stream, &is_done));
  }
  OK(gpucc_stream_destroy(stream));
}

// The vendor's wait for the native event must be one for gpucc's kernel.
static void *event_after_slow_kernel(unsigned *pinned) {
  gpucc_event event;
  void *native = NULL;
  *pinned = 1;
  OK(gpucc_event_create(&event, 0, 0));
  SLOWLY(NULL, pinned, pinned);
  OK(gpucc_event_record(event, NULL));
  OK(gpucc_event_native(event, &native));
  return native;
}

// The driver is likely to give out the address that has just been freed.
static void test_cuda(unsigned *pinned) {
  library = dlopen("libcuda.so.1", RTLD_NOW);
  void *context = NULL;
  void *current = NULL;
  OK(gpucc_device_native(0, NULL, &context));
  SUCCEEDS("cuCtxGetCurrent", &current);
  EXPECT(context && context == current, "the context is not the one in use");
  void *memory = filled(0, BYTES);
  void *stream = NULL;
  OK(gpucc_free(memory));
  SUCCEEDS("cuMemAlloc_v2", &memory, BYTES + 256);
  QUICKLY(NULL, memory, memory);
  SUCCEEDS("cuStreamCreate", &stream, 1);
  use_both(memory, stream);
  SUCCEEDS("cuStreamDestroy_v2", stream);
  SUCCEEDS("cuEventSynchronize", event_after_slow_kernel(pinned));
  SAME(*pinned, after_slowly(1));
  OK(gpucc_device_reset(0));
  SAME(value_of(memory), after_slowly(3));
  SUCCEEDS("cuMemFree_v2", memory);
}

static void test_opencl(unsigned *pinned) {
  enum { DEVICE_PLATFORM = 0x1031, READ_WRITE = 1 };
  library = dlopen("libOpenCL.so.1", RTLD_NOW);
  void *device = NULL;
  void *context = NULL;
  void *platform = NULL;
  OK(gpucc_device_native(0, &device, &context));
  SUCCEEDS("clGetDeviceInfo", device, DEVICE_PLATFORM, sizeof platform, &platform);
  Call *allocate = (Call *)as_pointer(
      CALL("clGetExtensionFunctionAddressForPlatform", platform, "clDeviceMemAllocINTEL"));
  Word memory = allocate ? CALL_WITH(allocate, context, device, NULL, BYTES, 0, 0, 0, 0)
                         : CALL("clSVMAlloc", context, READ_WRITE, BYTES);
  Word queue = CALL("clCreateCommandQueueWithProperties", context, device);
  use_both(as_pointer(memory), as_pointer(queue));
  SUCCEEDS("clReleaseCommandQueue", queue);
  if (device_info()->reaches_pinned_memory) {
    void *event = event_after_slow_kernel(pinned);
    SUCCEEDS("clWaitForEvents", 1, &event);
    SAME(*pinned, after_slowly(1));
  }
}

static void test_metal(void) {
  library = dlopen("libobjc.A.dylib", RTLD_NOW); // The runtime has loaded it.
  void *device = NULL;
  void *queue = NULL;
  gpucc_stream stream = NULL;
  OK(gpucc_device_native(0, &device, NULL));
  Word pool = CALL("objc_autoreleasePoolPush", 0);
  Word buffer =
      CALL("objc_msgSend", device, CALL("sel_registerName", "newBufferWithLength:options:"), BYTES);
  FAILS(gpucc_wrap(&queue, BYTES + 1, 0, as_pointer(buffer)), GPUCC_ERROR_INVALID_VALUE, "long");
  use_memory(as_pointer(buffer), NULL);
  SAME(*(unsigned *)as_pointer(CALL("objc_msgSend", buffer, CALL("sel_registerName", "contents"))),
       after_slowly(3));
  CALL("objc_msgSend", buffer, CALL("sel_registerName", "release"));
  CALL("objc_autoreleasePoolPop", pool);
  OK(gpucc_stream_native(NULL, &queue));
  FAILS(gpucc_stream_wrap(&stream, 0, queue), GPUCC_ERROR_UNSUPPORTED, "no other library's");
}

static void test_reset_after_fault(void) {
  gpucc_stream stream = NULL;
  void *pooled = NULL;
  OK(gpucc_stream_create(&stream, 0, GPUCC_STREAM_INDEPENDENT));
  OK(gpucc_alloc_async(&pooled, BYTES, stream));
  gpucc_event event = NULL;
  OK(gpucc_event_create(&event, 0, 0));
  OK(fail_launch(one_thread_on(stream)));
  // CUDA may have heard of it already.
  FAILS(gpucc_event_record(event, stream) ?: gpucc_event_sync(event), GPUCC_ERROR_KERNEL_FAULT,
        "'fail'");
  if (strcmp(device_info()->backend, "cuda") == 0) {
    FAILS(gpucc_device_reset(0), GPUCC_ERROR_KERNEL_FAULT, "'fail'", "refuses all further work");
    return;
  }
  OK(gpucc_device_reset(0));
  unsigned *cell = filled(0, sizeof *cell);
  SLOWLY(NULL, cell, cell);
  SAME(value_of(cell), after_slowly(0));
}

int main(void) {
  static unsigned on_host[BYTES / sizeof(unsigned)];
  unsigned *pinned = NULL;
  OK(gpucc_alloc_pinned((void **)&pinned, sizeof *pinned));
  const char *backend = device_info()->backend;
  if (strcmp(backend, "cuda") == 0) {
    test_cuda(pinned);
  } else if (is_on_opencl()) {
    test_opencl(pinned);
  } else if (is_on_metal()) {
    test_metal();
  } else if (is_on_cpu()) {
    use_memory(on_host, NULL);
  }
  if (strcmp(backend, "hip") != 0) { // ROCm 6 ends the process.
    test_reset_after_fault();
  }
}
#endif
