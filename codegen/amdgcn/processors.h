// What LLVM knows of AMD's processors. Its C API has none of this.
#ifndef CODEGEN_AMDGCN_PROCESSORS_H
#define CODEGEN_AMDGCN_PROCESSORS_H

#include "support/text.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const char *name;    // "gfx90a", "gfx11-generic"
  unsigned generation; // 9, 11
  bool is_generic;     // it stands for a family
  bool has_32_lanes;   // in a wavefront; the others have 64
} AmdProcessor;

typedef ARRAY(AmdProcessor) AmdProcessors;

// Each once, and without the code names of the early ones.
void amdgcn_list_processors(AmdProcessors *processors);

// A feature as Clang names it, such as "gfx11-insts".
bool amdgcn_has_feature(const char *processor, const char *feature);

#ifdef __cplusplus
}
#endif

#endif
