// The line that GPUCC_LOG_LAUNCHES prints for each launch.
#ifndef RUNTIME_LAUNCH_LOG_H
#define RUNTIME_LAUNCH_LOG_H

#include "runtime/choice.h"

enum { LAUNCH_LOG_BYTES = 2048 };

typedef struct {
  const Variants *variants;
  const gpucc_config *config;
  char reasons[LAUNCH_LOG_BYTES];
} LaunchLog;

// Notes why a variant is passed over.
void launch_log_obstacle(LaunchLog *log, const Candidate *candidate, Obstacle obstacle);

// `wanted` is the variant that was asked for, or null.
void launch_log_print(LaunchLog *log, const Candidate *chosen, const char *wanted);

#endif
