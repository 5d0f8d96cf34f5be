// The lock on what has been measured, for the files of this folder.
#ifndef RUNTIME_PROFILE_RESULTS_H
#define RUNTIME_PROFILE_RESULTS_H

#include <stdbool.h>

// Longer names are cut.
enum { MAX_NAME_BYTES = 1024 };

// It guards the totals and the trace, and is taken after a device's backlog.
void results_lock(void);
void results_unlock(void);

// At exit this means that a signal's handler has called `exit`, and that they may be half changed.
bool results_are_locked_by_this_thread(void);

#endif
