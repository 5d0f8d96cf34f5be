// Stands in for the ICD loader and its drivers, to play the devices that no machine at hand has. It
// aborts at any call that breaks OpenCL's rules, keeps the host out of device memory, and does
// queued work as late as it may. It runs no SPIR-V, but knows the kernels of opencl.test by name.
//
// DEVICES   names rows of MODELS, each of which gets a platform
// ANSWER    is HEX=VALUE, and replaces the answer to that question about a device
// WITHOUT   is an extension that no device has
// BUILD_LOG makes builds from SPIR-V fail, with that log
// WARNING   is printed as the drivers start
// REFUSE    is the call that refuses binaries
#define CL_TARGET_OPENCL_VERSION 300
#include "fatbin/log.h"
#include "fatbin/spirv_image.h"
#include "tests/runtime/inputs/injection.h"
#include "tests/runtime/inputs/timeline.h"

#include <CL/cl_ext.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define REQUIRE(condition) ((condition) ? (void)0 : complain(__func__, #condition))
#define LENGTH(array) (sizeof(array) / sizeof(*(array)))
#define EVENTS cl_uint count, const cl_event *events, cl_event *event
#define ANSWER size_t room, void *answer, size_t *size
#define FAILURE CL_OUT_OF_RESOURCES
#define MAY_FAIL()                                                                                 \
  if (is_injected(__func__)) {                                                                     \
    return FAILURE;                                                                                \
  }
#define MAY_FAIL_TO_CREATE()                                                                       \
  *result = is_injected(__func__) ? FAILURE : CL_SUCCESS;                                          \
  if (*result != CL_SUCCESS) {                                                                     \
    return NULL;                                                                                   \
  }

enum { PAGE = 4096, MAX_ALLOCATIONS = 64, MAX_PARAMETERS = 80, MAX_COMMANDS = 8192 };
enum { UNRESTRICTED_SIZE = 1 << 23, LARGE_WORDS = 1001 };
static const cl_ulong MAX_ALLOCATION = 4UL << 30;

// A platform, its device and its context are all one of these.
typedef struct {
  const char *name, *platform;
  cl_device_type type;
  cl_uint vendor;
  bool has_usm, has_host_atomics, has_double;
} Model;

static const Model MODELS[] = {
    {"integrated", "Intel(R) OpenCL Graphics", CL_DEVICE_TYPE_GPU, 0x8086, true, true, true},
    {"discrete", "Intel(R) OpenCL Graphics", CL_DEVICE_TYPE_GPU, 0x8086, true, false, false},
    {"svm", "Another", CL_DEVICE_TYPE_GPU, 1, false, false, true},
    {"nvidia", "Another", CL_DEVICE_TYPE_GPU, 0x10de, false, false, true},
    {"amd", "Another", CL_DEVICE_TYPE_GPU, 0x1002, false, false, true},
    {"processor", "Intel(R) OpenCL", CL_DEVICE_TYPE_CPU, 0x8086, true, true, true},
    {"pocl", "Portable Computing Language", CL_DEVICE_TYPE_CPU, 2, true, true, true},
    {"broken", "Broken", 0, 0, false, false, false},
};

typedef enum { FREE, DEVICE_USM, HOST_USM, SHARED_USM, SVM } Kind;

// All queues do their work in the order in which it has come.
typedef struct {
  const Model *owner;
  cl_command_queue_properties properties;
  int references;
} Queue;

typedef struct {
  const Model *owner;
  char *start;
  size_t size;
  Kind kind;
  bool is_mapped;
} Allocation;

typedef struct {
  const Model *owner;
  bool is_binary, is_built;
  size_t spirv_size;
} Program;

typedef struct {
  void *starts[MAX_ALLOCATIONS];
  size_t count;
} Declaration;

typedef struct {
  const Model *owner;
  char name[64];
  size_t local_bytes, word_count;
  uint64_t words[MAX_PARAMETERS];
  Declaration svm, usm;
  bool reaches_all[SVM + 1]; // of each Kind
} Kernel;

// A launch, or with `bytes` a copy, or with `unit_bytes` too a fill.
typedef struct {
  const Model *owner;
  Kernel kernel;
  void *to;
  const void *from;
  size_t bytes, unit_bytes;
  uint32_t unit;
} Command;

typedef struct {
  int64_t queued, start, end;
  bool has_times;
  _Atomic int references;
} Event;

static Allocation allocations[MAX_ALLOCATIONS];
static Command commands[MAX_COMMANDS];
static size_t command_count;
static Timeline timeline = {.origin = FAR_ORIGIN};

static _Noreturn void complain(const char *function, const char *condition) {
  fprintf(stderr, "stand-in: %s needs %s\n", function, condition);
  abort();
}

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

// ---- Platforms and devices ----

static cl_int give(const void *value, size_t value_size, ANSWER) {
  if (answer && room < value_size) {
    return CL_INVALID_VALUE;
  }
  if (answer) {
    memcpy(answer, value, value_size);
  }
  if (size) {
    *size = value_size;
  }
  return CL_SUCCESS;
}

static cl_int give_text(const char *text, ANSWER) {
  return give(text, strlen(text) + 1, room, answer, size);
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  MAY_FAIL()
  signal(SIGUSR1, SIG_IGN); // as a driver's LLVM takes it over
  fputs(setting("WARNING"), stderr);
  *count = 0;
  for (const char *rest = setting("DEVICES"); *rest; rest += strcspn(rest, ","), rest += !!*rest) {
    for (const Model *model = MODELS; model < MODELS + LENGTH(MODELS); model++) {
      if (strncmp(rest, model->name, strlen(model->name)) == 0 && *count < room) {
        platforms[(*count)++] = (cl_platform_id)model;
      }
    }
  }
  return *count > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info question, ANSWER) {
  MAY_FAIL()
  REQUIRE(question == CL_PLATFORM_NAME);
  return give_text(((const Model *)platform)->platform, room, answer, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type types, cl_uint room,
                      cl_device_id *devices, cl_uint *count) {
  MAY_FAIL()
  *devices = (cl_device_id)platform;
  *count = 1;
  return ((const Model *)platform)->type & types ? CL_SUCCESS : FAILURE;
}

static const char *extensions(const Model *model) {
  static char list[256];
  snprintf(list, sizeof list,
           "cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroup_ballot  "
           "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
           "cl_intel_required_subgroup_size %s",
           model->has_usm ? "cl_intel_unified_shared_memory " : "");
  char *unwanted = strstr(list, setting("WITHOUT"));
  if (unwanted) {
    memset(unwanted, ' ', strlen(setting("WITHOUT")));
  }
  return list;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info question, ANSWER) {
  MAY_FAIL()
  const Model *model = (const Model *)device;
  const struct {
    cl_device_info question;
    size_t width;
    cl_ulong numbers[3];
    const char *text;
  } answers[] = {
      {CL_DEVICE_NAME, .text = model->name},
      {CL_DEVICE_VERSION, .text = "OpenCL 3.0 stand-in"},
      {CL_DRIVER_VERSION, .text = "1"},
      {CL_DEVICE_IL_VERSION, .text = "SPIR-V_1.3 SPIR-V_1.2 "},
      {CL_DEVICE_EXTENSIONS, .text = extensions(model)},
      {CL_DEVICE_TYPE, 8, .numbers = {model->type}},
      {CL_DEVICE_VENDOR_ID, 4, .numbers = {model->vendor}},
      {CL_DEVICE_AVAILABLE, 4, .numbers = {true}},
      {CL_DEVICE_COMPILER_AVAILABLE, 4, .numbers = {true}},
      {CL_DEVICE_ENDIAN_LITTLE, 4, .numbers = {true}},
      {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 4, .numbers = {true}},
      {CL_DEVICE_ADDRESS_BITS, 4, .numbers = {64}},
      {CL_DEVICE_MAX_COMPUTE_UNITS, 4, .numbers = {96}},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, 8, .numbers = {512}},
      {CL_DEVICE_MAX_WORK_ITEM_SIZES, 24, .numbers = {512, 512, 512}},
      {CL_DEVICE_SUB_GROUP_SIZES_INTEL, 16, .numbers = {32, 16}},
      {CL_DEVICE_GLOBAL_MEM_SIZE, 8, .numbers = {4 * MAX_ALLOCATION}},
      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8, .numbers = {MAX_ALLOCATION}},
      {CL_DEVICE_LOCAL_MEM_SIZE, 8, .numbers = {65536}},
      {CL_DEVICE_SINGLE_FP_CONFIG, 8, .numbers = {model->has_double ? 0xbf : 0x3f}},
      {CL_DEVICE_DOUBLE_FP_CONFIG, 8, .numbers = {model->has_double ? 0x3f : 0}},
      {CL_DEVICE_SVM_CAPABILITIES, 8, .numbers = {CL_DEVICE_SVM_COARSE_GRAIN_BUFFER}},
      {CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, 8, .numbers = {3}},
      {CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 8, .numbers = {3}},
      {CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 8, .numbers = {model->has_host_atomics ? 3 : 1}},
  };
  char *rest = NULL;
  const char *other = strtoul(setting("ANSWER"), &rest, 16) == question ? rest + 1 : NULL;
  for (size_t i = 0; i < LENGTH(answers); i++) {
    if (answers[i].question == question && answers[i].text) {
      return give_text(other ? other : answers[i].text, room, answer, size);
    }
    if (answers[i].question == question) {
      const cl_ulong others[3] = {other ? strtoul(other, NULL, 10) : 0};
      return give(other ? others : answers[i].numbers, answers[i].width, room, answer, size);
    }
  }
  return CL_INVALID_VALUE;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *result) {
  MAY_FAIL_TO_CREATE()
  REQUIRE(count == 1 && properties[0] == CL_CONTEXT_PLATFORM &&
          properties[1] == (cl_context_properties)*devices && properties[2] == 0);
  printf("context on %s\n", ((const Model *)*devices)->name);
  count_object("context", 1);
  return (cl_context)*devices;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *result) {
  MAY_FAIL_TO_CREATE()
  REQUIRE((void *)context == device);
  REQUIRE(!properties || (properties[0] == CL_QUEUE_PROPERTIES && properties[2] == 0));
  Queue *queue = malloc(sizeof *queue);
  REQUIRE(queue);
  *queue = (Queue){(const Model *)device, properties ? properties[1] : 0, 1};
  count_object("queue", 1);
  return (cl_command_queue)queue;
}

static const Model *owner_of(cl_command_queue queue) {
  return ((const Queue *)queue)->owner;
}

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info question, ANSWER) {
  MAY_FAIL()
  const Queue *queue = (const Queue *)handle;
  REQUIRE(question == CL_QUEUE_CONTEXT || question == CL_QUEUE_PROPERTIES);
  return question == CL_QUEUE_CONTEXT
             ? give((const void *)&queue->owner, sizeof(cl_context), room, answer, size)
             : give(&queue->properties, sizeof queue->properties, room, answer, size);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  MAY_FAIL()
  ((Queue *)queue)->references++;
  count_object("queue", 1);
  return CL_SUCCESS;
}

// The queue goes even if the call fails, because the runtime can do nothing about that.
cl_int clReleaseCommandQueue(cl_command_queue queue) {
  if (--((Queue *)queue)->references == 0) {
    free(queue);
  }
  count_object("queue", -1);
  MAY_FAIL()
  return CL_SUCCESS;
}

// ---- Memory ----

static Allocation *find(const void *address) {
  for (Allocation *known = allocations; known < allocations + MAX_ALLOCATIONS; known++) {
    if (known->kind != FREE && (uintptr_t)address - (uintptr_t)known->start < known->size) {
      return known;
    }
  }
  return NULL;
}

static char *first_page(const Allocation *allocation) {
  return allocation->start - (uintptr_t)allocation->start % PAGE;
}

static void protect(bool is_device_at_work) {
  for (Allocation *known = allocations; known < allocations + MAX_ALLOCATIONS; known++) {
    bool is_open = is_device_at_work || known->is_mapped || known->kind == HOST_USM ||
                   known->kind == SHARED_USM;
    if (known->kind != FREE) {
      mprotect(first_page(known), known->size + PAGE, is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
    }
  }
}

// It starts as garbage. SVM has only the alignment that OpenCL promises.
static void *allocate(cl_context context, Kind kind, size_t size, cl_ulong flags,
                      cl_uint alignment) {
  const Model *owner = (const Model *)context;
  REQUIRE(size > 0 && alignment <= sizeof(cl_long16) && (kind == SVM || owner->has_usm));
  REQUIRE((size > MAX_ALLOCATION) == !!(flags & UNRESTRICTED_SIZE));
  REQUIRE(size <= MAX_ALLOCATION || (owner->vendor == 0x8086 && owner->type == CL_DEVICE_TYPE_GPU));
  Allocation *slot = allocations;
  while (slot->kind != FREE) {
    REQUIRE(++slot < allocations + MAX_ALLOCATIONS);
  }
  char *pages = mmap(NULL, size + PAGE, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  *slot = (Allocation){owner, pages + (kind == SVM ? sizeof(cl_long16) : 0), size, kind, false};
  memset(slot->start, 0xa5, size < MAX_ALLOCATION ? size : 0);
  protect(false);
  count_object("device memory", 1);
  return slot->start;
}

static void release(cl_context context, void *start, Kind kind) {
  Allocation *allocation = find(start);
  REQUIRE(allocation && allocation->start == start && (allocation->kind == SVM) == (kind == SVM) &&
          allocation->owner == (const Model *)context);
  munmap(first_page(allocation), allocation->size + PAGE);
  allocation->kind = FREE;
  count_object("device memory", -1);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  REQUIRE((flags & ~UNRESTRICTED_SIZE) == CL_MEM_READ_WRITE);
  return is_injected(__func__) ? NULL : allocate(context, SVM, size, flags, alignment);
}

void clSVMFree(cl_context context, void *start) {
  release(context, start, SVM);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *result) {
  MAY_FAIL_TO_CREATE()
  REQUIRE(!properties || (properties[0] == CL_MEM_FLAGS && properties[2] == 0));
  return allocate(context, DEVICE_USM, size, properties ? properties[1] : 0, alignment);
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
                          size_t size, cl_uint alignment, cl_int *result) {
  MAY_FAIL_TO_CREATE()
  return allocate(context, HOST_USM, size, 0, alignment);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *result) {
  MAY_FAIL_TO_CREATE()
  return allocate(context, SHARED_USM, size, 0, alignment);
}

cl_int clMemFreeINTEL(cl_context context, void *start) {
  MAY_FAIL()
  release(context, start, DEVICE_USM);
  return CL_SUCCESS;
}

// ---- What the kernels do ----

static void *reach(const Kernel *kernel, uint64_t address) {
  const Allocation *allocation = find((void *)address);
  REQUIRE(allocation && allocation->owner == kernel->owner && !allocation->is_mapped);
  const Declaration *declared = allocation->kind == SVM ? &kernel->svm : &kernel->usm;
  bool is_declared = kernel->reaches_all[allocation->kind];
  for (size_t i = 0; i < declared->count; i++) {
    is_declared |= declared->starts[i] == allocation->start;
  }
  REQUIRE(is_declared);
  return (void *)address;
}

// The log's address is somewhere in the data.
static void drop_a_printf(const Kernel *kernel, const uint64_t *data) {
  const Allocation *block = find(data);
  const Allocation *found = NULL;
  for (; !found || found == block; data++) {
    REQUIRE(find(data) == block);
    found = find((void *)*data);
  }
  REQUIRE(found->kind != HOST_USM || kernel->owner->has_host_atomics);
  ((Log *)reach(kernel, data[-1]))->dropped[0]++;
}

static void run(const Kernel *kernel) {
  SpirvLaunch launch;
  memcpy(&launch, kernel->words, sizeof launch);
  const uint64_t *words = kernel->words + sizeof launch / sizeof *words;
  size_t count = kernel->word_count - sizeof launch / sizeof *words;
  if (strstr(kernel->name, "large")) {
    REQUIRE(count == 1);
    words = reach(kernel, words[0]);
    count = LARGE_WORDS;
  }
  if (strstr(kernel->name, "add")) {
    *(uint64_t *)reach(kernel, words[0]) += words[count - 1];
  } else if (strstr(kernel->name, "trap") && words[0] != 0) {
    *(uint32_t *)reach(kernel, launch.fault) = 1;
  } else if (strstr(kernel->name, "talk")) {
    drop_a_printf(kernel, reach(kernel, launch.data));
  }
}

// ---- Queues ----

static void check_side(const Model *owner, const char *address, size_t bytes) {
  const Allocation *allocation = find(address);
  REQUIRE(!allocation || ((allocation->owner == owner || allocation->kind == HOST_USM) &&
                          find(address + bytes - 1) == allocation));
}

static void finish(void) {
  timeline_wait(&timeline, timeline.busy_until);
  protect(true);
  for (const Command *command = commands; command < commands + command_count; command++) {
    if (command->bytes == 0) {
      run(&command->kernel);
    } else if (command->unit_bytes > 0) {
      for (size_t done = 0; done < command->bytes; done += command->unit_bytes) {
        memcpy((char *)command->to + done, &command->unit, command->unit_bytes);
      }
    } else {
      check_side(command->owner, command->to, command->bytes);
      check_side(command->owner, command->from, command->bytes);
      memcpy(command->to, command->from, command->bytes);
    }
  }
  command_count = 0;
  protect(false);
}

static void schedule(cl_command_queue queue, size_t groups, size_t bytes, cl_event *event) {
  Event times = {.queued = timeline_now(&timeline), .references = 1};
  times.has_times = ((const Queue *)queue)->properties & CL_QUEUE_PROFILING_ENABLE;
  times.start = timeline_next(&timeline);
  times.end = groups > 0 ? timeline_launch(&timeline, groups) : timeline_copy(&timeline, bytes);
  if (event) {
    Event *kept = malloc(sizeof *kept);
    REQUIRE(kept);
    *kept = times;
    *event = (cl_event)kept;
    count_object("event", 1);
  }
}

static cl_int enqueue(cl_command_queue queue, Command command, size_t groups, bool blocks,
                      cl_event *event) {
  schedule(queue, groups, command.bytes, event);
  REQUIRE(command_count < MAX_COMMANDS);
  commands[command_count++] = command;
  if (blocks) {
    finish();
  }
  return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue queue) {
  MAY_FAIL()
  return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
  MAY_FAIL()
  finish();
  return CL_SUCCESS;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                          size_t bytes, EVENTS) {
  MAY_FAIL()
  REQUIRE(bytes > 0);
  return enqueue(queue, (Command){owner_of(queue), .to = to, .from = from, .bytes = bytes}, 0,
                 blocks, event);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                            size_t bytes, EVENTS) {
  MAY_FAIL()
  return clEnqueueSVMMemcpy(queue, blocks, to, from, bytes, count, events, event);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *unit, size_t unit_bytes,
                           size_t bytes, EVENTS) {
  MAY_FAIL()
  Command command = {owner_of(queue), .to = to, .bytes = bytes, .unit_bytes = unit_bytes};
  REQUIRE(find(to) && find(to)->owner == command.owner && find((char *)to + bytes - 1) == find(to));
  REQUIRE(unit_bytes <= sizeof command.unit && ((uintptr_t)to | bytes) % unit_bytes == 0);
  memcpy(&command.unit, unit, unit_bytes);
  return enqueue(queue, command, 0, false, event);
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void *to, const void *unit, size_t unit_bytes,
                             size_t bytes, EVENTS) {
  MAY_FAIL()
  return clEnqueueSVMMemFill(queue, to, unit, unit_bytes, bytes, count, events, event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS) {
  MAY_FAIL()
  schedule(queue, 0, 0, event);
  return CL_SUCCESS;
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENTS) {
  MAY_FAIL()
  REQUIRE(count == 1 && ((const Event *)*events)->references > 0 && !event);
  return CL_SUCCESS;
}

static cl_int set_mapped(void *start, bool is_mapped) {
  finish();
  Allocation *allocation = find(start);
  REQUIRE(allocation && allocation->kind == SVM && allocation->is_mapped != is_mapped);
  allocation->is_mapped = is_mapped;
  protect(false);
  return CL_SUCCESS;
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *start,
                       size_t bytes, EVENTS) {
  MAY_FAIL()
  REQUIRE(blocks && flags == (CL_MAP_READ | CL_MAP_WRITE) && bytes == find(start)->size);
  return set_mapped(start, true);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *start, EVENTS) {
  MAY_FAIL()
  return set_mapped(start, false);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
#define OFFER(function)                                                                            \
  if (strcmp(name, #function) == 0) {                                                              \
    return is_injected(__func__) ? NULL : (void *)function;                                        \
  }
  OFFER(clDeviceMemAllocINTEL)
  OFFER(clHostMemAllocINTEL)
  OFFER(clSharedMemAllocINTEL)
  OFFER(clEnqueueMemFillINTEL)
  OFFER(clMemFreeINTEL)
  OFFER(clEnqueueMemcpyINTEL)
  return NULL;
}

// ---- Events ----

static bool is_complete(cl_event event) {
  return timeline_now(&timeline) >= ((const Event *)event)->end;
}

cl_int clGetEventInfo(cl_event event, cl_event_info question, ANSWER) {
  MAY_FAIL()
  REQUIRE(question == CL_EVENT_COMMAND_EXECUTION_STATUS);
  cl_int status = is_complete(event) ? CL_COMPLETE : CL_RUNNING;
  if (timeline_now(&timeline) >= timeline.busy_until) {
    finish();
  }
  return give(&status, sizeof status, room, answer, size);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info question, ANSWER) {
  MAY_FAIL()
  const Event *times = (const Event *)event;
  const int64_t answers[] = {times->queued, times->queued, times->start, times->end};
  REQUIRE(question >= CL_PROFILING_COMMAND_QUEUED && question <= CL_PROFILING_COMMAND_END);
  return times->has_times && is_complete(event)
             ? give(&answers[question - CL_PROFILING_COMMAND_QUEUED], sizeof(cl_ulong), room,
                    answer, size)
             : CL_PROFILING_INFO_NOT_AVAILABLE;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
  MAY_FAIL()
  finish();
  return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
  MAY_FAIL()
  ((Event *)event)->references++;
  count_object("event", 1);
  return CL_SUCCESS;
}

// The event goes even if the call fails, because the runtime can do nothing about that.
cl_int clReleaseEvent(cl_event event) {
  if (--((Event *)event)->references == 0) {
    free(event);
  }
  count_object("event", -1);
  MAY_FAIL()
  return CL_SUCCESS;
}

// ---- Programs and kernels ----

// Each has a page of its own, so that a use after its release faults.
static void *create(const void *value, size_t size) {
  void *object = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(object != MAP_FAILED);
  count_object("program or kernel", 1);
  return memcpy(object, value, size);
}

static cl_int destroy(void *object, size_t size) {
  count_object("program or kernel", -1);
  REQUIRE(object && mprotect(object, size, PROT_NONE) == 0);
  return CL_SUCCESS;
}

cl_program clCreateProgramWithIL(cl_context context, const void *spirv, size_t size,
                                 cl_int *result) {
  MAY_FAIL_TO_CREATE()
  REQUIRE(size % 4 == 0 && memcmp(spirv, "\x03\x02\x23\x07", 4) == 0);
  return create(&(Program){(const Model *)context, .spirv_size = size}, sizeof(Program));
}

// A binary is the size of its SPIR-V.
cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *result) {
  MAY_FAIL_TO_CREATE()
  Program program = {(const Model *)context, .is_binary = true};
  REQUIRE(count == 1 && *sizes == sizeof program.spirv_size);
  memcpy(&program.spirv_size, *binaries, *sizes);
  *result = strcmp(setting("REFUSE"), __func__) == 0 ? CL_INVALID_BINARY : CL_SUCCESS;
  return *result == CL_SUCCESS ? create(&program, sizeof program) : NULL;
}

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  MAY_FAIL()
  Program *program = (Program *)handle;
  if (program->is_binary ? strcmp(setting("REFUSE"), __func__) == 0 : *setting("BUILD_LOG")) {
    return CL_BUILD_PROGRAM_FAILURE;
  }
  printf("build %zu bytes from %s with '%s'\n", program->spirv_size,
         program->is_binary ? "a binary" : "SPIR-V", options);
  program->is_built = true;
  return CL_SUCCESS;
}

cl_int clGetProgramInfo(cl_program handle, cl_program_info question, ANSWER) {
  MAY_FAIL()
  const Program *program = (const Program *)handle;
  REQUIRE(program->is_built && room == sizeof(void *));
  if (question == CL_PROGRAM_BINARY_SIZES) {
    return give(&(size_t){sizeof program->spirv_size}, sizeof(size_t), room, answer, size);
  }
  REQUIRE(question == CL_PROGRAM_BINARIES);
  memcpy(*(void **)answer, &program->spirv_size, sizeof program->spirv_size);
  return CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info question, ANSWER) {
  MAY_FAIL()
  REQUIRE(question == CL_PROGRAM_BUILD_LOG);
  return give_text(setting("BUILD_LOG"), room, answer, size);
}

cl_int clReleaseProgram(cl_program program) {
  MAY_FAIL()
  return destroy(program, sizeof(Program));
}

cl_kernel clCreateKernel(cl_program handle, const char *name, cl_int *result) {
  MAY_FAIL_TO_CREATE()
  const Program *program = (const Program *)handle;
  REQUIRE(program->is_built);
  Kernel kernel = {.owner = program->owner};
  snprintf(kernel.name, sizeof kernel.name, "%s", name);
  return create(&kernel, sizeof kernel);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info question, ANSWER) {
  MAY_FAIL()
  REQUIRE(question == CL_KERNEL_WORK_GROUP_SIZE || question == CL_KERNEL_LOCAL_MEM_SIZE);
  cl_ulong value = question == CL_KERNEL_WORK_GROUP_SIZE ? 256 : 64;
  return give(&value, sizeof value, room, answer, size);
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value) {
  MAY_FAIL()
  Kernel *kernel = (Kernel *)handle;
  if (index == 0) {
    REQUIRE(!value && size > 0);
    kernel->local_bytes = size;
  } else {
    REQUIRE(index <= MAX_PARAMETERS && index <= kernel->word_count + 1 && size == sizeof(uint64_t));
    memcpy(&kernel->words[index - 1], value, size);
    kernel->word_count += index > kernel->word_count;
  }
  return CL_SUCCESS;
}

static Kind kind_allowed_by(cl_kernel_exec_info what) {
  switch (what) {
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    return HOST_USM;
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    return SHARED_USM;
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    return DEVICE_USM;
  default:
    return FREE;
  }
}

cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info what, size_t size,
                           const void *value) {
  MAY_FAIL()
  Kernel *kernel = (Kernel *)handle;
  Kind allowed = kind_allowed_by(what);
  if (allowed != FREE) {
    REQUIRE(kernel->owner->has_usm && size == sizeof(cl_bool));
    // On Intel's GPUs these alone reach nothing.
    kernel->reaches_all[allowed] =
        *(const cl_bool *)value && kernel->owner->type == CL_DEVICE_TYPE_CPU;
    return CL_SUCCESS;
  }
  Declaration *declared = what == CL_KERNEL_EXEC_INFO_SVM_PTRS ? &kernel->svm : &kernel->usm;
  REQUIRE(declared == &kernel->svm || what == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL);
  REQUIRE(size > 0 && size <= sizeof declared->starts);
  memcpy((void *)declared->starts, value, size);
  declared->count = size / sizeof(void *);
  return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel) {
  MAY_FAIL()
  return destroy(kernel, sizeof(Kernel));
}

static void check_declaration(const Declaration *declared, bool is_svm) {
  for (size_t i = 0; i < declared->count; i++) {
    const Allocation *allocation = find(declared->starts[i]);
    REQUIRE(allocation && (allocation->kind == SVM) == is_svm);
  }
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                              const size_t *offsets, const size_t *global, const size_t *local,
                              EVENTS) {
  MAY_FAIL()
  const Kernel *kernel = (const Kernel *)handle;
  REQUIRE(kernel->owner == owner_of(queue) && dimensions == 3 && !offsets);
  REQUIRE(global[0] % local[0] == 0 && local[1] == 1 && local[2] == 1);
  check_declaration(&kernel->svm, true);
  check_declaration(&kernel->usm, false);
  if (strstr(kernel->name, "show")) {
    SpirvLaunch launch;
    memcpy(&launch, kernel->words, sizeof launch);
    printf("launch %zux%zux%zu in groups of %zu as %ux%ux%u, with %zu local bytes\n", global[0],
           global[1], global[2], local[0], launch.block_size[0], launch.block_size[1],
           launch.block_size[2], kernel->local_bytes);
  }
  return enqueue(queue, (Command){kernel->owner, .kernel = *kernel},
                 global[0] / local[0] * global[1] * global[2], false, event);
}
