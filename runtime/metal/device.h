// What the runtime keeps for each Metal device.
#ifndef RUNTIME_METAL_DEVICE_H
#define RUNTIME_METAL_DEVICE_H

#include "runtime/faults.h"
#include "runtime/metal/survey.h"

#include <pthread.h>
#include <sys/types.h>

// A queue from newCommandQueue has this many command buffers, and blocks whoever asks for more.
enum { METAL_MAX_PENDING = 64 };

// Where a buffer is, for the device and for the host.
typedef struct {
  uint64_t address;
  char *contents;
  size_t bytes;
  bool has_host_pointer; // the program knows it by `contents`
} MetalRange;

// A command buffer whose result has not been looked at.
typedef struct {
  Object commands;
  const char *kernel;
  Timer *timer; // may be null
} MetalPending;

typedef struct {
  MetalFacts facts;
  pid_t process;
  pthread_mutex_t lock; // guards the rest
  void *pool;           // of the thread that holds the lock
  bool is_started;

  // For memory.c. Both arrays are in the order of the addresses.
  Object *buffers;
  MetalRange *ranges;
  size_t buffer_count, buffer_room, allocated_bytes, host_pointer_count;
  Object residency_set; // null if each launch lists the buffers instead
  bool has_uncommitted_buffers;
  void *placeholder; // an allocation to bind for pointers that lie in none

  // For queue.c. Launch N is at N % METAL_MAX_PENDING from when it is submitted until it retires.
  Object queue, fence;
  MetalPending pending[METAL_MAX_PENDING];
  uint64_t submitted, retired;

  // For launch.c.
  char *argument_block;

  Faults faults;
} MetalDevice;

// The Driver's `open` and `left_out`.
gpucc_status metal_list_devices(Device *devices, int room, int *count);
const LeftOut *metal_left_out(void);

// Takes the device's lock, opens an autorelease pool, and starts the device if this is its first
// use. After a success, call metal_leave.
gpucc_status metal_enter(const Device *device);

// The same for a device that has been started, unless that would take a wait for the lock.
bool metal_enter_unless_busy(const Device *device);

// Undoes either, and returns `status`.
gpucc_status metal_leave(const Device *device, gpucc_status status);

// Starts the device, for a call that does not need the lock.
gpucc_status metal_prepare(const Device *device);

// Whether this is a child of fork, which must not touch the device or its lock.
bool metal_is_inherited(const Device *device);

#endif
