// Joins the files of one command into one module. The rules are a C linker's, except that a header
// may define what it declares, as CUDA programs' headers often do. All that LLVM's linker would
// refuse, or take in silence, is checked first, while each file's source places are at hand.
#include "frontend/link.h"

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

static Symbol first_definition(const ParsedFiles *files, const char *name) {
  FOR_EACH (file, *files) {
    if (is_definition(find_global(file->module, name))) {
      return (Symbol){file, find_global(file->module, name)};
    }
  }
  return (Symbol){0};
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

static const char *spelling_of(LLVMValueRef value) {
  const char *shared = after_prefix(name_of(value), SHARED_SYMBOL_PREFIX);
  return shared ? shared : name_of(value);
}

static bool is_same_place(Location left, Location right) {
  return left.file && right.file && left.line == right.line && left.column == right.column &&
         is_same_file(left.file, right.file);
}

// Each parse has its own copy of a struct's type.
static bool has_same_shape(LLVMTypeRef left, LLVMTypeRef right) {
  if (left == right || !left || !right) {
    return left == right;
  }
  LLVMTypeKind kind = LLVMGetTypeKind(left);
  unsigned count = LLVMGetNumContainedTypes(left);
  if (kind != LLVMGetTypeKind(right) || count != LLVMGetNumContainedTypes(right) ||
      (kind != LLVMStructTypeKind && kind != LLVMFunctionTypeKind &&
       (kind != LLVMArrayTypeKind || LLVMGetArrayLength2(left) != LLVMGetArrayLength2(right)))) {
    return false;
  }
  LLVMTypeRef *parts = NEW(LLVMTypeRef, (size_t)2 * count);
  LLVMGetSubtypes(left, parts);
  LLVMGetSubtypes(right, parts + count);
  for (unsigned i = 0; i < count; i++) {
    if (!has_same_shape(parts[i], parts[count + i])) {
      return false;
    }
  }
  return true;
}

static bool functions_agree(LLVMValueRef declared, LLVMValueRef defined) {
  LLVMTypeRef type = LLVMGlobalGetValueType(declared);
  // Before C23, `int f();` says nothing of the parameters. The calls are checked later.
  if (LLVMIsFunctionVarArg(type) && LLVMCountParams(declared) == 0) {
    return true;
  }
  bool agree = has_same_shape(type, LLVMGlobalGetValueType(defined));
  for (unsigned i = 0; agree && i < LLVMCountParams(declared); i++) {
    agree = has_same_shape(by_value_type(declared, i), by_value_type(defined, i));
  }
  return agree;
}

// It is 0 for an array without a length, or a struct without members.
static uint64_t stated_size(LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  return LLVMTypeIsSized(type) ? size_of(variable, type) : 0;
}

// Clang gives a variable the type of its initial value, so only the sizes can be compared. A
// flexible array member makes the definition larger.
static bool types_agree(LLVMValueRef declared, LLVMValueRef defined) {
  if (LLVMGetValueKind(declared) != LLVMGetValueKind(defined)) {
    return false;
  }
  if (LLVMIsAFunction(declared)) {
    return functions_agree(declared, defined);
  }
  uint64_t size = stated_size(declared);
  return size == 0 || size == stated_size(defined) ||
         (size < stated_size(defined) && is_struct(LLVMGlobalGetValueType(declared)));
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

// A file keeps its own copy of a function, whose body may depend on that file's macros. Of a
// variable there is only one.
static void settle_duplicate(const ParsedFiles *files, Symbol second, Symbol first) {
  const Definition *later = describe(second);
  const Definition *earlier = describe(first);
  bool is_repeated = is_same_place(later->location, earlier->location);
  if (is_repeated && !LLVMIsAFunction(second.value)) {
    check_declaration(second, first);
    LLVMSetLinkage(second.value, LLVMAvailableExternallyLinkage);
  } else if (is_repeated || later->is_inline || !is_used_in_any(files, name_of(second.value))) {
    LLVMSetLinkage(second.value, LLVMInternalLinkage);
  } else if (earlier->is_inline) {
    LLVMSetLinkage(first.value, LLVMInternalLinkage);
  } else {
    report_error(later->location, "'%s' is defined in two files; make one of them 'static'",
                 spelling_of(second.value));
    report_note(earlier->location, "the other definition is here");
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
  Symbol first = first_definition(files, name);
  if (!first.value || first.value == symbol.value) {
    return;
  }
  if (is_declaration) {
    check_declaration(symbol, first);
  } else if (is_definition(symbol.value)) {
    settle_duplicate(files, symbol, first);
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
