// LLVM writes PTX that ptxas refuses for a function that passes an empty struct, or an integer of a
// width that PTX lacks. Such a function is inlined, whatever it asks for.
#include "codegen/ptx/passes.h"

static bool has_odd_width(LLVMTypeRef type) {
  unsigned bits = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return (bits & (bits - 1)) != 0 || bits > 128;
}

static bool is_odd(LLVMValueRef function, LLVMTypeRef type) {
  return has_odd_width(type) || (LLVMTypeIsSized(type) && size_of(function, type) == 0);
}

static bool has_odd_signature(LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMTypeRef copied = by_value_type(function, i);
    if (is_odd(function, copied ? copied : LLVMTypeOf(LLVMGetParam(function, i)))) {
      return true;
    }
  }
  return is_odd(function, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

void ptx_inline_odd_calls(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function) && has_odd_signature(function)) {
      force_inline(function);
    }
  }
}
