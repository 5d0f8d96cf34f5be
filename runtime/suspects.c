// Keeps track of the kernels that may be running, to name them after a fault.
#include "runtime/suspects.h"

#include "runtime/devices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLACES_BYTES = 256 };

void suspects_start(Suspects *suspects, const Device *device) {
  suspects->device = device;
  suspects->epoch = suspects->oldest_unfinished_epoch = 1;
  pthread_mutex_init(&suspects->lock, NULL);
}

gpucc_status suspects_add(Suspects *suspects, const void *image, Function *function,
                          size_t state_bytes) {
  // After a fault the name outlives its module.
  size_t name_bytes = strlen(function->kernel->name) + 1;
  Suspect *kernel = calloc(1, state_bytes + name_bytes);
  if (!kernel) {
    return FAIL_HOST_MEMORY();
  }
  kernel->name = memcpy((char *)kernel + state_bytes, function->kernel->name, name_bytes);
  kernel->image = image;
  pthread_mutex_lock(&suspects->lock);
  kernel->next = suspects->first;
  suspects->first = kernel;
  pthread_mutex_unlock(&suspects->lock);
  function->state = kernel;
  return GPUCC_OK;
}

void suspects_forget(Suspects *suspects, const void *image) {
  pthread_mutex_lock(&suspects->lock);
  for (Suspect **link = &suspects->first; *link;) {
    Suspect *kernel = *link;
    if (kernel->image == image) {
      *link = kernel->next;
      free(kernel);
    } else {
      link = &kernel->next;
    }
  }
  pthread_mutex_unlock(&suspects->lock);
}

uint64_t suspects_begin_wait(Suspects *suspects) {
  return ++suspects->epoch;
}

void suspects_acquit(Suspects *suspects, uint64_t epoch) {
  suspects->oldest_unfinished_epoch = epoch;
}

// The variants of a kernel share its name, which a message needs only once.
static bool is_first_unfinished(const Suspects *suspects, const Suspect *kernel) {
  for (const Suspect *other = suspects->first; other; other = other->next) {
    if (other->epoch >= suspects->oldest_unfinished_epoch && other->image == kernel->image &&
        strcmp(other->name, kernel->name) == 0) {
      return other == kernel;
    }
  }
  return false;
}

// Adds the unfinished kernels to the message, and says whether there are any.
static bool append_names(Suspects *suspects) {
  bool has_any = false;
  pthread_mutex_lock(&suspects->lock);
  for (const Suspect *kernel = suspects->first; kernel; kernel = kernel->next) {
    if (is_first_unfinished(suspects, kernel)) {
      error_append("%s '%s'", *gpucc_last_error() ? " or" : "kernel", kernel->name);
      has_any = true;
    }
  }
  pthread_mutex_unlock(&suspects->lock);
  return has_any;
}

static void append_place(char *places, const Device *device) {
  size_t length = strlen(places);
  snprintf(places + length, PLACES_BYTES - length, "%s" DEVICE_FORMAT, length > 0 ? " or " : "",
           DEVICE_ARGUMENTS(device));
}

bool suspects_accuse(Suspects *suspects, int count) {
  char places[PLACES_BYTES] = "";
  error_set("%s", "");
  for (int i = 0; i < count; i++) {
    if (append_names(&suspects[i])) {
      append_place(places, suspects[i].device);
    }
  }
  error_set("%.600s faulted on %s", gpucc_last_error(), places);
  return *places != '\0';
}

gpucc_status suspects_blame(Suspects *suspects, int count, const Device *reporter,
                            const char *reason) {
  if (!suspects_accuse(suspects, count)) {
    error_set("a kernel faulted on " DEVICE_FORMAT, DEVICE_ARGUMENTS(reporter));
  }
  error_append(": %s. The driver refuses all further work from this process", reason);
  return GPUCC_ERROR_KERNEL_FAULT;
}
