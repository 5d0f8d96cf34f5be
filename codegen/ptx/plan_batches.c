// Decides which of a loop's loads may run ahead of earlier iterations, and whether that pays.
#include "codegen/ptx/batches.h"
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/pointers.h"
#include "ir/rewriting.h"

enum {
  REGISTER_BYTES = 4,
  ENOUGH_REGISTERS = 8, // being loaded by each thread, to keep the memory busy
  MAX_BATCH = 4,
  MAX_BATCH_INSTRUCTIONS = 400,
};

typedef struct {
  BatchPlan plan;
  Values writes;
  Map is_written_so_far; // those of the writes that the walk through the header has passed
  Map foreseeable;       // follows from the counters, and is harmless to compute in any iteration
  Map early;             // is foreseeable, or follows from that and from the plan's loads
  unsigned size;
} Survey;

// ---- The body ----

// Programs use volatile accesses, atomic loads and fences to order other accesses.
static bool lets_loads_pass(Value instruction) {
  if (!accessed_address(instruction)) {
    return equal(intrinsic_of(instruction), "assume") || llvm_only_computes(instruction);
  }
  return !llvm_is_volatile(instruction) &&
         (!llvm_is_atomic(instruction) ||
          (LLVMIsAAtomicRMWInst(instruction) && llvm_is_relaxed(instruction)));
}

// An irreducible cycle can hide in an innermost loop.
static bool only_goes_forward(const LoopBody *body, LLVMBasicBlockRef block) {
  Value branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; block != body->latch && i < LLVMGetNumSuccessors(branch); i++) {
    if (map_get(&body->places, LLVMGetSuccessor(branch, i)) <= map_get(&body->places, block)) {
      return false;
    }
  }
  return true;
}

static bool survey_block(Survey *survey, LLVMBasicBlockRef block) {
  FOR_EACH_IN_BLOCK (instruction, block) {
    if (!lets_loads_pass(instruction)) {
      return false;
    }
    if (written_address(instruction)) {
      PUSH(survey->writes, instruction);
    }
    survey->size++;
  }
  return only_goes_forward(&survey->plan.body, block);
}

static bool has_inputs_among(const LoopBody *body, Value instruction, const Map *known) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    Value input = LLVMGetOperand(instruction, i);
    if (is_inside(body, input) && !map_has(known, input)) {
      return false;
    }
  }
  return true;
}

static void find_foreseeable(Survey *survey, LLVMBasicBlockRef block) {
  FOR_EACH_IN_BLOCK (instruction, block) {
    if (step_of(&survey->plan.body, instruction) ||
        (llvm_is_pure_and_speculatable(instruction) &&
         has_inputs_among(&survey->plan.body, instruction, &survey->foreseeable))) {
      map_add(&survey->foreseeable, instruction);
      map_add(&survey->early, instruction);
    }
  }
}

// ---- Loads ----

// The address of the array element that an access lies within, or null.
static Value element_of(Value access) {
  Value address = accessed_address(access);
  uint64_t end = llvm_accessed_bytes(access);
  if (LLVMIsAGetElementPtrInst(address) && operand_count(address) == 2 &&
      LLVMGetGEPSourceElementType(address) == integer_type(BYTE_BITS) &&
      LLVMIsAConstantInt(LLVMGetOperand(address, 1)) &&
      LLVMConstIntGetSExtValue(LLVMGetOperand(address, 1)) >= 0) {
    end += LLVMConstIntGetZExtValue(LLVMGetOperand(address, 1));
    address = LLVMGetOperand(address, 0);
  }
  bool is_within = LLVMIsAGetElementPtrInst(address) && LLVMIsInBounds(address) &&
                   end <= size_of(function_of(access), LLVMGetGEPSourceElementType(address));
  return is_within ? address : NULL;
}

// The step of the counter that chooses an element of a fixed array, or null.
static Value step_of_element(const LoopBody *body, Value element) {
  Value fixed = NULL;
  Value index = varying_operand(body, element, &fixed);
  if (!index || is_pointer(index)) {
    return NULL;
  }
  while (index && (LLVMIsASExtInst(index) || LLVMIsAZExtInst(index) || is_addition(index))) {
    index = is_addition(index) ? varying_operand(body, index, &fixed) : LLVMGetOperand(index, 0);
  }
  return index ? step_of(body, index) : NULL;
}

static bool is_on_chip(Value origin) {
  if (LLVMIsAGlobalVariable(origin)) {
    return is_shared_variable(origin) || LLVMIsGlobalConstant(origin);
  }
  return is_stack_object(origin);
}

static bool is_kernel_argument(Value origin) {
  return LLVMIsAArgument(origin) && is_kernel(LLVMGetParamParent(origin));
}

static bool is_constant_load(Value load) {
  return LLVMGetMetadata(load, metadata_kind("invariant.load")) != NULL;
}

static bool never_meet(Value load, Value write) {
  return is_constant_load(load) || llvm_scopes_differ(load, write) ||
         (all_origins_are(accessed_address(load), is_kernel_argument) &&
          all_origins_are(written_address(write), is_on_chip));
}

// As in `y[i] += x[i]`, a write may be to the very element that its iteration has just loaded.
static void try_to_load_early(Survey *survey, Value load) {
  Value element = element_of(load);
  Value step = NULL;
  FOR_EACH (write, survey->writes) {
    if (never_meet(load, *write)) {
      continue;
    }
    step = element ? step_of_element(&survey->plan.body, element) : NULL;
    if (!step || element_of(*write) != element || map_has(&survey->is_written_so_far, *write)) {
      return;
    }
  }
  if (step) {
    PUSH(survey->plan.steps, step);
  }
  PUSH(survey->plan.loads, load);
  map_add(&survey->early, load);
}

// Only the header is sure to run in each iteration.
static void find_early_loads(Survey *survey) {
  FOR_EACH_IN_BLOCK (instruction, survey->plan.body.header) {
    if (written_address(instruction)) {
      map_add(&survey->is_written_so_far, instruction);
      continue;
    }
    if (LLVMIsAPHINode(instruction) ||
        !has_inputs_among(&survey->plan.body, instruction, &survey->early)) {
      continue;
    }
    if (!LLVMIsALoadInst(instruction)) {
      map_add(&survey->early, instruction);
    } else if (!all_origins_are(accessed_address(instruction), is_on_chip)) {
      try_to_load_early(survey, instruction);
    }
  }
}

// ---- Costs ----

// ptxas does better with a loop that LLVM has unrolled, but moves no load past a store that may
// be to the same memory.
static bool suits_ptxas(const Survey *survey) {
  const InnerLoop *loop = survey->plan.body.loop;
  if (!loop->is_countable || loop->count_needs_division) {
    return false;
  }
  FOR_EACH (load, survey->plan.loads) {
    FOR_EACH (write, survey->writes) {
      if (!is_constant_load(*load) && !all_origins_are(written_address(*write), is_on_chip)) {
        return false;
      }
    }
  }
  return true;
}

static unsigned choose_iterations(const Survey *survey) {
  size_t registers = 0;
  FOR_EACH (load, survey->plan.loads) {
    registers += (llvm_accessed_bytes(*load) + REGISTER_BYTES - 1) / REGISTER_BYTES;
  }
  unsigned iterations = registers == 0 || suits_ptxas(survey) ? 1 : MAX_BATCH;
  while (iterations > 1 && (iterations / 2 * registers >= ENOUGH_REGISTERS ||
                            iterations * survey->size > MAX_BATCH_INSTRUCTIONS)) {
    iterations /= 2;
  }
  return iterations;
}

BatchPlan plan_batch(const InnerLoop *loop) {
  Survey survey = {.plan = {.body = body_of(loop), .iterations = 1}};
  Value branch = LLVMGetBasicBlockTerminator(survey.plan.body.latch);
  if (!loop->exit || !LLVMIsABranchInst(branch)) {
    return survey.plan;
  }
  for (size_t i = 0; i < loop->block_count; i++) {
    if (!survey_block(&survey, loop->blocks[i])) {
      return survey.plan;
    }
    find_foreseeable(&survey, loop->blocks[i]);
  }
  if (map_has(&survey.foreseeable, LLVMGetCondition(branch))) {
    find_early_loads(&survey);
    survey.plan.iterations = choose_iterations(&survey);
  }
  return survey.plan;
}
