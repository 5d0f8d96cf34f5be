// Replaces each instruction that differs between lanes with one on vectors, and each marker with
// what it means for them. Shared instructions, and so all branches, stay where they are.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/lanes/widening.h"
#include "ir/loops.h"
#include "ir/passes.h"

typedef LLVMBasicBlockRef Block;

typedef struct {
  Widener widener;
  Value living_slot; // a bit for each lane that exists and has not departed
  Map thinned;       // the instructions by which some lanes may be missing from those
  Map occupied;      // the MARKER_MASKs that are known to have a lane
  Map starts;        // the instructions that were the first in their blocks
  Value living;      // in the current block, or null for all
} Progress;

// ---- What can be widened ----

static bool fits_in_element(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return bits_in(type) <= WORD_BITS;
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return false;
  default:
    return true;
  }
}

// Intrinsics such as `frexp` give two results, which are taken apart at once.
static bool has_wide_types(Value instruction) {
  bool gives_pair = LLVMIsACallInst(instruction) && is_elementwise(instruction);
  if (!gives_pair && !fits_in_element(LLVMTypeOf(instruction))) {
    return true;
  }
  Values inputs = inputs_of(instruction);
  FOR_EACH (input, inputs) {
    if (!LLVMIsAExtractValueInst(instruction) && !fits_in_element(LLVMTypeOf(*input))) {
      return true;
    }
  }
  return false;
}

static const char *find_obstacle(const Shapes *shapes) {
  FOR_EACH (instruction, shapes->instructions) {
    if (!is_shared(shapes, *instruction) && has_wide_types(*instruction)) {
      return LLVMIsAAtomicCmpXchgInst(*instruction)
                 ? "compares and swaps"
                 : "computes with vectors of its own, or with integers of over 64 bits";
    }
  }
  return NULL;
}

// ---- What is known of masks ----

static bool is_departure(Value instruction) {
  return marker_of(instruction) == MARKER_AGREED;
}

static void mark_thinned(Progress *progress, Block block) {
  if (map_add(&progress->thinned, LLVMGetFirstInstruction(block))) {
    Value terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
      mark_thinned(progress, LLVMGetSuccessor(terminator, i));
    }
  }
}

static Value mask_on_edge(Value mask, Block from, Block to) {
  if (LLVMIsAPHINode(mask) && LLVMGetInstructionParent(mask) == to) {
    for (unsigned i = 0; i < LLVMCountIncoming(mask); i++) {
      if (LLVMGetIncomingBlock(mask, i) == from) {
        return LLVMGetIncomingValue(mask, i);
      }
    }
  }
  return mask;
}

// Whether each way into a block has just tested that.
static bool has_lane(Value mask, Block block) {
  FOR_EACH_USE (use, LLVMBasicBlockAsValue(block)) {
    Value branch = LLVMGetUser(use);
    Value tested = mask_on_edge(mask, LLVMGetInstructionParent(branch), block);
    if (tested != LLVMConstAllOnes(integer_type(1)) &&
        (!LLVMIsConditional(branch) || LLVMGetSuccessor(branch, 1) == block ||
         !LLVMIsAInstruction(LLVMGetCondition(branch)) ||
         marker_of(LLVMGetCondition(branch)) != MARKER_ANY ||
         LLVMGetOperand(LLVMGetCondition(branch), 0) != tested)) {
      return false;
    }
  }
  return true;
}

static void study_masks(Progress *progress, const Grouping *grouping) {
  Value function = progress->widener.function;
  if (!grouping->fills_rows) {
    mark_thinned(progress, LLVMGetEntryBasicBlock(function));
  }
  FOR_EACH_BLOCK (block, function) {
    map_add(&progress->starts, LLVMGetFirstInstruction(block));
    FOR_EACH_IN_BLOCK (instruction, block) {
      if (is_departure(instruction)) {
        mark_thinned(progress, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), 0));
      } else if (marker_of(instruction) == MARKER_MASK &&
                 has_lane(LLVMGetOperand(instruction, 0), block)) {
        map_add(&progress->occupied, instruction);
      }
    }
  }
}

static Value emit_index(const Widener *widener, const char *name) {
  return build_call(the_builder(),
                    builtin_declare(LLVMGetGlobalParent(widener->function), builtin_named(name)),
                    NULL);
}

static void start_living(Progress *progress, const Grouping *grouping) {
  const Widener *widener = &progress->widener;
  LLVMTypeRef type = integer_type(widener->lanes);
  LLVMBuilderRef builder = build_before(first_instruction(widener->function));
  progress->living_slot = LLVMBuildAlloca(builder, type, "living");
  Value living = LLVMConstAllOnes(type);
  if (!grouping->fills_rows) {
    Value start =
        emit_with_constant(LLVMMul, emit_index(widener, "thread_index_x"), widener->lanes);
    Value rest = emit_binary(LLVMSub, emit_index(widener, "block_size_x"), start);
    Value beyond = emit_binary(LLVMShl, living, emit_resize(rest, type, false));
    Value present = emit_not(beyond);
    living = emit_select(emit_compare_with(LLVMIntULT, rest, widener->lanes), present, living);
  }
  LLVMBuildStore(builder, living, progress->living_slot);
}

static Value emit_living(const Progress *progress) {
  return LLVMBuildLoad2(the_builder(), LLVMGetAllocatedType(progress->living_slot),
                        progress->living_slot, "");
}

static void enter_block(Progress *progress, Value first) {
  Value place = first;
  while (LLVMIsAPHINode(place)) {
    place = LLVMGetNextInstruction(place);
  }
  build_before(place);
  LLVMTypeRef type = vector_type(&progress->widener, integer_type(1));
  progress->living = map_has(&progress->thinned, first)
                         ? emit_cast(LLVMBitCast, emit_living(progress), type)
                         : NULL;
  progress->widener.mask = progress->living;
  progress->widener.may_be_empty = false;
}

// ---- Instructions ----

static void replace_marker(Progress *progress, Value marker) {
  Widener *widener = &progress->widener;
  Value condition = LLVMGetOperand(marker, 0);
  if (marker_of(marker) == MARKER_MASK) {
    widener->mask = emit_both(progress->living, emit_vector(widener, condition));
    widener->may_be_empty = !map_has(&progress->occupied, marker);
  } else if (is_shared(&widener->shapes, condition)) {
    LLVMReplaceAllUsesWith(marker, condition);
  } else if (is_departure(marker)) {
    Value staying = emit_staying(widener, emit_living(progress), marker);
    LLVMBuildStore(the_builder(), staying, progress->living_slot);
    LLVMReplaceAllUsesWith(marker, emit_compare_with(LLVMIntNE, staying, 0));
  } else {
    Value lanes = emit_both(progress->living, emit_vector(widener, condition));
    LLVMReplaceAllUsesWith(marker, emit_any(widener, lanes));
  }
}

static Value emit_stack_objects(const Widener *widener, Value object) {
  uint64_t bytes = (uint64_t)shape_of(&widener->shapes, object).stride * widener->lanes;
  Value objects =
      LLVMBuildAlloca(the_builder(), LLVMArrayType2(integer_type(BYTE_BITS), bytes), "");
  LLVMSetAlignment(objects, LLVMGetAlignment(object));
  return objects;
}

static void guard_shared(const Widener *widener, Value instruction) {
  if (widener->may_be_empty && !LLVMIsATerminatorInst(instruction) &&
      !is_harmless_in_any_lane(instruction)) {
    skip_if_empty(widener, instruction);
  }
}

static void widen_differing(const Widener *widener, Value instruction) {
  Widened *result = widened_of(widener, instruction);
  bool is_regular = has_stride(shape_of(&widener->shapes, instruction));
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (LLVMIsAPHINode(instruction)) {
    Value phi = LLVMBuildPhi(the_builder(), is_regular ? type : vector_type(widener, type), "");
    *result = is_regular ? (Widened){.first = phi} : (Widened){.vector = phi};
  } else if (LLVMIsAAllocaInst(instruction)) {
    result->first = emit_stack_objects(widener, instruction);
  } else if (calls_function(instruction, LANE_NUMBER_FUNCTION)) {
    result->first = LLVMConstNull(type);
  } else if (calls_function(instruction, READ_LANE_FUNCTION)) {
    result->vector = emit_permutation(widener, instruction);
  } else if (is_regular) {
    widen_with_stride(widener, instruction);
  } else if (result->record) {
    if (result->record->leader == instruction) {
      widen_record(widener, result->record);
    }
  } else if (is_plain_access(instruction)) {
    result->vector = widen_access(widener, instruction);
  } else if (is_elementwise(instruction)) {
    result->vector = emit_elementwise(widener, instruction);
  } else {
    result->vector = emit_lane_loop(widener, instruction, instruction);
  }
}

// Returns whether the instruction stays.
static bool widen_instruction(Progress *progress, Value instruction) {
  const Widener *widener = &progress->widener;
  if (map_has(&progress->starts, instruction)) {
    enter_block(progress, instruction);
  }
  build_before(instruction);
  if (marker_of(instruction) != NOT_A_MARKER) {
    replace_marker(progress, instruction);
  } else if (calls_function(instruction, BALLOT_LANES_FUNCTION)) {
    LLVMReplaceAllUsesWith(instruction, emit_ballot(widener, instruction));
  } else if (is_shared(&widener->shapes, instruction)) {
    guard_shared(widener, instruction);
    return true;
  } else {
    if (may_fault(instruction)) {
      trap_if_divisor_is_zero(widener, instruction);
    }
    widen_differing(widener, instruction);
  }
  return false;
}

static void complete_phi(const Widener *widener, Value old) {
  const Widened *widened = widened_of(widener, old);
  for (unsigned i = 0; i < LLVMCountIncoming(old); i++) {
    Block source = LLVMGetIncomingBlock(old, i);
    build_before(LLVMGetBasicBlockTerminator(source));
    Value value = LLVMGetIncomingValue(old, i);
    value = widened->first ? first_lane_of(widener, value) : emit_vector(widener, value);
    LLVMAddIncoming(widened->first ? widened->first : widened->vector, &value, &source, 1);
  }
}

static void remove_old(const Widener *widener, Values old) {
  FOR_EACH (instruction, old) {
    if (LLVMIsAPHINode(*instruction)) {
      complete_phi(widener, *instruction);
    }
  }
  FOR_EACH (instruction, old) {
    if (LLVMGetFirstUse(*instruction)) {
      LLVMReplaceAllUsesWith(*instruction, LLVMGetPoison(LLVMTypeOf(*instruction)));
    }
    LLVMInstructionEraseFromParent(*instruction);
  }
}

const char *widen_to_vectors(Unit *unit, Value kernel, const Grouping *grouping, bool must) {
  llvm_sort_blocks_by_loops(kernel);
  Shapes shapes = find_shapes(kernel, grouping->lanes);
  Progress progress = {.widener = {.function = kernel,
                                   .unit = grouping->unit,
                                   .lanes = grouping->lanes,
                                   .shapes = shapes,
                                   .widened = NEW(Widened, shapes.instructions.count)}};
  const char *obstacle = find_obstacle(&shapes);
  if (obstacle) {
    return obstacle;
  }
  find_records(&progress.widener);
  if (!must && !widening_pays(&progress.widener)) {
    return "would spend its time on scattered accesses and atomics, lane by lane";
  }
  study_masks(&progress, grouping);
  start_living(&progress, grouping);
  Values old = {0};
  FOR_EACH (instruction, shapes.instructions) {
    if (!widen_instruction(&progress, *instruction)) {
      PUSH(old, *instruction);
    }
  }
  remove_old(&progress.widener, old);
  run_llvm_function_pipeline(unit, kernel, "mem2reg,early-cse,adce");
  lower_permutations(kernel);
  return NULL;
}
