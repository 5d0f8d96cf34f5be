// A turn is a condition variable with a deadline.
#include "runtime/profile/turn.h"

#include <errno.h>

enum { TURN_SECONDS = 1 };

Ticket turn_take(Turn *turn) {
  pthread_mutex_lock(&turn->lock);
  for (bool has_run_out = false; turn->is_taken && !has_run_out;) {
    Ticket awaited = turn->latest;
    struct timespec deadline = turn->deadline;
    has_run_out = pthread_cond_timedwait(&turn->is_over, &turn->lock, &deadline) == ETIMEDOUT &&
                  turn->latest == awaited;
  }
  turn->is_taken = true;
  clock_gettime(CLOCK_REALTIME, &turn->deadline);
  turn->deadline.tv_sec += TURN_SECONDS;
  Ticket ticket = ++turn->latest;
  pthread_mutex_unlock(&turn->lock);
  return ticket;
}

bool turn_is_held(Turn *turn, Ticket ticket) {
  pthread_mutex_lock(&turn->lock);
  bool is_held = turn->latest == ticket;
  pthread_mutex_unlock(&turn->lock);
  return is_held;
}

void turn_give_back(Turn *turn, Ticket ticket) {
  pthread_mutex_lock(&turn->lock);
  if (turn->latest == ticket) {
    turn->is_taken = false;
    pthread_cond_signal(&turn->is_over);
  }
  pthread_mutex_unlock(&turn->lock);
}
