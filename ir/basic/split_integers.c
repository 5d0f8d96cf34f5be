// Keeps an integer of an odd width in the next basic one, and an integer of over 64 bits in several
// words, the lowest first. Either way the parts are its limbs, and their spare bits are zero.
#include "ir/basic/split.h"

enum { HALF_WORD_BITS = WORD_BITS / 2 };

static bool is_split(LLVMTypeRef type) {
  return is_integer(type) && !is_basic_type(type);
}

static LLVMTypeRef limb_type(LLVMTypeRef type) {
  unsigned bits = BYTE_BITS;
  while (bits < bits_in(type) && bits < WORD_BITS) {
    bits *= 2;
  }
  return is_split(type) ? integer_type(bits) : type;
}

static size_t limb_count(LLVMTypeRef type) {
  return align_up(bits_in(type), WORD_BITS) / WORD_BITS;
}

static unsigned spare_bits(LLVMTypeRef type) {
  return (unsigned)limb_count(type) * bits_in(limb_type(type)) - bits_in(type);
}

static Value top_limb(Values limbs) {
  return limbs.items[limbs.count - 1];
}

static Values extend(Values limbs, LLVMTypeRef type, bool is_signed) {
  unsigned spare = spare_bits(type);
  Values extended = slice_parts(limbs, 0, limbs.count - 1);
  Value top = top_limb(limbs);
  if (spare > 0 && is_signed) {
    top = emit_with_constant(LLVMAShr, emit_with_constant(LLVMShl, top, spare), spare);
  } else if (spare > 0) {
    top = emit_binary(LLVMAnd, top, emit_with_constant(LLVMLShr, integer_like(top, -1), spare));
  }
  PUSH(extended, top);
  return extended;
}

// What each word above the limbs would hold.
static Value filling(Values extended, bool is_signed) {
  if (!is_signed) {
    return constant_i64(0);
  }
  Value top = emit_resize(top_limb(extended), integer_type(WORD_BITS), true);
  return emit_with_constant(LLVMAShr, top, WORD_BITS - 1);
}

static Values split_constant(Value constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  Values limbs = no_parts();
  for (size_t i = 0; i < limb_count(type); i++) {
    Value shifted = emit_with_constant(LLVMLShr, constant, (int64_t)i * WORD_BITS);
    PUSH(limbs, emit_resize(shifted, limb_type(type), false));
  }
  return limbs;
}

static Values resize(Values x, LLVMTypeRef type, bool is_signed) {
  Value fill = filling(x, is_signed);
  Values limbs = no_parts();
  for (size_t i = 0; i < limb_count(type); i++) {
    PUSH(limbs, i < x.count ? emit_resize(x.items[i], limb_type(type), is_signed) : fill);
  }
  return limbs;
}

static Values by_limb(LLVMOpcode opcode, Values x, Values y) {
  Values limbs = no_parts();
  for (size_t i = 0; i < x.count; i++) {
    PUSH(limbs, emit_binary(opcode, x.items[i], y.items[i]));
  }
  return limbs;
}

// Adds to or subtracts from `*limb`, and adds any carry or borrow to `*carries`.
static void accumulate(LLVMOpcode opcode, Value *limb, Value term, Value *carries) {
  Value before = *limb;
  *limb = emit_binary(opcode, before, term);
  Value has_wrapped = emit_compare(opcode == LLVMAdd ? LLVMIntULT : LLVMIntUGT, *limb, before);
  *carries = emit_binary(LLVMAdd, *carries, emit_resize(has_wrapped, LLVMTypeOf(before), false));
}

static Values add_or_subtract(LLVMOpcode opcode, Values x, Values y) {
  Values limbs = no_parts();
  Value carry = integer_like(x.items[0], 0);
  for (size_t i = 0; i < x.count; i++) {
    Value limb = x.items[i];
    Value carry_in = carry;
    carry = integer_like(limb, 0);
    accumulate(opcode, &limb, y.items[i], &carry);
    accumulate(opcode, &limb, carry_in, &carry);
    PUSH(limbs, limb);
  }
  return limbs;
}

static Value low_half(Value word) {
  return emit_with_constant(LLVMAnd, word, UINT32_MAX);
}

static Value high_half(Value word) {
  return emit_with_constant(LLVMLShr, word, HALF_WORD_BITS);
}

static Value multiply_add(Value x, Value y, Value term) {
  return emit_binary(LLVMAdd, emit_binary(LLVMMul, x, y), term);
}

static Value high_product(Value x, Value y) {
  Value x_low = low_half(x);
  Value x_high = high_half(x);
  Value y_low = low_half(y);
  Value y_high = high_half(y);
  Value first = multiply_add(x_high, y_low, high_half(emit_binary(LLVMMul, x_low, y_low)));
  Value second = multiply_add(x_low, y_high, low_half(first));
  Value upper = multiply_add(x_high, y_high, high_half(first));
  return emit_binary(LLVMAdd, upper, high_half(second));
}

static Values multiply(Values x, Values y) {
  Value zero = integer_like(x.items[0], 0);
  Values sum = no_parts();
  while (sum.count < x.count) {
    PUSH(sum, zero);
  }
  for (size_t i = 0; i < x.count; i++) {
    Value carry = zero;
    for (size_t j = 0; i + j < x.count; j++) {
      Value carry_in = carry;
      carry = i + j + 1 < x.count ? high_product(x.items[i], y.items[j]) : zero;
      accumulate(LLVMAdd, &sum.items[i + j], emit_binary(LLVMMul, x.items[i], y.items[j]), &carry);
      accumulate(LLVMAdd, &sum.items[i + j], carry_in, &carry);
    }
  }
  return sum;
}

// The limb that a shift by so many words brings to a place.
static Value limb_from(Values x, size_t place, size_t words, LLVMOpcode opcode, Value fill) {
  size_t source = opcode == LLVMShl ? place - words : place + words;
  return source < x.count ? x.items[source] : fill;
}

// By whole words for each higher bit of the distance, and then within words.
static Values shift(LLVMOpcode opcode, Values x, Value distance) {
  Value fill = filling(x, opcode == LLVMAShr);
  for (size_t words = 1; words < x.count; words *= 2) {
    Value bit = emit_with_constant(LLVMAnd, distance, (int64_t)words * WORD_BITS);
    Value moves = emit_compare_with(LLVMIntNE, bit, 0);
    Values moved = no_parts();
    for (size_t i = 0; i < x.count; i++) {
      PUSH(moved, emit_select(moves, limb_from(x, i, words, opcode, fill), x.items[i]));
    }
    x = moved;
  }
  LLVMOpcode onward = opcode == LLVMShl ? LLVMShl : LLVMLShr;
  LLVMOpcode back = opcode == LLVMShl ? LLVMLShr : LLVMShl;
  Value bits = emit_with_constant(LLVMAnd, distance, WORD_BITS - 1);
  Value rest = emit_with_constant(LLVMXor, bits, WORD_BITS - 1);
  Values limbs = no_parts();
  for (size_t i = 0; i < x.count; i++) {
    Value entering = emit_with_constant(back, limb_from(x, i, 1, opcode, fill), 1);
    entering = emit_binary(back, entering, rest);
    PUSH(limbs, emit_binary(LLVMOr, emit_binary(onward, x.items[i], bits), entering));
  }
  return limbs;
}

// The highest limbs that differ decide, and only the top one has a sign.
static Value compare(LLVMIntPredicate predicate, Values x, Values y) {
  LLVMIntPredicate lower =
      predicate >= LLVMIntSGT ? predicate - LLVMIntSGT + LLVMIntUGT : predicate;
  Value result = NULL;
  for (size_t i = 0; i < x.count; i++) {
    Value here = emit_compare(i + 1 < x.count ? lower : predicate, x.items[i], y.items[i]);
    result =
        result ? emit_select(emit_compare(LLVMIntEQ, x.items[i], y.items[i]), result, here) : here;
  }
  return result;
}

// An access takes the integer's own bytes only, in the largest pieces that fit.
static unsigned piece_bits(LLVMTypeRef type, unsigned first_bit) {
  unsigned bits = WORD_BITS;
  while (first_bit + bits > align_up(bits_in(type), BYTE_BITS)) {
    bits /= 2;
  }
  return bits;
}

static Values load(Value instruction, LLVMTypeRef type) {
  Values limbs = split_constant(LLVMConstNull(type));
  for (unsigned bit = 0; bit < bits_in(type); bit += piece_bits(type, bit)) {
    Value *limb = &limbs.items[bit / WORD_BITS];
    Value piece =
        emit_partial_load(instruction, bit / BYTE_BITS, integer_type(piece_bits(type, bit)));
    piece = emit_resize(piece, limb_type(type), false);
    *limb = emit_binary(LLVMOr, *limb, emit_with_constant(LLVMShl, piece, bit % WORD_BITS));
  }
  return limbs;
}

static Values store(Value instruction, LLVMTypeRef type, Values limbs) {
  for (unsigned bit = 0; bit < bits_in(type); bit += piece_bits(type, bit)) {
    Value piece = emit_with_constant(LLVMLShr, limbs.items[bit / WORD_BITS], bit % WORD_BITS);
    emit_partial_store(instruction, bit / BYTE_BITS,
                       emit_resize(piece, integer_type(piece_bits(type, bit)), false));
  }
  return no_parts();
}

static bool has_signed_inputs(Value instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMSExt || opcode == LLVMAShr || opcode == LLVMSDiv || opcode == LLVMSRem ||
         opcode == LLVMSIToFP ||
         (opcode == LLVMICmp && LLVMGetICmpPredicate(instruction) >= LLVMIntSGT);
}

// The result's spare bits may hold anything. Earlier passes have left division and floating point
// only to integers of one limb.
static Values compute(Value instruction, Values x, Values y) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  switch (opcode) {
  case LLVMLoad:
    return load(instruction, type);
  case LLVMStore:
    return store(instruction, LLVMTypeOf(LLVMGetOperand(instruction, 0)), x);
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
    return resize(x, type, opcode == LLVMSExt);
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMSIToFP:
  case LLVMUIToFP:
    return one_part(emit_cast(opcode, x.items[0], limb_type(type)));
  case LLVMICmp:
    return one_part(compare(LLVMGetICmpPredicate(instruction), x, y));
  case LLVMAdd:
  case LLVMSub:
    return add_or_subtract(opcode, x, y);
  case LLVMMul:
    return multiply(x, y);
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
    return x.count > 1 ? shift(opcode, x, y.items[0]) : by_limb(opcode, x, y);
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return by_limb(opcode, x, y);
  default:
    return LLVMIsABinaryOperator(instruction) && x.count == 1 ? by_limb(opcode, x, y)
                                                              : cannot_split(instruction);
  }
}

static Values split_instruction(Value instruction, const Values *inputs) {
  Values operands[] = {no_parts(), no_parts()};
  for (unsigned i = 0; i < LENGTH(operands) && i < operand_count(instruction); i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, i));
    operands[i] = has_signed_inputs(instruction) ? extend(inputs[i], type, true) : inputs[i];
  }
  Values limbs = compute(instruction, operands[0], operands[1]);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  return is_split(type) && limbs.count > 0 ? extend(limbs, type, false) : limbs;
}

void split_integers(Unit *unit) {
  split_values(unit, &(Splitting){is_split, split_constant, split_instruction});
}
