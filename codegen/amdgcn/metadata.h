// The metadata of a code object, which is in MessagePack. LLVM's C API cannot read it.
#ifndef CODEGEN_AMDGCN_METADATA_H
#define CODEGEN_AMDGCN_METADATA_H

#include "support/text.h"

#ifdef __cplusplus
extern "C" {
#endif

// A key is such as ".vgpr_count".
typedef void MetadataVisitor(const char *kernel, const char *key, uint64_t value, void *context);

// Visits each number that describes a kernel. Returns false if the object has no sound metadata.
bool amdgcn_visit_metadata(const Text *object, MetadataVisitor *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
