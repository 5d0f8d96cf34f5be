// AMDGPU has no objects in the generic space. Each moves to its own, and is used through a cast,
// which LLVM's pipeline then removes where it can.
#include "codegen/amdgcn/passes.h"
#include "ir/bridge.h"

static bool is_generic(LLVMValueRef pointer) {
  return LLVMTypeOf(pointer) == pointer_type();
}

static void place_stack_objects(LLVMValueRef function) {
  Values objects = {0};
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (LLVMIsAAllocaInst(instruction) && is_generic(instruction)) {
      PUSH(objects, instruction);
    }
  }
  FOR_EACH (object, objects) {
    llvm_move_stack_object(*object, SPACE_PRIVATE);
  }
}

// Constants go there too. LLVM reads them with scalar loads all the same, and it could not compile
// a stray store to the constant space.
void amdgcn_place_objects(Unit *unit) {
  FOR_EACH_GLOBAL (global, unit->module) {
    if (is_generic(global)) {
      LLVMSetSection(global, "");
      llvm_move_global(global, SPACE_GLOBAL);
    }
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    place_stack_objects(function);
  }
}
