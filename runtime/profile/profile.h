// GPUCC_PROFILE and GPUCC_TRACE, as the rest of the runtime sees them. Nothing here fails, or
// changes the thread's message: work that cannot be timed is counted as such.
#ifndef RUNTIME_PROFILE_PROFILE_H
#define RUNTIME_PROFILE_PROFILE_H

#include "runtime/streams.h"

// Whether either variable is set. The first call reads them.
bool profile_is_on(void);

// A launch, a copy or a fill.
typedef struct {
  const char *name;    // the kernel's, or the direction
  const char *variant; // null unless it is a launch; it must last as long as the program
  gpucc_dim3 grid, block;
  size_t bytes; // written, or of dynamic shared memory
  bool blocks;
} Work;

// Call these around the driver's `launch`, `copy` or `fill`, on a device that `is_profiled`. Other
// threads wait their turn meanwhile, but not for ever. The timer is for the driver, and may be
// null.
Timer *profile_begin_work(const Stream *stream, const Work *work);
void profile_end_work(const Stream *stream, gpucc_status status);

// Call these around any other call that waits for the device. They take the times of the work that
// is done and write the trace, in case the program hangs or is killed.
Nanoseconds profile_begin_wait(const Device *device);
void profile_end_wait(const Device *device, Nanoseconds began, const char *verb);

// Call these around anything else that the trace is to show on the thread's track. The subject may
// be null.
static inline Nanoseconds profile_begin_call(void) {
  return profile_is_on() ? host_time() : 0;
}
void profile_end_call(Nanoseconds began, const char *verb, const char *subject);

#endif
