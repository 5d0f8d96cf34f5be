// Gives arithmetic its forms for a group: a vector, the first lane's value, or any one lane's.
#include "ir/lanes/widening.h"
#include "ir/rewriting.h"

enum { EXACTLY_DIVIDED_BITS = 32 };

LLVMTypeRef vector_type(const Widener *widener, LLVMTypeRef type) {
  if (!is_struct(type)) {
    return LLVMVectorType(type, widener->lanes);
  }
  unsigned count = LLVMCountStructElementTypes(type);
  LLVMTypeRef *members = NEW(LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++) {
    members[i] = vector_type(widener, LLVMStructGetTypeAtIndex(type, i));
  }
  return LLVMStructTypeInContext(llvm_context(), members, count, false);
}

Value emit_splat(const Widener *widener, Value scalar) {
  return emit_broadcast(scalar, widener->lanes);
}

static Value signed_constant(LLVMTypeRef type, int64_t number) {
  return LLVMConstInt(type, (uint64_t)number, true);
}

Value lane_steps(const Widener *widener, LLVMTypeRef type, int64_t stride) {
  Value *steps = NEW(Value, widener->lanes);
  for (unsigned lane = 0; lane < widener->lanes; lane++) {
    steps[lane] = signed_constant(type, lane * stride);
  }
  return LLVMConstVector(steps, widener->lanes);
}

Value emit_lane_bits(const Widener *widener, Value mask) {
  return emit_cast(LLVMBitCast, mask, integer_type(widener->lanes));
}

Value emit_any(const Widener *widener, Value mask) {
  return emit_compare_with(LLVMIntNE, emit_lane_bits(widener, mask), 0);
}

Value emit_all(const Widener *widener, Value mask) {
  return emit_compare_with(LLVMIntEQ, emit_lane_bits(widener, mask), -1);
}

Value emit_both(Value x, Value y) {
  if (!x || !y) {
    return x ? x : y;
  }
  return emit_select(x, y, LLVMConstNull(LLVMTypeOf(y)));
}

Widened *widened_of(const Widener *widener, Value instruction) {
  return &widener->widened[map_get(&widener->shapes.numbers, instruction)];
}

Value first_lane_of(const Widener *widener, Value value) {
  return is_shared(&widener->shapes, value) ? value : widened_of(widener, value)->first;
}

Value evenness_of(const Widener *widener, Value value) {
  return is_shared(&widener->shapes, value) ? NULL : widened_of(widener, value)->is_even;
}

static LLVMTypeRef step_type(Value value) {
  return is_pointer(value) ? integer_type(WORD_BITS) : LLVMTypeOf(value);
}

Value emit_advance(Value value, Value step) {
  return is_pointer(value)
             ? LLVMBuildGEP2(the_builder(), integer_type(BYTE_BITS), value, &step, 1, "")
             : emit_binary(LLVMAdd, value, step);
}

static Value emit_frozen(Value value) {
  return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(the_builder(), value, "");
}

// ---- Division ----

static bool is_signed_division(LLVMOpcode opcode) {
  return opcode == LLVMSDiv || opcode == LLVMSRem;
}

bool may_fault(Value instruction) {
  return is_division(instruction) && !is_harmless_in_any_lane(instruction);
}

// `one` and `least` have the operands' type. The divisor becomes 1 where the division would fault.
static void avoid_faults(LLVMOpcode opcode, Value *operands, Value one, Value least) {
  Value x = operands[0] = emit_frozen(operands[0]);
  Value y = emit_frozen(operands[1]);
  Value faults = emit_compare(LLVMIntEQ, y, LLVMConstNull(LLVMTypeOf(y)));
  if (is_signed_division(opcode)) {
    Value is_least = emit_compare(LLVMIntEQ, x, least);
    Value negates = emit_compare(LLVMIntEQ, y, LLVMConstAllOnes(LLVMTypeOf(y)));
    faults = emit_binary(LLVMOr, faults, emit_binary(LLVMAnd, is_least, negates));
  }
  operands[1] = emit_select(faults, one, y);
}

static void avoid_scalar_faults(Value instruction, Value *operands) {
  if (may_fault(instruction)) {
    avoid_faults(LLVMGetInstructionOpcode(instruction), operands, integer_like(instruction, 1),
                 top_bit_like(instruction));
  }
}

// Vector units do not divide integers. The quotient of doubles is off by less than 2^-21 / y, so it
// never reaches the next integer.
static Value emit_division_of_doubles(const Widener *widener, LLVMOpcode opcode, Value x, Value y) {
  bool is_signed = is_signed_division(opcode);
  LLVMTypeRef doubles = vector_type(widener, LLVMDoubleTypeInContext(llvm_context()));
  Value dividend = emit_cast(is_signed ? LLVMSIToFP : LLVMUIToFP, x, doubles);
  Value divisor = emit_cast(is_signed ? LLVMSIToFP : LLVMUIToFP, y, doubles);
  Value quotient = emit_cast(is_signed ? LLVMFPToSI : LLVMFPToUI,
                             emit_binary(LLVMFDiv, dividend, divisor), LLVMTypeOf(x));
  return opcode == LLVMSDiv || opcode == LLVMUDiv
             ? quotient
             : emit_binary(LLVMSub, x, emit_binary(LLVMMul, quotient, y));
}

static Value emit_vector_division(const Widener *widener, Value division, Value *operands) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
  if (bits_of(division) <= EXACTLY_DIVIDED_BITS) {
    return emit_division_of_doubles(widener, opcode, operands[0], operands[1]);
  }
  avoid_faults(opcode, operands, emit_splat(widener, integer_like(division, 1)),
               emit_splat(widener, top_bit_like(division)));
  return emit_binary(opcode, operands[0], operands[1]);
}

// ---- Vectors ----

// LLVM rounds some of its 16-bit vectors twice, and `powi` takes one exponent for all elements.
bool is_elementwise(Value instruction) {
  if (LLVMIsACallInst(instruction)) {
    const char *name = intrinsic_of(instruction);
    return *name && llvm_works_by_lane(instruction) && !equal(name, "powi") &&
           (!involves_type(instruction, is_16_bit_float) || equal(name, "fabs"));
  }
  return LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
         LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
         LLVMIsASelectInst(instruction) || LLVMIsAFreezeInst(instruction) ||
         LLVMIsAGetElementPtrInst(instruction) || LLVMIsAExtractValueInst(instruction);
}

static bool stays_scalar(const Widener *widener, Value instruction, unsigned index) {
  static const char *const WITH_FLAGS[] = {"abs", "ctlz", "cttz", "is.fpclass"};
  if (LLVMIsAGetElementPtrInst(instruction) || (LLVMIsASelectInst(instruction) && index == 0)) {
    return is_shared(&widener->shapes, LLVMGetOperand(instruction, index));
  }
  return index == 1 && IS_AMONG(intrinsic_of(instruction), WITH_FLAGS);
}

// The vectors of mostly even values that one instruction has needed so far.
typedef struct {
  Map numbers;
  Values vectors;
} Built;

static Value build_vector(const Widener *widener, Value value, Built *built);

static Value build_elementwise(const Widener *widener, Value instruction, Built *built) {
  Values inputs = inputs_of(instruction);
  for (unsigned i = 0; i < inputs.count; i++) {
    if (!stays_scalar(widener, instruction, i)) {
      inputs.items[i] = build_vector(widener, inputs.items[i], built);
    }
  }
  if (may_fault(instruction)) {
    return emit_vector_division(widener, instruction, inputs.items);
  }
  if (LLVMIsAGetElementPtrInst(instruction)) {
    return LLVMBuildGEP2(the_builder(), LLVMGetGEPSourceElementType(instruction), inputs.items[0],
                         inputs.items + 1, (unsigned)inputs.count - 1, "");
  }
  return emit_like(instruction, vector_type(widener, LLVMTypeOf(instruction)), inputs.items);
}

// The vector of a mostly even address is seldom needed, and then on a path of its own.
static Value build_vector(const Widener *widener, Value value, Built *built) {
  Shape shape = shape_of(&widener->shapes, value);
  switch (shape.kind) {
  case SHAPE_SHARED:
    return emit_splat(widener, value);
  case SHAPE_EVEN: {
    Value first = first_lane_of(widener, value);
    return emit_advance(is_pointer(value) ? first : emit_splat(widener, first),
                        lane_steps(widener, step_type(value), shape.stride));
  }
  case SHAPE_MOSTLY_EVEN:
    if (!map_has(&built->numbers, value)) {
      Value vector = build_elementwise(widener, value, built);
      map_set(&built->numbers, value, built->vectors.count);
      PUSH(built->vectors, vector);
      return vector;
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each number has its vector.
    return built->vectors.items[map_get(&built->numbers, value)];
  default:
    return widened_of(widener, value)->vector;
  }
}

Value emit_vector(const Widener *widener, Value value) {
  return build_vector(widener, value, &(Built){0});
}

Value emit_elementwise(const Widener *widener, Value instruction) {
  return build_elementwise(widener, instruction, &(Built){0});
}

// ---- Single lanes ----

// An address is computed again, so that its origin stays in sight.
Value emit_lane(const Widener *widener, Value value, Value lane) {
  Shape shape = shape_of(&widener->shapes, value);
  if (shape.kind == SHAPE_SHARED) {
    return value;
  }
  if (shape.kind == SHAPE_EVEN) {
    Value step =
        emit_with_constant(LLVMMul, emit_resize(lane, step_type(value), false), shape.stride);
    return emit_advance(first_lane_of(widener, value), step);
  }
  if (LLVMIsAGetElementPtrInst(value) || LLVMIsASExtInst(value) || LLVMIsAZExtInst(value)) {
    return emit_for_lane(widener, value, lane);
  }
  return LLVMBuildExtractElement(the_builder(), emit_vector(widener, value), lane, "");
}

Value emit_for_lane(const Widener *widener, Value instruction, Value lane) {
  Value copy = LLVMInstructionClone(instruction);
  for (unsigned i = 0; i < operand_count(copy); i++) {
    LLVMSetOperand(copy, i, emit_lane(widener, LLVMGetOperand(copy, i), lane));
  }
  LLVMInsertIntoBuilder(the_builder(), copy);
  return copy;
}

// ---- The first lane ----

// Without the flags that make poison, because the first lane may be one that is left out.
static Value emit_unflagged(Value instruction, Values inputs) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (LLVMIsABinaryOperator(instruction)) {
    Value operands[] = {inputs.items[0], inputs.items[1]};
    avoid_scalar_faults(instruction, operands);
    return emit_binary(opcode == LLVMOr && LLVMGetIsDisjoint(instruction) ? LLVMAdd : opcode,
                       operands[0], operands[1]);
  }
  if (LLVMIsACastInst(instruction)) {
    return emit_cast(opcode, inputs.items[0], LLVMTypeOf(instruction));
  }
  if (opcode == LLVMGetElementPtr) {
    return LLVMBuildGEP2(the_builder(), LLVMGetGEPSourceElementType(instruction), inputs.items[0],
                         inputs.items + 1, (unsigned)inputs.count - 1, "");
  }
  return emit_like(instruction, LLVMTypeOf(instruction), inputs.items);
}

// Its own sum may wrap round where those of the lanes that matter do not, so this extends the
// terms.
static Value emit_extended_first(const Widener *widener, Value integer, bool is_signed) {
  if (is_shared(&widener->shapes, integer) || !commutes_with_extension(integer, is_signed) ||
      !extends_evenly(&widener->shapes, LLVMGetOperand(integer, 0), is_signed) ||
      !extends_evenly(&widener->shapes, LLVMGetOperand(integer, 1), is_signed)) {
    return emit_resize(first_lane_of(widener, integer), integer_type(WORD_BITS), is_signed);
  }
  Value x = emit_extended_first(widener, LLVMGetOperand(integer, 0), is_signed);
  Value y = emit_extended_first(widener, LLVMGetOperand(integer, 1), is_signed);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(integer);
  return emit_binary(opcode == LLVMOr ? LLVMAdd : opcode, x, y);
}

static int64_t span_of(const Widener *widener, Value value) {
  return shape_of(&widener->shapes, value).stride * (widener->lanes - 1);
}

Value emit_last_lane(const Widener *widener, Value integer) {
  return emit_with_constant(LLVMAdd, first_lane_of(widener, integer), span_of(widener, integer));
}

Value emit_does_not_wrap(const Widener *widener, Value integer, bool is_signed) {
  Value first = first_lane_of(widener, integer);
  Value last = emit_last_lane(widener, integer);
  bool rises = span_of(widener, integer) >= 0;
  return emit_compare(is_signed ? LLVMIntSLE : LLVMIntULE, rises ? first : last,
                      rises ? last : first);
}

// A slope never rises faster than its stride says, and never turns back but by a whole period. So
// the two ends tell what happens between them.
static Value emit_slope_test(const Widener *widener, Value instruction, Slope slope, Value first) {
  Values inputs = inputs_of(instruction);
  FOR_EACH (input, inputs) {
    *input = *input == slope.operand ? emit_last_lane(widener, *input) : *input;
  }
  Value rise = emit_binary(LLVMSub, emit_unflagged(instruction, inputs), first);
  Value is_straight = emit_compare_with(LLVMIntEQ, rise, span_of(widener, instruction));
  return emit_both(is_straight, emit_does_not_wrap(widener, slope.operand, slope.is_signed));
}

static Widened widen_extension(const Widener *widener, Value extension) {
  Value operand = LLVMGetOperand(extension, 0);
  bool is_signed = extends_sign(&widener->shapes, extension);
  if (shape_of(&widener->shapes, extension).kind == SHAPE_EVEN) {
    return (Widened){.first = emit_extended_first(widener, operand, is_signed)};
  }
  Value first = emit_resize(first_lane_of(widener, operand), LLVMTypeOf(extension), is_signed);
  Value does_not_wrap = emit_does_not_wrap(widener, operand, is_signed);
  return (Widened){.first = first,
                   .is_even = emit_both(evenness_of(widener, operand), does_not_wrap)};
}

static Widened widen_usual_choice(const Widener *widener, Value select) {
  unsigned choice = usual_choice(&widener->shapes, select);
  Value chosen = LLVMGetOperand(select, choice);
  Value conditions = emit_frozen(emit_vector(widener, LLVMGetOperand(select, 0)));
  Value is_usual = emit_all(widener, choice == 1 ? conditions : emit_not(conditions));
  return (Widened){.first = first_lane_of(widener, chosen),
                   .is_even = emit_both(evenness_of(widener, chosen), is_usual)};
}

static bool chooses_by_lane(const Widener *widener, Value instruction) {
  return LLVMIsASelectInst(instruction) &&
         shape_of(&widener->shapes, instruction).kind == SHAPE_MOSTLY_EVEN &&
         (!is_shared(&widener->shapes, LLVMGetOperand(instruction, 0)) ||
          span_of(widener, LLVMGetOperand(instruction, 1)) !=
              span_of(widener, LLVMGetOperand(instruction, 2)));
}

static Widened widen_by_first_lane(const Widener *widener, Value instruction) {
  Widened result = {0};
  Values inputs = inputs_of(instruction);
  FOR_EACH (input, inputs) {
    result.is_even = emit_both(result.is_even, evenness_of(widener, *input));
    *input = first_lane_of(widener, *input);
  }
  result.first = emit_unflagged(instruction, inputs);
  Slope slope = slope_of(&widener->shapes, instruction);
  if (slope.operand && shape_of(&widener->shapes, instruction).kind == SHAPE_MOSTLY_EVEN) {
    result.is_even =
        emit_both(result.is_even, emit_slope_test(widener, instruction, slope, result.first));
  }
  return result;
}

void widen_with_stride(const Widener *widener, Value instruction) {
  Widened *result = widened_of(widener, instruction);
  if (LLVMIsASExtInst(instruction) || LLVMIsAZExtInst(instruction)) {
    *result = widen_extension(widener, instruction);
  } else if (chooses_by_lane(widener, instruction)) {
    *result = widen_usual_choice(widener, instruction);
  } else {
    *result = widen_by_first_lane(widener, instruction);
  }
}
