// The fat binary: kernel signatures, code images, and the variants that join the two.
// docs/fatbin.md describes the bytes. This folder needs only libc.
#ifndef FATBIN_FATBIN_H
#define FATBIN_FATBIN_H

#include <gpucc/runtime.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  FATBIN_VERSION = 1,
  // A fat binary at an address with this alignment has its images so aligned too.
  FATBIN_ALIGNMENT = 16,
  FATBIN_MAX_ARGUMENT_BYTES = 32764,
  FATBIN_MAX_ARGUMENT_ALIGNMENT = 128,
  FATBIN_MAX_PARAMETERS = 1024,
  FATBIN_MAX_MEMBER_POINTERS = 256, // of one kernel; any more are not recorded
  FATBIN_MAX_MERGED = 1024,         // along one axis
  FATBIN_MAX_DATA = 64,
  FATBIN_ARGUMENT_NAME_BYTES = 80,
  FATBIN_FAULT_BYTES = 160,
};

typedef struct {
  const char *name;
  const char *type; // as C spells it, for messages
  uint32_t kind;    // a gpucc_kind
  uint32_t offset;  // in the argument block
  uint32_t size;
} FatbinParameter;

// A pointer to data inside a struct that is passed by value, and not inside a union.
typedef struct {
  const char *name; // as C spells it: "view.data", "fields.rows[2]"
  uint32_t offset;  // in the argument block; it need not be aligned
} FatbinPointer;

typedef struct {
  const char *name;
  uint32_t argument_bytes;
  uint32_t parameter_count;
  FatbinParameter *parameters;
  uint32_t max_block_threads; // from __launch_bounds__, or 0
  uint32_t member_pointer_count;
  FatbinPointer *member_pointers; // each is wholly inside its fatbin_parameter_at, an aggregate
} FatbinKernel;

// One that the host can reach. It has the same symbol in every image.
typedef struct {
  const char *name;
  const char *type; // as C spells it
  const char *symbol;
  uint64_t size;
} FatbinVariable;

typedef struct {
  const char *backend;     // as --target spells it
  const char *processor;   // "sm_90", "gfx942", "x86-64-v3"
  const char *format;      // "ptx", "cubin", "hsaco", "spirv", "metallib" or "elf"
  uint32_t format_version; // docs/fatbin.md has each format's
  const char *maths;       // "libdevice", "ocml", "metal" or "libclc"
  const char *bytes;       // in a fat binary, a zero byte follows them
  size_t size;
} FatbinImage;

typedef struct {
  const char *name;
  uint64_t offset;
} FatbinSymbol;

// The variables and constants of a back end whose images cannot hold their own. The runtime makes
// one such block on each device, for all of that back end's images.
typedef struct {
  const char *backend;
  uint64_t size, alignment;
  const char *bytes; // its first `initial_size` bytes; the rest are zero
  uint64_t initial_size;
  uint32_t pointer_count, symbol_count;
  uint64_t *pointers; // the offsets of 64-bit numbers to which the block's address must be added
  FatbinSymbol *symbols;
} FatbinData;

// An argument is named by its offset in the argument block, which may be inside a struct. An axis
// is 0, 1 or 2 for x, y or z.
typedef enum {
  // The pointer at `subject` is null or inside a live allocation. One that is written shares its
  // allocation with no other pointer that has one of these two conditions.
  FATBIN_READS_APART = 1,
  FATBIN_WRITES_APART,
  // The pointer or integer at `subject` is a multiple of `value`, a power of two up to 256.
  FATBIN_ARGUMENT_MULTIPLE,
  // Along the axis `subject`, as the program asks for them:
  FATBIN_BLOCK_SIZE,    // a block has `value` threads
  FATBIN_GRID_MULTIPLE, // the number of blocks is a multiple of `value`
  FATBIN_MAX_THREADS,   // the grid has at most `value` threads
  // These three only say when a variant pays. It is correct without them.
  FATBIN_MIN_BLOCKS,           // along the axis `subject`, the program asks for `value` or more
  FATBIN_MIN_BLOCKS_PER_UNIT,  // once merged, for each of the device's multiprocessors or cores
  FATBIN_MIN_THREADS_PER_UNIT, // likewise
  // Along the axis `subject`, a block has a multiple of `value` threads.
  FATBIN_BLOCK_MULTIPLE,
  // These two are advice again.
  FATBIN_MAX_SHARED_BYTES,     // of dynamic shared memory, as the program asks for it
  FATBIN_MAX_THREADS_PER_UNIT, // the opposite of FATBIN_MIN_THREADS_PER_UNIT
} FatbinConditionKind;

// A fact about a launch that a variant relies on. A runtime passes over a variant with a condition
// that it does not know.
typedef struct {
  uint32_t kind; // a FatbinConditionKind
  uint32_t subject;
  uint64_t value;
} FatbinCondition;

enum {
  FATBIN_USES_LOG = 1,          // see log.h
  FATBIN_IS_CHECKED = 2,        // see cpu_image.h
  FATBIN_REPORTS_TRAPS = 4,     // see spirv_image.h and air_image.h
  FATBIN_USES_DEVICE_INDEX = 8, // see device_index.h
};

// A variant that merges blocks is launched with fewer of them, rounded up, and takes these after
// the kernel's own arguments, each as a uint32_t.
typedef enum {
  FATBIN_SOURCE_GRID_X, // as the program asks for it
  FATBIN_SOURCE_GRID_Y,
  // The dynamic shared memory that the program asks for, rounded up to FATBIN_SHARED_ALIGNMENT.
  // The launch has that much for each merged block.
  FATBIN_SHARED_STRIDE,
  FATBIN_MERGE_ARGUMENT_COUNT,
} FatbinMergeArgument;

enum { FATBIN_SHARED_ALIGNMENT = 16 };

// What a thread of a variant takes, as the code generator reports it. Spills are those of the
// kernel's own function, with all that is inlined into it.
typedef enum {
  FATBIN_REGISTERS,                // on AMD, the vector and accumulation registers
  FATBIN_SCALAR_REGISTERS,         // AMD's, for a whole wavefront
  FATBIN_STACK_BYTES,              // local memory, with spills and called functions
  FATBIN_SPILL_STORE_BYTES,        // NVIDIA's: what the instructions that spill write, each once
  FATBIN_SPILL_LOAD_BYTES,         // likewise, what they read
  FATBIN_SPILLED_REGISTERS,        // AMD's
  FATBIN_SPILLED_SCALAR_REGISTERS, // likewise
  FATBIN_RESOURCE_COUNT,
} FatbinResource;

typedef struct {
  bool is_known;
  uint32_t value;
} FatbinAmount;

// All zeros says that nothing is known, as for any image that a driver has yet to compile.
typedef struct {
  FatbinAmount of[FATBIN_RESOURCE_COUNT];
} FatbinResources;

#define FATBIN_GENERAL "general"

// One way to run one kernel: an entry point in an image. The variants of a kernel in one image are
// in order of preference, and the last is the general one, which has no conditions.
typedef struct {
  uint32_t kernel;
  uint32_t image;
  const char *symbol;
  uint64_t shared_bytes;  // static shared memory, with the padding before the dynamic part
  uint64_t scratch_bytes; // memory that the runtime lends each running block
  uint32_t condition_count;
  FatbinCondition *conditions;
  uint32_t flags;
  const char *name;            // FATBIN_GENERAL, "apart", "blocks_4x1" and so on
  uint32_t merged_x, merged_y; // the blocks whose work one block does; 1 and 1 if none are merged
  FatbinResources resources;
} FatbinVariant;

typedef struct {
  // fatbin_read sets these three as far as it gets, also when it fails.
  uint32_t version;
  size_t size;
  size_t fault_offset; // that of a refused record, or where the bytes end too soon
  const char *producer;
  const char *source;
  size_t kernel_count, image_count, variant_count, variable_count, data_count;
  FatbinKernel *kernels;
  FatbinImage *images;
  FatbinVariant *variants;
  FatbinVariable *variables;
  FatbinData *data;
} Fatbin;

typedef enum {
  FATBIN_OK,
  FATBIN_NOT_A_FATBIN,
  FATBIN_TOO_NEW,
  FATBIN_UNKNOWN_RECORD,
  FATBIN_TRUNCATED,
  FATBIN_BAD_HEADER,
  FATBIN_BAD_CHECKSUM,
  FATBIN_MALFORMED,
  FATBIN_OUT_OF_MEMORY,
} FatbinResult;

// Encodes `fatbin` into `bytes` and returns the size. With null `bytes` it only measures.
size_t fatbin_write(const Fatbin *fatbin, unsigned char *bytes);

// Decodes and checks the fat binary at the start of `bytes`; what follows it is ignored. Strings
// and images point into `bytes`. After FATBIN_OK, and only then, call fatbin_release.
FatbinResult fatbin_read(Fatbin *fatbin, const void *bytes, size_t size);
void fatbin_release(Fatbin *fatbin);

// Null if that back end's images hold their own variables, or there are none.
const FatbinData *fatbin_data_of(const Fatbin *fatbin, const char *backend);

bool fatbin_is_general(const FatbinVariant *variant);

// Whether this version knows the condition's kind, and its subject and value make sense for it.
bool fatbin_condition_is_known(const FatbinKernel *kernel, const FatbinCondition *condition);

// The parameter that holds this byte of the argument block, or null.
const FatbinParameter *fatbin_parameter_at(const FatbinKernel *kernel, uint32_t offset);

// Names the argument at a known condition's `subject`: "x", "view.data" for a member pointer, or
// "view+4" for anything else inside a struct.
typedef struct {
  char text[FATBIN_ARGUMENT_NAME_BYTES];
} FatbinArgumentName;
FatbinArgumentName fatbin_argument_name(const FatbinKernel *kernel, uint32_t subject);

// Completes the sentence "the file ...".
const char *fatbin_result_text(FatbinResult result);

// The same, with the versions, sizes or place, for the `fatbin` that fatbin_read has refused.
typedef struct {
  char text[FATBIN_FAULT_BYTES];
} FatbinFault;
FatbinFault fatbin_fault(const Fatbin *fatbin, FatbinResult result);

#endif
