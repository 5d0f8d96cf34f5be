// Large alignments are made by hand. LLVM's generator keeps a stack object's in a signed byte,
// Intel's runtime for CPUs loses smaller ones too, and OpenCL promises shared memory only that of
// its largest type.
#include "codegen/spirv/passes.h"
#include "ir/emit.h"

enum { MAX_STACK_ALIGNMENT = 16 };

LLVMValueRef spirv_build_aligned(LLVMBuilderRef builder, LLVMValueRef pointer, uint64_t alignment) {
  Value address = emit_cast(LLVMPtrToInt, pointer, integer_type(64));
  return build_byte_offset(
      builder, pointer, emit_with_constant(LLVMAnd, emit_negate(address), (int64_t)alignment - 1));
}

static bool is_overaligned(Value instruction) {
  return LLVMIsAAllocaInst(instruction) && LLVMGetAlignment(instruction) > MAX_STACK_ALIGNMENT;
}

void spirv_align_stack_objects(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    Values objects = find_instructions(function, is_overaligned);
    FOR_EACH (object, objects) {
      unsigned alignment = LLVMGetAlignment(*object);
      uint64_t words =
          (size_of(function, LLVMGetAllocatedType(*object)) + alignment) / sizeof(uint64_t);
      Value room = LLVMBuildAlloca(build_before(first_instruction(function)),
                                   LLVMArrayType2(integer_type(64), words), "");
      replace_instruction(*object, spirv_build_aligned(build_before(after_stack_objects(function)),
                                                       room, alignment));
    }
  }
}
