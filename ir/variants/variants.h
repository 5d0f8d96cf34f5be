// Variants of a kernel: copies that are faster, and correct for the launches that meet their
// conditions. The runtime chooses among them.
#ifndef IR_VARIANTS_VARIANTS_H
#define IR_VARIANTS_VARIANTS_H

#include "fatbin/fatbin.h"
#include "ir/portable.h"
#include "ir/signature.h"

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

#endif
