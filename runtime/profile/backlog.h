// The launches and copies whose timers have not been read. profile.h has the rest of its functions.
#ifndef RUNTIME_PROFILE_BACKLOG_H
#define RUNTIME_PROFILE_BACKLOG_H

// Call it before any of those, and again in a child of fork.
void backlog_reset(void);

#endif
