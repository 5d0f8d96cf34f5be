// Puts a variant's spills into words. Each vendor counts them in its own way.
#include "fatbin/words/words.h"

const char *spills_in_words(const FatbinResources *resources) {
  static const struct {
    FatbinResource first, second;
    const char *pattern;
  } MEASURES[] = {
      {FATBIN_SPILL_STORE_BYTES, FATBIN_SPILL_LOAD_BYTES, "%u bytes stored, %u loaded"},
      {FATBIN_SPILLED_REGISTERS, FATBIN_SPILLED_SCALAR_REGISTERS, "%u vector, %u scalar"},
  };
  for (size_t i = 0; i < LENGTH(MEASURES); i++) {
    FatbinAmount first = resources->of[MEASURES[i].first];
    FatbinAmount second = resources->of[MEASURES[i].second];
    if (first.is_known && second.is_known) {
      bool has_any = first.value > 0 || second.value > 0;
      return has_any ? format(MEASURES[i].pattern, first.value, second.value) : "none";
    }
  }
  return NULL;
}
