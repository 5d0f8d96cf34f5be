// Gives each instruction of a linearised kernel a copy for each lane that needs its own, side by
// side, so that their loads are issued together.
//
// A thread at the ragged edge of the grid, or whose lanes disagree about a guard, instead runs the
// kernel once for each lane (tile.c).
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/modules.h"
#include "ir/variants/tile.h"

#include <llvm-c/DebugInfo.h>

typedef LLVMBasicBlockRef Block;

typedef struct {
  unsigned places[MERGED_AXES];
} Lane;

typedef struct {
  Block old, first, last; // what it was, and where its copy starts and ends
} Stretch;

typedef struct {
  Draft *draft;
  Tile tile;
  Block one_by_one;
  Stretch *stretches;
  Map stretch_numbers;
  Values copies;
  Map first_copies; // for each value, where in `copies` its own begin
  Value mask;       // of the block at hand, in the old body
} Merger;

// ---- Lanes ----

static unsigned copy_count(const Merger *merger, Value value) {
  return copies_for(&merger->draft->plan, spread_of(merger->draft, value));
}

// The first lane that uses a copy.
static Lane lane_of_copy(const Merger *merger, Value value, unsigned copy) {
  unsigned width = copies_for(&merger->draft->plan, spread_of(merger->draft, value) & SPREAD_X);
  return width > 1 ? (Lane){{copy % width, copy / width}} : (Lane){{0, copy}};
}

static Value in_lane(const Merger *merger, Value value, Lane lane) {
  if (!map_has(&merger->first_copies, value)) {
    return value;
  }
  Spread spread = spread_of(merger->draft, value);
  unsigned width = copies_for(&merger->draft->plan, spread & SPREAD_X);
  unsigned copy =
      (spread & SPREAD_X ? lane.places[0] : 0) + (spread & SPREAD_Y ? lane.places[1] * width : 0);
  return merger->copies.items[map_get(&merger->first_copies, value) + copy];
}

static Value copy_of(const Merger *merger, Value value, unsigned copy) {
  return in_lane(merger, value, lane_of_copy(merger, value, copy));
}

// Its copies must be pushed next.
static void begin_copies(Merger *merger, Value value) {
  map_set(&merger->first_copies, value, merger->copies.count);
}

static Value emit_either(Value known, Value more) {
  return known ? emit_binary(LLVMOr, known, more) : more;
}

// Whether a condition holds in any lane that is in line with `lane` along the `fixed` axes.
static Value emit_any(const Merger *merger, Value condition, Spread fixed, Lane lane) {
  Value any = NULL;
  fixed &= spread_of(merger->draft, condition);
  for (unsigned copy = 0; copy < copy_count(merger, condition); copy++) {
    Lane other = lane_of_copy(merger, condition, copy);
    if ((!(fixed & SPREAD_X) || other.places[0] == lane.places[0]) &&
        (!(fixed & SPREAD_Y) || other.places[1] == lane.places[1])) {
      any = emit_either(any, in_lane(merger, condition, other));
    }
  }
  return any;
}

// The builder keeps its source location.
static void continue_in(Block block) {
  LLVMPositionBuilderAtEnd(the_builder(), block);
}

// ---- Guards ----

static bool is_lane_index(const Draft *draft, Value value) {
  return reads_index(value, lane_index(draft, 0), 0) || reads_index(value, lane_index(draft, 1), 1);
}

// Whether a comparison can change only once from the first lane to the last.
static bool is_monotonic(const Draft *draft, Value comparison) {
  if (!LLVMIsAICmpInst(comparison)) {
    return false;
  }
  unsigned side = spread_of(draft, LLVMGetOperand(comparison, 0)) == SPREAD_NONE;
  Value index = LLVMGetOperand(comparison, side);
  Value bound = LLVMGetOperand(comparison, 1 - side);
  index = LLVMIsAZExtInst(index) || LLVMIsASExtInst(index) ? LLVMGetOperand(index, 0) : index;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  return is_lane_index(draft, index) && spread_of(draft, bound) == SPREAD_NONE &&
         ((predicate != LLVMIntEQ && predicate != LLVMIntNE) || LLVMIsNull(bound));
}

static bool is_logic(Value value) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect;
}

// Lanes that agree about each part of a condition agree about the whole, and a part often depends
// on one axis only. One that the whole does not depend on may be poison.
static Value emit_disagreement(const Merger *merger, Value condition, Value found, Map *seen) {
  if (spread_of(merger->draft, condition) == SPREAD_NONE || !map_add(seen, condition)) {
    return found;
  }
  if (is_logic(condition)) {
    for (unsigned i = 0; i < operand_count(condition); i++) {
      found = emit_disagreement(merger, LLVMGetOperand(condition, i), found, seen);
    }
    return found;
  }
  unsigned count = copy_count(merger, condition);
  for (unsigned copy = is_monotonic(merger->draft, condition) ? count - 1 : 1; copy < count;
       copy++) {
    Value differs =
        emit_binary(LLVMXor, copy_of(merger, condition, 0), copy_of(merger, condition, copy));
    found = emit_either(found, LLVMBuildFreeze(the_builder(), differs, ""));
  }
  return found;
}

static void leave_if(const Merger *merger, Value condition) {
  if (condition) {
    Block together = append_block(merger->draft->function);
    LLVMBuildCondBr(the_builder(), condition, merger->one_by_one, together);
    continue_in(together);
  }
}

// ---- Instructions ----

// A call may promise that its arguments are not poison, which in a lane that is left out they may
// be.
static Value emit_copy(const Merger *merger, Value instruction, Lane lane) {
  Value copy = LLVMInstructionClone(instruction);
  bool is_speculated_call =
      merger->mask && LLVMIsACallInst(copy) && is_harmless_in_any_lane(instruction);
  for (unsigned i = 0; i < operand_count(copy); i++) {
    Value operand = in_lane(merger, LLVMGetOperand(copy, i), lane);
    bool needs_freeze = is_speculated_call && LLVMIsAInstruction(operand);
    LLVMSetOperand(copy, i, needs_freeze ? LLVMBuildFreeze(the_builder(), operand, "") : operand);
  }
  LLVMInsertIntoBuilder(the_builder(), copy);
  return copy;
}

static Value emit_masked_copy(const Merger *merger, Value instruction, Lane lane) {
  Value is_active = emit_any(merger, merger->mask, spread_of(merger->draft, instruction), lane);
  Block ways[] = {LLVMGetInsertBlock(the_builder()), append_block(merger->draft->function)};
  Block after = append_block(merger->draft->function);
  LLVMBuildCondBr(the_builder(), is_active, ways[1], after);
  continue_in(ways[1]);
  Value copy = emit_copy(merger, instruction, lane);
  LLVMBuildBr(the_builder(), after);
  continue_in(after);
  if (!LLVMGetFirstUse(instruction)) {
    return copy;
  }
  Value result = LLVMBuildPhi(the_builder(), LLVMTypeOf(copy), "");
  LLVMAddIncoming(result, (Value[]){LLVMConstNull(LLVMTypeOf(copy)), copy}, ways, 2);
  return result;
}

static Value emit_in_lane(const Merger *merger, Value instruction, Lane lane) {
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    if (merger->tile.firsts[axis] &&
        reads_index(instruction, lane_index(merger->draft, axis), axis)) {
      return emit_small(LLVMAdd, merger->tile.firsts[axis], constant_i32(lane.places[axis]));
    }
  }
  if (LLVMIsAPHINode(instruction)) {
    return LLVMBuildPhi(the_builder(), LLVMTypeOf(instruction), "");
  }
  return merger->mask && !is_harmless_in_any_lane(instruction)
             ? emit_masked_copy(merger, instruction, lane)
             : emit_copy(merger, instruction, lane);
}

static void emit_marked(Merger *merger, Value marker) {
  Value condition = LLVMGetOperand(marker, 0);
  Value result = copy_of(merger, condition, 0);
  Map seen = {0};
  if (marker_of(marker) == MARKER_MASK) {
    merger->mask = condition;
  } else if (marker_of(marker) == MARKER_ANY) {
    result = emit_any(merger, condition, SPREAD_NONE, (Lane){0});
  } else if (marker_of(marker) == MARKER_REQUIRED) {
    Value fails = emit_not(LLVMBuildFreeze(the_builder(), result, ""));
    leave_if(merger, emit_disagreement(merger, condition, fails, &seen));
  } else {
    leave_if(merger, emit_disagreement(merger, condition, NULL, &seen));
  }
  begin_copies(merger, marker);
  PUSH(merger->copies, result);
}

static void emit_copies(Merger *merger, Value instruction) {
  begin_copies(merger, instruction);
  for (unsigned copy = 0; copy < copy_count(merger, instruction); copy++) {
    Value emitted = emit_in_lane(merger, instruction, lane_of_copy(merger, instruction, copy));
    PUSH(merger->copies, emitted);
  }
}

static Stretch *stretch_of(const Merger *merger, Block block) {
  return &merger->stretches[map_get(&merger->stretch_numbers, block)];
}

static void emit_stretch(Merger *merger, Stretch *stretch) {
  continue_in(stretch->first);
  merger->mask = NULL;
  FOR_EACH_IN_BLOCK (instruction, stretch->old) {
    LLVMSetCurrentDebugLocation2(the_builder(), LLVMInstructionGetDebugLoc(instruction));
    if (LLVMIsATerminatorInst(instruction)) {
      Value copy = emit_copy(merger, instruction, (Lane){0});
      for (unsigned i = 0; i < LLVMGetNumSuccessors(copy); i++) {
        LLVMSetSuccessor(copy, i, stretch_of(merger, LLVMGetSuccessor(copy, i))->first);
      }
    } else if (marker_of(instruction) != NOT_A_MARKER) {
      emit_marked(merger, instruction);
    } else if (!LLVMIsAAllocaInst(instruction)) {
      emit_copies(merger, instruction);
    }
  }
  stretch->last = LLVMGetInsertBlock(the_builder());
}

static void complete_phi(const Merger *merger, Value phi) {
  for (unsigned copy = 0; copy < copy_count(merger, phi); copy++) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
      Value value = in_lane(merger, LLVMGetIncomingValue(phi, i), lane_of_copy(merger, phi, copy));
      LLVMAddIncoming(copy_of(merger, phi, copy), &value,
                      &stretch_of(merger, LLVMGetIncomingBlock(phi, i))->last, 1);
    }
  }
}

// ---- The start ----

static Value copy_shared_variable(const Merger *merger, Value variable, unsigned copy) {
  if (LLVMIsDeclaration(variable)) {
    Value stride = merge_argument(merger->draft, FATBIN_SHARED_STRIDE);
    stride = emit_with_constant(LLVMAnd, stride, -FATBIN_SHARED_ALIGNMENT);
    return build_byte_offset(the_builder(), variable,
                             emit_small(LLVMMul, stride, constant_i32(copy)));
  }
  Value added =
      LLVMAddGlobalInAddressSpace(merger->draft->unit->module, LLVMGlobalGetValueType(variable),
                                  name_of(variable), SPACE_SHARED);
  LLVMSetInitializer(added, LLVMGetInitializer(variable));
  LLVMSetLinkage(added, LLVMGetLinkage(variable));
  LLVMSetAlignment(added, LLVMGetAlignment(variable));
  return added;
}

static void copy_objects(Merger *merger, Block entry, const Values *shared_variables) {
  FOR_EACH_IN_BLOCK (object, entry) {
    if (LLVMIsAAllocaInst(object)) {
      emit_copies(merger, object);
    }
  }
  FOR_EACH (variable, *shared_variables) {
    begin_copies(merger, *variable);
    PUSH(merger->copies, *variable);
    for (unsigned copy = 1; copy < copy_count(merger, *variable); copy++) {
      PUSH(merger->copies, copy_shared_variable(merger, *variable, copy));
    }
  }
}

static void emit_start(Merger *merger, const Values *shared_variables) {
  Draft *draft = merger->draft;
  Block entry = LLVMGetEntryBasicBlock(draft->function);
  build_at_end(LLVMInsertBasicBlockInContext(llvm_context(), entry, ""));
  LLVMSetCurrentDebugLocation2(the_builder(), location_of_start(draft->function));
  copy_objects(merger, entry, shared_variables);
  merger->tile = emit_tile(draft);
  if (draft->one_lane) {
    merger->one_by_one = append_block(merger->draft->function);
    leave_if(merger, merger->tile.is_ragged);
  }
  LLVMBuildBr(the_builder(), stretch_of(merger, entry)->first);
}

void merge_lanes(Draft *draft) {
  draft->function = take_merge_arguments(draft, draft->function, 0);
  Merger merger = {.draft = draft};
  Reach reach = reach_of(draft->function);
  unsigned count = LLVMCountBasicBlocks(draft->function);
  Block *old = NEW(Block, count);
  merger.stretches = NEW(Stretch, count);
  LLVMGetBasicBlocks(draft->function, old);
  for (unsigned i = 0; i < count; i++) {
    map_set(&merger.stretch_numbers, old[i], i);
    merger.stretches[i] = (Stretch){.old = old[i], .first = append_block(draft->function)};
  }
  emit_start(&merger, &reach.shared_variables);
  for (unsigned i = 0; i < count; i++) {
    emit_stretch(&merger, &merger.stretches[i]);
  }
  for (unsigned i = 0; i < count; i++) {
    FOR_EACH_IN_BLOCK (instruction, old[i]) {
      if (LLVMIsAPHINode(instruction)) {
        complete_phi(&merger, instruction);
      }
    }
  }
  llvm_delete_blocks(old, count);
  if (draft->one_lane) {
    emit_one_by_one(draft, &merger.tile, merger.one_by_one);
  }
}
