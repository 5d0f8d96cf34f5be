// The runtime's locks, and their care across fork.
#include "runtime/locks.h"

pthread_mutex_t loading_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_tables(void) {
  pthread_mutex_lock(&tables_lock);
}

static void unlock_tables(void) {
  pthread_mutex_unlock(&tables_lock);
}

// A fork cannot wait for a load, because a driver may fork to run its compiler for that load. What
// a load makes is published last, so the child merely starts it again.
static void free_both_in_child(void) {
  unlock_tables();
  pthread_mutex_init(&loading_lock, NULL);
}

__attribute__((constructor)) static void watch_for_fork(void) {
  pthread_atfork(lock_tables, unlock_tables, free_both_in_child);
}
