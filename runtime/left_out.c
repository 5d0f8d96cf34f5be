// Keeps the reasons why devices are not listed.
#include "runtime/left_out.h"

#include "runtime/error.h"

#include <stdlib.h>
#include <string.h>

gpucc_status left_out_add(LeftOut **list, const char name[DEVICE_NAME_BYTES], const char *reason) {
  LeftOut **link = list;
  while (*link) {
    link = &(*link)->next;
  }
  *link = calloc(1, sizeof **link);
  if (!*link) {
    return FAIL_HOST_MEMORY();
  }
  memcpy((*link)->name, name, sizeof(*link)->name);
  (*link)->reason = reason;
  return GPUCC_OK;
}

gpucc_status left_out_explain(const LeftOut *list) {
  for (const LeftOut *device = list; device; device = device->next) {
    error_append("%s %s %s", device == list ? ":" : ";", device->name, device->reason);
  }
  return GPUCC_ERROR_NO_DEVICE;
}
