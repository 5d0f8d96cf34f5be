// Joins the files of one command into one module. The rules are a C linker's, except that a header
// may define what it declares, as CUDA programs' headers often do. All that LLVM's linker would
// refuse, or take in silence, is checked first, while each file's source places are at hand.
#include "frontend/link.h"

#include "frontend/agreement.h"
#include "ir/call_chain.h"
#include "ir/portable.h"
#include "support/file.h"

#include <llvm-c/Linker.h>

// A function or variable, as one file has it.
typedef struct {
  const ClangOutput *file;
  LLVMValueRef value; // null if there is none
} Symbol;

static bool is_definition(LLVMValueRef value) {
  return value && !LLVMIsDeclaration(value) && LLVMGetLinkage(value) == LLVMExternalLinkage;
}

static const Definition *describe(Symbol symbol) {
  static const Definition UNKNOWN = {0};
  FOR_EACH (definition, symbol.file->definitions) {
    if (equal(definition->symbol, name_of(symbol.value))) {
      return definition;
    }
  }
  return &UNKNOWN;
}

// The one that other files get: the first, but an inline one only if there is no other.
static Symbol chosen_definition(const ParsedFiles *files, const char *name) {
  Symbol chosen = {0};
  FOR_EACH (file, *files) {
    Symbol symbol = {file, find_global(file->module, name)};
    if (is_definition(symbol.value) &&
        (!chosen.value || (describe(chosen)->is_inline && !describe(symbol)->is_inline))) {
      chosen = symbol;
    }
  }
  return chosen;
}

static const char *spelling_of(LLVMValueRef value) {
  const char *shared = after_prefix(name_of(value), SHARED_SYMBOL_PREFIX);
  return shared ? shared : name_of(value);
}

static bool is_same_place(Location left, Location right) {
  return left.file && right.file && left.line == right.line && left.column == right.column &&
         is_same_file(left.file, right.file);
}

static void check_declaration(Symbol declared, Symbol defined) {
  if (!types_agree(declared.value, defined.value)) {
    LLVMValueRef use = first_use_of(declared.value, NULL);
    report_error(use ? location_of(use) : describe(declared)->location,
                 "'%s' has another type here than where it is defined",
                 spelling_of(declared.value));
    report_note(describe(defined)->location, "it is defined as '%s'", describe(defined)->type);
  }
}

static bool is_used_in_any(const ParsedFiles *files, const char *name) {
  FOR_EACH (file, *files) {
    LLVMValueRef value = find_global(file->module, name);
    if (value && LLVMGetFirstUse(value)) {
      return true;
    }
  }
  return false;
}

// Each file's macros may have made something else of a header's definition.
static void merge_repeated_variable(Symbol other, Symbol chosen) {
  if (types_agree(other.value, chosen.value) &&
      has_same_value(LLVMGetInitializer(other.value), LLVMGetInitializer(chosen.value))) {
    LLVMSetLinkage(other.value, LLVMAvailableExternallyLinkage);
  } else if (LLVMIsGlobalConstant(other.value)) {
    LLVMSetLinkage(other.value, LLVMInternalLinkage);
  } else {
    report_error(describe(other)->location,
                 "the files that include this give '%s' different types or initial values; make "
                 "it 'static', or define it in one file",
                 spelling_of(other.value));
  }
}

// A file keeps its own copy of a header's function, for the same reason.
static void settle_duplicate(const ParsedFiles *files, Symbol other, Symbol chosen) {
  const Definition *definition = describe(other);
  bool is_repeated = is_same_place(definition->location, describe(chosen)->location);
  if (is_repeated && LLVMIsAGlobalVariable(other.value) && LLVMIsAGlobalVariable(chosen.value)) {
    merge_repeated_variable(other, chosen);
  } else if (is_repeated || definition->is_inline || !is_used_in_any(files, name_of(other.value))) {
    LLVMSetLinkage(other.value, LLVMInternalLinkage);
  } else {
    report_error(definition->location, "'%s' is defined in two files; make one of them 'static'",
                 spelling_of(other.value));
    report_note(describe(chosen)->location, "the other definition is here");
  }
}

static void resolve(const ParsedFiles *files, Symbol symbol) {
  const char *name = name_of(symbol.value);
  bool is_declaration = LLVMIsDeclaration(symbol.value);
  if (is_declaration && starts_with(name, SHARED_SYMBOL_PREFIX) && stated_size(symbol.value) == 0) {
    // This is dynamic shared memory, whatever another file has of that name.
    rename_value(symbol.value, format("%s.dynamic.%td", name, symbol.file - files->items));
    return;
  }
  Symbol chosen = chosen_definition(files, name);
  if (!chosen.value || chosen.value == symbol.value) {
    return;
  }
  if (is_declaration) {
    check_declaration(symbol, chosen);
  } else if (is_definition(symbol.value)) {
    settle_duplicate(files, symbol, chosen);
  }
}

// A kernel's name is its launcher's, so even `static` ones must differ.
static bool check_kernel_names(const ParsedFiles *files) {
  FOR_EACH (file, *files) {
    FOR_EACH (kernel, file->interface.kernels) {
      for (const ClangOutput *other = files->items; other < file; other++) {
        LLVMValueRef function = LLVMGetNamedFunction(other->module, kernel->name);
        if (function && is_kernel(function)) {
          report_error(kernel->location, "kernel '%s' is defined in two files", kernel->name);
          report_note(signature_find(&other->interface.kernels, kernel->name)->location,
                      "the other definition is here");
          break;
        }
      }
      LLVMSetLinkage(LLVMGetNamedFunction(file->module, kernel->name), LLVMExternalLinkage);
    }
  }
  return error_count() == 0;
}

static bool resolve_symbols(const ParsedFiles *files) {
  if (!check_kernel_names(files)) {
    return false;
  }
  FOR_EACH (file, *files) {
    FOR_EACH_FUNCTION (function, file->module) {
      resolve(files, (Symbol){file, function});
    }
    FOR_EACH_GLOBAL (global, file->module) {
      resolve(files, (Symbol){file, global});
    }
  }
  return error_count() == 0;
}

static bool is_in_other_file(const ParsedFiles *files, const ClangOutput *own, const char *name) {
  FOR_EACH (file, *files) {
    FOR_EACH (variable, file->interface.variables) {
      if (file != own && equal(variable->name, name)) {
        return true;
      }
    }
  }
  return false;
}

static void gather_variables(const ParsedFiles *files, const ClangOutput *file, Variables *all) {
  FOR_EACH (variable, file->interface.variables) {
    LLVMValueRef global = LLVMGetNamedGlobal(file->module, variable->name);
    if (!global || LLVMIsDeclaration(global) ||
        LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage) {
      continue;
    }
    // The linker would give it another name where two meet.
    if (files->count > 1 && LLVMGetLinkage(global) == LLVMInternalLinkage) {
      variable->is_ambiguous = is_in_other_file(files, file, variable->name);
      rename_value(global, format("file%td.%s", file - files->items, variable->name));
    }
    variable->symbol = format("%s", name_of(global));
    variable->input = (size_t)(file - files->items);
    PUSH(*all, *variable);
  }
}

LLVMModuleRef link_files(const ParsedFiles *files, Interface *interface) {
  if (files->count > 1 && !resolve_symbols(files)) {
    return NULL;
  }
  FOR_EACH (file, *files) {
    FOR_EACH (kernel, file->interface.kernels) {
      kernel->input = (size_t)(file - files->items);
      PUSH(interface->kernels, *kernel);
    }
    gather_variables(files, file, &interface->variables);
  }
  LLVMModuleRef linked = files->items[0].module;
  for (size_t i = 1; i < files->count; i++) {
    if (LLVMLinkModules2(linked, files->items[i].module)) {
      return NULL; // The context has reported why.
    }
  }
  return linked;
}
