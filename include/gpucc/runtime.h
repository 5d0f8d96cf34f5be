/* The gpucc runtime: devices, memory and launches.
 *
 * There is no init call, every function may be called from any thread, and none exits or aborts.
 * A function that fails returns a status other than GPUCC_OK and leaves a message for
 * gpucc_last_error(). */
#ifndef GPUCC_RUNTIME_H
#define GPUCC_RUNTIME_H

#include <stddef.h>

#define GPUCC_VERSION "0.1.0"

#ifdef __GNUC__
#define GPUCC_API __attribute__((visibility("default")))
#define GPUCC_EXTENSION __extension__
#define GPUCC_INLINE __inline__
#else
#define GPUCC_API
#define GPUCC_EXTENSION
#define GPUCC_INLINE inline
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum {
  GPUCC_OK = 0,
  GPUCC_ERROR_INVALID_VALUE = 1, /* a null pointer, a stale handle, a range outside its buffer */
  GPUCC_ERROR_NO_DEVICE = 2,
  GPUCC_ERROR_OUT_OF_MEMORY = 3,
  GPUCC_ERROR_LAUNCH_SIZE = 4, /* the grid, the block or the shared memory is over a limit */
  GPUCC_ERROR_NO_IMAGE = 5,    /* the kernel holds no code that this device and driver can run */
  GPUCC_ERROR_NO_KERNEL = 6,
  GPUCC_ERROR_SIGNATURE = 7, /* the arguments do not match the kernel's parameters */
  GPUCC_ERROR_KERNEL_FAULT = 8,
  GPUCC_ERROR_BAD_FATBIN = 9,
  GPUCC_ERROR_SYSTEM = 10, /* a file, the operating system or a driver failed */
  GPUCC_ERROR_NO_VARIABLE = 11
} gpucc_status;

/* What the calling thread's latest failed call did, and why it failed; "" if none has. The text
 * lasts until the thread's next failure. */
GPUCC_API const char *gpucc_last_error(void);

/* The name of the constant, such as "GPUCC_ERROR_NO_IMAGE". */
GPUCC_API const char *gpucc_status_name(gpucc_status status);

/* The version of the library that the program runs with. */
GPUCC_API const char *gpucc_version(void);

/* ---- Devices ---- */

/* A y or z left 0 means 1. */
typedef struct {
  unsigned x, y, z;
} gpucc_dim3;

/* Owned by the runtime. Later versions add members at the end. */
typedef struct {
  const char *name;
  const char *backend; /* as in GPUCC_BACKEND: "cuda", "hip", "opencl", "metal" or "cpu" */
  const char *target;  /* the --target that suits the device best, such as "ptx:sm_90" */
  size_t memory_bytes;
  unsigned compute_units; /* multiprocessors, or worker threads */
  unsigned max_block_threads;
  gpucc_dim3 max_block, max_grid;
  size_t max_shared_bytes; /* static and dynamic together, for one block */
} gpucc_device_info;

/* GPUs come first, then the CPU. The count is 0 only if GPUCC_BACKEND leaves no device, and
 * gpucc_last_error() then says why. */
GPUCC_API int gpucc_device_count(void);

/* Chooses the device for the calling thread. Every thread starts on device 0. */
GPUCC_API gpucc_status gpucc_set_device(int index);
GPUCC_API int gpucc_get_device(void);

GPUCC_API gpucc_status gpucc_get_device_info(int index, const gpucc_device_info **info);

/* Waits for all work on the current device, prints what its kernels have printed, and reports a
 * fault in any of it. */
GPUCC_API gpucc_status gpucc_sync(void);

/* ---- Memory ---- */

/* Allocates on the current device, aligned to 256 bytes. The result is a real device address, so
 * arithmetic on it works. Zero bytes, or a failure, give a null pointer. */
GPUCC_API gpucc_status gpucc_alloc(void **pointer, size_t bytes);

/* Frees an allocation of any device, after that device's earlier work. Null is ignored. If a
 * driver fails, the allocation stays. */
GPUCC_API gpucc_status gpucc_free(void *pointer);

/* Copies in any direction, after earlier work on the devices involved, and blocks until the copy
 * is done. Like gpucc_sync, it prints what their kernels have printed. The ranges must not overlap.
 */
GPUCC_API gpucc_status gpucc_copy(void *to, const void *from, size_t bytes);

/* As gpucc_copy, for addresses that are in use on two devices: each side names its device's
 * index, or GPUCC_HOST. */
enum { GPUCC_HOST = -1 };
GPUCC_API gpucc_status gpucc_copy_between(int to_device, void *to, int from_device,
                                          const void *from, size_t bytes);

/* ---- Launch configurations ---- */

/* Null is the device's default stream, which all threads share. There is no other yet. */
typedef struct gpucc_stream_state *gpucc_stream;

typedef struct {
  gpucc_dim3 grid, block; /* grid.x == 0 launches nothing */
  size_t shared_bytes;    /* for `extern __shared__` arrays */
  gpucc_stream stream;
  unsigned flags;   /* zero: room for later kinds of launch */
  const void *next; /* likewise */
} gpucc_config;

/* A config with enough blocks of the given shape to give each element of the extent a thread. An
 * empty extent launches nothing. */
GPUCC_API gpucc_config gpucc_cover_1d(size_t width, unsigned block_x);
GPUCC_API gpucc_config gpucc_cover_2d(size_t width, size_t height, unsigned block_x,
                                      unsigned block_y);
GPUCC_API gpucc_config gpucc_cover_3d(size_t width, size_t height, size_t depth, unsigned block_x,
                                      unsigned block_y, unsigned block_z);

/* ---- Variants ---- */

/* A kernel has variants that rely on facts about a launch and give the same results, and each
 * launch takes the fastest that it can. These two functions are for tests and measurements. */

/* Makes the calling thread's launches take the variant of this name wherever that is correct, even
 * if it seems not to pay, and "general" elsewhere. It overrides GPUCC_VARIANT and GPUCC_SPECIALIZE.
 * Null undoes it. */
GPUCC_API gpucc_status gpucc_set_variant(const char *name);

/* The name of the variant that the calling thread's latest launch took; "" if there was none. The
 * text lasts as long as the program. */
GPUCC_API const char *gpucc_last_variant(void);

/* ---- Named ranges ---- */

/* Open and close a stretch of the calling thread's work, which GPUCC_PROFILE, GPUCC_TRACE and
 * NVIDIA's profilers then show by its name. Ranges nest, and neither call waits for a device. The
 * name is copied. A null name, or a pop with no range open, is an error. */
GPUCC_API gpucc_status gpucc_range_push(const char *name);
GPUCC_API gpucc_status gpucc_range_pop(void);

/* ---- Fat binaries loaded at run time ---- */

/* A handle that is never reused, so that use after unloading is an error. Zero is no module. */
typedef struct {
  unsigned long long id;
} gpucc_module;

/* Load what `gpucc --emit=fatbin` wrote. The runtime keeps its own copy of the bytes. */
GPUCC_API gpucc_status gpucc_module_load(gpucc_module *module, const void *bytes, size_t size);
GPUCC_API gpucc_status gpucc_module_load_file(gpucc_module *module, const char *path);

/* Waits for the module's running kernels, then releases it. If a driver fails, the module stays
 * loaded, though its variables may have their first values again. */
GPUCC_API gpucc_status gpucc_module_unload(gpucc_module module);

typedef enum {
  GPUCC_KIND_INTEGER = 1, /* also bool, char and enum */
  GPUCC_KIND_FLOAT = 2,
  GPUCC_KIND_POINTER = 3,
  GPUCC_KIND_AGGREGATE = 4 /* a struct, union, vector or complex number */
} gpucc_kind;

typedef struct {
  gpucc_kind kind;
  size_t size;
  const void *value; /* the argument's address */
} gpucc_argument;

#ifdef __GNUC__
/* The initialiser of a gpucc_argument for a variable, with the kind taken from its type. */
#define GPUCC_ARGUMENT(variable)                                                                   \
  {GPUCC_KIND_OF_CLASS(__builtin_classify_type(variable)), sizeof(__typeof__(variable)),           \
   (const void *)&(variable)}
#define GPUCC_KIND_OF_CLASS(type_class)                                                            \
  ((type_class) == __builtin_classify_type(0.0)                            ? GPUCC_KIND_FLOAT      \
   : (type_class) == __builtin_classify_type((char *)0)                    ? GPUCC_KIND_POINTER    \
   : (type_class) > 0 && (type_class) < __builtin_classify_type((char *)0) ? GPUCC_KIND_INTEGER    \
                                                                           : GPUCC_KIND_AGGREGATE)
#endif

/* Queues a kernel on the current device, after checking the number, kinds and sizes of the
 * arguments against its stored signature. The arguments are copied before the call returns. */
GPUCC_API gpucc_status gpucc_launch(gpucc_module module, const char *kernel, gpucc_config config,
                                    const gpucc_argument *arguments, size_t count);

/* ---- __device__ and __constant__ variables ---- */

/* Names a variable, of which each device has its own copy. The generated header has a function
 * NAME_variable() for each. */
typedef struct {
  struct gpucc_embedded *fatbin;
  gpucc_module module;
  const char *name;
} gpucc_variable;

/* The same for a loaded module. It keeps the pointer `name`, and checks nothing until it is used.
 */
GPUCC_API gpucc_variable gpucc_module_variable(gpucc_module module, const char *name);

/* As gpucc_copy, to or from a range of the variable on the current device. */
GPUCC_API gpucc_status gpucc_variable_write(gpucc_variable variable, size_t offset,
                                            const void *from, size_t bytes);
GPUCC_API gpucc_status gpucc_variable_read(gpucc_variable variable, size_t offset, void *to,
                                           size_t bytes);

/* Its address on the current device, and its size. Either pointer may be null. gpucc_copy takes the
 * address, and so does a kernel, unless the variable is __constant__. */
GPUCC_API gpucc_status gpucc_variable_address(gpucc_variable variable, void **address,
                                              size_t *bytes);

/* ---- For generated code ---- */

/* GPUCC_NAME stands for a member whose name is a keyword of C++, where it gains an underscore. */
#ifdef __cplusplus
#define GPUCC_NAME(name) name##_
#define GPUCC_ASSERT_LAYOUT(condition) static_assert(condition, GPUCC_LAYOUT_MESSAGE)
#else
#define GPUCC_NAME(name) name
#define GPUCC_ASSERT_LAYOUT(condition)                                                             \
  GPUCC_EXTENSION _Static_assert(condition, GPUCC_LAYOUT_MESSAGE)
#endif
#ifdef __GNUC__
#define GPUCC_ASSERT_KIND(value, kind)                                                             \
  GPUCC_ASSERT_LAYOUT(GPUCC_KIND_OF_CLASS(__builtin_classify_type(value)) == (kind))
#else
#define GPUCC_ASSERT_KIND(value, kind) GPUCC_ASSERT_LAYOUT(1)
#endif
#define GPUCC_LAYOUT_MESSAGE "the host lays this type out differently from the kernels"

typedef struct gpucc_embedded {
  const void *bytes;
  size_t size;
  void *state; /* null at first; the runtime's afterwards */
} gpucc_embedded;

/* Queues kernel number `kernel` of a fat binary that is part of the program. `arguments` holds the
 * address of each argument. */
GPUCC_API gpucc_status gpucc_launch_embedded(gpucc_embedded *fatbin, unsigned kernel,
                                             const gpucc_config *config,
                                             const void *const *arguments);

#ifdef __cplusplus
}
#endif

#endif
