// The table of functions behind which each driver stands. Shared code checks every request against
// the device's limits before a driver sees it. A function that fails sets the error message.
#ifndef RUNTIME_DRIVER_H
#define RUNTIME_DRIVER_H

#include "fatbin/fatbin.h"
#include "runtime/timer.h"

#include <gpucc/runtime.h>

#include <stdbool.h>

enum { MAX_DEVICES = 64, DEVICE_NAME_BYTES = 128, ALLOCATION_ALIGNMENT = 256 };

// It keeps a pointer just outside one allocation from looking like a pointer into the next.
enum { ALLOCATION_GAP = 256 };

typedef struct Driver Driver;

typedef struct {
  const Driver *driver;
  int index;
  bool follows_cpu; // in the list of devices, because it is not a GPU
  bool is_profiled;
  gpucc_device_info info;
  char name[DEVICE_NAME_BYTES];   // info.name
  char target[DEVICE_NAME_BYTES]; // info.target
  void *state;                    // the driver's
} Device;

// A device that a driver has found and does not list.
typedef struct LeftOut {
  struct LeftOut *next;
  char name[DEVICE_NAME_BYTES];
  const char *reason; // completes "it ..."
} LeftOut;

// Sets `max_block` and `max_grid`, from `max_block_threads`, for a device that could take more than
// CUDA allows. So a size that works on one back end works on the others.
static inline void limit_dimensions_as_cuda(gpucc_device_info *info) {
  enum { MAX_DEPTH = 64 };
  unsigned threads = info->max_block_threads;
  info->max_block = (gpucc_dim3){threads, threads, threads < MAX_DEPTH ? threads : MAX_DEPTH};
  info->max_grid = (gpucc_dim3){INT32_MAX, UINT16_MAX, UINT16_MAX};
}

// One variant of one kernel, ready to launch on one device.
typedef struct {
  const FatbinKernel *kernel;
  const FatbinVariant *variant;
  unsigned max_block_threads;
  size_t static_shared_bytes;
  void *data;  // the block of its back end's FatbinData, or null
  void *state; // the driver's
} Function;

struct Driver {
  const char *name;
  bool uses_host_memory;
  // Its `copy` also reaches its other devices, and memory from the vendor's own allocator.
  bool has_unified_addresses;
  // Its allocations are never closer to each other than ALLOCATION_GAP.
  bool leaves_gaps;
  // Its timers count all that any thread queues during the call that starts them.
  bool times_between_events;

  // Fills in `name`, `target`, `state` and the limits of up to `room` devices. Failure means that
  // the machine has none, and the message says why.
  gpucc_status (*open)(Device *devices, int room, int *count);
  // What `open` has left out. It may be null.
  const LeftOut *(*left_out)(void);

  // The address is a multiple of ALLOCATION_ALIGNMENT.
  gpucc_status (*allocate)(const Device *device, void **pointer, size_t bytes);
  // No queued work uses the memory. After a failure it is still allocated. A child of fork that
  // cannot use the device has nothing to release.
  gpucc_status (*release)(const Device *device, void *pointer, size_t bytes);
  // Zeroed host memory for the device's one log, by the device's address for it. The host uses it
  // only between a wait and the next launch with FATBIN_USES_LOG. It is never released.
  gpucc_status (*allocate_on_host)(const Device *device, void **pointer, size_t bytes);
  // The host's address for that memory. Null if the two are the same.
  void *(*host_address)(const Device *device, void *pointer);
  // Each side is in the device's memory or the host's. It follows earlier work, and blocks.
  gpucc_status (*copy)(const Device *device, void *to, const void *from, size_t bytes,
                       Timer *timer);
  gpucc_status (*sync)(const Device *device);
  // Waits for earlier work, and sets no message. A fault in that work stays to be reported.
  void (*wait)(const Device *device);

  // 0 if the device cannot run the image. Images with higher ranks are tried first.
  unsigned (*rank_image)(const Device *device, const FatbinImage *image);
  gpucc_status (*load_image)(const Device *device, const FatbinImage *image, void **loaded);
  // Waits for earlier work, then releases the image and the functions loaded from it. After a
  // failure only the functions are gone. A device that a fault has ended has nothing to release.
  gpucc_status (*unload_image)(const Device *device, void *loaded);
  // Sets the function's `state`, and corrects its limits if the driver knows better.
  gpucc_status (*load_function)(const Device *device, void *loaded, Function *function);
  // Null if the images keep their variables in a FatbinData.
  gpucc_status (*find_variable)(const Device *device, void *loaded, const char *symbol,
                                void **address);

  // Queues a launch whose dimensions are all at least 1. It copies the arguments.
  gpucc_status (*launch)(const Device *device, const Function *function, const gpucc_config *config,
                         const void *const *arguments, Timer *timer);

  // `copy` and `launch` take a timer or null. One that cannot be started stays empty, and fails
  // nothing. Only one thread at a time reads a device's timers.
  //
  // Ends a running timer if its work is over, and does not wait for that. It sets no message, and a
  // fault in the work stays to be reported. It is null if timers end by themselves.
  void (*read_timer)(const Device *device, Timer *timer);
};

extern const Driver CUDA_DRIVER;
extern const Driver HIP_DRIVER;
extern const Driver OPENCL_DRIVER;
extern const Driver METAL_DRIVER;
extern const Driver CPU_DRIVER;

#endif
