// Chooses the variant that a launch takes.
#ifndef RUNTIME_CHOICE_H
#define RUNTIME_CHOICE_H

#include "runtime/variants.h"

typedef enum {
  OBSTACLE_NONE,
  OBSTACLE_SIZES,           // the variant's `conditions[subject]` does not hold
  OBSTACLE_MULTIPLE,        // nor does `multiples[subject]`
  OBSTACLE_UNKNOWN_POINTER, // `pointers[subject]` is in no allocation
  OBSTACLE_SAME_ALLOCATION, // `pointers[subject]` and `pointers[other]` are in one
  OBSTACLE_GRID_SIZE,
  OBSTACLE_BLOCK_SIZE,
  OBSTACLE_SHARED_MEMORY,
  OBSTACLE_STATE, // it cannot be loaded
} ObstacleKind;

// Why a launch cannot take a variant.
typedef struct {
  ObstacleKind kind;
  uint32_t subject, other;
} Obstacle;

// Gives a loaded variant. `config` is within the general variant's limits, and has no zeros in its
// dimensions.
const Candidate *choose_variant(Variants *variants, const gpucc_config *config,
                                const void *const *arguments);

#endif
