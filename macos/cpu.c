// The driver for a Mac's own processor. It has memory, and runs no kernels.
#include "runtime/cpu/host.h"
#include "runtime/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef _Atomic Nanoseconds Moment;

static gpucc_status open_devices(Device *devices, int room, int *count) {
  *count = host_list_devices(devices, room, (unsigned)sysconf(_SC_NPROCESSORS_ONLN));
  for (Device *device = devices; device < devices + *count; device++) {
    size_t length = strlen(device->name);
    snprintf(device->name + length, sizeof device->name - length, ", for memory only");
  }
  return GPUCC_OK;
}

// ---- Work is done as it is asked for, so a queue holds nothing, and an event only a time ----

static gpucc_status copy(const Device *device, void *queue, const Box *box, bool blocks,
                         Timer *timer) {
  (void)device, (void)queue, (void)blocks;
  return host_copy(box, timer);
}

static gpucc_status fill_memory(const Device *device, void *queue, const Fill *fill, Timer *timer) {
  (void)device, (void)queue;
  host_fill(fill, timer);
  return GPUCC_OK;
}

static gpucc_status sync_either(const Device *device, void *queue_or_event) {
  (void)device, (void)queue_or_event;
  return GPUCC_OK;
}

static bool wait_for_queue(const Device *device, void *queue) {
  (void)device, (void)queue;
  return true;
}

static gpucc_status poll_either(const Device *device, void *queue_or_event, bool *is_done) {
  (void)device, (void)queue_or_event;
  *is_done = true;
  return GPUCC_OK;
}

static gpucc_status create_queue(const Device *device, unsigned flags, void **queue) {
  (void)device, (void)flags;
  *queue = NULL;
  return GPUCC_OK;
}

static void destroy_queue(const Device *device, void *queue, bool is_wrapped) {
  (void)device, (void)queue, (void)is_wrapped;
}

static gpucc_status follow_event(const Device *device, void *queue, void *event) {
  (void)device, (void)queue, (void)event;
  return GPUCC_OK;
}

static gpucc_status create_event(const Device *device, bool is_timed, void **event) {
  (void)device, (void)is_timed;
  *event = calloc(1, sizeof(Moment));
  return *event ? GPUCC_OK : FAIL_HOST_MEMORY();
}

static void destroy_event(const Device *device, void *event) {
  (void)device;
  free(event);
}

static gpucc_status record_event(const Device *device, void *event, void *queue) {
  (void)device, (void)queue;
  *(Moment *)event = host_time();
  return GPUCC_OK;
}

static gpucc_status measure(const Device *device, void *start, void *end, Nanoseconds *time) {
  (void)device;
  *time = *(Moment *)end - *(Moment *)start;
  return GPUCC_OK;
}

static const QueueFunctions QUEUES = {
    .create = create_queue, .destroy = destroy_queue, .poll = poll_either, .follow = follow_event};
static const EventFunctions EVENTS = {
    .create = create_event,
    .destroy = destroy_event,
    .record = record_event,
    .sync = sync_either,
    .poll = poll_either,
    .measure = measure,
};

// ---- Kernels ----

// If no image were tried, the user would be told to add a target, and none would help.
static unsigned rank_image(const Device *device, const FatbinImage *image) {
  (void)device;
  (void)image;
  return 1;
}

static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  (void)device;
  (void)image;
  (void)loaded;
  return FAIL(GPUCC_ERROR_NO_IMAGE,
              "on macOS kernels run only on Metal, because the images for CPUs are Linux's shared "
              "objects. gpucc-info lists the Metal devices, or says why there is none");
}

const Driver CPU_DRIVER = {
    .name = "cpu",
    .uses_host_memory = true,
    .leaves_gaps = true,
    .open = open_devices,
    .queues = &QUEUES,
    .events = &EVENTS,
    .allocate = host_allocate,
    .release = host_release,
    .knows_address = host_knows_address,
    .copy = copy,
    .fill = fill_memory,
    .sync = sync_either,
    .wait = wait_for_queue,
    .rank_image = rank_image,
    .load_image = load_image,
};
