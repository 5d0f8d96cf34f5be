// Calls gpucc's own maths for what has no short expansion. The front end does so for plain floats
// and doubles, which leaves what was a vector or a 16-bit float, and what the optimiser has made.
#include "ir/basic/passes.h"
#include "ir/builtins.h"
#include "ir/library.h"

typedef struct {
  const char *intrinsic; // or "" for frem
  const char *function, *library;
} Routine;

static const Routine ROUTINES[] = {
    {"", "fmod", "elementary"},
    {"ldexp", "ldexp", "language"},
};

static bool is_done_by(Value instruction, const Routine *routine) {
  return *routine->intrinsic ? equal(intrinsic_of(instruction), routine->intrinsic)
                             : LLVMGetInstructionOpcode(instruction) == LLVMFRem;
}

static Value declare_routine(Unit *unit, const Routine *routine, Values arguments) {
  LLVMTypeRef types[] = {LLVMTypeOf(arguments.items[0]), LLVMTypeOf(arguments.items[1])};
  const char *name =
      format(BUILTIN_PREFIX "%s%s", routine->function, types[0] == float_type() ? "f" : "");
  // The optimiser may have fitted an earlier copy to its callers.
  Value earlier = LLVMGetNamedFunction(unit->module, name);
  if (earlier && !LLVMIsDeclaration(earlier)) {
    rename_value(earlier, format("%s.earlier", name));
  }
  return declare_function(unit->module, name,
                          LLVMFunctionType(types[0], types, LENGTH(types), false));
}

static void call_routine(Unit *unit, const Routine *routine) {
  bool is_called = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      if (is_done_by(instruction, routine)) {
        Values arguments = inputs_of(instruction);
        Value callee = declare_routine(unit, routine, arguments);
        replace_instruction(instruction,
                            build_call(build_before(instruction), callee, arguments.items));
        is_called = true;
      }
    }
  }
  LLVMModuleRef library = is_called ? library_open(library_path(routine->library)) : NULL;
  if (library) {
    library_link(unit->module, library);
  }
}

void call_library(Unit *unit) {
  for (size_t i = 0; i < LENGTH(ROUTINES); i++) {
    call_routine(unit, &ROUTINES[i]);
  }
}
