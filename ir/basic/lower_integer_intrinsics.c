// Expands the intrinsics on integers that basic IR lacks, at any width.
#include "ir/basic/passes.h"

static bool has_native_width(Value x) {
  return bits_of(x) == 32 || bits_of(x) == WORD_BITS;
}

static bool is_signed(Value call) {
  return intrinsic_of(call)[0] == 's';
}

static Value is_less(Value call, Value x, Value y) {
  return emit_compare(is_signed(call) ? LLVMIntSLT : LLVMIntULT, x, y);
}

static Value expand_extreme(Value call, Value *arguments) {
  if (has_native_width(call)) {
    return NULL;
  }
  bool is_maximum = ends_with(intrinsic_of(call), "max");
  return emit_select(is_less(call, arguments[0], arguments[1]), arguments[is_maximum],
                     arguments[!is_maximum]);
}

static Value expand_abs(Value call, Value *arguments) {
  (void)call;
  return EMIT_INTRINSIC("smax", arguments[0], emit_negate(arguments[0]));
}

static Value expand_comparison(Value call, Value *arguments) {
  Value above = emit_resize(is_less(call, arguments[1], arguments[0]), LLVMTypeOf(call), false);
  return emit_select(is_less(call, arguments[0], arguments[1]), integer_like(call, -1), above);
}

// ---- Counting and moving bits ----

// The count for a wide integer comes from those for its low word and the rest.
static Value count_in_parts(Value call, Value x) {
  const char *name = intrinsic_of(call);
  LLVMTypeRef word = integer_type(WORD_BITS);
  Value low = emit_resize(x, word, false);
  Value high = emit_resize(emit_with_constant(LLVMLShr, x, WORD_BITS),
                           integer_type(bits_of(x) - WORD_BITS), false);
  Value parts[] = {equal(name, "ctlz") ? high : low, equal(name, "ctlz") ? low : high};
  Value counts[LENGTH(parts)];
  for (size_t i = 0; i < LENGTH(parts); i++) {
    Value operands[] = {parts[i], LLVMConstNull(integer_type(1))};
    counts[i] = emit_resize(emit_like(call, LLVMTypeOf(parts[i]), operands), word, false);
  }
  Value sum = emit_binary(LLVMAdd, counts[0], counts[1]);
  return equal(name, "ctpop")
             ? sum
             : emit_select(emit_compare_with(LLVMIntEQ, parts[0], 0), sum, counts[0]);
}

static Value count_widened(Value call, Value x) {
  unsigned bits = bits_of(x);
  Value wide = emit_resize(x, integer_type(bits < 32 ? 32 : WORD_BITS), false);
  if (equal(intrinsic_of(call), "cttz")) {
    wide = emit_with_constant(LLVMOr, wide, (int64_t)(1ULL << bits));
  }
  Value count = emit_like(call, LLVMTypeOf(wide), (Value[]){wide, LLVMConstNull(integer_type(1))});
  return equal(intrinsic_of(call), "ctlz")
             ? emit_with_constant(LLVMSub, count, bits_of(wide) - bits)
             : count;
}

static Value expand_count(Value call, Value *arguments) {
  if (has_native_width(call)) {
    return NULL;
  }
  Value count = (bits_of(call) > WORD_BITS ? count_in_parts : count_widened)(call, arguments[0]);
  return emit_resize(count, LLVMTypeOf(call), false);
}

// The other operand moves by 1 and then by the rest, so that no shift is by the whole width.
static Value expand_funnel(Value call, Value *arguments) {
  bool is_left = equal(intrinsic_of(call), "fshl");
  unsigned bits = bits_of(call);
  if (bits == 1) {
    return arguments[!is_left];
  }
  Value distance = bits & (bits - 1) ? emit_with_constant(LLVMURem, arguments[2], bits)
                                     : emit_with_constant(LLVMAnd, arguments[2], bits - 1);
  Value rest = emit_binary(LLVMSub, integer_like(call, bits - 1), distance);
  LLVMOpcode back = is_left ? LLVMLShr : LLVMShl;
  Value other = emit_binary(back, emit_with_constant(back, arguments[is_left], 1), rest);
  return emit_binary(
      LLVMOr, emit_binary(is_left ? LLVMShl : LLVMLShr, arguments[!is_left], distance), other);
}

// Swaps neighbouring groups of bits, doubling their size each time.
static Value reverse_groups(Value x, unsigned least_group) {
  unsigned bits = least_group;
  while (bits < bits_of(x)) {
    bits *= 2;
  }
  Value result = emit_resize(x, integer_type(bits), false);
  Value mask = integer_like(result, -1);
  for (unsigned group = bits / 2; group >= least_group; group /= 2) {
    mask = emit_binary(LLVMXor, mask, emit_with_constant(LLVMShl, mask, group));
    Value raised = emit_with_constant(LLVMShl, emit_binary(LLVMAnd, result, mask), group);
    Value lowered = emit_binary(LLVMAnd, emit_with_constant(LLVMLShr, result, group), mask);
    result = emit_binary(LLVMOr, raised, lowered);
  }
  result = bits > bits_of(x) ? emit_with_constant(LLVMLShr, result, bits - bits_of(x)) : result;
  return emit_resize(result, LLVMTypeOf(x), false);
}

static Value expand_reversal(Value call, Value *arguments) {
  return reverse_groups(arguments[0], equal(intrinsic_of(call), "bswap") ? BYTE_BITS : 1);
}

// ---- Overflow ----

typedef struct {
  Value wrapped, overflows;
} Checked;

static Checked multiply_checked(Value x, Value y, bool has_sign) {
  LLVMTypeRef wide = integer_type(2 * bits_of(x));
  Value wide_x = emit_resize(x, wide, has_sign);
  Value product = emit_binary(LLVMMul, wide_x, emit_resize(y, wide, has_sign));
  Value wrapped = emit_resize(product, LLVMTypeOf(x), false);
  return (Checked){wrapped, emit_compare(LLVMIntNE, product, emit_resize(wrapped, wide, has_sign))};
}

// The names are such as "sadd.sat" and "umul.with.overflow".
static Checked compute_checked(Value call, Value x, Value y) {
  const char *operation = intrinsic_of(call) + 1;
  if (starts_with(operation, "mul")) {
    return multiply_checked(x, y, is_signed(call));
  }
  bool is_sum = starts_with(operation, "add");
  Value wrapped = emit_binary(is_sum ? LLVMAdd : LLVMSub, x, y);
  Value overflows = is_sum ? is_less(call, wrapped, x) : is_less(call, x, wrapped);
  if (is_signed(call)) {
    overflows = emit_binary(LLVMXor, overflows, emit_compare_with(LLVMIntSLT, y, 0));
  }
  return (Checked){wrapped, overflows};
}

static Value expand_with_overflow(Value call, Value *arguments) {
  Checked checked = compute_checked(call, arguments[0], arguments[1]);
  FOR_EACH_USE (use, call) {
    Value member = LLVMGetUser(use);
    replace_instruction(member, *LLVMGetIndices(member) ? checked.overflows : checked.wrapped);
  }
  return LLVMConstNull(LLVMTypeOf(call));
}

static Value expand_saturating(Value call, Value *arguments) {
  Checked checked = compute_checked(call, arguments[0], arguments[1]);
  Value limit = integer_like(call, equal(intrinsic_of(call), "uadd.sat") ? -1 : 0);
  if (is_signed(call)) {
    // A result that has wrapped has the wrong sign.
    Value signs = emit_with_constant(LLVMAShr, checked.wrapped, bits_of(call) - 1);
    limit = emit_binary(LLVMXor, signs, top_bit_like(call));
  }
  return emit_select(checked.overflows, limit, checked.wrapped);
}

// An offset keeps track of what the pointer points into, which a cast from an integer would not.
static Value expand_pointer_mask(Value call, Value *arguments) {
  (void)call;
  Value address = emit_cast(LLVMPtrToInt, arguments[0], LLVMTypeOf(arguments[1]));
  Value offset = emit_binary(LLVMSub, emit_binary(LLVMAnd, address, arguments[1]), address);
  return LLVMBuildGEP2(the_builder(), integer_type(BYTE_BITS), arguments[0], &offset, 1, "");
}

static Value expand(Value instruction) {
  static const Expansion EXPANSIONS[] = {
      {"smin", expand_extreme},
      {"smax", expand_extreme},
      {"umin", expand_extreme},
      {"umax", expand_extreme},
      {"abs", expand_abs},
      {"scmp", expand_comparison},
      {"ucmp", expand_comparison},
      {"ctpop", expand_count},
      {"ctlz", expand_count},
      {"cttz", expand_count},
      {"fshl", expand_funnel},
      {"fshr", expand_funnel},
      {"bswap", expand_reversal},
      {"bitreverse", expand_reversal},
      {"sadd.with.overflow", expand_with_overflow},
      {"uadd.with.overflow", expand_with_overflow},
      {"ssub.with.overflow", expand_with_overflow},
      {"usub.with.overflow", expand_with_overflow},
      {"smul.with.overflow", expand_with_overflow},
      {"umul.with.overflow", expand_with_overflow},
      {"sadd.sat", expand_saturating},
      {"uadd.sat", expand_saturating},
      {"ssub.sat", expand_saturating},
      {"usub.sat", expand_saturating},
      {"ptrmask", expand_pointer_mask},
  };
  return expand_intrinsic(instruction, EXPANSIONS, LENGTH(EXPANSIONS));
}

void lower_integer_intrinsics(Unit *unit) {
  rewrite_instructions(unit, expand);
}
