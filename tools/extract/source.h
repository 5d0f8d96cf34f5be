// The input as one text, with the program's own headers in place of their #include lines. Every
// later step then knows a place by one offset, also in a header that is included twice.
#ifndef TOOLS_EXTRACT_SOURCE_H
#define TOOLS_EXTRACT_SOURCE_H

#include "support/diagnostic.h"
#include "tools/extract/options.h"

// A stretch of the text that comes from one file.
typedef struct {
  size_t offset;
  Location origin;
  bool opens_file;
} Segment;

typedef struct {
  Text text; // lines end in a line feed alone
  ARRAY(Segment) segments;
  Strings files;
} Source;

// Returns false after reporting an error.
bool source_read(Source *source, const Options *options);

void source_insert(Source *source, size_t offset, char character);

const Segment *segment_at(const Source *source, size_t offset);
Location location_at(const Source *source, size_t offset);

#endif
