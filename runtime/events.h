// The program's events.
#ifndef RUNTIME_EVENTS_H
#define RUNTIME_EVENTS_H

#include "runtime/driver.h"

void events_destroy_all(const Device *device);

#endif
