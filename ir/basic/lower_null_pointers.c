// LLVM's inference of address spaces finds none for a pointer that is computed from null alone, and
// then leaves its users without an operand. It does understand a cast from the integer 0.
#include "ir/basic/passes.h"
#include "ir/rewriting.h"
#include "support/map.h"

static bool derives_pointer(Value value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
         (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAGetElementPtrInst(value));
}

static bool has_origin_as_operand(Value pointer) {
  for (unsigned i = 0; i < operand_count(pointer); i++) {
    Value operand = LLVMGetOperand(pointer, i);
    if (LLVMTypeOf(operand) == LLVMTypeOf(pointer) && !derives_pointer(operand) &&
        !LLVMIsAConstantPointerNull(operand)) {
      return true;
    }
  }
  return false;
}

static void mark_derived(Value pointer, Map *has_origin) {
  if (derives_pointer(pointer) && map_add(has_origin, pointer)) {
    FOR_EACH_USE (use, pointer) {
      mark_derived(LLVMGetUser(use), has_origin);
    }
  }
}

// The builder would fold a cast of 0 to null again.
static Value build_null(Value function, LLVMTypeRef type) {
  Value cast = llvm_build_expression(build_before(after_stack_objects(function)),
                                     LLVMConstIntToPtr(constant_i64(1), type));
  LLVMSetOperand(cast, 0, constant_i64(0));
  return cast;
}

static void lower_function(Value function) {
  Values pointers = find_instructions(function, derives_pointer);
  Map has_origin = {0};
  FOR_EACH (pointer, pointers) {
    if (has_origin_as_operand(*pointer)) {
      mark_derived(*pointer, &has_origin);
    }
  }
  FOR_EACH (pointer, pointers) {
    Value null = NULL;
    for (unsigned i = 0; !map_has(&has_origin, *pointer) && i < operand_count(*pointer); i++) {
      if (LLVMIsAConstantPointerNull(LLVMGetOperand(*pointer, i))) {
        null = null ? null : build_null(function, LLVMTypeOf(*pointer));
        LLVMSetOperand(*pointer, i, null);
      }
    }
  }
}

void lower_null_pointers(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    lower_function(function);
  }
}
