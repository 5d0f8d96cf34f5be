// The command line of gpucc-extract.
#ifndef TOOLS_EXTRACT_OPTIONS_H
#define TOOLS_EXTRACT_OPTIONS_H

#include "support/text.h"

// The output tests this macro where the source tests __cplusplus, and so takes the same branches.
#define CPLUSPLUS_STAND_IN "FROM_CPLUSPLUS"

typedef struct {
  const char *input, *output;
  const char *answer; // to --help or --version, which is then all there is to do
  Strings include_directories;
  Strings kernels; // none means all

  // As source text: the macros of -D, and those of nvcc's that -U has not removed.
  const char *definitions;
} Options;

// Returns false after reporting an error.
bool options_parse(Options *options, int count, char **arguments);

#endif
