// Builds the targets side by side, each as far as --emit asks.
#ifndef DRIVER_BUILD_TARGETS_H
#define DRIVER_BUILD_TARGETS_H

#include "driver/report/report.h"

typedef struct {
  Text code;           // a part of the fat binary, or the whole output if that is for one target
  Outputs temporaries; // for --save-temps
  TargetReport report; // for --report
} BuiltTarget;

typedef ARRAY(BuiltTarget) BuiltTargets;

// Adds one for each target. Returns false after reporting errors.
bool build_targets(const Compilation *compilation, BuiltTargets *built);

#endif
