// PoCL compiles a kernel on a thread of its own when the kernel's turn comes, and crashes if `exit`
// has begun to destroy its LLVM by then.
//
// Handlers for exit run in reverse, and LLVM adds more while it compiles, so none of ours is sure
// to come first. glibc destroys the exiting thread's own objects before any handler, and the wait
// poses as such a destructor for the main thread. Another thread would also wait at its ordinary
// end, so a handler must do for those.
#include "runtime/opencl/exit.h"

#include "runtime/cancellation.h"
#include "runtime/devices.h"
#include "runtime/opencl/events.h"
#include "runtime/opencl/queue.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_HANDLERS = 256 }; // They cannot be taken back.

static atomic_int handler_count;

// ---- The wait ----

// All waits share their patience, so that a kernel that never ends uses it up only once.
static bool pause_if_patient(void) {
  static _Atomic Nanoseconds waited;
  if (waited >= (Nanoseconds)EXIT_PATIENCE_SECONDS * SECOND) {
    return false;
  }
  Nanoseconds began = host_time();
  usleep(EXIT_POLL_MICROSECONDS);
  waited += host_time() - began;
  return true;
}

static bool is_pending(ClEvent marker) {
  bool is_done = false;
  return opencl_poll_event(marker, &is_done) == GPUCC_OK && !is_done;
}

static void drain_queue(OpenclQueue *queue) {
  if (queue->finished != queue->commands && opencl_mark(queue) == GPUCC_OK) {
    while (is_pending(queue->marker) && pause_if_patient()) {
    }
  }
}

// The lock's holder may be waiting for such a kernel, or be this thread in a signal's handler.
static void drain_device(OpenclDevice *state) {
  while (pthread_mutex_trylock(&state->lock) != 0) {
    if (!pause_if_patient()) {
      return;
    }
  }
  for (OpenclQueue *queue = &state->queue; queue; queue = queue->next) {
    drain_queue(queue);
  }
  pthread_mutex_unlock(&state->lock);
}

static void drain_all(void) {
  if (handler_count == 0) {
    return;
  }
  DEFER_CANCELLATION();
  KEEP_MESSAGE();
  Device *device = NULL;
  for (int i = 0; i < devices_so_far() && device_at(i, &device) == GPUCC_OK; i++) {
    OpenclDevice *state = device->driver == &OPENCL_DRIVER ? device->state : NULL;
    if (state && state->facts.is_pocl && !opencl_is_inherited(state)) {
      drain_device(state);
    }
  }
}

// ---- Its place in `exit` ----

#ifdef __GLIBC__

// No header has it. `in_library` is any address in the library that must stay loaded.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the name is glibc's.
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *in_library);

static void drain_as_destructor(void *object) {
  (void)object;
  drain_all();
}

// The main thread need never call the runtime, but it is nearly always the one that loads it.
__attribute__((constructor)) static void watch_main_thread(void) {
  if (syscall(SYS_gettid) == getpid()) {
    __cxa_thread_atexit_impl(drain_as_destructor, NULL, (void *)&handler_count);
  }
}

#endif

// PoCL compiles for each size of block. A new handler gets ahead of all that LLVM has added so far.
gpucc_status opencl_watch_for_exit(const OpenclDevice *state, OpenclKernel *kernel,
                                   size_t threads) {
  if (state->facts.is_pocl && kernel->watched_threads != threads && handler_count < MAX_HANDLERS) {
    if (atexit(drain_all) != 0) {
      return FAIL_HOST_MEMORY();
    }
    kernel->watched_threads = threads;
    handler_count++;
  }
  return GPUCC_OK;
}
