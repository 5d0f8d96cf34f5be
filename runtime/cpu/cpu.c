// The driver for the host's own processor. Its memory is the host's.
#include "fatbin/cpu_image.h"
#include "runtime/cpu/events.h"
#include "runtime/cpu/host.h"
#include "runtime/cpu/image.h"
#include "runtime/cpu/launch.h"
#include "runtime/cpu/pages.h"
#include "runtime/cpu/processor.h"
#include "runtime/cpu/workers.h"
#include "runtime/error.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Job job;
  Box box;
} CopyJob;

typedef struct {
  Job job;
  Fill fill;
} FillJob;

static gpucc_status open_devices(Device *devices, int room, int *count) {
  *count = host_list_devices(devices, room, workers_wanted());
  return GPUCC_OK;
}

static gpucc_status allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  (void)device;
  *pointer = pages_map(bytes);
  return *pointer ? GPUCC_OK : FAIL_HOST_MEMORY();
}

static gpucc_status run_copy(Job *job, Worker *worker) {
  (void)worker;
  box_copy(&((const CopyJob *)job)->box);
  return GPUCC_OK;
}

// The caller of one that blocks has nothing better to do, and needs no worker.
static gpucc_status copy(const Device *device, void *queue, const Box *box, bool blocks,
                         Timer *timer) {
  if (blocks) {
    gpucc_status status = queue_sync(device, queue);
    return status == GPUCC_OK ? host_copy(box, timer) : status;
  }
  CopyJob *job = malloc(sizeof *job);
  if (!job) {
    return FAIL_HOST_MEMORY();
  }
  *job = (CopyJob){{.run = run_copy, .timer = timer}, *box};
  return workers_submit(device, queue, &job->job);
}

static gpucc_status run_fill(Job *job, Worker *worker) {
  (void)worker;
  host_fill(&((const FillJob *)job)->fill, NULL);
  return GPUCC_OK;
}

static gpucc_status fill_memory(const Device *device, void *queue, const Fill *fill, Timer *timer) {
  FillJob *job = malloc(sizeof *job);
  if (!job) {
    return FAIL_HOST_MEMORY();
  }
  *job = (FillJob){{.run = run_fill, .timer = timer}, *fill};
  return workers_submit(device, queue, &job->job);
}

static unsigned rank_image(const Device *device, const FatbinImage *image) {
  (void)device;
  bool is_known = strcmp(image->backend, "cpu") == 0 && strcmp(image->format, "elf") == 0 &&
                  image->format_version == CPU_IMAGE_VERSION;
  return is_known ? processor_rank(image->processor) : 0;
}

static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  (void)device;
  OpenImage *opened = malloc(sizeof *opened);
  gpucc_status status = opened ? image_open(opened, image) : FAIL_HOST_MEMORY();
  if (status != GPUCC_OK) {
    free(opened);
    return status;
  }
  *loaded = opened;
  return GPUCC_OK;
}

static gpucc_status unload_image(const Device *device, void *loaded) {
  queue_wait(device, ALL_QUEUES);
  image_close(loaded);
  free(loaded);
  return GPUCC_OK;
}

static gpucc_status find_symbol(const Device *device, void *loaded, const char *symbol,
                                void **address) {
  (void)device;
  const OpenImage *image = loaded;
  *address = dlsym(image->library, symbol);
  return *address ? GPUCC_OK
                  : FAIL(GPUCC_ERROR_BAD_FATBIN, "its image lacks the symbol '%s'", symbol);
}

static gpucc_status load_function(const Device *device, void *loaded, Function *function) {
  return find_symbol(device, loaded, function->variant->symbol, &function->state);
}

static const QueueFunctions QUEUES = {.create = queue_create,
                                      .destroy = queue_destroy,
                                      .poll = queue_poll,
                                      .follow = cpu_follow_event};

const Driver CPU_DRIVER = {
    .name = "cpu",
    .uses_host_memory = true,
    .shares_events = true,
    .leaves_gaps = true,
    .open = open_devices,
    .queues = &QUEUES,
    .events = &CPU_EVENTS,
    .allocate = host_allocate,
    .release = host_release,
    .knows_address = host_knows_address,
    .allocate_on_host = allocate_on_host,
    .copy = copy,
    .fill = fill_memory,
    .sync = queue_sync,
    .wait = queue_wait,
    .rank_image = rank_image,
    .load_image = load_image,
    .unload_image = unload_image,
    .load_function = load_function,
    .find_variable = find_symbol,
    .launch = cpu_launch,
};
