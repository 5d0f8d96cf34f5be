// A driver's list of the devices that it has found and cannot use.
#ifndef RUNTIME_LEFT_OUT_H
#define RUNTIME_LEFT_OUT_H

#include "runtime/driver.h"

// `reason` must last.
gpucc_status left_out_add(LeftOut **list, const char name[DEVICE_NAME_BYTES], const char *reason);

// Adds each device and its reason to the message, and gives GPUCC_ERROR_NO_DEVICE.
gpucc_status left_out_explain(const LeftOut *list);

#endif
