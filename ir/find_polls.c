// Finds where a thread may spin until another stores, and tells that from the loops of atomics that
// always make progress.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/divergence.h"
#include "ir/pointers.h"
#include "ir/waits.h"

static bool is_fence(LLVMValueRef instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  return LLVMIsAFenceInst(instruction) || (builtin && builtin->effect == EFFECT_FENCE);
}

static bool communicates(LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  return address && (llvm_is_atomic(instruction) || llvm_is_volatile(instruction)) &&
         !all_origins_are(address, is_stack_object);
}

bool may_watch_others(LLVMValueRef instruction) {
  return is_fence(instruction) || (communicates(instruction) && LLVMGetFirstUse(instruction));
}

// ---- Loops that make progress ----

static bool is_copy_of(LLVMValueRef value, LLVMValueRef source, Map *seen) {
  bool passes_on = LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsACastInst(value) ||
                   LLVMIsAExtractValueInst(value) || LLVMIsAFreezeInst(value);
  if (!passes_on || !map_add(seen, value)) {
    return value == source;
  }
  for (unsigned i = LLVMIsASelectInst(value) ? 1 : 0; i < operand_count(value); i++) {
    if (is_copy_of(LLVMGetOperand(value, i), source, seen)) {
      return true;
    }
  }
  return false;
}

// One that expects just what it last found fails only when another thread has succeeded.
static bool is_retried_update(LLVMValueRef access) {
  Map seen = {0};
  return LLVMIsAAtomicCmpXchgInst(access) &&
         LLVMGetOperand(access, 1) != LLVMGetOperand(access, 2) &&
         is_copy_of(LLVMGetOperand(access, 1), access, &seen);
}

// It takes a ticket from a counter, or a slot of a table that is marked as free.
static bool is_taking(LLVMValueRef access) {
  if (LLVMIsAAtomicCmpXchgInst(access)) {
    return LLVMIsAConstant(LLVMGetOperand(access, 1)) &&
           LLVMGetOperand(access, 1) != LLVMGetOperand(access, 2);
  }
  if (!LLVMIsAAtomicRMWInst(access) || LLVMIsNull(LLVMGetOperand(access, 1))) {
    return false;
  }
  LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
  return operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub ||
         operation == LLVMAtomicRMWBinOpUIncWrap || operation == LLVMAtomicRMWBinOpUDecWrap;
}

static bool takes_alike(LLVMValueRef other, LLVMValueRef taking) {
  return LLVMGetInstructionOpcode(other) == LLVMGetInstructionOpcode(taking) &&
         LLVMGetOperand(other, 1) == LLVMGetOperand(taking, 1) &&
         (LLVMIsAAtomicCmpXchgInst(other) ||
          LLVMGetAtomicRMWBinOp(other) == LLVMGetAtomicRMWBinOp(taking));
}

static bool is_named_memory(LLVMValueRef origin) {
  LLVMValueRef source = LLVMIsAIntToPtrInst(origin) ? LLVMGetOperand(origin, 0) : origin;
  return LLVMIsAArgument(source) || LLVMIsAGlobalVariable(source);
}

static bool signals(LLVMValueRef instruction) {
  return written_address(instruction) && communicates(instruction);
}

// A plain store through a pointer of unknown origin is taken for the work itself.
static bool may_write_to(LLVMValueRef instruction, LLVMValueRef address) {
  LLVMValueRef written = written_address(instruction);
  if (!written) {
    LLVMValueRef callee = direct_callee(instruction);
    return callee && !has_attribute(callee, SELF_CONTAINED_ATTRIBUTE) &&
           reaches_instruction(callee, signals);
  }
  Origins origins = origins_of(address);
  Origins others = origins_of(written);
  FOR_EACH (origin, origins) {
    FOR_EACH (other, others) {
      if (*origin == *other) {
        return true;
      }
    }
  }
  return signals(instruction) &&
         !(all_origins_are(address, is_named_memory) && all_origins_are(written, is_named_memory));
}

// Taking is also how a lock or a semaphore is waited for. But then something gives back, and not
// just beforehand.
static bool takes_for_good(LLVMValueRef access) {
  if (!is_taking(access)) {
    return false;
  }
  FOR_EACH_INSTRUCTION (other, function_of(access)) {
    if (!takes_alike(other, access) && may_write_to(other, accessed_address(access)) &&
        (may_follow(other, access) || !may_follow(access, other))) {
      return false;
    }
  }
  return true;
}

// ---- The rest ----

// A fence in its loop has a plain load made anew each time.
static bool is_refreshed(LLVMValueRef instruction, const Values *fences) {
  if (!LLVMIsALoadInst(instruction)) {
    return false;
  }
  FOR_EACH (fence, *fences) {
    if (may_follow(*fence, instruction) && may_follow(instruction, *fence)) {
      return !all_origins_are(accessed_address(instruction), is_stack_object);
    }
  }
  return false;
}

static bool is_fence_in_loop(LLVMValueRef instruction) {
  return is_fence(instruction) && is_in_loop(instruction);
}

static bool may_spin(LLVMValueRef instruction) {
  return communicates(instruction) && LLVMGetFirstUse(instruction) && is_in_loop(instruction) &&
         !is_retried_update(instruction) && !takes_for_good(instruction);
}

static bool is_loaded_from(LLVMValueRef instruction, const Map *objects) {
  Origins origins =
      LLVMIsALoadInst(instruction) ? origins_of(accessed_address(instruction)) : (Origins){0};
  FOR_EACH (origin, origins) {
    if (map_has(objects, *origin)) {
      return true;
    }
  }
  return false;
}

// A thread may put what it has seen in an array, on its stack or in shared memory, and decide
// later.
static Divergence find_dependents_through_arrays(LLVMValueRef kernel, const Values *accesses) {
  Divergence direct = find_dependents(kernel, accesses);
  Map arrays = {0};
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (written_address(instruction) && map_has(&direct.values, instruction)) {
      Origins origins = origins_of(written_address(instruction));
      FOR_EACH (origin, origins) {
        if (is_stack_object(*origin) || is_shared_variable(*origin)) {
          map_add(&arrays, *origin);
        }
      }
    }
  }
  Values sources = {0};
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (map_has(&direct.values, instruction) || is_loaded_from(instruction, &arrays)) {
      PUSH(sources, instruction);
    }
  }
  return find_dependents(kernel, &sources);
}

Values find_polls(LLVMValueRef kernel) {
  Values fences = find_instructions(kernel, is_fence_in_loop);
  Values watching = {0};
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (may_spin(instruction) || is_refreshed(instruction, &fences)) {
      PUSH(watching, instruction);
    }
  }
  if (watching.count == 0) {
    return watching;
  }
  Values polls = {0};
  Divergence dependents = find_dependents_through_arrays(kernel, &watching);
  FOR_EACH (access, watching) {
    if (map_has(&dependents.blocks, LLVMGetInstructionParent(*access))) {
      PUSH(polls, *access);
    }
  }
  return polls;
}
