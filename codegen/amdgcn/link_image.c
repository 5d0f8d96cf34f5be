// A code object is an ELF shared object that needs nothing from outside.
#include "codegen/amdgcn/metadata.h"
#include "codegen/amdgcn/passes.h"
#include "codegen/link.h"

static const struct {
  const char *key;
  FatbinResource resource;
} RESOURCES[] = {
    {".vgpr_count", FATBIN_REGISTERS},
    {".sgpr_count", FATBIN_SCALAR_REGISTERS},
    {".private_segment_fixed_size", FATBIN_STACK_BYTES},
    {".vgpr_spill_count", FATBIN_SPILLED_REGISTERS},
    {".sgpr_spill_count", FATBIN_SPILLED_SCALAR_REGISTERS},
};

static void note_amount(const char *kernel, const char *key, uint64_t value, void *index) {
  Entry *entry = entry_with_symbol(index, kernel);
  if (!entry) {
    return;
  }
  // LLVM orders and pads shared variables as it likes, so only the object has the true size.
  if (equal(key, ".group_segment_fixed_size")) {
    entry->shared_bytes = value;
  }
  for (size_t i = 0; i < LENGTH(RESOURCES); i++) {
    if (equal(key, RESOURCES[i].key)) {
      entry->resources.of[RESOURCES[i].resource] = (FatbinAmount){true, (uint32_t)value};
    }
  }
}

bool amdgcn_link_image(Build *build, const Text *object, Text *image) {
  EntryIndex index = index_entries(&build->entries);
  if (!amdgcn_visit_metadata(object, note_amount, &index)) {
    return report_error(NOWHERE, "internal fault: the code object has no metadata");
  }
  Strings options = {0};
  PUSH(options, "--no-undefined");
  return link_image(object, options, image);
}
