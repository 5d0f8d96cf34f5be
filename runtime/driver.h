// The table of functions behind which each driver stands. Shared code checks every request against
// the device's limits before a driver sees it. A function that fails sets the error message.
#ifndef RUNTIME_DRIVER_H
#define RUNTIME_DRIVER_H

#include "fatbin/fatbin.h"
#include "runtime/box.h"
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
  atomic_bool is_checked; // it has loaded a kernel from --check
  struct Stream *default_stream;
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

// A queue is a driver's own object behind a stream. Null is the device's default one, whose work
// includes, for whoever waits or asks, that of all queues that are not independent. The functions
// that wait for a queue also take ALL_QUEUES.
extern char ALL_QUEUES[];

// `count` units of 1, 2 or 4 bytes, at an address that is a multiple of that.
typedef struct {
  char *to;
  size_t count, unit_bytes;
  uint32_t word; // the unit, repeated
} Fill;

static inline bool is_one_byte(const Fill *fill) {
  return fill->word == (fill->word & UINT8_MAX) * (UINT32_MAX / UINT8_MAX);
}

// Shared code does not destroy a queue or an event while it is in use.
typedef struct {
  // The flags are those of gpucc_stream_create.
  gpucc_status (*create)(const Device *device, unsigned flags, void **queue);
  // Null if the back end takes no queue from another library.
  gpucc_status (*wrap)(const Device *device, void *native, void **queue);
  // It has been waited for.
  void (*destroy)(const Device *device, void *queue, bool is_wrapped);
  // Whether its work is over. It does not wait, and a fault stays to be reported.
  gpucc_status (*poll)(const Device *device, void *queue, bool *is_done);
  // The event has been recorded, and is of this device unless the driver `shares_events`.
  gpucc_status (*follow)(const Device *device, void *queue, void *event);
  // Null if there is no such thing.
  gpucc_status (*native)(const Device *device, void *queue, void **native);
} QueueFunctions;

// For all but the first three, the event has been recorded.
typedef struct {
  gpucc_status (*create)(const Device *device, bool is_timed, void **event);
  void (*destroy)(const Device *device, void *event);
  gpucc_status (*record)(const Device *device, void *event, void *queue);
  gpucc_status (*sync)(const Device *device, void *event);
  gpucc_status (*poll)(const Device *device, void *event, bool *is_done);
  // Both are timed, and done.
  gpucc_status (*measure)(const Device *device, void *start, void *end, Nanoseconds *time);
  // Null if there is no such thing. The event need not have been recorded.
  void *(*native)(const Device *device, void *event);
} EventFunctions;

struct Driver {
  const char *name;
  bool uses_host_memory;
  // Its `copy` also reaches its other devices, and memory from the vendor's own allocator.
  bool has_unified_addresses;
  // Its queues can wait for the events of its other devices.
  bool shares_events;
  // Its native handle for memory is an object, and not the address.
  bool has_memory_objects;
  // Its allocations are never closer to each other than ALLOCATION_GAP.
  bool leaves_gaps;
  // Its timers count all that any thread queues during the call that starts them.
  bool times_between_events;

  // Fills in `name`, `target`, `state`, limits and features of up to `room` devices. Failure means
  // that the machine has none, and the message says why.
  gpucc_status (*open)(Device *devices, int room, int *count);
  // What `open` has left out. It may be null.
  const LeftOut *(*left_out)(void);
  // As gpucc_device_native. It may be null.
  gpucc_status (*native)(const Device *device, void **native, void **context);

  const QueueFunctions *queues;
  const EventFunctions *events;

  // The kind is device, pinned or managed memory, and one that the device has. The address is a
  // multiple of ALLOCATION_ALIGNMENT.
  gpucc_status (*allocate)(const Device *device, gpucc_memory_kind kind, void **pointer,
                           size_t bytes);
  // No queued work uses the memory. After a failure it is still allocated. A child of fork that
  // cannot use the device has nothing to release.
  gpucc_status (*release)(const Device *device, gpucc_memory_kind kind, void *pointer,
                          size_t bytes);
  // Lets kernels use another library's memory, until `release` gets it as wrapped. Null if they can
  // anyway, and the native handle is the pointer.
  gpucc_status (*wrap)(const Device *device, void *native, size_t bytes, void **pointer);
  // Corrects `device_address` and `native`. It may be null.
  void (*describe_pointer)(const Device *device, gpucc_pointer_info *info);
  // Whether the address may be in use, by whatever allocator. It sets no message. It is null if
  // kernels can use only memory that gpucc knows of.
  bool (*knows_address)(const Device *device, const void *address);
  // Zeroed host memory for the device's one log, by the device's address for it. The host uses it
  // only between a wait and the next launch with FATBIN_USES_LOG. It is never released.
  gpucc_status (*allocate_on_host)(const Device *device, void **pointer, size_t bytes);
  // The host's address for that memory. Null if the two are the same.
  void *(*host_address)(const Device *device, void *pointer);

  // Each side is in the device's memory or the host's. One that blocks is also a `sync`, and need
  // follow no more than that waits for.
  gpucc_status (*copy)(const Device *device, void *queue, const Box *box, bool blocks,
                       Timer *timer);
  // Tries to let copies to and from another of its devices go directly. It sets no message, and may
  // be null.
  void (*connect)(const Device *device, const Device *peer);
  gpucc_status (*fill)(const Device *device, void *queue, const Fill *fill, Timer *timer);
  gpucc_status (*sync)(const Device *device, void *queue);
  // Waits for earlier work, and returns whether it could. It sets no message, and a fault in that
  // work stays to be reported.
  bool (*wait)(const Device *device, void *queue);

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
  gpucc_status (*launch)(const Device *device, void *queue, const Function *function,
                         const gpucc_config *config, const void *const *arguments, Timer *timer);
  // How many such blocks one compute unit can hold. It is null if the driver cannot tell.
  gpucc_status (*count_resident_blocks)(const Device *device, const Function *function,
                                        unsigned threads, size_t shared_bytes, int *blocks);

  // `copy`, `fill` and `launch` take a timer or null. One that cannot be started stays empty, and
  // fails nothing. Only one thread at a time reads a device's timers.
  //
  // Ends a running timer if its work is over, and does not wait for that. It sets no message, and a
  // fault in the work stays to be reported. It is null if timers end by themselves.
  void (*read_timer)(const Device *device, Timer *timer);
};

// For the runtime's own data. It blocks.
static inline gpucc_status driver_upload(const Device *device, void *to, const void *from,
                                         size_t bytes) {
  Box box = flat_box(to, from, bytes);
  return device->driver->copy(device, NULL, &box, true, NULL);
}

extern const Driver CUDA_DRIVER;
extern const Driver HIP_DRIVER;
extern const Driver OPENCL_DRIVER;
extern const Driver METAL_DRIVER;
extern const Driver CPU_DRIVER;

#endif
