// Archives, as the ar of GNU, BSD and LLVM write them.
#ifndef TOOLS_INFO_ARCHIVE_H
#define TOOLS_INFO_ARCHIVE_H

#include "support/text.h"
#include "tools/info/input.h"

typedef struct {
  const char *name;
  Input file;     // the archive, or the file that a thin one names
  Bytes contents; // within that file's
} Member;

typedef ARRAY(Member) Members;

bool is_archive(Bytes contents);

// Gives the members that can be read, and a sentence for each fault.
Members archive_members(Input file, Strings *faults);

#endif
