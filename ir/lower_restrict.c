// Turns `restrict` parameters into alias scopes.
//
// LLVM's `noalias` says that nothing else touches the memory while the function runs, so it would
// move accesses across a barrier, and delete stores that other threads read. Scopes say only that
// two accesses differ. Barriers and fences get none, so they still order everything.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/passes.h"
#include "ir/pointers.h"
#include "support/map.h"

typedef struct {
  LLVMValueRef parameter;
  LLVMMetadataRef scope;
  bool is_only_read;
} Restricted;

typedef ARRAY(Restricted) RestrictedList;

static RestrictedList take_restricted(LLVMValueRef function) {
  RestrictedList list = {0};
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    if (remove_parameter_attribute(function, i, RESTRICT_ATTRIBUTE)) {
      LLVMValueRef parameter = LLVMGetParam(function, i);
      PUSH(list, (Restricted){parameter, NULL, is_only_read(parameter)});
    }
  }
  LLVMMetadataRef *scopes = NEW(LLVMMetadataRef, list.count);
  llvm_create_alias_scopes(llvm_context(), scopes, list.count);
  FOR_EACH (restricted, list) {
    restricted->scope = *scopes++;
  }
  return list;
}

// A pointer from anywhere else, such as memory, may be a copy of a restricted one.
static bool is_traceable(LLVMValueRef origin) {
  return LLVMIsAArgument(origin) || LLVMIsAAllocaInst(origin) || LLVMIsAGlobalVariable(origin);
}

// The origins of all that an instruction accesses, or none if some are unknown.
static Values accessed_origins(LLVMValueRef instruction) {
  LLVMValueRef addresses[2] = {accessed_address(instruction), NULL};
  if (LLVMIsAMemIntrinsic(instruction)) {
    addresses[0] = LLVMGetOperand(instruction, 0);
    addresses[1] = LLVMIsAMemSetInst(instruction) ? NULL : LLVMGetOperand(instruction, 1);
  }
  Values all = {0};
  for (size_t i = 0; i < LENGTH(addresses) && addresses[i]; i++) {
    if (!all_origins_are(addresses[i], is_traceable)) {
      return (Values){0};
    }
    Origins origins = origins_of(addresses[i]);
    FOR_EACH (origin, origins) {
      PUSH(all, *origin);
    }
  }
  return all;
}

static size_t count_of(const Values *values, LLVMValueRef wanted) {
  size_t count = 0;
  FOR_EACH (value, *values) {
    count += *value == wanted;
  }
  return count;
}

static void add_scopes(LLVMValueRef access, const RestrictedList *list, bool has_constant_inputs) {
  Values origins = accessed_origins(access);
  // Programs use volatile and atomic accesses to order others, whatever they point to.
  if (origins.count == 0 || llvm_is_volatile(access) || llvm_is_atomic(access)) {
    return;
  }
  size_t restricted_origins = 0;
  size_t constant_origins = 0;
  FOR_EACH (restricted, *list) {
    size_t count = count_of(&origins, restricted->parameter);
    restricted_origins += count;
    constant_origins += restricted->is_only_read ? count : 0;
  }
  FOR_EACH (restricted, *list) {
    if (count_of(&origins, restricted->parameter) == 0) {
      llvm_add_scopes(access, metadata_kind("noalias"), &restricted->scope, 1);
    } else if (restricted_origins == origins.count) {
      llvm_add_scopes(access, metadata_kind("alias.scope"), &restricted->scope, 1);
    }
  }
  if (has_constant_inputs && LLVMIsALoadInst(access) && constant_origins == origins.count) {
    LLVMSetMetadata(access, metadata_kind("invariant.load"), metadata_list(NULL, 0));
  }
}

// The promise holds for one call. Once a function is inlined into a loop, LLVM also applies its
// scopes from one iteration to the next, even across `noalias.scope.decl`, and so carries a stale
// value round `step(a, b); swap(a, b);`. A function whose address is taken may end up anywhere.
static bool may_be_called_in_loop(LLVMValueRef function, Map *seen) {
  if (!map_add(seen, function)) {
    return false;
  }
  FOR_EACH_USE (use, function) {
    LLVMValueRef call = LLVMGetUser(use);
    if (direct_callee(call) != function || is_in_loop(call) ||
        may_be_called_in_loop(function_of(call), seen)) {
      return true;
    }
  }
  return false;
}

static bool orders_memory(LLVMValueRef instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  if (builtin) {
    return builtin->effect == EFFECT_BARRIER || builtin->effect == EFFECT_FENCE;
  }
  if (is_inline_assembly(instruction)) {
    return LLVMGetInlineAsmHasSideEffects(LLVMGetCalledValue(instruction));
  }
  return llvm_is_atomic(instruction) && !llvm_is_relaxed(instruction);
}

// What a thread only reads through a restricted pointer, it does not write through another. Where
// nothing orders one thread after another, no other thread may write it either: that would be a
// race. So the memory is constant during the launch.
static bool threads_are_unordered(LLVMValueRef kernel) {
  Reach reach = reach_of(kernel);
  FOR_EACH (function, reach.functions) {
    FOR_EACH_INSTRUCTION (instruction, *function) {
      if (orders_memory(instruction)) {
        return false;
      }
    }
  }
  return true;
}

static void lower_restrict(const Unit *unit, bool in_kernels) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (LLVMIsDeclaration(function) || is_kernel(function) != in_kernels) {
      continue;
    }
    RestrictedList list = take_restricted(function);
    Map seen = {0};
    if (list.count == 0 || may_be_called_in_loop(function, &seen)) {
      continue;
    }
    bool has_constant_inputs = in_kernels && threads_are_unordered(function);
    FOR_EACH_INSTRUCTION (instruction, function) {
      add_scopes(instruction, &list, has_constant_inputs);
    }
  }
}

void lower_restrict_in_functions(Unit *unit) {
  lower_restrict(unit, false);
}

void lower_restrict_in_kernels(Unit *unit) {
  lower_restrict(unit, true);
}
