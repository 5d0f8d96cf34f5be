// The calling thread's named ranges, for the files of this folder.
#ifndef RUNTIME_PROFILE_RANGES_H
#define RUNTIME_PROFILE_RANGES_H

#include "runtime/profile/totals.h"

// The innermost that has a row, or null.
Row *ranges_innermost(void);

// For a child of fork, which may still pop them.
void ranges_leave_to_parent(void);

// Ends them in the table and the trace.
void ranges_close_all(void);

#endif
