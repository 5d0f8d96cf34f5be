// The Driver's copies and fills on Metal devices.
#ifndef RUNTIME_METAL_COPY_H
#define RUNTIME_METAL_COPY_H

#include "runtime/driver.h"

gpucc_status metal_copy(const Device *device, void *queue, const Box *box, bool blocks,
                        Timer *timer);
gpucc_status metal_fill(const Device *device, void *queue, const Fill *fill, Timer *timer);

#endif
