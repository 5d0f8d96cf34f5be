// Variants of a kernel: copies that are faster, and correct for the launches that meet their
// conditions. The runtime chooses among them. docs/variants.md describes them for users.
#ifndef IR_VARIANTS_VARIANTS_H
#define IR_VARIANTS_VARIANTS_H

#include "fatbin/fatbin.h"
#include "ir/passes.h"

// The CPU back end makes this one itself.
#define VECTORS_VARIANT "vectors"

enum { MERGED_AXES = 2 };

typedef ARRAY(FatbinCondition) Conditions;

typedef struct {
  const Signature *kernel; // as the source has it
  const char *name;
  Conditions conditions;
  unsigned merged[MERGED_AXES]; // the blocks whose work one block does
} Variant;

static inline Variant general_variant(const Signature *kernel) {
  return (Variant){.kernel = kernel, .name = FATBIN_GENERAL, .merged = {1, 1}};
}

// Each variant takes time to compile.
typedef enum {
  VARIETY_NONE,
  VARIETY_FEW,  // the best one, and `apart`
  VARIETY_FULL, // also those for launches that are too small for the best, or not aligned for it
} Variety;

// What a back end knows of its processors. A unit is a multiprocessor or a compute unit.
typedef struct {
  Fusion fusion;
  bool has_approximate_maths; // which its compiler works out better for constants
  Variety variety;
  unsigned max_lanes;        // the most threads whose work one may do
  unsigned max_registers;    // for a thread, and still enough threads in a unit
  unsigned max_shared_bytes; // for a block, and still enough blocks in a unit
  // What a thread has if the largest block is alone in a unit, or 0 if saying so changes nothing.
  unsigned ample_registers;
  unsigned threads_per_unit;
  unsigned bytes_in_flight; // what each thread must load at once to keep the memory busy
  // In units of a simple instruction's time.
  unsigned load_cost, shared_load_cost, barrier_cost;
} Costs;

// A kernel of portable IR, with a name and perhaps parameters of its own.
typedef struct {
  Variant variant;
  const Signature *signature;
  LLVMValueRef function;
} Specialized;

typedef ARRAY(Specialized) Specializations;

// Adds a kernel's variants to its module, and gives them, best first. Remarks name `target`.
Specializations specialize(Unit *unit, LLVMValueRef function, const Signature *kernel,
                           const Costs *costs, const char *target);

// Reports an error unless --variants can name this.
bool check_variant_name(const char *name);

#endif
