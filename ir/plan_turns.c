// Decides whether a kernel must take turns, and where.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/divergence.h"
#include "ir/modules.h"
#include "ir/passes.h"
#include "ir/pointers.h"
#include "ir/waits.h"

// ---- Kinds of wait ----

static bool is_wait(const Builtin *builtin) {
  return builtin && (builtin->effect == EFFECT_BARRIER || builtin->effect == EFFECT_EXCHANGE);
}

static bool waits_for_block(LLVMValueRef instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  return is_wait(builtin) && starts_with(builtin->name, "block_");
}

static bool waits_for_lanes(LLVMValueRef instruction) {
  return is_wait(builtin_of_call(instruction)) && !waits_for_block(instruction);
}

// Adding 1 takes a ticket, and is a step forward whatever it reads.
static bool may_change_nothing(LLVMValueRef update) {
  LLVMValueRef operand = LLVMGetOperand(update, 1);
  switch (LLVMGetAtomicRMWBinOp(update)) {
  case LLVMAtomicRMWBinOpAdd:
  case LLVMAtomicRMWBinOpSub:
  case LLVMAtomicRMWBinOpFAdd:
  case LLVMAtomicRMWBinOpFSub:
    return LLVMIsNull(operand);
  case LLVMAtomicRMWBinOpUIncWrap:
  case LLVMAtomicRMWBinOpUDecWrap:
    return false;
  default:
    return true;
  }
}

// Whether a thread could learn from an instruction, by repeating it, that another has stored.
static bool may_watch_others(LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  return address && LLVMGetFirstUse(instruction) &&
         (llvm_is_atomic(instruction) || llvm_is_volatile(instruction)) &&
         (!LLVMIsAAtomicRMWInst(instruction) || may_change_nothing(instruction)) &&
         !all_origins_are(address, is_stack_object);
}

static bool may_wait(LLVMValueRef instruction) {
  return is_wait(builtin_of_call(instruction)) || may_watch_others(instruction);
}

static bool has_wait(LLVMValueRef function) {
  return has_instruction(function, may_wait);
}

// The way to a `switch`'s impossible default would look like a way round every barrier.
void inline_waits(Unit *unit) {
  inline_into_kernels(unit, has_wait);
  FOR_EACH_FUNCTION (function, unit->module) {
    if (is_kernel(function) && has_wait(function)) {
      run_llvm_function_pipeline(unit, function, "sroa,lower-switch,unreachableblockelim");
    }
  }
}

// ---- Threads that spin ----

static bool is_computed_from(LLVMValueRef value, LLVMValueRef source, Map *seen) {
  if (value == source || !LLVMIsAInstruction(value) || !map_add(seen, value)) {
    return value == source;
  }
  for (unsigned i = 0; !accessed_address(value) && i < operand_count(value); i++) {
    if (is_computed_from(LLVMGetOperand(value, i), source, seen)) {
      return true;
    }
  }
  return false;
}

// One that expects what it last found fails only when another thread has succeeded.
static bool is_retried_update(LLVMValueRef instruction) {
  Map seen = {0};
  return LLVMIsAAtomicCmpXchgInst(instruction) &&
         is_computed_from(LLVMGetOperand(instruction, 1), instruction, &seen);
}

static bool is_named_memory(LLVMValueRef origin) {
  LLVMValueRef source = LLVMIsAIntToPtrInst(origin) ? LLVMGetOperand(origin, 0) : origin;
  return LLVMIsAArgument(source) || LLVMIsAGlobalVariable(source) || is_stack_object(source);
}

static bool may_write_to(LLVMValueRef instruction, LLVMValueRef origin) {
  LLVMValueRef callee = direct_callee(instruction);
  LLVMValueRef address = written_address(instruction);
  if (!address) {
    return callee && !LLVMIsDeclaration(callee);
  }
  Origins origins = origins_of(address);
  return !all_origins_are(address, is_named_memory) || origins.count != 1 ||
         origins.items[0] == origin;
}

// A search for a free slot of a hash table looks like the taking of a lock. But a thread can be
// waiting for a slot only if something in the kernel frees one.
static bool is_claim_for_good(LLVMValueRef instruction) {
  if (!LLVMIsAAtomicCmpXchgInst(instruction) || !LLVMIsAConstant(LLVMGetOperand(instruction, 1))) {
    return false;
  }
  Origins origins = origins_of(accessed_address(instruction));
  if (origins.count != 1 || !is_named_memory(origins.items[0])) {
    return false;
  }
  FOR_EACH_INSTRUCTION (other, function_of(instruction)) {
    bool is_alike = LLVMIsAAtomicCmpXchgInst(other) &&
                    LLVMGetOperand(other, 1) == LLVMGetOperand(instruction, 1);
    if (!is_alike && may_write_to(other, origins.items[0])) {
      return false;
    }
  }
  return true;
}

// The accesses that are in a loop, and decide whether they run again.
static Values find_polls(LLVMValueRef kernel) {
  Values watching = {0};
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (may_watch_others(instruction) && !is_retried_update(instruction) &&
        is_in_loop(instruction) && !is_claim_for_good(instruction)) {
      PUSH(watching, instruction);
    }
  }
  if (watching.count == 0) {
    return watching;
  }
  Values polls = {0};
  Divergence dependents = find_dependents(kernel, &watching);
  FOR_EACH (access, watching) {
    if (map_has(&dependents.blocks, LLVMGetInstructionParent(*access))) {
      PUSH(polls, *access);
    }
  }
  return polls;
}

// ---- Lanes at different calls ----

// What one way out of a branch may reach before it ends at a block that is already in `blocks`.
typedef struct {
  Map blocks;
  Values operations;
} Side;

static void explore(Side *side, LLVMBasicBlockRef block) {
  if (!map_add(&side->blocks, block)) {
    return;
  }
  FOR_EACH_IN_BLOCK (instruction, block) {
    // Those with operands have a mask.
    if (waits_for_lanes(instruction) && LLVMGetNumArgOperands(instruction) > 0) {
      PUSH(side->operations, instruction);
    }
  }
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    explore(side, LLVMGetSuccessor(terminator, i));
  }
}

static bool may_pair(LLVMValueRef first, LLVMValueRef second) {
  LLVMValueRef masks[] = {LLVMGetOperand(first, 0), LLVMGetOperand(second, 0)};
  return direct_callee(first) == direct_callee(second) &&
         (masks[0] == masks[1] || !LLVMIsAConstant(masks[0]) || !LLVMIsAConstant(masks[1]));
}

static bool is_beyond(const Side *side, LLVMValueRef operation) {
  return !map_has(&side->blocks, LLVMGetInstructionParent(operation));
}

static bool sides_may_pair(const Side *left, const Side *right) {
  FOR_EACH (first, left->operations) {
    FOR_EACH (second, right->operations) {
      if (is_beyond(right, *first) && is_beyond(left, *second) && may_pair(*first, *second)) {
        return true;
      }
    }
  }
  return false;
}

static bool splits_an_operation(LLVMValueRef branch, const Divergence *divergence) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
  LLVMBasicBlockRef join = join_of(divergence, block);
  Side *sides = NEW(Side, LLVMGetNumSuccessors(branch));
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    map_add(&sides[i].blocks, block);
    map_add(&sides[i].blocks, join ? join : block);
    explore(&sides[i], LLVMGetSuccessor(branch, i));
    for (unsigned earlier = 0; earlier < i; earlier++) {
      if (sides_may_pair(&sides[earlier], &sides[i])) {
        return true;
      }
    }
  }
  return false;
}

static bool has_split_operation(LLVMValueRef kernel, const Divergence *divergence) {
  FOR_EACH_BLOCK (block, kernel) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(branch) > 1 && map_has(&divergence->values, branch) &&
        splits_an_operation(branch, divergence)) {
      return true;
    }
  }
  return false;
}

// ---- The plan ----

// A back end may already have made a thread's index an intrinsic of its own.
static Divergence find_divergence_between(const Unit *unit, LLVMValueRef kernel,
                                          const Values *barriers) {
  Map resumptions = {0};
  FOR_EACH (barrier, *barriers) {
    map_add(&resumptions, llvm_split_block_before(LLVMGetNextInstruction(*barrier), "after"));
  }
  Values sources = find_racing_loads(kernel, &resumptions);
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (llvm_differs_by_lane(unit->machine, instruction)) {
      PUSH(sources, instruction);
    }
  }
  return find_divergence(kernel, &sources);
}

static size_t count_divergent(const Values *waits, const Divergence *divergence) {
  size_t count = 0;
  FOR_EACH (wait, *waits) {
    count += map_has(&divergence->blocks, LLVMGetInstructionParent(*wait));
  }
  return count;
}

static void extend(Values *values, const Values *more) {
  FOR_EACH (value, *more) {
    PUSH(*values, *value);
  }
}

// A lane that has given way is missing from the hardware's warp operations. That is right if it
// waits at a barrier, and otherwise they too must wait for their turn.
Values plan_turns(const Unit *unit, LLVMValueRef kernel, WaitAbility ability) {
  Values barriers = find_instructions(kernel, waits_for_block);
  Values operations = find_instructions(kernel, waits_for_lanes);
  Values plan = find_polls(kernel);
  bool needs_all = plan.count > 0;
  bool needs_barriers = false;
  if (!needs_all && barriers.count + operations.count > 0) {
    Divergence divergence = find_divergence_between(unit, kernel, &barriers);
    size_t divergent_operations = count_divergent(&operations, &divergence);
    needs_barriers = ability != WAITS_OF_THE_LIVING && count_divergent(&barriers, &divergence) > 0;
    needs_all = ability == WAITS_IN_LOCKSTEP
                    ? needs_barriers || divergent_operations > 0
                    : divergent_operations > 1 && has_split_operation(kernel, &divergence);
  }
  if (needs_all || needs_barriers) {
    extend(&plan, &barriers);
  }
  if (needs_all) {
    extend(&plan, &operations);
  }
  return plan;
}
