// A thread that loads a value, uses it and goes round again keeps too few bytes in flight to fill
// the memory system. Unrolling does not help if a test of the counter or a store parts the
// iterations, as in any grid-stride loop. So such a loop gets another before it:
//
//   while (the next four iterations will all run) {
//     the loads of all four
//     the rest of each, in order
//   }
//
// The original loop does what is left. Only loads move, so the results are the same.
#include "codegen/ptx/batches.h"
#include "codegen/ptx/passes.h"
#include "ir/emit.h"

typedef struct {
  const BatchPlan *plan;
  const LoopBody *body;
  Map *copies; // of values and blocks, for each iteration
  LLVMBasicBlockRef test, current;
} Batch;

static Value find_copy(const Batch *batch, unsigned iteration, Value original) {
  return (Value)(uintptr_t)map_get(&batch->copies[iteration], original); // NOLINT(*-int-to-ptr)
}

static void set_copy(Batch *batch, unsigned iteration, Value original, Value copy) {
  map_set(&batch->copies[iteration], original, (uintptr_t)copy);
}

static LLVMBasicBlockRef copy_of_block(const Batch *batch, unsigned iteration,
                                       LLVMBasicBlockRef block) {
  return LLVMValueAsBasicBlock(find_copy(batch, iteration, LLVMBasicBlockAsValue(block)));
}

static LLVMBasicBlockRef add_block(const Batch *batch, const char *name) {
  return LLVMInsertBasicBlockInContext(llvm_context(), batch->body->header, name);
}

static Batch start_batch(const BatchPlan *plan, const char *name) {
  Batch batch = {.plan = plan, .body = &plan->body, .copies = NEW(Map, plan->iterations)};
  batch.current = batch.test = add_block(&batch, name);
  return batch;
}

static void add_incoming(Value phi, Value value, LLVMBasicBlockRef block) {
  LLVMAddIncoming(phi, &value, &block, 1);
}

static Value copy_of(Batch *batch, unsigned iteration, Value value);

static Value copy_phi(Batch *batch, unsigned iteration, Value phi) {
  if (LLVMGetInstructionParent(phi) == batch->body->header) {
    return copy_of(batch, iteration - 1, incoming_from(phi, batch->body->latch));
  }
  Value copy = LLVMBuildPhi(build_at_end(batch->current), LLVMTypeOf(phi), name_of(phi));
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    add_incoming(copy, copy_of(batch, iteration, LLVMGetIncomingValue(phi, i)),
                 copy_of_block(batch, iteration, LLVMGetIncomingBlock(phi, i)));
  }
  return copy;
}

static Value copy_instruction(Batch *batch, unsigned iteration, Value instruction) {
  Value copy = LLVMInstructionClone(instruction);
  for (unsigned i = 0; i < operand_count(copy); i++) {
    LLVMSetOperand(copy, i, copy_of(batch, iteration, LLVMGetOperand(copy, i)));
  }
  LLVMInsertIntoBuilderWithName(build_at_end(batch->current), copy, name_of(instruction));
  return copy;
}

// A value as one iteration has it. What has no copy yet gets one, at the end of the current block.
static Value copy_of(Batch *batch, unsigned iteration, Value value) {
  Value copy = find_copy(batch, iteration, value);
  if (copy || !is_inside(batch->body, value)) {
    return copy ? copy : value;
  }
  copy = LLVMIsAPHINode(value) ? copy_phi(batch, iteration, value)
                               : copy_instruction(batch, iteration, value);
  set_copy(batch, iteration, value, copy);
  return copy;
}

static Values phis_of(LLVMBasicBlockRef block) {
  Values phis = {0};
  for (Value phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi)) {
    PUSH(phis, phi);
  }
  return phis;
}

static bool has_variable_step(const LoopBody *body, Value phi) {
  Value step = step_of(body, phi);
  return step && !LLVMIsAConstant(step) && !is_pointer(phi);
}

// A start and a step often share a factor, such as the block's size. LLVM would then compute each
// iteration's counter afresh from the parts, at a cost to threads that go round only once.
static void hide_parts_of_counter(const LoopBody *body, Value phi) {
  Value place = LLVMGetBasicBlockTerminator(body->loop->preheader);
  Value next = incoming_from(phi, body->latch);
  LLVMSetOperand(next, LLVMGetOperand(next, 0) == phi, ptx_hide_integer(step_of(body, phi), place));
  unsigned start = LLVMGetIncomingBlock(phi, 0) == body->latch;
  LLVMSetOperand(phi, start, ptx_hide_integer(LLVMGetIncomingValue(phi, start), place));
}

// The original loop now starts from the values of either test.
static void redirect_phis(Batch *entry, Batch *batch) {
  const LoopBody *body = batch->body;
  Values phis = phis_of(body->header);
  FOR_EACH (phi, phis) {
    if (has_variable_step(body, *phi)) {
      hide_parts_of_counter(body, *phi);
    }
    Value first = incoming_from(*phi, body->loop->preheader);
    Value later = LLVMBuildPhi(build_at_end(batch->test), LLVMTypeOf(*phi), name_of(*phi));
    add_incoming(later, first, entry->test);
    Value rest = LLVMBuildPhi(build_before(*phi), LLVMTypeOf(*phi), name_of(*phi));
    add_incoming(rest, first, entry->test);
    add_incoming(rest, later, batch->test);
    add_incoming(rest, incoming_from(*phi, body->latch), body->latch);
    replace_instruction(*phi, rest);
    set_copy(entry, 0, rest, first);
    set_copy(batch, 0, rest, later);
  }
}

static Value goes_on_after(Batch *batch, unsigned iteration) {
  Value branch = LLVMGetBasicBlockTerminator(batch->body->latch);
  Value condition = copy_of(batch, iteration, LLVMGetCondition(branch));
  build_at_end(batch->current);
  return LLVMGetSuccessor(branch, 0) == batch->body->header ? condition : emit_not(condition);
}

// An iteration that would not run may overflow its counter, and a select ignores the poison.
static void build_test(Batch *batch, LLVMBasicBlockRef if_whole) {
  Value holds = goes_on_after(batch, 0);
  Value no = integer_like(holds, 0);
  for (unsigned iteration = 1; iteration + 1 < batch->plan->iterations; iteration++) {
    Value goes_on = goes_on_after(batch, iteration);
    holds = emit_select(holds, goes_on, no);
  }
  // A counter repeats within four iterations only if twice its step wraps round to zero.
  FOR_EACH (step, batch->plan->steps) {
    Value differs = emit_compare_with(LLVMIntNE, emit_with_constant(LLVMShl, *step, 1), 0);
    holds = emit_select(holds, differs, no);
  }
  LLVMBuildCondBr(the_builder(), holds, if_whole, batch->body->header);
  batch->current = if_whole;
}

// The latch's copy is left open, and the next iteration's header goes on in it.
static void copy_iteration(Batch *batch, unsigned iteration) {
  const LoopBody *body = batch->body;
  const InnerLoop *loop = body->loop;
  for (size_t i = 0; i < loop->block_count; i++) {
    LLVMBasicBlockRef block = i == 0 ? batch->current : add_block(batch, "batch");
    set_copy(batch, iteration, LLVMBasicBlockAsValue(loop->blocks[i]),
             LLVMBasicBlockAsValue(block));
  }
  for (size_t i = 0; i < loop->block_count; i++) {
    batch->current = copy_of_block(batch, iteration, loop->blocks[i]);
    FOR_EACH_IN_BLOCK (instruction, loop->blocks[i]) {
      if (instruction != LLVMGetBasicBlockTerminator(body->latch)) {
        copy_of(batch, iteration, instruction);
      }
    }
  }
}

// Loop-closed form has the exit's phis as the only uses outside the loop.
static void close_batch(Batch *batch) {
  const LoopBody *body = batch->body;
  unsigned last = batch->plan->iterations - 1;
  Value goes_on = goes_on_after(batch, last);
  Value branch = LLVMBuildCondBr(the_builder(), goes_on, batch->test, body->loop->exit);
  llvm_forbid_unrolling(branch);
  llvm_forbid_unrolling(LLVMGetBasicBlockTerminator(body->latch));

  Values phis = phis_of(body->header);
  FOR_EACH (phi, phis) {
    Value next = copy_of(batch, last, incoming_from(*phi, body->latch));
    // LLVM would otherwise give each access of each iteration a pointer of its own to advance.
    next = has_variable_step(body, *phi) ? ptx_hide_integer(next, branch) : next;
    add_incoming(find_copy(batch, 0, *phi), next, batch->current);
  }
  phis = phis_of(body->loop->exit);
  FOR_EACH (phi, phis) {
    add_incoming(*phi, copy_of(batch, last, incoming_from(*phi, body->latch)), batch->current);
  }
}

static void batch_loop(const InnerLoop *loop) {
  BatchPlan plan = plan_batch(loop);
  if (plan.iterations == 1) {
    return;
  }
  // The test is made once more on entry, so that a short loop skips what the batches set up.
  Batch entry = start_batch(&plan, "batch.entry");
  Batch batch = start_batch(&plan, "batch.test");
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(loop->preheader), 0, entry.test);
  redirect_phis(&entry, &batch);
  build_test(&entry, batch.test);
  build_test(&batch, add_block(&batch, "batch"));

  for (unsigned iteration = 0; iteration < plan.iterations; iteration++) {
    FOR_EACH (load, plan.loads) {
      copy_of(&batch, iteration, *load);
    }
  }
  for (unsigned iteration = 0; iteration < plan.iterations; iteration++) {
    copy_iteration(&batch, iteration);
  }
  close_batch(&batch);
}

void ptx_batch_loads(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function)) {
      llvm_visit_inner_loops(function, batch_loop);
    }
  }
}
