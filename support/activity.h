// What the program is doing, for the message of an internal fault and for the time report.
#ifndef SUPPORT_ACTIVITY_H
#define SUPPORT_ACTIVITY_H

#include <stddef.h>

// Activities nest. The outermost is a stage, such as "the front end"; those in it are passes.
void begin_activity(const char *name);
void end_activity(void);

// The activity at a depth, 0 being the stage, or null. A signal handler may call it.
const char *activity_at(size_t depth);

// Null if there is none.
const char *innermost_activity(void);

#endif
