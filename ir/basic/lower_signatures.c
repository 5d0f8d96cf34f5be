// Passes in the caller's memory whatever is not of a basic type, so that later passes need only
// look inside functions.
#include "ir/basic/passes.h"
#include "ir/rewriting.h"

static Value add_stack_object(Value call, LLVMTypeRef type) {
  Value object = LLVMBuildAlloca(build_before(first_instruction(function_of(call))), type, "");
  build_before(call);
  return object;
}

static bool returns_in_memory(LLVMTypeRef signature) {
  LLVMTypeRef result = LLVMGetReturnType(signature);
  return LLVMGetTypeKind(result) != LLVMVoidTypeKind && !is_basic_type(result);
}

// The address for a result is the last parameter.
static LLVMTypeRef basic_signature(Value function) {
  LLVMTypeRef signature = LLVMGlobalGetValueType(function);
  LLVMTypeRef result = LLVMGetReturnType(signature);
  ARRAY(LLVMTypeRef) parameters = {0};
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
    PUSH(parameters, is_basic_type(type) ? type : pointer_type());
  }
  if (returns_in_memory(signature)) {
    PUSH(parameters, pointer_type());
    result = LLVMVoidTypeInContext(llvm_context());
  }
  return LLVMFunctionType(result, parameters.items, (unsigned)parameters.count, false);
}

static Value pass_argument(Value call, unsigned parameter) {
  Value argument = LLVMGetOperand(call, parameter);
  if (is_basic_type(LLVMTypeOf(argument))) {
    return argument;
  }
  Value place = add_stack_object(call, LLVMTypeOf(argument));
  LLVMBuildStore(the_builder(), argument, place);
  return place;
}

static void lower_call(Value call, Value old, Value lowered) {
  Values arguments = {0};
  for (unsigned i = 0; i < LLVMCountParams(old); i++) {
    PUSH(arguments, pass_argument(call, i));
  }
  Value place = NULL;
  if (returns_in_memory(LLVMGlobalGetValueType(old))) {
    place = add_stack_object(call, LLVMTypeOf(call));
    PUSH(arguments, place);
  }
  Value result = build_call(build_before(call), lowered, arguments.items);
  replace_instruction(call,
                      place ? LLVMBuildLoad2(the_builder(), LLVMTypeOf(call), place, "") : result);
}

static void lower_body(Value old, Value lowered) {
  LLVMBuilderRef builder = build_before(after_stack_objects(lowered));
  for (unsigned i = 0; i < LLVMCountParams(old); i++) {
    Value parameter = LLVMGetParam(lowered, i);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(old, i));
    LLVMReplaceAllUsesWith(LLVMGetParam(old, i),
                           is_basic_type(type) ? parameter
                                               : LLVMBuildLoad2(builder, type, parameter, ""));
  }
  FOR_EACH_BLOCK (block, lowered) {
    Value end = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(end) && returns_in_memory(LLVMGlobalGetValueType(old))) {
      LLVMBuildStore(build_before(end), LLVMGetOperand(end, 0), LLVMGetLastParam(lowered));
      replace_instruction(end, LLVMBuildRetVoid(builder));
    }
  }
}

static bool needs_lowering(Value function) {
  if (LLVMIsDeclaration(function) || is_kernel(function)) {
    return false;
  }
  FOR_EACH_USE (use, function) {
    if (direct_callee(LLVMGetUser(use)) != function) {
      return false;
    }
  }
  return basic_signature(function) != LLVMGlobalGetValueType(function);
}

void lower_signatures(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (needs_lowering(function)) {
      Value lowered = llvm_move_to_new_function(function, basic_signature(function));
      remove_attribute(lowered, "memory");
      remove_attribute(lowered, "speculatable");
      lower_body(function, lowered);
      FOR_EACH_USE (use, function) {
        lower_call(LLVMGetUser(use), function, lowered);
      }
      LLVMDeleteFunction(function);
    }
  }
}
