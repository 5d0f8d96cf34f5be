// Finds the fat binaries in a file.
#ifndef TOOLS_INFO_SEARCH_H
#define TOOLS_INFO_SEARCH_H

#include "fatbin/fatbin.h"
#include "support/text.h"
#include "tools/info/input.h"

typedef struct {
  Fatbin fatbin;
  const char *member; // of an archive, or null
  Input file;         // the one that was searched, or a member of a thin archive
  size_t offset;      // in that file
  size_t first_image; // images are numbered through all of the fat binaries
} Found;

typedef struct {
  const char *path;
  ARRAY(Found) fatbins; // the sound ones
  Strings faults;       // sentences, with names as the file has them
} Findings;

// A file without any fat binary has a fault.
Findings search_file(Input file);
void release_findings(Findings *findings);

// Leaves those with this source file or member. The images keep their numbers.
void keep_findings_from(Findings *findings, const char *name);

// Such as "kernels.c", or "kernels.c in member.o".
const char *origin_of(const Found *found);

#endif
