// Finds the shapes by iteration. A phi starts with the shape of its first known input, and can only
// lose what is known of it.
#include "ir/lanes/shapes.h"

#include "ir/bridge.h"
#include "ir/rewriting.h"

#include <llvm-c/Target.h>

#include <stdlib.h>

// With these, the strides of a whole group stay far inside their type.
static const int64_t MAX_NARROW_STRIDE = 1LL << 24;
static const int64_t MAX_WIDE_STRIDE = 1LL << 48;

enum { NARROW_BITS = 32, MAX_PROOF_DEPTH = 8 };

static const Shape ARBITRARY = {.kind = SHAPE_ARBITRARY};

Shape shape_of(const Shapes *shapes, Value value) {
  return map_has(&shapes->numbers, value) ? shapes->all[map_get(&shapes->numbers, value)]
                                          : (Shape){.kind = SHAPE_SHARED};
}

bool is_shared(const Shapes *shapes, Value value) {
  return shape_of(shapes, value).kind == SHAPE_SHARED;
}

bool has_stride(Shape shape) {
  return shape.kind != SHAPE_UNKNOWN && shape.kind != SHAPE_ARBITRARY;
}

static ShapeKind weaker(ShapeKind x, ShapeKind y) {
  if (x > y) {
    return x;
  }
  return y;
}

static Shape shape_of_operand(const Shapes *shapes, Value user, unsigned index) {
  Value operand = LLVMGetOperand(user, index);
  Shape shape = shape_of(shapes, operand);
  if (shape.kind == SHAPE_SHARED && is_integer(LLVMTypeOf(operand))) {
    shape.zeros = llvm_known_trailing_zeros(operand, user);
  }
  return shape;
}

static Shape mostly(int64_t stride) {
  return (Shape){.kind = SHAPE_MOSTLY_EVEN, .stride = stride};
}

static Shape meet(Shape x, Shape y) {
  if (x.kind == SHAPE_UNKNOWN || y.kind == SHAPE_UNKNOWN) {
    return x.kind == SHAPE_UNKNOWN ? y : x;
  }
  return x.stride == y.stride ? (Shape){weaker(x.kind, y.kind), x.stride, smaller(x.zeros, y.zeros)}
                              : ARBITRARY;
}

// ---- Extensions ----

static bool is_natural_constant(Value value) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) >= 0;
}

bool commutes_with_extension(Value value, bool is_signed) {
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMOr:
    return LLVMGetIsDisjoint(value);
  case LLVMMul:
  case LLVMShl:
    return is_natural_constant(LLVMGetOperand(value, 1)) &&
           (is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value));
  case LLVMAdd:
  case LLVMSub:
    return is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value);
  default:
    return false;
  }
}

// A group that starts at a multiple of a large enough power of two ends before the next.
static bool stays_within_alignment(const Shapes *shapes, Shape shape) {
  return shape.stride >= 0 &&
         shape.stride * (shapes->lanes - 1) < 1LL << smaller(shape.zeros, NARROW_BITS - 1);
}

static bool proves_even(const Shapes *shapes, Value integer, bool is_signed, unsigned depth) {
  Shape shape = shape_of(shapes, integer);
  if (shape.kind != SHAPE_EVEN) {
    return shape.kind == SHAPE_SHARED;
  }
  return stays_within_alignment(shapes, shape) ||
         (depth < MAX_PROOF_DEPTH && commutes_with_extension(integer, is_signed) &&
          proves_even(shapes, LLVMGetOperand(integer, 0), is_signed, depth + 1) &&
          proves_even(shapes, LLVMGetOperand(integer, 1), is_signed, depth + 1));
}

bool extends_evenly(const Shapes *shapes, Value integer, bool is_signed) {
  return proves_even(shapes, integer, is_signed, 0);
}

bool extends_sign(const Shapes *shapes, Value extension) {
  return LLVMIsASExtInst(extension) ||
         (LLVMGetNNeg(extension) && extends_evenly(shapes, LLVMGetOperand(extension, 0), true));
}

static Shape shape_of_extension(const Shapes *shapes, Value extension) {
  Value operand = LLVMGetOperand(extension, 0);
  Shape shape = shape_of(shapes, operand);
  return extends_evenly(shapes, operand, extends_sign(shapes, extension)) ? shape
                                                                          : mostly(shape.stride);
}

// ---- Arithmetic ----

static Shape shape_of_sum(Shape x, Shape y, int64_t sign) {
  return (Shape){weaker(x.kind, y.kind), x.stride + sign * y.stride, smaller(x.zeros, y.zeros)};
}

static Shape scaled(Shape shape, int64_t factor) {
  if (factor == 0 || __builtin_mul_overflow(shape.stride, factor, &shape.stride) ||
      shape.stride > MAX_WIDE_STRIDE || shape.stride < -MAX_WIDE_STRIDE) {
    return ARBITRARY;
  }
  shape.zeros = smaller(shape.zeros + (unsigned)__builtin_ctzll((uint64_t)factor), WORD_BITS);
  return shape;
}

static Shape shape_of_address(const Shapes *shapes, Value address) {
  Shape shape = shape_of(shapes, LLVMGetOperand(address, 0));
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  for (unsigned i = 1; i < operand_count(address); i++) {
    Value index = LLVMGetOperand(address, i);
    if (i > 1) {
      type = is_struct(type)
                 ? LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index))
                 : LLVMGetElementType(type);
    }
    if (!is_shared(shapes, index)) {
      Shape step = scaled(shape_of(shapes, index), (int64_t)size_of(function_of(address), type));
      shape = bits_of(index) == WORD_BITS ? shape_of_sum(shape, step, 1) : ARBITRARY;
    }
  }
  shape.zeros = 0;
  return shape;
}

bool is_division(Value instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

static bool is_bound(Value instruction) {
  static const char *const NAMES[] = {"smin", "smax", "umin", "umax"};
  return IS_AMONG(intrinsic_of(instruction), NAMES);
}

static bool keeps_low_bits(Value instruction) {
  if (LLVMGetInstructionOpcode(instruction) != LLVMAnd ||
      !is_natural_constant(LLVMGetOperand(instruction, 1))) {
    return false;
  }
  uint64_t mask = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 1));
  return (mask & (mask + 1)) == 0;
}

Slope slope_of(const Shapes *shapes, Value instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  bool is_shift = opcode == LLVMLShr || opcode == LLVMAShr;
  if (!is_shift && !is_division(instruction) && !is_bound(instruction) &&
      !keeps_low_bits(instruction)) {
    return (Slope){0};
  }
  unsigned side = is_bound(instruction) && is_shared(shapes, LLVMGetOperand(instruction, 0));
  Value operand = LLVMGetOperand(instruction, side);
  if (!is_shared(shapes, LLVMGetOperand(instruction, 1 - side)) ||
      shape_of(shapes, operand).stride <= 0) {
    return (Slope){0};
  }
  return (Slope){operand, opcode == LLVMAShr || opcode == LLVMSDiv || opcode == LLVMSRem ||
                              *intrinsic_of(instruction) == 's'};
}

// How far the operand can rise before the result takes a step, or 0 if that is not known.
static int64_t period_of(Value instruction) {
  Value operand = LLVMGetOperand(instruction, 1);
  if (!is_natural_constant(operand)) {
    return 0;
  }
  int64_t number = LLVMConstIntGetSExtValue(operand);
  if (is_division(instruction)) {
    return number;
  }
  if (keeps_low_bits(instruction)) {
    return number < MAX_WIDE_STRIDE ? number + 1 : 0;
  }
  return number < WORD_BITS - 1 ? 1LL << number : 0;
}

static Shape shape_of_slope(const Shapes *shapes, Value instruction, Shape operand) {
  if (is_bound(instruction)) {
    return mostly(operand.stride);
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  int64_t period = period_of(instruction);
  if (period > 0 && (opcode == LLVMLShr || opcode == LLVMAShr) && operand.stride % period == 0) {
    return mostly(operand.stride / period);
  }
  if (period > 0 && period <= operand.stride * (shapes->lanes - 1)) {
    return ARBITRARY;
  }
  if (opcode == LLVMAnd && operand.kind == SHAPE_EVEN && stays_within_alignment(shapes, operand)) {
    return operand;
  }
  return mostly(opcode == LLVMAnd || opcode == LLVMURem || opcode == LLVMSRem ? operand.stride : 0);
}

static Shape shape_of_arithmetic(const Shapes *shapes, Value instruction) {
  Shape x = shape_of_operand(shapes, instruction, 0);
  Shape y = shape_of_operand(shapes, instruction, 1);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMAdd || opcode == LLVMSub ||
      (opcode == LLVMOr && LLVMGetIsDisjoint(instruction))) {
    return shape_of_sum(x, y, opcode == LLVMSub ? -1 : 1);
  }
  if (x.stride == 0 && y.stride == 0) {
    return mostly(0);
  }
  Value right = LLVMGetOperand(instruction, 1);
  if (opcode == LLVMMul && LLVMIsAConstantInt(right)) {
    return scaled(x, LLVMConstIntGetSExtValue(right));
  }
  if (opcode == LLVMShl) {
    return scaled(x, period_of(instruction));
  }
  if (opcode == LLVMXor && right == LLVMConstAllOnes(LLVMTypeOf(right))) {
    return (Shape){.kind = x.kind, .stride = -x.stride};
  }
  Value operand = slope_of(shapes, instruction).operand;
  return operand ? shape_of_slope(shapes, instruction, shape_of(shapes, operand)) : ARBITRARY;
}

// ---- Choices ----

unsigned usual_choice(const Shapes *shapes, Value select) {
  return shape_of(shapes, LLVMGetOperand(select, 1)).stride != 0 ? 1 : 2;
}

static Shape shape_of_select(const Shapes *shapes, Value select) {
  Shape x = shape_of_operand(shapes, select, 1);
  Shape y = shape_of_operand(shapes, select, 2);
  if (is_shared(shapes, LLVMGetOperand(select, 0)) && x.stride == y.stride) {
    return meet(x, y);
  }
  // This is how indices are kept inside an array.
  Shape usual = usual_choice(shapes, select) == 1 ? x : y;
  bool is_edge = x.kind == SHAPE_SHARED || y.kind == SHAPE_SHARED || x.stride == y.stride;
  return is_edge && has_stride(x) && has_stride(y) && usual.stride != 0 ? mostly(usual.stride)
                                                                        : ARBITRARY;
}

static Shape shape_of_phi(const Shapes *shapes, Value phi) {
  Shape shape = shape_of(shapes, phi);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    if (!LLVMIsUndef(LLVMGetIncomingValue(phi, i))) {
      shape = meet(shape, shape_of_operand(shapes, phi, i));
    }
  }
  return shape.kind == SHAPE_UNKNOWN ? (Shape){.kind = SHAPE_SHARED} : shape;
}

// ---- Instructions ----

bool differs_by_lane(Value instruction) {
  return LLVMIsAAllocaInst(instruction) || calls_function(instruction, LANE_NUMBER_FUNCTION) ||
         calls_function(instruction, READ_LANE_FUNCTION) ||
         (llvm_is_atomic(instruction) && !LLVMIsAFenceInst(instruction));
}

static Shape own_shape(Value instruction) {
  if (LLVMIsAAllocaInst(instruction)) {
    uint64_t bytes = size_of(function_of(instruction), LLVMGetAllocatedType(instruction));
    return (Shape){SHAPE_EVEN, (int64_t)align_up(bytes, LLVMGetAlignment(instruction)), 0};
  }
  return calls_function(instruction, LANE_NUMBER_FUNCTION) ? (Shape){SHAPE_EVEN, 1, WORD_BITS}
                                                           : ARBITRARY;
}

static bool may_have_stride(Value value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return is_pointer(value) || type == integer_type(NARROW_BITS) || type == integer_type(WORD_BITS);
}

static Shape shape_from_strides(const Shapes *shapes, Value instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMGetElementPtr:
    return shape_of_address(shapes, instruction);
  case LLVMSExt:
  case LLVMZExt:
    return shape_of_extension(shapes, instruction);
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMAddrSpaceCast:
    return shape_of(shapes, LLVMGetOperand(instruction, 0));
  case LLVMFreeze: {
    Shape shape = shape_of(shapes, LLVMGetOperand(instruction, 0));
    return (Shape){.kind = shape.kind, .stride = shape.stride};
  }
  default:
    return LLVMIsABinaryOperator(instruction) || is_bound(instruction)
               ? shape_of_arithmetic(shapes, instruction)
               : ARBITRARY;
  }
}

static Shape derive_shape(const Shapes *shapes, Value instruction) {
  if (LLVMIsAPHINode(instruction)) {
    return shape_of_phi(shapes, instruction);
  }
  if (differs_by_lane(instruction)) {
    return own_shape(instruction);
  }
  ShapeKind weakest = SHAPE_SHARED;
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    weakest = weaker(weakest, shape_of(shapes, LLVMGetOperand(instruction, i)).kind);
  }
  if (weakest == SHAPE_SHARED || marker_of(instruction) != NOT_A_MARKER ||
      calls_function(instruction, BALLOT_LANES_FUNCTION)) {
    return (Shape){.kind = SHAPE_SHARED};
  }
  if (!may_have_stride(instruction)) {
    return ARBITRARY;
  }
  if (LLVMIsASelectInst(instruction)) {
    return shape_of_select(shapes, instruction);
  }
  return weakest == SHAPE_ARBITRARY ? ARBITRARY : shape_from_strides(shapes, instruction);
}

// A phi would have to carry its test and its vector round with it.
static Shape within_limits(Value instruction, Shape shape) {
  int64_t limit =
      LLVMTypeOf(instruction) == integer_type(NARROW_BITS) ? MAX_NARROW_STRIDE : MAX_WIDE_STRIDE;
  bool is_lost = shape.kind == SHAPE_ARBITRARY || llabs(shape.stride) > limit ||
                 (shape.kind == SHAPE_MOSTLY_EVEN && LLVMIsAPHINode(instruction));
  shape.zeros = shape.kind == SHAPE_MOSTLY_EVEN ? 0 : shape.zeros;
  return is_lost ? ARBITRARY : shape;
}

Shapes find_shapes(Value function, unsigned lanes) {
  Shapes shapes = {.lanes = lanes};
  FOR_EACH_INSTRUCTION (instruction, function) {
    map_set(&shapes.numbers, instruction, shapes.instructions.count);
    PUSH(shapes.instructions, instruction);
  }
  shapes.all = NEW(Shape, shapes.instructions.count);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (size_t i = 0; i < shapes.instructions.count; i++) {
      Value instruction = shapes.instructions.items[i];
      Shape old = shapes.all[i];
      Shape shape = within_limits(instruction, derive_shape(&shapes, instruction));
      has_changed |=
          shape.kind != old.kind || shape.stride != old.stride || shape.zeros != old.zeros;
      shapes.all[i] = shape;
    }
  }
  return shapes;
}
