// Replaces the branches on which lanes may differ with masks.
//
// The blocks that lie between such branches and the place where all lanes meet again form a chain,
// which is run from end to end. A branch only adds lanes to the masks of its targets, and a phi
// becomes a choice by lane. A loop goes round while any lane does. Masks and values pass through
// stack slots while the blocks are rearranged, and return to registers at the end.
#include "ir/bridge.h"
#include "ir/counters.h"
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/lanes/loop_nest.h"
#include "ir/passes.h"
#include "ir/rewriting.h"

// A shorter block costs less to run for no lane than to ask whether there is one.
enum { MIN_SKIPPED_INSTRUCTIONS = 16 };

typedef LLVMBasicBlockRef Block;

typedef struct {
  Value phi, slot;
  bool is_written; // by an earlier way in, whose lanes must keep their values
} Choice;

typedef struct {
  Block block;
  Value terminator;
  bool is_masked;
  bool is_join;    // all lanes meet here after a chain
  Block join;      // of its chain, or of the one that it branches into
  Value mask_slot; // the lanes that are on their way to it
  ARRAY(Choice) choices;
  Block first;      // where its chain enters it: for a loop's header, a test for lanes
  Value marker;     // of its mask
  Value after_body; // if it is skipped when it has no lanes
} Node;

typedef struct {
  Value function;
  const Divergence *differing;
  LoopNest nest;
  Node *nodes;
  Map skippers; // for each block that may be skipped, the number of the node that does so
} Linearizer;

static Node *node_of(const Linearizer *linearizer, Block block) {
  return &linearizer->nodes[map_get(&linearizer->nest.numbers, block)];
}

static Value boolean(bool truth) {
  return LLVMConstInt(integer_type(1), truth, false);
}

static void emit_clear(Value slot) {
  LLVMBuildStore(the_builder(), LLVMConstNull(LLVMGetAllocatedType(slot)), slot);
}

static Value emit_read(Value slot) {
  return LLVMBuildLoad2(the_builder(), LLVMGetAllocatedType(slot), slot, "");
}

// Clearing it keeps the old value from living on round an outer loop.
static Value emit_take(Value slot) {
  Value value = emit_read(slot);
  emit_clear(slot);
  return value;
}

static Value create_slot(Value function, LLVMTypeRef type) {
  Value slot = LLVMBuildAlloca(build_before(first_instruction(function)), type, "");
  build_before(after_stack_objects(function));
  emit_clear(slot);
  return slot;
}

// ---- Finding the chains ----

static Block join_after(const Linearizer *linearizer, Block block) {
  do {
    block = join_of(linearizer->differing, block);
  } while (map_has(&linearizer->differing->blocks, block));
  return block;
}

static void create_nodes(Linearizer *linearizer) {
  const Divergence *differing = linearizer->differing;
  linearizer->nodes = NEW(Node, linearizer->nest.blocks.count);
  FOR_EACH (block, linearizer->nest.blocks) {
    Node *node = node_of(linearizer, *block);
    node->block = node->first = *block;
    node->terminator = LLVMGetBasicBlockTerminator(*block);
    node->is_masked = map_has(&differing->blocks, *block);
    if (node->is_masked || map_has(&differing->values, node->terminator)) {
      node->join = join_after(linearizer, *block);
      node_of(linearizer, node->join)->is_join = true;
    }
  }
}

static void create_slots(const Linearizer *linearizer, Node *node) {
  if (node->is_masked) {
    node->mask_slot = create_slot(linearizer->function, integer_type(1));
  }
  FOR_EACH_IN_BLOCK (phi, node->block) {
    if (LLVMIsAPHINode(phi) && (node->is_masked || node->is_join)) {
      PUSH(node->choices, (Choice){phi, create_slot(linearizer->function, LLVMTypeOf(phi)), false});
    }
  }
}

// The next masked block from a place on that has the same join, or else the join.
static Block next_in_chain(const Linearizer *linearizer, const Node *from, Block join) {
  for (const Node *node = from; node < linearizer->nodes + linearizer->nest.blocks.count; node++) {
    if (node->is_masked && node->join == join) {
      return node->first;
    }
  }
  return join;
}

// ---- Branches ----

// Sends the lanes of `mask` along an edge. A loop's header is reached by one edge at a time, and by
// all lanes that still matter. So its values need no choice, and a counter stays shared.
static void emit_edge(const Linearizer *linearizer, const Node *from, Node *to, Value mask) {
  bool is_only_way = is_loop_header(&linearizer->nest, to->block);
  const Loop *loop = innermost_loop(&linearizer->nest, from->block);
  bool is_exit = loop && !loop_contains(&linearizer->nest, loop, to->block);
  FOR_EACH (choice, to->choices) {
    Value value = incoming_from(choice->phi, from->block);
    if (from->is_masked && !is_only_way && (choice->is_written || is_exit)) {
      value = emit_select(mask, value, emit_read(choice->slot));
    }
    LLVMBuildStore(the_builder(), value, choice->slot);
    choice->is_written = true;
  }
  if (to->is_masked) {
    Value lanes = is_only_way ? mask : emit_binary(LLVMOr, emit_read(to->mask_slot), mask);
    LLVMBuildStore(the_builder(), lanes, to->mask_slot);
  }
}

// A lane that is left out may have poison for a condition, which a select keeps from spreading.
static void emit_edges(const Linearizer *linearizer, const Node *node, Value mask) {
  Value terminator = node->terminator;
  build_before(terminator);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    Value taken = mask;
    if (LLVMIsConditional(terminator)) {
      Value condition = LLVMGetCondition(terminator);
      taken = emit_select(mask, i == 0 ? condition : emit_not(condition), boolean(false));
    }
    emit_edge(linearizer, node, node_of(linearizer, LLVMGetSuccessor(terminator, i)), taken);
  }
}

static void replace_with_jump(Value terminator, Block target) {
  LLVMBuildBr(build_before(terminator), target);
  LLVMInstructionEraseFromParent(terminator);
}

// For a block that all lanes run.
static void enter_chains(const Linearizer *linearizer, const Node *node) {
  if (node->join) {
    emit_edges(linearizer, node, boolean(true));
    replace_with_jump(node->terminator, next_in_chain(linearizer, linearizer->nodes, node->join));
    return;
  }
  for (unsigned i = 0; i < LLVMGetNumSuccessors(node->terminator); i++) {
    Node *next = node_of(linearizer, LLVMGetSuccessor(node->terminator, i));
    if (next->is_masked || next->is_join) {
      Block way = append_block(linearizer->function);
      LLVMSetSuccessor(node->terminator, i, way);
      build_at_end(way);
      emit_edge(linearizer, node, next, boolean(true));
      LLVMBuildBr(the_builder(), next->is_masked
                                     ? next_in_chain(linearizer, linearizer->nodes, next->join)
                                     : next->block);
    }
  }
}

static void emit_branch_if_any(Value mask, Block if_any, Block otherwise) {
  LLVMBuildCondBr(the_builder(), emit_marker(MARKER_ANY, mask), if_any, otherwise);
}

static void link_to_next(const Linearizer *linearizer, const Node *node) {
  const Loop *loop = innermost_loop(&linearizer->nest, node->block);
  size_t number = (size_t)(node - linearizer->nodes);
  if (loop && loop->header == number) {
    const Node *latch = &linearizer->nodes[loop->latch];
    build_at_end(node->first);
    emit_branch_if_any(emit_read(node->mask_slot), node->block,
                       next_in_chain(linearizer, latch + 1, node->join));
  }
  Block next = next_in_chain(linearizer, node + 1, node->join);
  if (loop && loop->latch == number) {
    const Node *header = &linearizer->nodes[loop->header];
    build_before(node->terminator);
    emit_branch_if_any(emit_read(header->mask_slot), header->block, next);
    LLVMInstructionEraseFromParent(node->terminator);
  } else {
    replace_with_jump(node->terminator, next);
  }
}

// ---- Blocks ----

static bool is_worth_skipping(Value first, Value end) {
  size_t count = 0;
  for (Value instruction = first; instruction != end;
       instruction = LLVMGetNextInstruction(instruction)) {
    count += LLVMIsACallInst(instruction) || LLVMGetInstructionOpcode(instruction) == LLVMFDiv
                 ? MIN_SKIPPED_INSTRUCTIONS / 2
                 : 1;
  }
  return count >= MIN_SKIPPED_INSTRUCTIONS;
}

static void mask_block(const Linearizer *linearizer, Node *node) {
  Value body = first_after_phis(LLVMGetFirstInstruction(node->block));
  bool is_skipped =
      !is_loop_header(&linearizer->nest, node->block) && is_worth_skipping(body, node->terminator);
  build_before(body);
  Value mask = emit_take(node->mask_slot);
  node->marker = emit_marker(MARKER_MASK, mask);
  Value last = LLVMGetPreviousInstruction(node->terminator);
  emit_edges(linearizer, node, mask);
  node->after_body = is_skipped ? LLVMGetNextInstruction(last) : NULL;
}

static void replace_phis(const Node *node) {
  FOR_EACH (choice, node->choices) {
    build_before(first_after_phis(LLVMGetFirstInstruction(node->block)));
    replace_instruction(choice->phi, emit_take(choice->slot));
  }
}

static void skip_when_empty(Linearizer *linearizer, const Node *node) {
  Block body = llvm_split_block_before(node->marker, "");
  Block tail = llvm_split_block_before(node->after_body, "");
  Value jump = LLVMGetBasicBlockTerminator(node->block);
  build_before(jump);
  emit_branch_if_any(LLVMGetOperand(node->marker, 0), body, tail);
  LLVMInstructionEraseFromParent(jump);
  map_set(&linearizer->skippers, body, map_get(&linearizer->nest.numbers, node->block));
}

static bool is_used_elsewhere(Value instruction) {
  Block block = LLVMGetInstructionParent(instruction);
  FOR_EACH_USE (use, instruction) {
    if (LLVMGetInstructionParent(LLVMGetUser(use)) != block) {
      return block != LLVMGetEntryBasicBlock(function_of(instruction));
    }
  }
  return false;
}

// A value's block need no longer dominate its users.
static void repair_values(const Linearizer *linearizer) {
  Values shared = find_instructions(linearizer->function, is_used_elsewhere);
  FOR_EACH (value, shared) {
    Block block = LLVMGetInstructionParent(*value);
    Value slot = llvm_demote_to_stack(*value);
    if (map_has(&linearizer->skippers, block)) {
      const Node *skipper = &linearizer->nodes[map_get(&linearizer->skippers, block)];
      build_before(LLVMGetBasicBlockTerminator(skipper->block));
      emit_clear(slot);
    }
  }
}

// What an instruction comes to if a mask that it uses has no lanes or all, or else null.
static Value fold_mask(Value instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  Value first = opcode == LLVMOr || opcode == LLVMSelect ? LLVMGetOperand(instruction, 0) : NULL;
  if (first != boolean(false) && first != boolean(true)) {
    return NULL;
  }
  if (opcode == LLVMOr) {
    return first == boolean(true) ? first : LLVMGetOperand(instruction, 1);
  }
  return LLVMGetOperand(instruction, first == boolean(true) ? 1 : 2);
}

// LLVM's own folding would take a masked load for proof that its pointer is not null.
static void fold_masks(Value function) {
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (fold_mask(instruction)) {
      replace_instruction(instruction, fold_mask(instruction));
    }
  }
}

#define FOR_EACH_NODE(node, linearizer)                                                            \
  for (Node *node = (linearizer).nodes;                                                            \
       node < (linearizer).nodes + (linearizer).nest.blocks.count; node++)

void linearize(Unit *unit, Value function, const Divergence *differing) {
  Linearizer linearizer = {
      .function = function, .differing = differing, .nest = loop_nest_of(function)};
  create_nodes(&linearizer);
  FOR_EACH_NODE (node, linearizer) {
    create_slots(&linearizer, node);
    if (node->is_masked && is_loop_header(&linearizer.nest, node->block)) {
      node->first = append_block(function);
    }
  }
  FOR_EACH_NODE (node, linearizer) {
    if (!node->is_masked) {
      enter_chains(&linearizer, node);
    }
  }
  FOR_EACH_NODE (node, linearizer) {
    if (node->is_masked) {
      mask_block(&linearizer, node);
    }
  }
  FOR_EACH_NODE (node, linearizer) {
    replace_phis(node);
    if (node->after_body) {
      skip_when_empty(&linearizer, node);
    }
    if (node->is_masked) {
      link_to_next(&linearizer, node);
    }
  }
  if (differing->blocks.count > 0) {
    repair_values(&linearizer);
  }
  run_llvm_function_pipeline(unit, function, "mem2reg");
  llvm_sort_blocks(function);
  fold_masks(function);
}
