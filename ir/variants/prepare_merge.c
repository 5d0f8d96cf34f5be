// Decides whether a kernel's blocks may be merged, and readies it for that.
//
// Merged lanes run in step, one instruction at a time. That is an order in which the hardware might
// have run their threads anyway, so it needs no facts about memory. It is wrong only for threads
// that wait for each other, unless they wait at barriers that all lanes reach together.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/modules.h"
#include "ir/pointers.h"
#include "ir/rewriting.h"
#include "ir/variants/draft.h"
#include "ir/waits.h"

#include <gpucc/device/constants.h>

static bool is_wait(Value instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  return builtin && (builtin->effect == EFFECT_BARRIER || builtin->effect == EFFECT_EXCHANGE);
}

bool is_cooperative(Value function) {
  return reach_of(function).shared_variables.count > 0 || has_instruction(function, is_wait);
}

// Such a load sees what other blocks store, as a volatile one does.
static bool loads_past_cache(Value instruction) {
  if (!calls_function(instruction, BUILTIN_PREFIX "hinted_load")) {
    return false;
  }
  Value hint = LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1);
  return !LLVMIsAConstantInt(hint) || LLVMConstIntGetZExtValue(hint) >= __GPUCC_CACHE_GLOBAL;
}

static const char *obstacle_in_call(Value call) {
  const Builtin *builtin = builtin_of_call(call);
  if (builtin) {
    if (builtin->effect == EFFECT_LOG) {
      return "prints or asserts";
    }
    if (loads_past_cache(call) && is_in_loop(call)) {
      return "has __ldcg or __ldcv in a loop, so it may wait for another thread's store";
    }
    bool is_fence = builtin->effect == EFFECT_FENCE;
    return is_fence ? "has a fence, so its blocks may depend on each other" : NULL;
  }
  if (is_inline_assembly(call)) {
    return "has inline assembly";
  }
  if (calls_own_function(call)) {
    return format("calls '%s', which is not inlined", name_of(direct_callee(call)));
  }
  return calls_intrinsic(call, "llvm.read") ? "reads the clock" : NULL;
}

static const char *obstacle_in(Value instruction) {
  if (LLVMIsAFenceInst(instruction) ||
      (llvm_is_atomic(instruction) && !llvm_is_relaxed(instruction))) {
    return "orders its accesses, so its blocks may depend on each other";
  }
  Value address = written_address(instruction);
  address = address ? address : accessed_address(instruction);
  if (address && llvm_is_volatile(instruction) && !all_origins_are(address, is_stack_or_shared)) {
    return "has volatile accesses to global memory";
  }
  return LLVMIsACallInst(instruction) ? obstacle_in_call(instruction) : NULL;
}

const char *find_obstacle(Value function) {
  if (has_attribute(function, TILES_ATTRIBUTE)) {
    return "has tiles or asynchronous copies";
  }
  FOR_EACH_INSTRUCTION (instruction, function) {
    const char *obstacle = obstacle_in(instruction);
    if (obstacle) {
      return obstacle;
    }
  }
  Reach reach = reach_of(function);
  FOR_EACH (variable, reach.shared_variables) {
    if (LLVMIsDeclaration(*variable) && LLVMGetAlignment(*variable) > FATBIN_SHARED_ALIGNMENT) {
      return "asks for more alignment of dynamic shared memory than its copies would have";
    }
  }
  return find_polls(function).count > 0 ? "may wait for another thread's store" : NULL;
}

// ---- Shaping ----

static bool mentions_shared(Value value) {
  for (unsigned i = 0; LLVMIsAConstantExpr(value) && i < operand_count(value); i++) {
    if (mentions_shared(LLVMGetOperand(value, i))) {
      return true;
    }
  }
  return is_shared_variable(value);
}

// Each lane may get its own copy of a shared variable, so no constant may hold an address in one.
static void expand_shared_addresses(Value user, Value place) {
  for (unsigned i = 0; i < operand_count(user); i++) {
    Value operand = LLVMGetOperand(user, i);
    if (LLVMIsAConstantExpr(operand) && mentions_shared(operand)) {
      Value expanded = llvm_build_expression(build_before(place), operand);
      expand_shared_addresses(expanded, expanded);
      LLVMSetOperand(user, i, expanded);
    }
  }
}

static void expand_all_shared_addresses(Value function) {
  Value start = after_stack_objects(function);
  FOR_EACH_INSTRUCTION (instruction, function) {
    expand_shared_addresses(instruction, start);
  }
}

// ---- Lanes that part ----

// Any object may turn out to differ between lanes.
static bool differs_between_lanes(const Draft *draft, Value instruction) {
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    if (draft->plan.factors[axis] > 1 && reads_index(instruction, lane_index(draft, axis), axis)) {
      return true;
    }
  }
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    if (is_shared_variable(LLVMGetOperand(instruction, i))) {
      return true;
    }
  }
  return LLVMIsAAllocaInst(instruction) || is_for_each_lane(instruction);
}

typedef struct {
  bool can_restart;
  bool is_cooperative;
  Divergence threads;
} Restarting;

// Threads that share memory or wait for each other must all start again, or none.
static bool may_guard(Value branch, const void *context) {
  const Restarting *restarting = context;
  return restarting->can_restart &&
         (!restarting->is_cooperative || !map_has(&restarting->threads.values, branch));
}

// Under masks, one lane's store may come before another's requirement.
static bool requires_too_late(Value function) {
  Map affected = blocks_after_effects(function);
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (marker_of(instruction) != MARKER_REQUIRED) {
      continue;
    }
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(instruction))) {
      if (map_has(&affected, LLVMGetInstructionParent(LLVMGetUser(use)))) {
        return true;
      }
    }
  }
  return false;
}

const char *prepare_merge(Draft *draft) {
  Value function = draft->function;
  Restarting restarting = {.is_cooperative = draft->is_cooperative};
  Values racing =
      draft->is_cooperative ? find_loads_racing_between_barriers(function) : (Values){0};
  drop_hints(function);
  expand_all_shared_addresses(function);
  const char *obstacle = prepare_for_lanes(draft->unit, function);
  if (obstacle) {
    return obstacle;
  }
  // A wait does not count a thread that has returned, but would one that has gone on to its next
  // lane. So such a kernel is merged only for grids without a ragged edge.
  restarting.threads = find_divergence(function, &racing);
  restarting.can_restart = !has_divergent(function, &restarting.threads, is_wait);
  if (restarting.can_restart && !draft->one_lane) {
    draft->one_lane = llvm_clone_function(function);
  }
  for (unsigned axis = 0; axis < MERGED_AXES && !restarting.can_restart; axis++) {
    if (draft->plan.factors[axis] > 1) {
      add_condition(&draft->conditions, FATBIN_GRID_MULTIPLE, axis, draft->plan.factors[axis]);
    }
  }

  Values sources = {0};
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (differs_between_lanes(draft, instruction)) {
      PUSH(sources, instruction);
    }
  }
  Divergence lanes = mark_guards(function, &sources, may_guard, &restarting);
  if (has_divergent(function, &lanes, is_wait)) {
    return "has a barrier or warp operation that one block may reach without the next";
  }
  linearize(draft->unit, function, &lanes);
  if (requires_too_late(function)) {
    return "checks bounds in some threads while their neighbours store";
  }
  expand_all_shared_addresses(function); // A phi may have become a constant.
  find_spreads(draft);
  return NULL;
}
