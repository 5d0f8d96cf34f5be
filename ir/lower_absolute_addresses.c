// LLVM's inference of address spaces crashes on an offset from a pointer that is a plain number, as
// in `&((T *)0)->items[i]`. It does understand the same sum as an integer.
#include "ir/emit.h"
#include "ir/passes.h"
#include "ir/pointers.h"
#include "ir/rewriting.h"

static bool is_offset_from_number(Value instruction) {
  return LLVMIsAGetElementPtrInst(instruction) && LLVMTypeOf(instruction) == pointer_type() &&
         all_origins_are(instruction, is_absolute_address);
}

void lower_absolute_addresses(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values addresses = find_instructions(function, is_offset_from_number);
    FOR_EACH (address, addresses) {
      Value offset = llvm_build_offset(build_before(*address), *address);
      Value start = emit_cast(LLVMPtrToInt, LLVMGetOperand(*address, 0), LLVMTypeOf(offset));
      replace_instruction(
          *address, emit_cast(LLVMIntToPtr, emit_binary(LLVMAdd, start, offset), pointer_type()));
    }
  }
}
