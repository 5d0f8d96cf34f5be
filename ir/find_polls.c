// Finds where a thread may spin until another stores, and tells that from the loops of atomics that
// always make progress.
#include "ir/bridge.h"
#include "ir/divergence.h"
#include "ir/pointers.h"
#include "ir/waits.h"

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

bool may_watch_others(LLVMValueRef instruction) {
  LLVMValueRef address = accessed_address(instruction);
  return address && LLVMGetFirstUse(instruction) &&
         (llvm_is_atomic(instruction) || llvm_is_volatile(instruction)) &&
         (!LLVMIsAAtomicRMWInst(instruction) || may_change_nothing(instruction)) &&
         !all_origins_are(address, is_stack_object);
}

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

Values find_polls(LLVMValueRef kernel) {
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
