// Writes a run's output files, all or none.
#ifndef SUPPORT_OUTPUTS_H
#define SUPPORT_OUTPUTS_H

#include "support/text.h"

typedef struct {
  const char *path; // "-" is standard output
  Text contents;
  bool keeps_time; // a file that already has these contents is left alone
} Output;

typedef ARRAY(Output) Outputs;

// Standard output, a pipe, or a device such as /dev/null. It is written to, and not replaced.
bool is_stream(const char *path);

// Refuses to write over an input, or twice to one file. Returns false after reporting an error.
bool outputs_check(const Outputs *outputs, const Strings *inputs);

// No old file changes until every new one is written in full beside it.
bool outputs_write(const Outputs *outputs);

#endif
