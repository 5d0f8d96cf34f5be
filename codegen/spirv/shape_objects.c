// Gives objects in memory the forms that LLVM's generator and the drivers get right.
#include "codegen/spirv/passes.h"
#include "ir/emit.h"
#include "ir/pointers.h"

// The generator keeps a stack object's alignment in a signed byte, and Intel's runtime for CPUs
// loses smaller ones too.
enum { MAX_STACK_ALIGNMENT = 16 };

static Value add_words(Value function, uint64_t bytes, unsigned alignment) {
  LLVMTypeRef type =
      LLVMArrayType2(integer_type(32), align_up(bytes, sizeof(uint32_t)) / sizeof(uint32_t));
  Value object = LLVMBuildAlloca(build_before(first_instruction(function)), type, "");
  LLVMSetAlignment(object, alignment);
  return object;
}

// Intel's compiler for CPUs would take the low bits of a stack address to be the same in all lanes,
// so the address goes through a volatile word.
static Value add_aligned_object(Value function, uint64_t bytes, unsigned alignment) {
  Value room = add_words(function, bytes + alignment, MAX_STACK_ALIGNMENT);
  Value word = add_words(function, sizeof(uint64_t), sizeof(uint64_t));
  LLVMBuilderRef builder = build_before(after_stack_objects(function));
  LLVMSetVolatile(LLVMBuildStore(builder, emit_cast(LLVMPtrToInt, room, integer_type(64)), word),
                  true);
  Value address = LLVMBuildLoad2(builder, integer_type(64), word, "");
  LLVMSetVolatile(address, true);
  return build_byte_offset(builder, room, emit_padding(address, alignment));
}

static void shape_stack_objects(Value function) {
  // Where there are calls, Intel's GPU compiler can crash on an array of 64-bit elements.
  bool has_calls = !is_kernel(function) || has_instruction(function, calls_own_function);
  Values objects = find_instructions(function, is_stack_object);
  FOR_EACH (object, objects) {
    LLVMTypeRef type = LLVMGetAllocatedType(*object);
    uint64_t bytes = size_of(function, type);
    unsigned alignment = LLVMGetAlignment(*object);
    if (alignment > MAX_STACK_ALIGNMENT) {
      replace_instruction(*object, add_aligned_object(function, bytes, alignment));
    } else if (has_calls && LLVMGetElementType(type) == integer_type(64)) {
      replace_instruction(*object, add_words(function, bytes, alignment));
    }
  }
}

void spirv_shape_stack_objects(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    shape_stack_objects(function);
  }
}
