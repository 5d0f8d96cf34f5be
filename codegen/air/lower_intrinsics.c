// Apple's compiler fails on many of LLVM's intrinsics, so none is left. Those that have no row here
// are expanded on the way to basic IR.
#include "codegen/air/passes.h"

#include <string.h>

typedef struct {
  const char *intrinsic, *function;
  const char *types; // the suffixes that it has
  unsigned operands;
} Row;

#define WORDS "i32 i64"

static const Row ROWS[] = {
    {"fabs", "fabs", "f32", 1},      {"floor", "floor", "f32", 1},
    {"ceil", "ceil", "f32", 1},      {"trunc", "trunc", "f32", 1},
    {"rint", "rint", "f32", 1},      {"round", "round", "f32", 1},
    {"sqrt", "sqrt", "f32", 1},      {"fma", "fma", "f32 f16", 3},
    {"minnum", "fmin", "f32", 2},    {"maxnum", "fmax", "f32", 2},
    {"smin", "min.s", WORDS, 2},     {"smax", "max.s", WORDS, 2},
    {"umin", "min.u", WORDS, 2},     {"umax", "max.u", WORDS, 2},
    {"abs", "abs.s", "i32", 1},      {"bitreverse", "reverse_bits", "i32", 1},
    {"ctpop", "popcount", WORDS, 1}, {"ctlz", "clz", WORDS, 2},
    {"cttz", "ctz", WORDS, 2},
};

static bool is_ordinary(LLVMTypeRef type) {
  unsigned bits = bits_in(type);
  return is_integer(type) ? bits == 8 || bits == 16 || bits == 32 || bits == 64
                          : type == float_type() || LLVMGetTypeKind(type) == LLVMHalfTypeKind;
}

static Value emit_copysign(Value x, Value sign) {
  Value magnitude = emit_with_constant(LLVMAnd, emit_bits(x), INT32_MAX);
  Value sign_bit = emit_with_constant(LLVMAnd, emit_bits(sign), INT32_MIN);
  return emit_cast(LLVMBitCast, emit_binary(LLVMOr, magnitude, sign_bit), float_type());
}

static Value emit_row(const Row *row, Value call, LLVMTypeRef type, const Values *arguments) {
  bool is_fast =
      equal(row->function, "sqrt") && (LLVMGetFastMathFlags(call) & LLVMFastMathApproxFunc);
  Value result = air_pure_call(
      format("%s%s.%s", is_fast ? "fast_" : "", row->function, air_suffix(type)), type, arguments);
  // Metal's loses the sign of a zero.
  return equal(row->function, "round") ? emit_copysign(result, LLVMGetOperand(result, 0)) : result;
}

static Value emit_by_lane(const Row *row, Value call, LLVMTypeRef type, const Values *arguments) {
  Value result = LLVMGetPoison(LLVMTypeOf(call));
  for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(call)); lane++) {
    Values elements = {0};
    FOR_EACH (argument, *arguments) {
      PUSH(elements, LLVMTypeOf(*argument) == LLVMTypeOf(call)
                         ? LLVMBuildExtractElement(the_builder(), *argument, constant_i32(lane), "")
                         : *argument);
    }
    result = LLVMBuildInsertElement(the_builder(), result, emit_row(row, call, type, &elements),
                                    constant_i32(lane), "");
  }
  return result;
}

static Value lower_intrinsic(Value call) {
  const char *intrinsic = intrinsic_of(call);
  Values arguments = inputs_of(call);
  if (equal(intrinsic, "copysign") && LLVMTypeOf(call) == float_type()) {
    return emit_copysign(arguments.items[0], arguments.items[1]);
  }
  bool is_vector = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVectorTypeKind;
  LLVMTypeRef type = is_vector ? LLVMGetElementType(LLVMTypeOf(call)) : LLVMTypeOf(call);
  for (const Row *row = ROWS; row < ROWS + LENGTH(ROWS); row++) {
    if (equal(intrinsic, row->intrinsic) && is_ordinary(type) &&
        strstr(row->types, air_suffix(type))) {
      arguments.count = row->operands;
      return (is_vector ? emit_by_lane : emit_row)(row, call, type, &arguments);
    }
  }
  return NULL;
}

static Value lower_instruction(Value instruction) {
  return *intrinsic_of(instruction) ? lower_intrinsic(instruction) : NULL;
}

void air_lower_intrinsics(Unit *unit) {
  rewrite_instructions(unit, lower_instruction);
}
