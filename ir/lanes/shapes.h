// How each value of a function for one lane changes from lane to lane.
#ifndef IR_LANES_SHAPES_H
#define IR_LANES_SHAPES_H

#include "ir/emit.h"
#include "ir/lanes/vectors.h"

typedef enum {
  SHAPE_UNKNOWN,
  SHAPE_SHARED, // one instruction serves all lanes
  // Each lane has the first lane's value plus its own number of strides, unless it has poison.
  SHAPE_EVEN,
  // Likewise in most groups, as with `i % n` and `min(i, n)`. A test at run time tells.
  SHAPE_MOSTLY_EVEN,
  SHAPE_ARBITRARY,
} ShapeKind;

typedef struct {
  ShapeKind kind;
  int64_t stride;
  unsigned zeros; // the lowest bits of the first lane's value that are known to be 0
} Shape;

typedef struct {
  unsigned lanes;
  Values instructions;
  Map numbers; // their places in both lists
  Shape *all;
} Shapes;

Shapes find_shapes(Value function, unsigned lanes);

// Constants, parameters and later instructions are shared.
Shape shape_of(const Shapes *shapes, Value value);

bool is_shared(const Shapes *shapes, Value value);

// Whether it is shared, even or mostly even.
bool has_stride(Shape shape);

// Whether each lane is known to need its own, whatever the operands are.
bool differs_by_lane(Value instruction);

// Whether a sum, difference, product or shift gives the same if its operands are extended first.
bool commutes_with_extension(Value value, bool is_signed);

// Whether an integer is sure to stay even when it is extended.
bool extends_evenly(const Shapes *shapes, Value integer, bool is_signed);

// For a `sext` or `zext`: whether to treat it as the former. Some are both.
bool extends_sign(const Shapes *shapes, Value extension);

bool is_division(Value instruction);

// For an instruction that rises with one operand, or with it between steps, while the other is
// shared: division, remainder, shifts to the right, masks, minimum and maximum.
typedef struct {
  Value operand; // null for any other instruction
  bool is_signed;
} Slope;

Slope slope_of(const Shapes *shapes, Value instruction);

// The operand that a `select` on a differing condition is expected to choose in all lanes.
unsigned usual_choice(const Shapes *shapes, Value select);

#endif
