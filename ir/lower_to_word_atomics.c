// Orderings become fences, other types become integers, and what is then still too narrow or too
// special becomes a loop of compare-and-swap on a word.
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/modules.h"
#include "ir/pointers.h"
#include "ir/spaces.h"

enum { WORD_BYTES = 4 };

static const LLVMAtomicOrdering RELAXED = LLVMAtomicOrderingMonotonic;

static void fence_before(Value place, Value atomic) {
  Value fence =
      LLVMBuildFence(build_before(place), LLVMAtomicOrderingSequentiallyConsistent, false, "");
  LLVMSetAtomicSyncScopeID(fence, LLVMGetAtomicSyncScopeID(atomic));
}

// Gives a new access the scope of the one that it stands for.
static Value in_scope_of(Value original, Value access) {
  if (!LLVMIsAAtomicCmpXchgInst(access)) {
    LLVMSetOrdering(access, RELAXED);
  }
  LLVMSetAtomicSyncScopeID(access, LLVMGetAtomicSyncScopeID(original));
  return access;
}

static Value convert(Value value, LLVMTypeRef type) {
  LLVMOpcode cast = is_pointer(value) ? LLVMPtrToInt : LLVMBitCast;
  return emit_cast(LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMIntToPtr : cast, value, type);
}

static LLVMTypeRef bits_type(Value atomic) {
  return integer_type((unsigned)llvm_accessed_bytes(atomic) * BYTE_BITS);
}

static Value stored_value(Value atomic) {
  return LLVMGetOperand(atomic, LLVMIsAStoreInst(atomic) ? 0 : operand_count(atomic) - 1);
}

// What an atomic gives, from the bits that it has found.
static Value result_of(Value atomic, Value found) {
  if (!LLVMIsAAtomicCmpXchgInst(atomic)) {
    return convert(found, LLVMTypeOf(atomic));
  }
  Value expected = LLVMGetOperand(atomic, 1);
  Value has_swapped = emit_compare(LLVMIntEQ, found, convert(expected, LLVMTypeOf(found)));
  Value pair = LLVMBuildInsertValue(the_builder(), LLVMGetPoison(LLVMTypeOf(atomic)),
                                    convert(found, LLVMTypeOf(expected)), 0, "");
  return LLVMBuildInsertValue(the_builder(), pair, has_swapped, 1, "");
}

static Value emit_swap(Value atomic, Value address, Value expected, Value wanted) {
  Value swap =
      LLVMBuildAtomicCmpXchg(the_builder(), address, expected, wanted, RELAXED, RELAXED, false);
  return LLVMBuildExtractValue(the_builder(), in_scope_of(atomic, swap), 0, "");
}

// ---- On the word around it ----

typedef struct {
  Value address, shift; // of the word, and of the part in it
  Value first;          // what a load has found there
} Word;

static Word emit_word(Value atomic) {
  LLVMTypeRef type =
      llvm_accessed_bytes(atomic) < WORD_BYTES ? integer_type(32) : bits_type(atomic);
  Word word = {.address = accessed_address(atomic), .shift = LLVMConstNull(type)};
  if (type != bits_type(atomic)) {
    Value offset =
        emit_with_constant(LLVMAnd, convert(word.address, integer_type(64)), WORD_BYTES - 1);
    Value back = emit_negate(offset);
    word.address = LLVMBuildGEP2(the_builder(), integer_type(8), word.address, &back, 1, "");
    word.shift = emit_with_constant(LLVMMul, emit_resize(offset, type, false), BYTE_BITS);
  }
  word.first = in_scope_of(atomic, LLVMBuildLoad2(the_builder(), type, word.address, ""));
  return word;
}

static Value emit_part(Value atomic, const Word *word, Value bits) {
  return emit_resize(emit_binary(LLVMLShr, bits, word->shift), bits_type(atomic), false);
}

static Value emit_new_bits(Value atomic, Value old) {
  LLVMTypeRef type = LLVMTypeOf(old);
  Value operand = stored_value(atomic);
  if (LLVMIsAAtomicRMWInst(atomic)) {
    return emit_bits(
        llvm_build_update(the_builder(), atomic, convert(old, LLVMTypeOf(operand)), operand));
  }
  Value is_expected = emit_compare(LLVMIntEQ, old, LLVMGetOperand(atomic, 1));
  return emit_select(is_expected, convert(operand, type), old);
}

static Value emit_loop(Value atomic) {
  Word word = emit_word(atomic);
  LLVMTypeRef type = LLVMTypeOf(word.first);
  LLVMBasicBlockRef head = LLVMGetInstructionParent(atomic);
  LLVMBasicBlockRef done = llvm_split_block_before(atomic, "swapped");
  LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(llvm_context(), done, "retry");
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(head), 0, loop);
  Value expected = LLVMBuildPhi(build_at_end(loop), type, "");
  Value old = emit_part(atomic, &word, expected);
  Value change = emit_resize(emit_binary(LLVMXor, emit_new_bits(atomic, old), old), type, false);
  Value wanted = emit_binary(LLVMXor, expected, emit_binary(LLVMShl, change, word.shift));
  Value found = emit_swap(atomic, word.address, expected, wanted);
  LLVMBuildCondBr(the_builder(), emit_compare(LLVMIntEQ, found, expected), done, loop);
  LLVMAddIncoming(expected, (Value[]){word.first, found}, (LLVMBasicBlockRef[]){head, loop}, 2);
  build_before(atomic);
  return result_of(atomic, old);
}

// ---- With one instruction ----

static Value emit_on_bits(Value atomic) {
  LLVMTypeRef type = bits_type(atomic);
  Value address = accessed_address(atomic);
  if (LLVMIsALoadInst(atomic)) {
    return result_of(atomic, in_scope_of(atomic, LLVMBuildLoad2(the_builder(), type, address, "")));
  }
  Value bits = convert(stored_value(atomic), type);
  if (LLVMIsAStoreInst(atomic)) {
    return in_scope_of(atomic, LLVMBuildStore(the_builder(), bits, address));
  }
  if (LLVMIsAAtomicCmpXchgInst(atomic)) {
    Value expected = convert(LLVMGetOperand(atomic, 1), type);
    return result_of(atomic, emit_swap(atomic, address, expected, bits));
  }
  Value exchange =
      LLVMBuildAtomicRMW(the_builder(), LLVMAtomicRMWBinOpXchg, address, bits, RELAXED, false);
  return result_of(atomic, in_scope_of(atomic, exchange));
}

static bool is_common(Value update) {
  LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
  return operation <= LLVMAtomicRMWBinOpFAdd && operation != LLVMAtomicRMWBinOpNand &&
         LLVMGetTypeKind(LLVMTypeOf(update)) != LLVMVectorTypeKind;
}

void lower_to_word_atomic(Value atomic, bool (*is_lacking)(Value update)) {
  if (!llvm_is_relaxed(atomic)) {
    fence_before(atomic, atomic);
    fence_before(LLVMGetNextInstruction(atomic), atomic);
  }
  bool is_narrow = llvm_accessed_bytes(atomic) < WORD_BYTES;
  bool is_update = LLVMIsAAtomicRMWInst(atomic);
  build_before(atomic);
  if (is_narrow && LLVMIsALoadInst(atomic)) {
    Word word = emit_word(atomic);
    replace_instruction(atomic, result_of(atomic, emit_part(atomic, &word, word.first)));
  } else if (is_narrow && LLVMIsAStoreInst(atomic)) {
    llvm_make_non_atomic(atomic);
    LLVMSetVolatile(atomic, true);
  } else if (is_narrow ||
             (is_update && (!is_common(atomic) || (is_lacking && is_lacking(atomic))))) {
    replace_instruction(atomic, emit_loop(atomic));
  } else if (is_update && LLVMGetAtomicRMWBinOp(atomic) != LLVMAtomicRMWBinOpXchg) {
    LLVMSetOrdering(atomic, RELAXED);
  } else {
    replace_instruction(atomic, emit_on_bits(atomic));
  }
}

void lower_to_word_atomics(Unit *unit, bool (*is_lacking)(Value update)) {
  Values atomics = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (accessed_address(instruction) && llvm_is_atomic(instruction)) {
        PUSH(atomics, instruction);
      }
    }
  }
  FOR_EACH (atomic, atomics) {
    lower_to_word_atomic(*atomic, is_lacking);
  }
}
