// Opens each vendor's library once, and keeps its handles.
//
// A handle has a workspace, so its products must run one after the other. Each device has a few
// handles, and a stream keeps the one that it has. With more streams than that, one takes over the
// handle that has rested longest, and follows that handle's last product.
//
// Handles last as long as the process, since nothing says when the vendor's driver shuts down.
#include "libs/array/blas.h"

#include "libs/array/errors.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { VENDOR_COUNT = 2, HANDLES = 4, REASON_BYTES = 1024 };

static const BlasVendor *const VENDORS[VENDOR_COUNT] = {&CUBLAS, &ROCBLAS};

typedef struct {
  bool has_been_tried, is_named;
  gpucc_status status;
  char reason[REASON_BYTES];
} Library;

typedef struct {
  void *native;
  gpucc_stream stream; // of its last product
  gpucc_event end;     // of that product
  uint64_t time;
} Handle;

typedef struct Device {
  struct Device *next;
  int index;
  const BlasVendor *vendor;
  bool is_named;
  _Atomic bool is_refused;
  pthread_mutex_t lock; // for what follows
  Handle handles[HANDLES];
  uint64_t clock;
} Device;

static pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;
static Library libraries[VENDOR_COUNT];
static Device *devices;

// A cancelled thread would keep its lock, and both dlopen and the vendors' calls can be cancelled.
static int lock(pthread_mutex_t *mutex) {
  int cancellation = PTHREAD_CANCEL_ENABLE;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  pthread_mutex_lock(mutex);
  return cancellation;
}

static void unlock(pthread_mutex_t *mutex, int cancellation) {
  pthread_mutex_unlock(mutex);
  pthread_setcancelstate(cancellation, &cancellation);
}

// ---- Libraries ----

const char *blas_setting(const char *variable) {
#ifdef __APPLE__
  const char *value = NULL; // Neither vendor has a library there.
  (void)variable;
#else
  const char *value = secure_getenv(variable);
#endif
  return value && *value ? value : NULL;
}

gpucc_status blas_bind(void *library, const char *description, const BlasSymbol *symbols) {
  for (const BlasSymbol *symbol = symbols; symbol->name; symbol++) {
    *symbol->slot = dlsym(library, symbol->name);
    if (!*symbol->slot) {
      return FAIL(GPUCC_ERROR_SYSTEM, "%s lacks %s", description, symbol->name);
    }
  }
  return GPUCC_OK;
}

static void try_library(const BlasVendor *vendor, Library *library) {
  const char *file = blas_setting(vendor->variable);
  *library = (Library){true, .is_named = file != NULL, .status = GPUCC_ERROR_UNSUPPORTED};
  if (file && strcmp(file, "none") == 0) {
    return;
  }
  if (vendor->open(file) == GPUCC_OK) {
    library->status = GPUCC_OK;
  } else if (file) {
    library->status = GPUCC_ERROR_SYSTEM;
    snprintf(library->reason, sizeof library->reason, "cannot use %s=%s: %s", vendor->variable,
             file, gpucc_last_error());
  }
}

static gpucc_status find_device_locked(int index, int vendor, Device **found) {
  Library *library = &libraries[vendor];
  if (!library->has_been_tried) {
    try_library(VENDORS[vendor], library);
  }
  if (library->status != GPUCC_OK) {
    return library->status == GPUCC_ERROR_UNSUPPORTED
               ? GPUCC_ERROR_UNSUPPORTED
               : FAIL(GPUCC_ERROR_SYSTEM, "%s", library->reason);
  }
  Device **link = &devices;
  while (*link && (*link)->index != index) {
    link = &(*link)->next;
  }
  if (!*link) {
    *link = malloc(sizeof **link);
    if (!*link) {
      return NO_HOST_MEMORY();
    }
    **link = (Device){NULL, index, VENDORS[vendor], library->is_named,
                      .lock = PTHREAD_MUTEX_INITIALIZER};
  }
  *found = *link;
  return (*link)->is_refused ? GPUCC_ERROR_UNSUPPORTED : GPUCC_OK;
}

static gpucc_status find_device(int index, Device **found) {
  const gpucc_device_info *info = NULL;
  TRY(gpucc_get_device_info(index, &info));
  for (int vendor = 0; vendor < VENDOR_COUNT; vendor++) {
    if (strcmp(info->backend, VENDORS[vendor]->backend) == 0) {
      int cancellation = lock(&tables_lock);
      gpucc_status status = find_device_locked(index, vendor, found);
      unlock(&tables_lock, cancellation);
      return status;
    }
  }
  return GPUCC_ERROR_UNSUPPORTED;
}

gpucc_status blas_open(int device, const BlasVendor **vendor) {
  Device *found = NULL;
  TRY(find_device(device, &found));
  *vendor = found->vendor;
  return GPUCC_OK;
}

// ---- Handles ----

static Handle *choose_handle(Device *device, gpucc_stream stream) {
  Handle *oldest = device->handles;
  for (Handle *handle = device->handles; handle < device->handles + HANDLES; handle++) {
    if (handle->stream == stream) {
      return handle;
    }
    oldest = handle->time < oldest->time ? handle : oldest;
  }
  return oldest;
}

// A library that has only been found may well be too new for the driver, or for the device.
static gpucc_status create_handle(Device *device, Handle *handle) {
  gpucc_status status = device->vendor->create(&handle->native);
  if (status == GPUCC_OK) {
    return GPUCC_OK;
  }
  handle->native = NULL;
  if (device->is_named) {
    return status == GPUCC_ERROR_UNSUPPORTED ? GPUCC_ERROR_SYSTEM : status;
  }
  device->is_refused = device->clock == 0 && status != GPUCC_ERROR_OUT_OF_MEMORY;
  return GPUCC_ERROR_UNSUPPORTED;
}

// gpucc_device_reset destroys the event, but only after the work that it marks.
static gpucc_status follow_last_product(const Device *device, Handle *handle, gpucc_stream stream) {
  int is_done = true;
  gpucc_status status =
      handle->end ? gpucc_event_query(handle->end, &is_done) : GPUCC_ERROR_INVALID_VALUE;
  if (status == GPUCC_ERROR_INVALID_VALUE) {
    return gpucc_event_create(&handle->end, device->index, GPUCC_EVENT_UNTIMED);
  }
  TRY(status);
  return handle->stream == stream ? GPUCC_OK : gpucc_stream_wait(stream, handle->end);
}

static gpucc_status multiply_entered(Device *device, gpucc_stream stream, const Gemm *gemm) {
  Handle *handle = choose_handle(device, stream);
  void *native_stream = NULL;
  TRY(gpucc_stream_native(stream, &native_stream));
  TRY(handle->native ? GPUCC_OK : create_handle(device, handle));
  TRY(follow_last_product(device, handle, stream));
  handle->stream = stream;
  handle->time = ++device->clock;
  gpucc_status status = device->vendor->multiply(handle->native, native_stream, gemm);
  gpucc_status recorded = gpucc_event_record(handle->end, stream);
  return first_failure(recorded, status);
}

gpucc_status blas_multiply(int device, gpucc_stream stream, const Gemm *gemm) {
  Device *found = NULL;
  TRY(find_device(device, &found));
  int cancellation = lock(&found->lock);
  Displaced displaced;
  gpucc_status status = found->vendor->enter(device, &displaced);
  if (status == GPUCC_OK) {
    status = multiply_entered(found, stream, gemm);
    found->vendor->leave(displaced);
  }
  unlock(&found->lock, cancellation);
  return status;
}
