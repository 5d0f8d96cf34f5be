// Keeps pthread_cancel from ending a thread inside the runtime, where it may hold a lock, have a
// table half changed, or be inside a driver.
#ifndef RUNTIME_CANCELLATION_H
#define RUNTIME_CANCELLATION_H

#include <pthread.h>

static inline int disable_cancellation(void) {
  int earlier = PTHREAD_CANCEL_ENABLE;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &earlier);
  return earlier;
}

static inline void restore_cancellation(const int *earlier) {
  int disabled = 0;
  pthread_setcancelstate(*earlier, &disabled);
}

// It holds until the end of its scope. Each way into the runtime that can wait, use a file or call
// a driver begins with it.
#define DEFER_CANCELLATION()                                                                       \
  __attribute__((cleanup(restore_cancellation), unused)) const int cancellation =                  \
      disable_cancellation()

#endif
