// Most of the cost of a sine is the reduction of its argument, which libdevice's sincos shares with
// the cosine. Portable IR has the two apart, also where the source calls sincos. The results
// have the same bits either way, so variants need not agree on what is paired.
#include "codegen/ptx/passes.h"
#include "ir/builtins.h"

static bool calls_maths(LLVMValueRef instruction, const char *family) {
  const Builtin *builtin = builtin_of_call(instruction);
  return builtin && builtin->family && equal(builtin->family, family);
}

// "pi" for sinpi, and nothing for sin.
static const char *variant_of(LLVMValueRef sine) {
  return after_prefix(builtin_of_call(sine)->family, "sin");
}

static LLVMValueRef find_cosine(LLVMValueRef sine) {
  LLVMValueRef angle = LLVMGetOperand(sine, 0);
  if (LLVMIsAConstant(angle)) {
    return NULL;
  }
  FOR_EACH_USE (use, angle) {
    LLVMValueRef user = LLVMGetUser(use);
    if (calls_maths(user, format("cos%s", variant_of(sine))) &&
        LLVMGetInstructionParent(user) == LLVMGetInstructionParent(sine)) {
      return user;
    }
  }
  return NULL;
}

static LLVMValueRef earlier_of(LLVMValueRef one, LLVMValueRef other) {
  LLVMValueRef later = one;
  while (later && later != other) {
    later = LLVMGetNextInstruction(later);
  }
  return later ? one : other;
}

static void combine(LLVMValueRef sine, LLVMValueRef cosine) {
  LLVMValueRef function = function_of(sine);
  LLVMTypeRef type = LLVMTypeOf(sine);
  LLVMBuilderRef builder = build_before(first_instruction(function));
  LLVMValueRef sine_place = LLVMBuildAlloca(builder, type, "sine");
  LLVMValueRef cosine_place = LLVMBuildAlloca(builder, type, "cosine");

  LLVMTypeRef parameters[] = {type, pointer_type(), pointer_type()};
  LLVMValueRef sincos = declare_function(
      LLVMGetGlobalParent(function),
      format("__nv_sincos%s%s", variant_of(sine), builtin_of_call(sine)->bits == 32 ? "f" : ""),
      LLVMFunctionType(LLVMVoidTypeInContext(llvm_context()), parameters, LENGTH(parameters),
                       false));
  LLVMValueRef arguments[] = {LLVMGetOperand(sine, 0), sine_place, cosine_place};
  build_call(build_before(earlier_of(sine, cosine)), sincos, arguments);
  replace_instruction(sine, LLVMBuildLoad2(build_before(sine), type, sine_place, ""));
  replace_instruction(cosine, LLVMBuildLoad2(build_before(cosine), type, cosine_place, ""));
}

void ptx_opt_sincos(Unit *unit) {
  Values sines = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (calls_maths(instruction, "sin") || calls_maths(instruction, "sinpi")) {
        PUSH(sines, instruction);
      }
    }
  }
  FOR_EACH (sine, sines) {
    LLVMValueRef cosine = find_cosine(*sine);
    if (cosine) {
      combine(*sine, cosine);
    }
  }
}
