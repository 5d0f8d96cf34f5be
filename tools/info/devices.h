// The reports on this machine. Each returns false after reporting that it has no device.
#ifndef TOOLS_INFO_DEVICES_H
#define TOOLS_INFO_DEVICES_H

#include <stdbool.h>

bool print_devices(bool as_json);

// One --target item for each kind of device present, a line each.
bool print_device_targets(void);

#endif
