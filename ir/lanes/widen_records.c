// In an array of small structs, one member of a group's elements is spread thinly over memory, but
// all the members together fill it. So this joins a block's accesses to one element's members into
// one wide access, and sorts the lanes out of it or into it.
#include "ir/bridge.h"
#include "ir/lanes/widening.h"
#include "ir/pointers.h"

enum { MAX_DISTANCE = 200 }; // in instructions, which keeps the search linear

typedef struct {
  Value base;
  int64_t offset;
} Place;

// ---- Finding them ----

static Place place_of(Value access) {
  Place place = {accessed_address(access), 0};
  while (LLVMIsAGetElementPtrInst(place.base) && operand_count(place.base) == 2 &&
         LLVMIsAConstantInt(LLVMGetOperand(place.base, 1))) {
    uint64_t step = size_of(function_of(access), LLVMGetGEPSourceElementType(place.base));
    place.offset +=
        (int64_t)(step * (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(place.base, 1)));
    place.base = LLVMGetOperand(place.base, 0);
  }
  return place;
}

static bool may_start_record(const Widener *widener, Value access) {
  if (!is_plain_access(access) || record_of(widener, access) || !can_mask(widener, access) ||
      shape_of(&widener->shapes, accessed_address(access)).kind != SHAPE_EVEN) {
    return false;
  }
  return spread_of(widener, access) > 1 && spread_of(widener, access) <= MAX_MEMBERS;
}

static bool are_disjoint(Value access, Value other) {
  Place first = place_of(access);
  Place second = place_of(other);
  return first.base == second.base &&
         (first.offset + (int64_t)llvm_accessed_bytes(access) <= second.offset ||
          second.offset + (int64_t)llvm_accessed_bytes(other) <= first.offset);
}

static bool may_exchange(const Widener *widener, Value access, Value other) {
  if (!is_plain_access(other)) {
    return is_harmless_in_any_lane(other) && marker_of(other) == NOT_A_MARKER;
  }
  if (LLVMIsALoadInst(access) && LLVMIsALoadInst(other)) {
    return true;
  }
  const Record *record = record_of(widener, other);
  for (unsigned i = 0; record && i < record->length; i++) {
    if (record->members[i] && !are_disjoint(access, record->members[i])) {
      return false;
    }
  }
  return are_disjoint(access, other);
}

static bool are_alike(Value access, Value other) {
  unsigned inside = metadata_kind("alias.scope");
  unsigned outside = metadata_kind("noalias");
  return LLVMGetInstructionOpcode(access) == LLVMGetInstructionOpcode(other) &&
         accessed_type(access) == accessed_type(other) &&
         place_of(access).base == place_of(other).base &&
         LLVMGetMetadata(access, inside) == LLVMGetMetadata(other, inside) &&
         LLVMGetMetadata(access, outside) == LLVMGetMetadata(other, outside);
}

static Value step_from(Value instruction, bool is_forwards) {
  return is_forwards ? LLVMGetNextInstruction(instruction)
                     : LLVMGetPreviousInstruction(instruction);
}

// Whether an access can move to the leader's place, past all that is between them.
static bool can_join(const Widener *widener, Value leader, Value access) {
  bool is_forwards = LLVMIsAStoreInst(leader);
  for (Value other = access; other != leader;) {
    other = step_from(other, is_forwards);
    if (!may_exchange(widener, access, other)) {
      return false;
    }
  }
  return true;
}

// The members are kept from the lowest, with nulls for the gaps.
static void add_member(Record *record, Value access) {
  int64_t bytes = (int64_t)llvm_accessed_bytes(access);
  int64_t distance = place_of(access).offset - place_of(record->members[0]).offset;
  int64_t index = distance / bytes;
  int64_t length = index < 0 ? record->length - index : index + 1;
  if (distance % bytes != 0 || length > record->spread || (index >= 0 && record->members[index])) {
    return;
  }
  for (int64_t i = length - 1; index < 0 && i >= 0; i--) {
    record->members[i] = i + index >= 0 ? record->members[i + index] : NULL;
  }
  record->members[index < 0 ? 0 : index] = access;
  record->length = larger(record->length, (unsigned)length);
  record->count++;
}

static void gather_record(Widener *widener, Value leader) {
  Record *record = NEW(Record, 1);
  *record = (Record){leader, {leader}, (unsigned)spread_of(widener, leader), 1, 1};
  Value other = leader;
  for (unsigned i = 0; i < MAX_DISTANCE && (other = step_from(other, LLVMIsALoadInst(leader)));
       i++) {
    if (may_start_record(widener, other) && are_alike(leader, other) &&
        can_join(widener, leader, other)) {
      add_member(record, other);
    }
  }
  for (unsigned i = 0; record->count > 1 && i < record->length; i++) {
    if (record->members[i]) {
      widened_of(widener, record->members[i])->record = record;
    }
  }
}

const Record *record_of(const Widener *widener, Value access) {
  return widened_of(widener, access)->record;
}

// The loads come first, so that the stores can be kept from passing the places that they move to.
void find_records(Widener *widener) {
  const Values *all = &widener->shapes.instructions;
  FOR_EACH (load, *all) {
    if (LLVMIsALoadInst(*load) && may_start_record(widener, *load)) {
      gather_record(widener, *load);
    }
  }
  for (size_t i = all->count; i-- > 0;) {
    if (LLVMIsAStoreInst(all->items[i]) && may_start_record(widener, all->items[i])) {
      gather_record(widener, all->items[i]);
    }
  }
}

// ---- Accessing them ----

// Takes the vectors of all members, one after another, to the order of memory. With `is_repeated`
// there is one vector for all, and the gaps come from the second operand.
static Value order_in_memory(const Widener *widener, const Record *record, bool is_repeated) {
  unsigned count = widener->lanes * record->spread;
  Value *order = NEW(Value, count);
  for (unsigned i = 0; i < count; i++) {
    unsigned lane = i / record->spread;
    unsigned member = i % record->spread;
    unsigned vector = is_repeated ? !record->members[member] : member;
    order[i] = constant_i32(vector * widener->lanes + lane);
  }
  return LLVMConstVector(order, count);
}

static Value emit_concatenation(Value first, Value second) {
  unsigned count = 2 * LLVMGetVectorSize(LLVMTypeOf(first));
  Value *order = NEW(Value, count);
  for (unsigned i = 0; i < count; i++) {
    order[i] = constant_i32(i);
  }
  return emit_shuffle(first, second, LLVMConstVector(order, count));
}

static Value emit_interleaved(const Widener *widener, const Record *record) {
  Value vectors[MAX_MEMBERS];
  Value gap = LLVMGetPoison(vector_type(widener, accessed_type(record->leader)));
  for (unsigned i = 0; i < MAX_MEMBERS; i++) {
    Value member = record->members[i];
    vectors[i] = member ? emit_vector(widener, LLVMGetOperand(member, 0)) : gap;
  }
  for (size_t count = MAX_MEMBERS / 2; count > 1; count /= 2) {
    for (size_t i = 0; i < count; i++) {
      vectors[i] = emit_concatenation(vectors[2 * i], vectors[2 * i + 1]);
    }
  }
  return emit_shuffle(vectors[0], vectors[1], order_in_memory(widener, record, false));
}

static Value emit_whole(const Widener *widener, const Record *record, Value mask, Value stored) {
  if (mask || record->count < record->spread) {
    mask = mask ? mask : LLVMConstAllOnes(vector_type(widener, integer_type(1)));
    mask =
        emit_shuffle(mask, LLVMConstNull(LLVMTypeOf(mask)), order_in_memory(widener, record, true));
  }
  Place lowest = place_of(record->members[0]);
  Value address =
      emit_advance(first_lane_of(widener, lowest.base), constant_i64((uint64_t)lowest.offset));
  LLVMTypeRef type = LLVMVectorType(accessed_type(record->leader), widener->lanes * record->spread);
  return emit_contiguous(record->members[0], type, address, mask, stored);
}

// Spreading a mask out costs about as much as the rest, so a full one has a way of its own.
static Value emit_record(const Widener *widener, const Record *record, Value stored) {
  if (!widener->mask) {
    return emit_whole(widener, record, NULL, stored);
  }
  Fork fork = fork_before(record->leader, emit_all(widener, widener->mask));
  build_before(fork.jumps[0]);
  Value usual = emit_whole(widener, record, NULL, stored);
  build_before(fork.jumps[1]);
  Value rare = emit_whole(widener, record, widener->mask, stored);
  return stored ? NULL : join_results(&fork, usual, rare);
}

void widen_record(const Widener *widener, const Record *record) {
  if (LLVMIsAStoreInst(record->leader)) {
    emit_record(widener, record, emit_interleaved(widener, record));
    return;
  }
  Value loaded = emit_record(widener, record, NULL);
  Value steps = lane_steps(widener, integer_type(32), record->spread);
  for (unsigned i = 0; i < record->length; i++) {
    if (record->members[i]) {
      Value places = LLVMConstAdd(steps, emit_splat(widener, constant_i32(i)));
      widened_of(widener, record->members[i])->vector =
          emit_shuffle(loaded, LLVMGetPoison(LLVMTypeOf(loaded)), places);
    }
  }
}
