// What the runtime keeps for each OpenCL device.
#ifndef RUNTIME_OPENCL_DEVICE_H
#define RUNTIME_OPENCL_DEVICE_H

#include "runtime/faults.h"
#include "runtime/opencl/survey.h"

#include <pthread.h>
#include <sys/types.h>

// It is in order.
typedef struct OpenclQueue {
  struct OpenclQueue *next;
  ClQueue handle;
  bool is_independent;
  bool is_exposed;  // another library has it, so it may hold commands that are not counted
  bool may_report;  // since faults were last collected, it has had a kernel that can trap or print
  unsigned waiters; // that have let go of the lock
  // Numbers of its commands: all, those that are known to be over, those before the marker, and
  // those that the default queue follows.
  uint64_t commands, finished, marked, before_default;
  uint64_t after_default; // the number of the default queue's commands that it follows
  ClEvent marker;
  struct ArgumentBlock *argument_block;
} OpenclQueue;

typedef struct {
  OpenclFacts facts;
  pid_t process;
  // Guards the rest, and each kernel's arguments. The context and the queue, once made, stay.
  pthread_mutex_t lock;
  ClContext context;
  OpenclQueue queue; // the default one, and the first in the list

  // For memory.c.
  void **allocations; // as the driver gave them, in the order of their addresses
  size_t allocation_count, allocation_room;
  uint64_t allocation_changes;
  void *mapped_log; // null unless the log is SVM
  size_t mapped_log_bytes;
  bool device_has_log;
  OpenclQueue *log_queue; // the one that has given it, unless that has been destroyed

  // For launch.c.
  struct ArgumentBlock *spare_blocks;
  char *argument_queue; // on the host: the blocks that are still to be copied to the device
  size_t argument_queue_used;

  Faults faults;
} OpenclDevice;

// The Driver's `open` and `left_out`.
gpucc_status opencl_list_devices(Device *devices, int room, int *count);
const LeftOut *opencl_left_out(void);

// Takes the device's lock, and makes its context and its queue if this is its first use. After a
// success, call opencl_leave.
gpucc_status opencl_enter(OpenclDevice *state);

// Releases the lock, and returns `status`.
gpucc_status opencl_leave(OpenclDevice *state, gpucc_status status);

// As opencl_enter, for a call that does not need the lock.
gpucc_status opencl_prepare(OpenclDevice *state);

// Whether this is a child of fork, which must not touch the device or its lock.
bool opencl_is_inherited(const OpenclDevice *state);

#endif
