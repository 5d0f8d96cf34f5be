// Takes the types out of memory, for targets whose pointers have them: offsets are in bytes, stack
// objects are arrays of integers, and a pointer is stored as an integer.
#include "ir/basic/passes.h"
#include "ir/rewriting.h"

static LLVMTypeRef address_type(void) {
  return integer_type(WORD_BITS);
}

static Value lower_offset(Value address) {
  if (is_byte_offset(address)) {
    return NULL;
  }
  Value offset = emit_resize(llvm_build_offset(the_builder(), address), address_type(), true);
  return LLVMBuildGEPWithNoWrapFlags(the_builder(), integer_type(BYTE_BITS),
                                     LLVMGetOperand(address, 0), &offset, 1, "",
                                     LLVMGEPGetNoWrapFlags(address));
}

static Value lower_stack_object(Value object) {
  Value count = LLVMGetOperand(object, 0);
  if (is_array_of_integers(object) || !LLVMIsAConstantInt(count)) {
    return NULL;
  }
  uint64_t bytes =
      size_of(function_of(object), LLVMGetAllocatedType(object)) * LLVMConstIntGetZExtValue(count);
  unsigned unit = alignment_after(LLVMGetAlignment(object), bytes | sizeof(uint64_t));
  LLVMTypeRef type = LLVMArrayType2(integer_type(unit * BYTE_BITS), bytes ? bytes / unit : 1);
  Value lowered = LLVMBuildAlloca(the_builder(), type, "");
  LLVMSetAlignment(lowered, LLVMGetAlignment(object));
  return lowered;
}

static Value lower_address(Value instruction) {
  if (operand_count(instruction) == 0) {
    return NULL;
  }
  LLVMTypeRef type = LLVMTypeOf(instruction);
  Value x = LLVMGetOperand(instruction, 0);
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMGetElementPtr:
    return lower_offset(instruction);
  case LLVMAlloca:
    return lower_stack_object(instruction);
  case LLVMLoad:
    return is_pointer(instruction)
               ? emit_cast(LLVMIntToPtr, emit_partial_load(instruction, 0, address_type()), type)
               : NULL;
  case LLVMStore:
    return is_pointer(x)
               ? emit_partial_store(instruction, 0, emit_cast(LLVMPtrToInt, x, address_type()))
               : NULL;
  case LLVMPtrToInt:
  case LLVMPtrToAddr:
    return type == address_type() && LLVMIsAPtrToIntInst(instruction)
               ? NULL
               : emit_resize(emit_cast(LLVMPtrToInt, x, address_type()), type, false);
  case LLVMIntToPtr:
    return LLVMTypeOf(x) == address_type()
               ? NULL
               : emit_cast(LLVMIntToPtr, emit_resize(x, address_type(), false), type);
  default:
    return NULL;
  }
}

void lower_addresses(Unit *unit) {
  rewrite_instructions(unit, lower_address);
}
