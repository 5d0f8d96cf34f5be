// The language calls "gpucc.sinf". A program that declares `sinf` itself calls that, and
// `__builtin_sinf` becomes "llvm.sin.f32". This pass makes them all one. It also links the
// functions that frontend/device/ builds on the builtins.
#include "frontend/passes.h"
#include "ir/builtins.h"
#include "ir/library.h"

// The builtin that an undefined function stands for, or null.
static const Builtin *maths_builtin_of(LLVMValueRef function) {
  const char *name = name_of(function);
  const char *intrinsic = after_prefix(name, "llvm.");
  if (intrinsic && (ends_with(name, ".f32") || ends_with(name, ".f64"))) {
    name = format("%s%s", split(intrinsic, '.').items[0], ends_with(name, ".f32") ? "f" : "");
  }
  const Builtin *builtin = builtin_of_function(function);
  builtin = builtin ? builtin : builtin_named(name);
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
         !maths_builtin_of(function) && !starts_with(name_of(function), "llvm.");
}

// Makes a function that the program has declared the library's, if that has one of its type.
static void bind_to_library(LLVMValueRef function, LLVMModuleRef library) {
  const char *name = format(BUILTIN_PREFIX "%s", name_of(function));
  LLVMValueRef definition = LLVMGetNamedFunction(library, name);
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  if (definition && !LLVMIsDeclaration(definition) && LLVMGlobalGetValueType(definition) == type) {
    LLVMReplaceAllUsesWith(function, declare_function(LLVMGetGlobalParent(function), name, type));
    LLVMDeleteFunction(function);
  }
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
