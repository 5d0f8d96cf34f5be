// Stands in for libamdhip64. It ends the program at a call that HIP would refuse or crash on, and
// prints those that matter. It runs no kernel, but one whose name begins with "faults" faults, and
// one that begins with "asserts" also writes a failed assertion to the log.
//
// The environment sets its ROCM (700, for 7.0), AMD_GPUS (1), GFX (gfx942), HOST_ATOMICS (1),
// PEERS (1) and REFUSED_IMAGES (0: how many loads fail).
#include "fatbin/log.h"
#include "runtime/hip/api.h"
#include "tests/runtime/inputs/events.h"
#include "tests/runtime/inputs/memory.h"
#include "tests/runtime/inputs/metadata.h"
#include "tests/runtime/inputs/stand_in.h"

#include <elf.h>

#define DECLARE(Result, name, ...) Result name(__VA_ARGS__);
HIP_FUNCTIONS(DECLARE)

enum { ILLEGAL_ADDRESS = 700, LAUNCH_FAILURE = 719 };
enum { MAX_GPUS = 4, MAX_VARIABLES = 8, PRINTED_BYTES = 16 };
enum { MEMORY_BYTES = 1 << 30, FREE_BYTES = 1 << 29, SHARED_BYTES = 1 << 16 };

static const char DEVICE_MEMORY[] = "device memory";
static const char PINNED_MEMORY[] = "pinned memory";

struct ihipModuleSymbol_t {
  HipModule module;
  const KernelMetadata *metadata;
};

struct ihipModule_t {
  int device;
  const char *image;
  CodeObject object;
  struct ihipModuleSymbol_t *functions;
  struct {
    char name[TEXT_BYTES];
    void *bytes;
  } variables[MAX_VARIABLES];
};

static _Thread_local int current;
static _Thread_local HipResult last_error;
static _Atomic bool is_busy[MAX_GPUS], will_fault[MAX_GPUS];
static _Atomic HipResult fault;
static void *host_memory[MAX_GPUS];

static HipResult fail(HipResult result) {
  last_error = result;
  return result;
}

// The injected result also stands for a fault, but it does not last.
static HipResult begin(const char *function) {
  return is_injected(function) ? fail(LAUNCH_FAILURE) : fault;
}

// ---- Devices ----

HipResult hipRuntimeGetVersion(int *version) {
  BEGIN();
  int rocm = setting("ROCM", 700);
  *version = rocm / 100 * 10000000 + rocm % 100 * 100000 + 42134;
  return hipSuccess;
}

const char *hipGetErrorString(HipResult result) {
  return result == ILLEGAL_ADDRESS ? "an illegal memory access" : "a stand-in's error";
}

HipResult hipGetLastError(void) {
  HipResult result = last_error;
  last_error = hipSuccess;
  return result;
}

HipResult hipGetDeviceCount(int *count) {
  BEGIN();
  *count = setting("AMD_GPUS", 1);
  return *count > 0 ? hipSuccess : hipErrorNoDevice;
}

static void check_device(int device) {
  EXPECT(device >= 0 && device < setting("AMD_GPUS", 1), "there is no GPU %d", device);
}

// The offsets are those of AMD's header, and not taken from the runtime's own declaration.
HipResult hipGetDevicePropertiesR0600(HipProperties *properties, int device) {
  enum { SIZE = 1472, ARCHITECTURE = 1160, STRING_BYTES = 256 };
  BEGIN();
  check_device(device);
  char *bytes = memset(properties, 'x', SIZE);
  const char *processor = getenv("GFX");
  snprintf(bytes, STRING_BYTES, "Stand-in %c", 'A' + device);
  snprintf(bytes + ARCHITECTURE, STRING_BYTES, "%s",
           processor ? processor : "gfx942:sramecc+:xnack-");
  return hipSuccess;
}

static int attribute_value(unsigned attribute) {
  switch (attribute) {
  case hipDeviceAttributeHostNativeAtomicSupported:
    return setting("HOST_ATOMICS", 1);
  case hipDeviceAttributeMultiprocessorCount:
    return 304;
  case hipDeviceAttributeMaxSharedMemoryPerBlock:
    return SHARED_BYTES;
  default:
    return 1024;
  }
}

HipResult hipDeviceGetAttribute(int *value, unsigned attribute, int device) {
  BEGIN();
  check_device(device);
  *value = attribute_value(attribute);
  return hipSuccess;
}

HipResult hipDeviceTotalMem(size_t *bytes, int device) {
  BEGIN();
  check_device(device);
  *bytes = MEMORY_BYTES;
  return hipSuccess;
}

HipResult hipGetDevice(int *device) {
  BEGIN();
  *device = current;
  return hipSuccess;
}

HipResult hipSetDevice(int device) {
  BEGIN();
  check_device(device);
  current = device;
  return hipSuccess;
}

// ROCm 6 ends the process. In ROCm 7 the wait ends, and all later calls fail, on every device.
static HipResult finish_work(void) {
  stream_wait(current);
  is_busy[current] = false;
  if (will_fault[current] && setting("ROCM", 700) < 700) {
    fflush(stdout);
    abort();
  }
  fault = will_fault[current] ? ILLEGAL_ADDRESS : fault;
  return hipSuccess;
}

HipResult hipDeviceSynchronize(void) {
  BEGIN();
  return finish_work();
}

HipResult hipStreamSynchronize(HipStream stream) {
  BEGIN();
  EXPECT(!stream || ((Stream *)stream)->device == current, "the stream is another GPU's");
  return finish_work();
}

HipResult hipDeviceEnablePeerAccess(int peer, UNUSED unsigned flags) {
  BEGIN();
  check_device(peer);
  printf("%d reaches %d\n", current, peer);
  return hipSuccess;
}

RETURNS(HipResult, hipDeviceCanAccessPeer, (*can = setting("PEERS", 1), hipSuccess), int *can,
        UNUSED int device, UNUSED int peer)

// ---- Streams and events ----

// Before ROCm 7, that an event is not ready also becomes the thread's last error.
static HipResult noted(HipResult result) {
  return result == hipSuccess ? result : fail(result);
}

RETURNS(HipResult, hipDeviceGetStreamPriorityRange, (*least = 1, *greatest = -1, hipSuccess),
        int *least, int *greatest)
RETURNS(HipResult, hipStreamCreateWithPriority,
        stream_create((void *)stream, current, flags, priority), HipStream *stream, unsigned flags,
        int priority)
RETURNS(HipResult, hipStreamGetDevice, (*device = ((Stream *)stream)->device, hipSuccess),
        HipStream stream, int *device)
RETURNS(HipResult, hipStreamQuery, noted(stream_poll(current)), UNUSED HipStream stream)
RETURNS(HipResult, hipStreamWaitEvent, stream_follow(stream, current, event), HipStream stream,
        HipEvent event, UNUSED unsigned flags)
RETURNS(HipResult, hipEventSynchronize,
        will_fault[current] ? finish_work() : (event_wait(event), hipSuccess), HipEvent event)
RETURNS(HipResult, hipEventCreateWithFlags, event_create((void *)event, current), HipEvent *event,
        UNUSED unsigned flags)
RETURNS(HipResult, hipEventRecord, noted(event_record(event, current)), HipEvent event,
        UNUSED HipStream stream)
RETURNS(HipResult, hipEventQuery, noted(will_fault[current] ? ILLEGAL_ADDRESS : event_poll(event)),
        HipEvent event)
RETURNS(HipResult, hipEventElapsedTime, noted(event_measure(milliseconds, from, to)),
        float *milliseconds, HipEvent from, HipEvent to)

// These go even if the call fails, because the runtime can do nothing about that.
HipResult hipStreamDestroy(HipStream stream) {
  stream_destroy(stream);
  return begin(__func__);
}

HipResult hipEventDestroy(HipEvent event) {
  event_destroy(event);
  return begin(__func__);
}

// ---- Memory ----

HipResult hipMemGetInfo(size_t *unused, size_t *total) {
  BEGIN();
  *unused = FREE_BYTES;
  *total = MEMORY_BYTES;
  return hipSuccess;
}

static char *on_host(const void *pointer) {
  return unmarked((uintptr_t)pointer, AMD_MARK);
}

HipResult hipMalloc(void **pointer, size_t bytes) {
  BEGIN();
  if (blocks_total(DEVICE_MEMORY) + bytes > FREE_BYTES) {
    return fail(hipErrorOutOfMemory);
  }
  *pointer = marked(block_allocate(DEVICE_MEMORY, bytes), AMD_MARK);
  return hipSuccess;
}

RETURNS(HipResult, hipMallocManaged, (*pointer = block_allocate(DEVICE_MEMORY, bytes), hipSuccess),
        void **pointer, size_t bytes, UNUSED unsigned flags)
RETURNS(HipResult, hipFree, (block_free(DEVICE_MEMORY, on_host(pointer)), hipSuccess),
        void *pointer)
RETURNS(HipResult, hipHostFree, (block_free(PINNED_MEMORY, pointer), hipSuccess), void *pointer)
RETURNS(HipResult, hipMemGetAddressRange,
        (*start = NULL, *bytes = 0,
         block_exists(on_host(pointer)) ? hipSuccess : fail(hipErrorNotFound)),
        void **start, size_t *bytes, void *pointer)

HipResult hipHostMalloc(void **pointer, size_t bytes, unsigned flags) {
  BEGIN();
  *pointer = block_allocate(PINNED_MEMORY, bytes);
  if (flags != (hipHostMallocPortable | hipHostMallocMapped)) {
    EXPECT(flags == (setting("HOST_ATOMICS", 1) ? hipHostMallocCoherent : hipHostMallocNonCoherent),
           "atomics on host memory with flags %#x would be lost or late", flags);
    host_memory[current] = memset(*pointer, 0xa5, bytes);
  }
  return hipSuccess;
}

HipResult hipMemcpyAsync(void *to, const void *from, size_t bytes, unsigned kind,
                         HipStream stream) {
  BEGIN();
  SAME(kind, hipMemcpyDefault);
  stream_use(stream, current);
  printf("hip copies %zu on %d\n", bytes, current);
  stream_copy(current, bytes);
  if (to != from) {
    memcpy(on_host(to), on_host(from), bytes);
  }
  return hipSuccess;
}

HipResult hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                           size_t width, size_t height, unsigned kind, HipStream stream) {
  BEGIN();
  EXPECT(kind == hipMemcpyDefault && width <= to_pitch && width <= from_pitch, "a pitch is wrong");
  stream_use(stream, current);
  printf("copy %zux%zux1 on %d\n", width, height, current);
  for (size_t row = 0; row < height; row++) {
    memcpy(on_host(to) + row * to_pitch, on_host(from) + row * from_pitch, width);
  }
  return hipSuccess;
}

#define SETS(name, Unit)                                                                           \
  HipResult name(void *to, Unit unit, size_t count, HipStream stream) {                            \
    BEGIN();                                                                                       \
    stream_use(stream, current);                                                                   \
    printf("set %zu of %zu bytes\n", count, sizeof unit);                                          \
    set_units(on_host(to), &unit, sizeof unit, count);                                             \
    return hipSuccess;                                                                             \
  }
SETS(hipMemsetD8Async, unsigned char)
SETS(hipMemsetD16Async, unsigned short)
SETS(hipMemsetD32Async, int)

// ---- Modules ----

static size_t image_size(const Elf64_Ehdr *header) {
  return header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
}

// The metadata names the target in full, as in amdgcn-amd-amdhsa--gfx942.
static void print_load(const char *image, size_t size) {
  static const char PREFIX[] = "amdhsa--";
  const char *target = memmem(image, size, PREFIX, strlen(PREFIX));
  EXPECT(target, "the image names no target");
  target += strlen(PREFIX);
  int length = (int)strspn(target, "abcdefghijklmnopqrstuvwxyz0123456789-");
  printf("load on %d: %.*s\n", current, length, target);
}

HipResult hipModuleLoadData(HipModule *module, const void *image) {
  static int loads;
  BEGIN();
  size_t size = image_size(image);
  print_load(image, size);
  if (++loads <= setting("REFUSED_IMAGES", 0)) {
    return fail(setting("ROCM", 700) < 700 ? hipErrorNoBinaryForGpu : hipErrorInvalidImage);
  }
  *module = calloc(1, sizeof **module);
  EXPECT(*module, "out of memory");
  **module = (struct ihipModule_t){current, image, code_object_read(image, size), NULL, {}};
  (*module)->functions = calloc((*module)->object.kernel_count, sizeof *(*module)->functions);
  count_object("module", 1);
  return hipSuccess;
}

static void check_module(HipModule module) {
  EXPECT(module->device == current, "a module of GPU %d is used on %d", module->device, current);
  EXPECT(memcmp(module->image, ELFMAG, SELFMAG) == 0, "the image has not been kept");
}

HipResult hipModuleUnload(HipModule module) {
  BEGIN();
  check_module(module);
  EXPECT(!is_busy[current], "a module is unloaded while kernels run");
  printf("unload on %d\n", current);
  for (int i = 0; i < MAX_VARIABLES; i++) {
    free(module->variables[i].bytes);
  }
  code_object_release(&module->object);
  free(module->functions);
  free(module);
  count_object("module", -1);
  return hipSuccess;
}

HipResult hipModuleGetFunction(HipFunction *function, HipModule module, const char *name) {
  BEGIN();
  check_module(module);
  const KernelMetadata *metadata = code_object_kernel(&module->object, name);
  if (!metadata) {
    return fail(hipErrorNotFound);
  }
  *function = &module->functions[metadata - module->object.kernels];
  **function = (struct ihipModuleSymbol_t){module, metadata};
  return hipSuccess;
}

static void *variable_bytes(HipModule module, const char *name, size_t size) {
  int i = 0;
  while (module->variables[i].bytes && strcmp(module->variables[i].name, name) != 0) {
    EXPECT(++i < MAX_VARIABLES, "too many variables");
  }
  if (!module->variables[i].bytes) {
    snprintf(module->variables[i].name, TEXT_BYTES, "%s", name);
    module->variables[i].bytes = calloc(1, size);
  }
  return module->variables[i].bytes;
}

HipResult hipModuleGetGlobal(void **address, size_t *bytes, HipModule module, const char *name) {
  BEGIN();
  check_module(module);
  *bytes = code_object_variable(&module->object, name);
  if (*bytes == 0) {
    return fail(hipErrorNotFound);
  }
  *address = marked(variable_bytes(module, name, *bytes), AMD_MARK);
  return hipSuccess;
}

HipResult hipFuncGetAttribute(int *value, unsigned attribute, HipFunction function) {
  BEGIN();
  check_module(function->module);
  switch (attribute) {
  case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    *value = (int)function->metadata->max_block_threads;
    return hipSuccess;
  case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
    *value = (int)function->metadata->shared_bytes;
    return hipSuccess;
  default:
    return fail(hipErrorInvalidValue);
  }
}

// ---- Launches ----

RETURNS(HipResult, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
        (*count = resident_blocks(threads, shared_bytes), hipSuccess), int *count,
        UNUSED HipFunction function, int threads, size_t shared_bytes)

// HIP reads as many bytes of each argument as the metadata says. The last few are shown.
static void print_arguments(const KernelMetadata *kernel, void **arguments) {
  for (size_t i = 0; i < kernel->explicit_count; i++) {
    const ArgumentMetadata *argument = &kernel->arguments[i];
    printf(" %zu:", argument->offset);
    size_t first = argument->size > PRINTED_BYTES ? argument->size - PRINTED_BYTES : 0;
    for (size_t byte = first; byte < argument->size; byte++) {
      printf("%02x", ((const unsigned char *)arguments[i])[byte]);
    }
  }
  printf("\n");
}

static bool begins_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static void fail_assertion(HipModule module) {
  Log *log = *(Log **)variable_bytes(module, LOG_SYMBOL, sizeof(Log *));
  EXPECT(log && log == host_memory[current], "the GPU cannot reach the log");
  EXPECT(log->used_words == 0 && log->assertion_state == LOG_NO_ASSERTION, "the log is not empty");
  snprintf(log->assertion, sizeof log->assertion, "a stand-in's assertion failed");
  log->assertion_state = LOG_ASSERTION_WRITTEN;
}

HipResult hipModuleLaunchKernel(HipFunction function, unsigned grid_x, unsigned grid_y,
                                unsigned grid_z, unsigned block_x, unsigned block_y,
                                unsigned block_z, unsigned shared_bytes, HipStream stream,
                                void **arguments, void **extra) {
  BEGIN();
  check_module(function->module);
  const KernelMetadata *kernel = function->metadata;
  EXPECT(!extra, "only an array of arguments is expected");
  EXPECT(grid_x && grid_y && grid_z && block_x && block_y && block_z, "a size is zero");
  EXPECT((uint64_t)grid_x * block_x <= UINT32_MAX, "the grid has too many threads");
  EXPECT((size_t)block_x * block_y * block_z <= kernel->max_block_threads, "the block is too big");
  EXPECT(kernel->shared_bytes + shared_bytes <= SHARED_BYTES, "too much shared memory");
  stream_use(stream, current);
  printf("launch on %d: %s %ux%ux%u %ux%ux%u %u", current, kernel->name, grid_x, grid_y, grid_z,
         block_x, block_y, block_z, shared_bytes);
  print_arguments(kernel, arguments);
  bool asserts = begins_with(kernel->name, "asserts");
  if (asserts) {
    fail_assertion(function->module);
  }
  stream_launch(current, grid_x, grid_y, grid_z);
  is_busy[current] = true;
  will_fault[current] |= asserts || begins_with(kernel->name, "faults");
  return hipSuccess;
}
