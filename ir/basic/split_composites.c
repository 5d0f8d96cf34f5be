// Replaces vectors, structs and arrays with their scalars. LLVM's scalarizer would leave the last
// two, and bitcasts, reductions, and accesses to vectors of bits.
#include "ir/basic/split.h"
#include "ir/rewriting.h"

#include <llvm-c/Target.h>

static bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static bool is_composite(LLVMTypeRef type) {
  return is_vector(type) || is_struct(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static unsigned member_count(LLVMTypeRef type) {
  if (is_struct(type)) {
    return LLVMCountStructElementTypes(type);
  }
  return is_vector(type) ? LLVMGetVectorSize(type) : (unsigned)LLVMGetArrayLength2(type);
}

static LLVMTypeRef member_type(LLVMTypeRef type, unsigned index) {
  return is_struct(type) ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

static LLVMTypeRef scalar_type(LLVMTypeRef type) {
  return is_vector(type) ? LLVMGetElementType(type) : type;
}

static size_t part_count(LLVMTypeRef type);

static size_t parts_before(LLVMTypeRef type, unsigned member) {
  if (!is_struct(type)) {
    return member * part_count(LLVMGetElementType(type));
  }
  size_t count = 0;
  for (unsigned i = 0; i < member; i++) {
    count += part_count(member_type(type, i));
  }
  return count;
}

static size_t part_count(LLVMTypeRef type) {
  return is_composite(type) ? parts_before(type, member_count(type)) : 1;
}

static Values split_constant(Value constant) {
  if (!is_composite(LLVMTypeOf(constant))) {
    return one_part(constant);
  }
  Values parts = {0};
  for (unsigned i = 0; i < member_count(LLVMTypeOf(constant)); i++) {
    Values member = split_constant(LLVMGetAggregateElement(constant, i));
    append_parts(&parts, member);
  }
  return parts;
}

// ---- Bitcasts ----

// The same bits as scalars of another type. Each group is the least that holds whole ones of both.
static Values regroup(Values from, LLVMTypeRef type) {
  unsigned from_bits = bits_of(from.items[0]);
  unsigned group_bits = from_bits;
  if (LLVMTypeOf(from.items[0]) == type) {
    return from;
  }
  while (group_bits % bits_in(type) != 0) {
    group_bits += from_bits;
  }
  Values to = no_parts();
  for (const Value *next = from.items; next < from.items + from.count;) {
    Value group = LLVMConstNull(integer_type(group_bits));
    for (unsigned bit = 0; bit < group_bits; bit += from_bits) {
      Value piece = emit_resize(emit_bits(*next++), LLVMTypeOf(group), false);
      group = emit_binary(LLVMOr, group, emit_with_constant(LLVMShl, piece, bit));
    }
    for (unsigned bit = 0; bit < group_bits; bit += bits_in(type)) {
      Value piece = emit_with_constant(LLVMLShr, group, bit);
      piece = emit_resize(piece, integer_type(bits_in(type)), false);
      PUSH(to, emit_cast(LLVMBitCast, piece, type));
    }
  }
  return to;
}

// ---- Memory ----

// The type in which a vector is best accessed, or null if that is element by element. Elements that
// are not whole bytes have no addresses, and single bytes would be slow.
static LLVMTypeRef access_type(Value access, LLVMTypeRef vector, uint64_t offset) {
  LLVMTypeRef element = LLVMGetElementType(vector);
  unsigned alignment = alignment_after(LLVMGetAlignment(access), offset);
  if (is_integer(element) && (bits_in(element) <= BYTE_BITS || !is_basic_type(element))) {
    return integer_type(bits_in(vector));
  }
  if (is_16_bit_float(element)) {
    vector = LLVMVectorType(integer_type(bits_in(element)), member_count(vector));
  }
  return !LLVMGetVolatile(access) && is_basic_vector(vector, alignment) ? vector : NULL;
}

static uint64_t member_offset(Value access, LLVMTypeRef type, unsigned member) {
  Value function = function_of(access);
  return is_struct(type) ? LLVMOffsetOfElement(
                               LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), type, member)
                         : member * size_of(function, LLVMGetElementType(type));
}

static Values elements_of(Value whole) {
  if (!is_vector(LLVMTypeOf(whole))) {
    return one_part(whole);
  }
  Values elements = no_parts();
  for (unsigned i = 0; i < member_count(LLVMTypeOf(whole)); i++) {
    PUSH(elements, LLVMBuildExtractElement(the_builder(), whole, constant_i32(i), ""));
  }
  return elements;
}

static Value join_elements(Values elements, LLVMTypeRef type) {
  if (!is_vector(type)) {
    return elements.items[0];
  }
  Value whole = LLVMConstNull(type);
  for (size_t i = 0; i < elements.count; i++) {
    whole = LLVMBuildInsertElement(the_builder(), whole, elements.items[i], constant_i32(i), "");
  }
  return whole;
}

static Values load_parts(Value load, LLVMTypeRef type, uint64_t offset) {
  if (!is_composite(type)) {
    return one_part(emit_partial_load(load, offset, type));
  }
  LLVMTypeRef whole = is_vector(type) ? access_type(load, type, offset) : NULL;
  if (whole) {
    return regroup(elements_of(emit_partial_load(load, offset, whole)), scalar_type(type));
  }
  Values parts = {0};
  for (unsigned i = 0; i < member_count(type); i++) {
    Values member = load_parts(load, member_type(type, i), offset + member_offset(load, type, i));
    append_parts(&parts, member);
  }
  return parts;
}

static void store_parts(Value store, LLVMTypeRef type, uint64_t offset, Values parts) {
  if (!is_composite(type)) {
    emit_partial_store(store, offset, parts.items[0]);
    return;
  }
  LLVMTypeRef whole = is_vector(type) ? access_type(store, type, offset) : NULL;
  if (whole) {
    emit_partial_store(store, offset, join_elements(regroup(parts, scalar_type(whole)), whole));
    return;
  }
  for (unsigned i = 0; i < member_count(type); i++) {
    LLVMTypeRef member = member_type(type, i);
    store_parts(store, member, offset + member_offset(store, type, i),
                slice_parts(parts, parts_before(type, i), part_count(member)));
  }
}

// ---- Members and elements ----

// Where the member that an extractvalue or an insertvalue names starts.
static size_t first_part_named(Value instruction) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  size_t first = 0;
  for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
    first += parts_before(type, LLVMGetIndices(instruction)[i]);
    type = member_type(type, LLVMGetIndices(instruction)[i]);
  }
  return first;
}

static Values insert_member(Values whole, size_t first, Values member) {
  Values parts = slice_parts(whole, 0, first);
  append_parts(&parts, member);
  append_parts(&parts, slice_parts(whole, parts.count, whole.count - parts.count));
  return parts;
}

static Value choose_at(Value index, size_t lane, Value if_there, Value otherwise) {
  Value is_there = emit_compare_with(LLVMIntEQ, index, (int64_t)lane);
  if (LLVMIsAConstantInt(is_there)) {
    return LLVMIsNull(is_there) ? otherwise : if_there;
  }
  return emit_select(is_there, if_there, otherwise);
}

static Values extract_element(Values vector, Value index) {
  index = emit_resize(index, integer_type(32), false);
  Value element = vector.items[0];
  for (size_t lane = 1; lane < vector.count; lane++) {
    element = choose_at(index, lane, vector.items[lane], element);
  }
  return one_part(element);
}

static Values insert_element(Values vector, Value element, Value index) {
  index = emit_resize(index, integer_type(32), false);
  Values parts = {0};
  for (size_t lane = 0; lane < vector.count; lane++) {
    PUSH(parts, choose_at(index, lane, element, vector.items[lane]));
  }
  return parts;
}

static Values shuffle(Value instruction, const Values *inputs) {
  Values both = slice_parts(inputs[0], 0, inputs[0].count);
  append_parts(&both, inputs[1]);
  Values parts = {0};
  for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++) {
    int lane = LLVMGetMaskValue(instruction, i);
    PUSH(parts, both.items[lane == LLVMGetUndefMaskElem() ? 0 : lane]);
  }
  return parts;
}

// ---- Arithmetic ----

static const struct {
  const char *name;
  LLVMOpcode opcode;
  const char *intrinsic;
} REDUCTIONS[] = {
    {"add", LLVMAdd, NULL},
    {"mul", LLVMMul, NULL},
    {"and", LLVMAnd, NULL},
    {"or", LLVMOr, NULL},
    {"xor", LLVMXor, NULL},
    {"fadd", LLVMFAdd, NULL},
    {"fmul", LLVMFMul, NULL},
    {"smin", LLVMCall, "smin"},
    {"smax", LLVMCall, "smax"},
    {"umin", LLVMCall, "umin"},
    {"umax", LLVMCall, "umax"},
    {"fmin", LLVMCall, "minnum"},
    {"fmax", LLVMCall, "maxnum"},
    {"fminimum", LLVMCall, "minimum"},
    {"fmaximum", LLVMCall, "maximum"},
};

// A sum or a product of reals has a first term before its vector.
static Values reduce(Value call, const char *name, const Values *inputs) {
  Values terms = no_parts();
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    append_parts(&terms, inputs[i]);
  }
  for (size_t row = 0; row < LENGTH(REDUCTIONS); row++) {
    if (equal(name, REDUCTIONS[row].name)) {
      Value result = terms.items[0];
      for (size_t i = 1; i < terms.count; i++) {
        result = REDUCTIONS[row].intrinsic
                     ? EMIT_INTRINSIC(REDUCTIONS[row].intrinsic, result, terms.items[i])
                     : emit_binary(REDUCTIONS[row].opcode, result, terms.items[i]);
      }
      return one_part(result);
    }
  }
  return cannot_split(call);
}

static LLVMTypeRef type_of_lane(LLVMTypeRef type) {
  if (!is_struct(type)) {
    return scalar_type(type);
  }
  ARRAY(LLVMTypeRef) members = {0};
  for (unsigned i = 0; i < member_count(type); i++) {
    PUSH(members, scalar_type(member_type(type, i)));
  }
  return LLVMStructTypeInContext(llvm_context(), members.items, (unsigned)members.count, false);
}

// An operation with several results, such as a cmpxchg, stays, and only extractvalue uses it.
static Values for_each_lane(Value instruction, const Values *inputs) {
  LLVMTypeRef type = type_of_lane(LLVMTypeOf(instruction));
  size_t lane_count = part_count(is_struct(type) ? member_type(LLVMTypeOf(instruction), 0)
                                                 : LLVMTypeOf(instruction));
  Values operands = inputs_of(instruction);
  Values lanes = {0};
  for (size_t lane = 0; lane < lane_count; lane++) {
    for (size_t i = 0; i < operands.count; i++) {
      operands.items[i] = inputs[i].items[inputs[i].count > 1 ? lane : 0];
    }
    PUSH(lanes, emit_like(instruction, type, operands.items));
  }
  if (!is_struct(type)) {
    return lanes;
  }
  Values parts = {0};
  for (unsigned member = 0; member < member_count(type); member++) {
    FOR_EACH (lane, lanes) {
      PUSH(parts, LLVMBuildExtractValue(the_builder(), *lane, member, ""));
    }
  }
  return parts;
}

static Values split_call(Value call, const Values *inputs) {
  const char *reduction = after_prefix(intrinsic_of(call), "vector.reduce.");
  if (reduction) {
    return reduce(call, reduction, inputs);
  }
  return llvm_works_by_lane(call) ? for_each_lane(call, inputs) : cannot_split(call);
}

static Values split_instruction(Value instruction, const Values *inputs) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMLoad:
    return load_parts(instruction, type, 0);
  case LLVMStore:
    store_parts(instruction, LLVMTypeOf(LLVMGetOperand(instruction, 0)), 0, inputs[0]);
    return no_parts();
  case LLVMBitCast:
    return regroup(inputs[0], scalar_type(type));
  case LLVMExtractValue:
    return slice_parts(inputs[0], first_part_named(instruction), part_count(type));
  case LLVMInsertValue:
    return insert_member(inputs[0], first_part_named(instruction), inputs[1]);
  case LLVMExtractElement:
    return extract_element(inputs[0], inputs[1].items[0]);
  case LLVMInsertElement:
    return insert_element(inputs[0], inputs[1].items[0], inputs[2].items[0]);
  case LLVMShuffleVector:
    return shuffle(instruction, inputs);
  case LLVMCall:
    return split_call(instruction, inputs);
  case LLVMAtomicRMW:
  case LLVMRet:
    return cannot_split(instruction);
  default:
    return for_each_lane(instruction, inputs);
  }
}

void split_composites(Unit *unit) {
  split_values(unit, &(Splitting){is_composite, split_constant, split_instruction});
}
