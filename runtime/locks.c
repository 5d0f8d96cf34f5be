// The runtime's locks, and their care across fork.
#include "runtime/locks.h"

pthread_mutex_t loading_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_all(void) {
  pthread_mutex_lock(&loading_lock);
  pthread_mutex_lock(&tables_lock);
}

static void unlock_all(void) {
  pthread_mutex_unlock(&tables_lock);
  pthread_mutex_unlock(&loading_lock);
}

__attribute__((constructor)) static void watch_for_fork(void) {
  pthread_atfork(lock_all, unlock_all, unlock_all);
}
