// What the steps of driver/compile.c share. Each step returns false after reporting errors.
#ifndef DRIVER_COMPILATION_H
#define DRIVER_COMPILATION_H

#include "driver/options.h"
#include "frontend/frontend.h"
#include "support/outputs.h"

typedef struct {
  const Options *options;
  Targets targets;
  Sources sources;
  ARRAY(const Translation *) translations; // one for each target; most often all the same
  Interface interface;                     // of all targets
  Strings headers;                         // that the sources include
  Outputs outputs;                         // none is written until all steps have succeeded
} Compilation;

// In driver/translate.c. They fill in the sources, the translations and headers, and the interface.
bool read_sources(Compilation *compilation);
bool translate(Compilation *compilation);
bool merge_signatures(Compilation *compilation);
bool merge_variables(Compilation *compilation);

#endif
