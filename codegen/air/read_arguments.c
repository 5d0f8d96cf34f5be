// A kernel's arguments, as fatbin/air_image.h defines them.
#include "codegen/air/passes.h"
#include "fatbin/air_image.h"
#include "ir/rewriting.h"

static Value to_generic(Value pointer) {
  return emit_cast(LLVMAddrSpaceCast, pointer, pointer_type());
}

// The sum may lie outside the buffer, so it promises nothing about bounds.
static Value emit_bound_pointer(unsigned slot, Value block, const Parameter *parameter) {
  Value place = build_byte_offset(the_builder(), block, constant_i64(parameter->offset));
  Value offset = LLVMBuildLoad2(the_builder(), integer_type(WORD_BITS), place, "");
  Value buffer = air_input_pointer(INPUT_FIRST_POINTER + slot, SPACE_GLOBAL);
  return to_generic(LLVMBuildGEP2(the_builder(), integer_type(BYTE_BITS), buffer, &offset, 1, ""));
}

static void read_arguments_of(Entry *entry) {
  Value original = entry->function;
  entry->function = llvm_move_to_new_function(original, function_type("v", ""));
  // The optimiser has described what it does through its old parameters.
  remove_attribute(entry->function, "memory");
  build_before(after_stack_objects(entry->function));
  Value block = air_input_pointer(INPUT_ARGUMENTS, AIR_SPACE_CONSTANT);
  unsigned slot = 0;
  for (unsigned i = 0; i < LLVMCountParams(original) && slot < AIR_POINTER_SLOTS; i++) {
    const Parameter *parameter = &entry->signature->parameters.items[i];
    if (type_underlying(parameter->type)->kind == TYPE_POINTER) {
      LLVMReplaceAllUsesWith(LLVMGetParam(original, i),
                             emit_bound_pointer(slot++, block, parameter));
    }
  }
  read_arguments(original, entry->signature, the_builder(), to_generic(block));
  LLVMDeleteFunction(original);
}

void air_read_arguments(Build *build) {
  FOR_EACH (entry, build->entries) {
    read_arguments_of(entry);
  }
}
