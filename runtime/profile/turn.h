// Lets threads queue work on a device one at a time. Unlike a lock, a turn runs out: its thread may
// be blocked behind a kernel that waits for what the next thread does after its own turn.
#ifndef RUNTIME_PROFILE_TURN_H
#define RUNTIME_PROFILE_TURN_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef uint64_t Ticket;

typedef struct {
  pthread_mutex_t lock; // held only inside these functions
  pthread_cond_t is_over;
  bool is_taken;
  Ticket latest;
  struct timespec deadline;
} Turn;

#define TURN_INITIALIZER {.lock = PTHREAD_MUTEX_INITIALIZER, .is_over = PTHREAD_COND_INITIALIZER}

Ticket turn_take(Turn *turn);

// False if it had run out, and another thread has taken it.
bool turn_is_held(Turn *turn, Ticket ticket);

void turn_give_back(Turn *turn, Ticket ticket);

#endif
