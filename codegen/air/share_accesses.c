// A plain access to global memory is sure to be seen only within its block, even if it is volatile.
// CUDA has other blocks see a volatile one, and any that a fence orders.
#include "codegen/air/passes.h"
#include "ir/bridge.h"
#include "ir/modules.h"
#include "ir/pointers.h"
#include "ir/rewriting.h"
#include "ir/spaces.h"

static bool is_plain_global_access(Value instruction) {
  Value address = accessed_address(instruction);
  return address && LLVMTypeOf(address) == pointer_type_in(SPACE_GLOBAL) &&
         !llvm_is_atomic(instruction);
}

static LLVMTypeRef accessed_type(Value access) {
  return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

// ---- Neither an atomic nor a coherent access may be misaligned ----

static bool is_misaligned(Value access) {
  return is_plain_global_access(access) && LLVMGetAlignment(access) < llvm_accessed_bytes(access);
}

// In basic IR, a vector is aligned.
static void split_access(Value access) {
  build_before(access);
  unsigned step = LLVMGetAlignment(access);
  LLVMTypeRef piece = integer_type(step * BYTE_BITS);
  LLVMTypeRef whole = integer_type(bits_in(accessed_type(access)));
  bool is_store = LLVMIsAStoreInst(access);
  Value bits = is_store ? emit_bits(LLVMGetOperand(access, 0)) : LLVMConstNull(whole);
  for (unsigned offset = 0; offset < llvm_accessed_bytes(access); offset += step) {
    int64_t shift = (int64_t)offset * BYTE_BITS;
    if (is_store) {
      emit_partial_store(access, offset,
                         emit_resize(emit_with_constant(LLVMLShr, bits, shift), piece, false));
    } else {
      Value part = emit_resize(emit_partial_load(access, offset, piece), whole, false);
      bits = emit_binary(LLVMOr, bits, emit_with_constant(LLVMShl, part, shift));
    }
  }
  if (!is_store) {
    LLVMReplaceAllUsesWith(access, emit_cast(LLVMBitCast, bits, LLVMTypeOf(access)));
  }
  LLVMInstructionEraseFromParent(access);
}

static void for_each_instruction(Value function, bool (*test)(Value), void (*change)(Value)) {
  Values instructions = find_instructions(function, test);
  FOR_EACH (instruction, instructions) {
    change(*instruction);
  }
}

// ---- Volatile accesses ----

static bool is_misaligned_volatile(Value access) {
  return is_misaligned(access) && LLVMGetVolatile(access);
}

// One of 64 bits would be torn by two atomics.
static bool is_short_volatile(Value access) {
  return is_plain_global_access(access) && LLVMGetVolatile(access) &&
         llvm_accessed_bytes(access) <= sizeof(uint32_t);
}

// A narrow store has to be an exchange, which becomes a loop on the word around it.
static void make_atomic(Value access) {
  if (LLVMIsALoadInst(access) || llvm_accessed_bytes(access) == sizeof(uint32_t)) {
    LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
    lower_to_word_atomic(access, NULL);
    return;
  }
  Value exchange =
      LLVMBuildAtomicRMW(build_before(access), LLVMAtomicRMWBinOpXchg, accessed_address(access),
                         LLVMGetOperand(access, 0), LLVMAtomicOrderingMonotonic, false);
  LLVMInstructionEraseFromParent(access);
  lower_to_word_atomic(exchange, NULL);
}

// ---- What a fence orders ----

static bool is_device_fence(Value instruction) {
  return LLVMIsAFenceInst(instruction) ||
         (calls_function(instruction, FENCE_FUNCTION) &&
          LLVMGetOperand(instruction, 2) == constant_i32(AIR_SCOPE_DEVICE));
}

static void make_access_coherent(Value access) {
  build_before(access);
  const char *suffix = air_suffix(accessed_type(access));
  const char *name = format("%s.device_coherent.%s.p1%s", llvm_opcode_name(access), suffix, suffix);
  Values arguments = inputs_of(access);
  replace_instruction(access, air_call(name, LLVMTypeOf(access), &arguments));
}

static void make_coherent(Value function);

// A kernel without fences may share the function, and must not come to need a newer macOS.
static void call_coherent_copy(Value call) {
  Value callee = direct_callee(call);
  const char *name = format("%s.coherent", name_of(callee));
  Value copy = LLVMGetNamedFunction(LLVMGetGlobalParent(callee), name);
  if (!copy) {
    copy = llvm_clone_function(callee);
    rename_value(copy, name);
    make_coherent(copy);
  }
  LLVMSetOperand(call, operand_count(call) - 1, copy);
}

static void make_coherent(Value function) {
  for_each_instruction(function, calls_own_function, call_coherent_copy);
  for_each_instruction(function, is_misaligned, split_access);
  for_each_instruction(function, is_plain_global_access, make_access_coherent);
}

void air_share_accesses(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    for_each_instruction(function, is_misaligned_volatile, split_access);
    for_each_instruction(function, is_short_volatile, make_atomic);
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    if (is_kernel(function) && reaches_instruction(function, is_device_fence)) {
      make_coherent(function);
    }
  }
}
