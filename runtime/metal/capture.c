// Records a GPU trace for Xcode.
#include "runtime/metal/capture.h"

#include "runtime/metal/device.h"
#include "runtime/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH_VARIABLE "GPUCC_METAL_CAPTURE"
#define APPLES_VARIABLE "MTL_CAPTURE_ENABLED"
#define EXTENSION ".gputrace"

enum { POLL_MICROSECONDS = 10000, MAX_POLLS = 6000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const Device *captured;

static const char *wanted_path(void) {
  const char *path = trusted_setting(PATH_VARIABLE);
  return path && *path ? path : NULL;
}

// Metal decides as it starts whether the process can be captured.
void metal_allow_capture(void) {
  if (wanted_path()) {
    setenv(APPLES_VARIABLE, "1", false);
  }
}

static Object shared_manager(void) {
  return SEND(metal.objc_getClass("MTLCaptureManager"), capture_manager);
}

// Metal may still be writing the document when stopCapture returns.
static void stop_capture(void) {
  if (metal_is_inherited(captured)) {
    return;
  }
  captured->driver->wait(captured, ALL_QUEUES);
  void *pool = metal.objc_autoreleasePoolPush();
  Object manager = shared_manager();
  SEND(manager, stop_capture);
  for (int i = 0; i < MAX_POLLS && SEND(manager, is_capturing); i++) {
    usleep(POLL_MICROSECONDS);
  }
  metal.objc_autoreleasePoolPop(pool);
}

static gpucc_status check_path(const char *path) {
  const char *extension = strrchr(path, '.');
  if (!extension || strcmp(extension, EXTENSION) != 0) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "the name must end in " EXTENSION);
  }
  struct stat file;
  if (lstat(path, &file) == 0) {
    return FAIL(GPUCC_ERROR_INVALID_VALUE, "it exists; remove it, or choose another name");
  }
  return metal_string(path) ? GPUCC_OK : FAIL(GPUCC_ERROR_INVALID_VALUE, "the name is not UTF-8");
}

static gpucc_status capture_into(const char *path, const MetalDevice *state) {
  Object manager = shared_manager();
  if (!SEND(manager, supports_destination, MTLCaptureDestinationGPUTraceDocument)) {
    return FAIL(GPUCC_ERROR_SYSTEM,
                "Metal does not allow a capture; start the program with " APPLES_VARIABLE "=1");
  }
  Object descriptor = SEND(metal.objc_getClass("MTLCaptureDescriptor"), create);
  if (!descriptor) {
    return FAIL_HOST_MEMORY();
  }
  SEND(descriptor, set_capture_object, state->facts.handle);
  SEND(descriptor, set_destination, MTLCaptureDestinationGPUTraceDocument);
  Object url = SEND(metal.objc_getClass("NSURL"), make_file_url, metal_string(path));
  SEND(descriptor, set_output_url, url);
  Object error = NULL;
  bool has_started = SEND(manager, start_capture, descriptor, &error);
  SEND(descriptor, release);
  return has_started ? GPUCC_OK : FAIL(GPUCC_ERROR_SYSTEM, "%s", metal_error_text(error));
}

static gpucc_status start(const Device *device, const char *path) {
  gpucc_status status = check_path(path);
  status = status == GPUCC_OK ? capture_into(path, device->state) : status;
  if (status != GPUCC_OK) {
    return FAIL(status, PATH_VARIABLE "=%s: %s", path, gpucc_last_error());
  }
  captured = device;
  // Registered after the capture has begun, it runs before what Metal has registered for that.
  return atexit(stop_capture) == 0 ? GPUCC_OK : FAIL_HOST_MEMORY();
}

gpucc_status metal_start_capture(const Device *device) {
  const char *path = wanted_path();
  pthread_mutex_lock(&lock);
  gpucc_status status = path && !captured ? start(device, path) : GPUCC_OK;
  pthread_mutex_unlock(&lock);
  return status;
}
