// The timeline that GPUCC_TRACE asks for. Without it these functions do nothing. For all but the
// first, the caller holds results_lock.
#ifndef RUNTIME_PROFILE_TRACE_H
#define RUNTIME_PROFILE_TRACE_H

#include "runtime/profile/profile.h"

// The number that joins a call to its work, which a viewer draws as an arrow.
typedef uint64_t Flow;
enum { NO_FLOW = 0 };

// The file is made at the first event, so a program that only lists the devices leaves it alone.
void trace_start(const char *path_pattern);
void trace_restart_in_child(void);
void trace_finish(void);

// Writes the events so far, which otherwise wait until there are many, or for one a second later.
typedef enum { FLUSH_ALWAYS, FLUSH_UNLESS_FREQUENT } Urgency;
void trace_flush(Urgency urgency);

// On the calling thread's track. The call ends now, and its subject may be null.
void trace_call(const char *verb, const char *subject, Nanoseconds began, Flow flow);
void trace_range_begins(const char *name, Nanoseconds time);
void trace_range_ends(Nanoseconds time);

// On one of the device's tracks, in the order of its stream's work. `start` is on the host's clock.
void trace_work(const Device *device, unsigned stream_number, const Work *work, Nanoseconds start,
                Nanoseconds duration, Flow flow);

#endif
