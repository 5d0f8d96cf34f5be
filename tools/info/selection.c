// Matches images against a pattern, and names files for them.
#include "tools/info/selection.h"

#include "fatbin/words/words.h"
#include "support/file.h"

#include <ctype.h>

enum { MAX_PART_BYTES = 48 };

static bool matches(const Selected *candidate, const char *pattern) {
  if (equal(pattern, "all") || equal(pattern, format("%zu", candidate->number))) {
    return true;
  }
  const FatbinImage *image = candidate->image;
  const char *const facts[] = {image->backend, image->processor, image->format};
  Strings parts = split(pattern, ':');
  bool is_match = parts.count <= LENGTH(facts);
  for (size_t i = 0; is_match && i < parts.count; i++) {
    is_match = *parts.items[i] == '\0' || equal(parts.items[i], facts[i]);
  }
  return is_match;
}

Selection select_images(const Findings *findings, const char *pattern) {
  Selection selection = {0};
  FOR_EACH (found, findings->fatbins) {
    for (size_t i = 0; i < found->fatbin.image_count; i++) {
      Selected candidate = {found, &found->fatbin.images[i], found->first_image + i};
      if (matches(&candidate, pattern)) {
        PUSH(selection, candidate);
      }
    }
  }
  return selection;
}

// The file may have come from anyone.
static const char *harmless(const char *name) {
  char *copy = copy_string(name, strnlen(name, MAX_PART_BYTES));
  for (char *next = copy; *next; next++) {
    if (!isascii(*next) || (!isalnum((unsigned char)*next) && *next != '-')) {
      *next = '_';
    }
  }
  return copy;
}

const char *file_name_for(const Selected *selected) {
  const FatbinImage *image = selected->image;
  const char *stem = path_without_extension(selected->found->fatbin.source);
  return format("%zu-%s-%s-%s.%s", selected->number, harmless(stem), harmless(image->backend),
                harmless(image->processor), harmless(file_extension_of(image)));
}
