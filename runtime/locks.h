// The locks that shared code uses. A child of fork finds them free.
#ifndef RUNTIME_LOCKS_H
#define RUNTIME_LOCKS_H

#include <pthread.h>

// Held while a fat binary or an image is loaded, which can take long. It is taken first.
extern pthread_mutex_t loading_lock;

// Held briefly, for the tables of allocations and handles.
extern pthread_mutex_t tables_lock;

#endif
