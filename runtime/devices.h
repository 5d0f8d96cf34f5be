// The list of devices, which is made as far as it is needed. A device never changes its place.
#ifndef RUNTIME_DEVICES_H
#define RUNTIME_DEVICES_H

#include "runtime/driver.h"
#include "runtime/error.h"

typedef struct {
  const Driver *driver;
  int device_count;
  char absence[ERROR_BYTES]; // why it has no device
} DriverReport;

gpucc_status device_at(int index, Device **device);
gpucc_status device_current(Device **device);

// As gpucc_sync.
gpucc_status device_sync(const Device *device);

// Only the wait of that, for a queue or ALL_QUEUES.
gpucc_status device_sync_queue(const Device *device, void *queue);

// The length of the list so far, which has every device that the program has used.
int devices_so_far(void);

// What each driver found, in the order of the device list.
const DriverReport *driver_reports(size_t *count);

// For a driver's `open`: whether a driver before it has listed a device.
bool devices_include_backend(const char *name);

// The arguments for DEVICE_FORMAT in a message.
#define DEVICE_FORMAT "device %d (%s)"
#define DEVICE_ARGUMENTS(device) (device)->index, (device)->name

#endif
