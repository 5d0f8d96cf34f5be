// Lists the devices of all OpenCL platforms, and starts each on its first use.
#include "runtime/opencl/device.h"

#include "runtime/left_out.h"
#include "runtime/opencl/queue.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 32 };

typedef struct {
  Device *devices;
  int room, count;
} List;

// The LLVM in some drivers takes these signals over as they start, also in a program that only
// lists their devices. A driver keeps its handlers of faults, which it may depend on.
static const int SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2,
                              SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static LeftOut *left_out;

// Two drivers that start at once must not take each other's handlers for the program's.
static pthread_mutex_t handlers_lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction handlers[SIGNAL_COUNT];

static void save_handlers(void) {
  pthread_mutex_lock(&handlers_lock);
  for (int i = 0; i < SIGNAL_COUNT; i++) {
    sigaction(SIGNALS[i], NULL, &handlers[i]);
  }
}

static void restore_handlers(void) {
  for (int i = 0; i < SIGNAL_COUNT; i++) {
    sigaction(SIGNALS[i], &handlers[i], NULL);
  }
  pthread_mutex_unlock(&handlers_lock);
}

static gpucc_status add_device(List *list, ClPlatform platform, ClDevice handle) {
  OpenclFacts facts = {.platform = platform, .handle = handle};
  Device device = {0};
  const char *obstacle = opencl_survey(&facts, &device);
  if (obstacle || list->count >= list->room) {
    return left_out_add(&left_out, device.name,
                        obstacle ? obstacle : "finds no room in the list of devices");
  }
  OpenclDevice *state = malloc(sizeof *state);
  if (!state) {
    return FAIL_HOST_MEMORY();
  }
  *state = (OpenclDevice){.facts = facts, .process = getpid(), .lock = PTHREAD_MUTEX_INITIALIZER};
  device.state = state;
  list->devices[list->count++] = device;
  return GPUCC_OK;
}

// One broken platform must not hide the others.
static gpucc_status add_platform(List *list, ClPlatform platform) {
  const uint64_t types = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR;
  ClDevice handles[MAX_DEVICES];
  uint32_t count = 0;
  ClResult result = opencl.clGetDeviceIDs(platform, types, MAX_DEVICES, handles, &count);
  if (result == CL_DEVICE_NOT_FOUND) {
    return GPUCC_OK;
  }
  if (result != CL_SUCCESS) {
    char name[DEVICE_NAME_BYTES] = "a platform";
    opencl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    return left_out_add(&left_out, name, "cannot list its devices");
  }
  gpucc_status status = GPUCC_OK;
  for (uint32_t i = 0; status == GPUCC_OK && i < count && i < MAX_DEVICES; i++) {
    status = add_device(list, platform, handles[i]);
  }
  return status;
}

static gpucc_status add_platforms(List *list) {
  ClPlatform platforms[MAX_PLATFORMS];
  uint32_t count = 0;
  ClResult result = opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
  if (result == CL_PLATFORM_NOT_FOUND_KHR) {
    return GPUCC_OK;
  }
  gpucc_status status = opencl_check("clGetPlatformIDs", result);
  for (uint32_t i = 0; status == GPUCC_OK && i < count && i < MAX_PLATFORMS; i++) {
    status = add_platform(list, platforms[i]);
  }
  return status;
}

static gpucc_status explain_empty_list(void) {
  error_set(left_out ? "no OpenCL device suits" : "no OpenCL driver finds a device");
  return left_out_explain(left_out);
}

gpucc_status opencl_list_devices(Device *devices, int room, int *count) {
  List list = {.devices = devices, .room = room};
  gpucc_status status = opencl_open();
  if (status == GPUCC_OK) {
    save_handlers();
    status = add_platforms(&list);
    restore_handlers();
  }
  *count = list.count;
  if (list.count > 0) {
    return GPUCC_OK;
  }
  return status == GPUCC_OK ? explain_empty_list() : status;
}

const LeftOut *opencl_left_out(void) {
  return left_out;
}

static gpucc_status start(OpenclDevice *state) {
  const OpenclFacts *facts = &state->facts;
  ClResult result = CL_SUCCESS;
  if (!state->context) {
    const intptr_t properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)facts->platform, 0};
    save_handlers();
    state->context = opencl.clCreateContext(properties, 1, &facts->handle, NULL, NULL, &result);
    restore_handlers();
  }
  if (result != CL_SUCCESS) {
    return opencl_check("clCreateContext", result);
  }
  return opencl_create_queue(state, &state->queue.handle);
}

bool opencl_is_inherited(const OpenclDevice *state) {
  return state->process != getpid();
}

gpucc_status opencl_enter(OpenclDevice *state) {
  // The driver's threads are gone, so a call would wait for ever.
  if (opencl_is_inherited(state)) {
    return FAIL(GPUCC_ERROR_SYSTEM, "a child of fork cannot use its parent's OpenCL devices");
  }
  pthread_mutex_lock(&state->lock);
  gpucc_status status = state->queue.handle ? GPUCC_OK : start(state);
  return status == GPUCC_OK ? GPUCC_OK : opencl_leave(state, status);
}

gpucc_status opencl_leave(OpenclDevice *state, gpucc_status status) {
  pthread_mutex_unlock(&state->lock);
  return status;
}

gpucc_status opencl_prepare(OpenclDevice *state) {
  gpucc_status status = opencl_enter(state);
  return status == GPUCC_OK ? opencl_leave(state, status) : status;
}
