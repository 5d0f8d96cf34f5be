// Which images --extract means, and what their files are called.
#ifndef TOOLS_INFO_SELECTION_H
#define TOOLS_INFO_SELECTION_H

#include "tools/info/search.h"

typedef struct {
  const Found *found;
  const FatbinImage *image;
  size_t number;
} Selected;

typedef ARRAY(Selected) Selection;

// `pattern` is "all", a number, or BACKEND[:PROCESSOR[:FORMAT]], in which an empty part means any.
Selection select_images(const Findings *findings, const char *pattern);

// It starts with the image's number, and has only letters, digits, '_', '-' and one '.'.
const char *file_name_for(const Selected *selected);

#endif
