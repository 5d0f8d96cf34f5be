// With GPUCC_METAL_CAPTURE=PATH.gputrace, all that the program does on the first Metal device that
// it uses goes into a document for Xcode's debugger, which is finished when the program exits.
#ifndef RUNTIME_METAL_CAPTURE_H
#define RUNTIME_METAL_CAPTURE_H

#include "runtime/driver.h"

// Call it before Metal is loaded.
void metal_allow_capture(void);

// Call it with a pool, before anything is made on the device. It does nothing if no capture is
// wanted, or if one has begun.
gpucc_status metal_start_capture(const Device *device);

#endif
