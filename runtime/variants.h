// The variants of one kernel on one device, with their conditions in a form that is quick to test.
#ifndef RUNTIME_VARIANTS_H
#define RUNTIME_VARIANTS_H

#include "runtime/allocations.h"
#include "runtime/reach.h"

// A set of a kernel's pointers, with a bit for each index in `Variants.pointers`.
typedef uint64_t PointerSet;
// Likewise, for `Variants.candidates`.
typedef uint64_t CandidateSet;
enum { MAX_POINTERS = 64, MAX_CANDIDATES = 64 };

typedef struct {
  uint32_t parameter;
  uint32_t offset; // in that parameter
} ArgumentPlace;

// One that a variant needs to be apart from others.
typedef struct {
  uint32_t subject;
  ArgumentPlace place;
  AllocationHint hint;
} Pointer;

typedef struct {
  uint32_t subject;
  ArgumentPlace place;
  uint32_t low_bits; // which must be zero
} Multiple;

typedef enum {
  CANDIDATE_UNLOADED,
  CANDIDATE_LOADED,
  CANDIDATE_REFUSED,        // by the driver
  CANDIDATE_NOT_UNDERSTOOD, // by this runtime
} CandidateState;

typedef struct {
  const char *name; // from variant_name
  _Atomic CandidateState state;
  uint32_t merged_x, merged_y;
  uint32_t multiple_count;
  Multiple *multiples;
  PointerSet apart, written;
  Function function;          // valid once it is loaded
  FatbinKernel merged_kernel; // with the FatbinMergeArguments as parameters, if it is merged
} Candidate;

typedef struct {
  uint64_t serial; // from 1, and never reused
  const Device *device;
  void *image; // as the driver has loaded it
  uint32_t count, pointer_count;
  Pointer *pointers;
  Reach *reach;
  Candidate general;
  Candidate candidates[]; // the others, best first
} Variants;

// Gathers the variants that share an image with `general`, and copies that. The caller holds
// loading_lock. Null if the host is out of memory.
Variants *variants_create(const Fatbin *fatbin, const Device *device, void *image,
                          const Function *general);
void variants_destroy(Variants *variants);

// Loads an unloaded candidate, or marks it as refused. It leaves the error message alone.
void variants_load(const Variants *variants, Candidate *candidate);

// A copy of the name that lasts as long as the program, and is the same for equal names. Null if
// the host is out of memory.
const char *variant_name(const char *name);

static inline unsigned along(gpucc_dim3 size, uint32_t axis) {
  const unsigned sizes[] = {size.x, size.y, size.z};
  return sizes[axis];
}

static inline bool is_merged(const Candidate *candidate) {
  return candidate->merged_x * candidate->merged_y > 1;
}

static inline gpucc_dim3 merged_grid(const Candidate *candidate, const gpucc_config *config) {
  return (gpucc_dim3){(config->grid.x - 1) / candidate->merged_x + 1,
                      (config->grid.y - 1) / candidate->merged_y + 1, config->grid.z};
}

static inline size_t shared_stride(const gpucc_config *config) {
  return config->shared_bytes + -config->shared_bytes % FATBIN_SHARED_ALIGNMENT;
}

static inline size_t merged_shared_bytes(const Candidate *candidate, const gpucc_config *config) {
  return is_merged(candidate) ? shared_stride(config) * candidate->merged_x * candidate->merged_y
                              : config->shared_bytes;
}

#endif
