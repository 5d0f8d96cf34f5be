// The language calls "gpucc.sinf". A program that declares `sinf` itself calls that, and
// `__builtin_sinf` becomes "llvm.sin.f32". This pass makes them all one. It also links the
// functions that frontend/device/ builds on the builtins.
#include "frontend/passes.h"
#include "ir/builtins.h"
#include "ir/library.h"

// "ldexpf" for "llvm.ldexp.f32.i32", and for "ldexpf" itself.
static const char *c_name_of(LLVMValueRef function) {
  const char *intrinsic = after_prefix(name_of(function), "llvm.");
  if (!intrinsic) {
    return name_of(function);
  }
  Strings parts = split(intrinsic, '.');
  if (strings_contain(&parts, "f32")) {
    return format("%sf", parts.items[0]);
  }
  return strings_contain(&parts, "f64") ? parts.items[0] : name_of(function);
}

// The builtin that an undefined function stands for, or null.
static const Builtin *maths_builtin_of(LLVMValueRef function) {
  const Builtin *builtin = builtin_of_function(function);
  builtin = builtin ? builtin : builtin_named(c_name_of(function));
  bool matches = builtin && builtin->effect == EFFECT_MATHS &&
                 builtin_type(builtin) == LLVMGlobalGetValueType(function);
  return matches ? builtin : NULL;
}

// Builtins and intrinsics have no addresses, so `apply(sqrtf, x)` needs a function around one.
static LLVMValueRef wrap(LLVMValueRef builtin, const char *name) {
  LLVMValueRef wrapper = add_internal_function(
      LLVMGetGlobalParent(builtin), format("%s.wrapper", name), LLVMGlobalGetValueType(builtin));
  add_attribute(wrapper, "alwaysinline");
  LLVMValueRef *parameters = NEW(LLVMValueRef, LLVMCountParams(wrapper));
  LLVMGetParams(wrapper, parameters);
  LLVMBuilderRef builder = build_at_end(LLVMAppendBasicBlockInContext(llvm_context(), wrapper, ""));
  LLVMBuildRet(builder, build_call(builder, builtin, parameters));
  return wrapper;
}

static void bind_maths(LLVMValueRef function, const Builtin *builtin) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  if (starts_with(name_of(function), "llvm.") && builtin->intrinsic) {
    return;
  }
  if (!starts_with(name_of(function), "llvm.")) {
    rename_value(function, ""); // It may hold the builtin's name.
  }
  LLVMValueRef bound = builtin_declare(module, builtin);
  FOR_EACH_USE (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (direct_callee(call) == function) {
      LLVMSetOperand(call, operand_count(call) - 1, bound);
    }
  }
  if (LLVMGetFirstUse(function)) {
    LLVMReplaceAllUsesWith(function, wrap(bound, builtin->name));
  }
  LLVMDeleteFunction(function);
}

// `__builtin_fmod` becomes an instruction, which GPUs compute inexactly.
static void bind_remainders(LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem &&
        (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)) {
      const Builtin *builtin = builtin_named(kind == LLVMFloatTypeKind ? "fmodf" : "fmod");
      LLVMValueRef operands[] = {LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1)};
      LLVMValueRef callee = builtin_declare(LLVMGetGlobalParent(function), builtin);
      replace_instruction(instruction, build_call(build_before(instruction), callee, operands));
    }
  }
}

static bool may_be_in_library(LLVMValueRef function) {
  return LLVMIsDeclaration(function) && !builtin_of_function(function) &&
         !maths_builtin_of(function) && !starts_with(c_name_of(function), "llvm.");
}

// An intrinsic such as "llvm.frexp" returns a pair, of which C stores one or both through pointers.
static void call_through_pointers(LLVMValueRef call, LLVMValueRef callee) {
  LLVMTypeRef pair = LLVMTypeOf(call);
  unsigned first_stored = 3 - LLVMCountParams(callee);
  LLVMValueRef arguments[3] = {LLVMGetOperand(call, 0)};
  LLVMBuilderRef builder = build_before(first_instruction(function_of(call)));
  LLVMValueRef place = LLVMBuildAlloca(builder, pair, "");
  builder = build_before(call);
  for (unsigned i = first_stored; i < 2; i++) {
    arguments[1 + i - first_stored] = LLVMBuildStructGEP2(builder, pair, place, i, "");
  }
  LLVMValueRef result = build_call(builder, callee, arguments);
  if (first_stored > 0) {
    LLVMBuildStore(builder, result, place);
  }
  replace_instruction(call, LLVMBuildLoad2(builder, pair, place, ""));
}

static bool is_pair_intrinsic(LLVMValueRef function) {
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  return LLVMGetIntrinsicID(function) && LLVMGetTypeKind(result) == LLVMStructTypeKind;
}

// Makes a function that the program has declared the library's, if that has one of its type.
static void bind_to_library(LLVMValueRef function, LLVMModuleRef library) {
  const char *name = format(BUILTIN_PREFIX "%s", c_name_of(function));
  LLVMValueRef definition = LLVMGetNamedFunction(library, name);
  LLVMTypeRef type = definition ? LLVMGlobalGetValueType(definition) : NULL;
  if (!definition || LLVMIsDeclaration(definition) ||
      (type != LLVMGlobalGetValueType(function) && !is_pair_intrinsic(function))) {
    return;
  }
  LLVMValueRef bound = declare_function(LLVMGetGlobalParent(function), name, type);
  if (is_pair_intrinsic(function)) {
    FOR_EACH_USE (use, function) {
      call_through_pointers(LLVMGetUser(use), bound);
    }
  } else {
    LLVMReplaceAllUsesWith(function, bound);
  }
  LLVMDeleteFunction(function);
}

static void link_language_library(LLVMModuleRef module) {
  Values undefined = {0};
  FOR_EACH_FUNCTION (function, module) {
    if (may_be_in_library(function)) {
      PUSH(undefined, function);
    }
  }
  LLVMModuleRef library = undefined.count > 0 ? library_open(library_path("language")) : NULL;
  if (library) {
    FOR_EACH (function, undefined) {
      bind_to_library(*function, library);
    }
    library_link(module, library);
  }
}

void bind_builtins(Unit *unit) {
  link_language_library(unit->module);
  Values functions = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    PUSH(functions, function);
  }
  FOR_EACH (function, functions) {
    if (!LLVMIsDeclaration(*function)) {
      bind_remainders(*function);
    } else if (maths_builtin_of(*function)) {
      bind_maths(*function, maths_builtin_of(*function));
    } else if (builtin_of_function(*function)) {
      builtin_describe(*function, builtin_of_function(*function));
    }
  }
}
