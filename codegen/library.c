// Gives a back end its libraries of device code.
#include "ir/library.h"

#include "codegen/machine.h"
#include "ir/builtins.h"

void link_library_file(Unit *unit, const char *path) {
  LLVMModuleRef library = library_open(path);
  if (library) {
    library_link(unit->module, library);
  }
}

void link_library(Unit *unit, const char *name) {
  link_library_file(unit, library_path(name));
}

// Reading a library's declarations takes time too, and most kernels call no maths.
void link_maths_library(Unit *unit, const char *name) {
  FOR_EACH_FUNCTION (function, unit->module) {
    const Builtin *builtin = LLVMIsDeclaration(function) ? builtin_of_function(function) : NULL;
    if (builtin && (builtin->effect == EFFECT_MATHS || builtin->effect == EFFECT_PURE)) {
      link_library(unit, name);
      return;
    }
  }
}

void link_portable_maths(Build *build) {
  build->maths = "libclc";
  link_maths_library(&build->unit, "special");
  link_maths_library(&build->unit, "elementary");
}
