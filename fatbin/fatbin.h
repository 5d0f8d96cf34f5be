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
};

typedef struct {
  const char *name;
  const char *type; // as C spells it, for messages
  uint32_t kind;    // a gpucc_kind
  uint32_t offset;  // in the argument block
  uint32_t size;
} FatbinParameter;

typedef struct {
  const char *name;
  uint32_t argument_bytes;
  uint32_t parameter_count;
  FatbinParameter *parameters;
  uint32_t max_block_threads; // from __launch_bounds__, or 0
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

// A fact about a launch that a variant relies on. No kind is defined yet, and a runtime passes over
// a variant with a condition that it does not know.
typedef struct {
  uint32_t kind;
  uint32_t subject;
  uint64_t value;
} FatbinCondition;

enum {
  FATBIN_USES_LOG = 1,      // see log.h
  FATBIN_IS_CHECKED = 2,    // see cpu_image.h
  FATBIN_REPORTS_TRAPS = 4, // see spirv_image.h and air_image.h
};

// One way to run one kernel: an entry point in an image.
typedef struct {
  uint32_t kernel;
  uint32_t image;
  const char *symbol;
  uint64_t shared_bytes;  // static shared memory, with the padding before the dynamic part
  uint64_t scratch_bytes; // memory that the runtime lends each running block
  uint32_t condition_count;
  FatbinCondition *conditions;
  uint32_t flags;
} FatbinVariant;

typedef struct {
  uint32_t version; // set by fatbin_read
  size_t size;      // likewise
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
  FATBIN_TRUNCATED,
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

// Completes the sentence "the file ...".
const char *fatbin_result_text(FatbinResult result);

// The first place in a program or object where a fat binary seems to start, or null.
const unsigned char *fatbin_find(const unsigned char *bytes, size_t size);

#endif
