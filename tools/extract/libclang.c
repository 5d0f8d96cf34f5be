// Runs libclang, with no CUDA toolkit and none of the host's headers.
#include "tools/extract/libclang.h"

#include "support/diagnostic.h"
#include "support/file.h"

#include <string.h>

#define PRELUDE "lib/gpucc/prelude.hpp"
#define PREFACE "lib/gpucc/preface.hpp"

static const char *const OWN_DIRECTORIES[] = {"include/gpucc/device/libc", "lib/gpucc/include",
                                              "include/gpucc/device/cuda", "include"};

static const char *preface_of(const Parse *parse) {
  Text text = {0};
  FOR_EACH (name, parse->hidden_names) {
    text_print(&text, "#define %s gpucc_hidden_%s\n", *name, *name);
  }
  text_print(&text, "#include \"%s\"\n", path_name(PRELUDE));
  FOR_EACH (name, parse->hidden_names) {
    text_print(&text, "#undef %s\n", *name);
  }
  text_print(&text, "%s", parse->preface ? parse->preface : "");
  return text.bytes;
}

static Strings arguments_of(const Parse *parse) {
  Strings arguments = {0};
  PUSH_STRINGS(arguments, "-xcuda", "--cuda-device-only", "--cuda-gpu-arch=sm_80", "-nocudainc",
               "-nocudalib", "--cuda-path=/dev/null", "-std=gnu++20", "-D__GPUCC__");
  // nvcc lets much pass that Clang calls an error by default, such as narrowing in braces.
  PUSH_STRINGS(arguments, "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking", "-Xclang",
               "-disable-pragma-debug-crash");
  PUSH_STRINGS(arguments, "-nostdinc", "-ffreestanding", "-include", installed_path(PREFACE));
  for (size_t i = 0; i < LENGTH(OWN_DIRECTORIES); i++) {
    PUSH_STRINGS(arguments, "-I", installed_path(OWN_DIRECTORIES[i]));
  }
  FOR_EACH (directory, parse->include_directories) {
    // A toolkit's headers would be taken for the program's own.
    if (!is_regular_file(format("%s/crt/host_defines.h", *directory))) {
      PUSH_STRINGS(arguments, "-I", *directory);
    }
  }
  return arguments;
}

CXTranslationUnit parse_cuda(const Parse *parse) {
  if (!is_regular_file(installed_path(PRELUDE))) {
    report_error(NOWHERE, "the installation lacks '%s'", installed_path(PRELUDE));
    return NULL;
  }
  static CXIndex index;
  index = index ? index : clang_createIndex(0, 0);
  const char *preface = preface_of(parse);
  struct CXUnsavedFile files[] = {
      {parse->path, text_string(parse->contents), parse->contents->size},
      {installed_path(PREFACE), preface, strlen(preface)},
  };
  unsigned flags = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord |
                   (parse->skips_bodies ? CXTranslationUnit_SkipFunctionBodies : 0);
  Strings arguments = arguments_of(parse);
  CXTranslationUnit unit = NULL;
  if (clang_parseTranslationUnit2(index, parse->path, arguments.items, (int)arguments.count, files,
                                  LENGTH(files), flags, &unit) != CXError_Success) {
    report_error(NOWHERE, "Clang could not parse '%s'", path_name(parse->path));
    return NULL;
  }
  return unit;
}

ParseErrors errors_of(CXTranslationUnit unit) {
  ParseErrors errors = {0};
  CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit);
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
    CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      PUSH(errors, (ParseError){clang_getDiagnosticLocation(diagnostic),
                                take_string(clang_getDiagnosticSpelling(diagnostic))});
    }
  }
  return errors;
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData cursors) {
  (void)parent;
  PUSH(*(Cursors *)cursors, cursor);
  return CXChildVisit_Continue;
}

Cursors children_of(CXCursor cursor) {
  Cursors children = {0};
  clang_visitChildren(cursor, collect, &children);
  return children;
}

bool has_child(CXCursor cursor, enum CXCursorKind kind) {
  Cursors children = children_of(cursor);
  FOR_EACH (child, children) {
    if (child->kind == kind) {
      return true;
    }
  }
  return false;
}

const char *take_string(CXString string) {
  const char *bytes = clang_getCString(string);
  const char *copy = bytes ? copy_string(bytes, strlen(bytes)) : "";
  clang_disposeString(string);
  return copy;
}

const char *name_of(CXCursor cursor) {
  return take_string(clang_getCursorSpelling(cursor));
}

bool is_same_entity(CXCursor left, CXCursor right) {
  return clang_equalCursors(clang_getCanonicalCursor(left), clang_getCanonicalCursor(right));
}

bool is_own(CXCursor declaration) {
  CXFile file = NULL;
  clang_getExpansionLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
  return file && !clang_Location_isInSystemHeader(clang_getCursorLocation(declaration));
}

bool is_local(CXCursor declaration) {
  CXCursor scope = clang_getCursorSemanticParent(declaration);
  while (is_tag(scope)) {
    scope = clang_getCursorSemanticParent(scope);
  }
  return declaration.kind == CXCursor_ParmDecl || scope.kind == CXCursor_FunctionDecl;
}

bool is_record(CXCursor declaration) {
  return declaration.kind == CXCursor_StructDecl || declaration.kind == CXCursor_ClassDecl ||
         declaration.kind == CXCursor_UnionDecl;
}

bool is_tag(CXCursor declaration) {
  return is_record(declaration) || declaration.kind == CXCursor_EnumDecl;
}

bool is_kernel(CXCursor declaration) {
  return has_child(declaration, CXCursor_CUDAGlobalAttr);
}

enum CXTypeKind kind_of(CXType type) {
  return clang_getCanonicalType(type).kind;
}

bool is_reference(CXType type) {
  return kind_of(type) == CXType_LValueReference || kind_of(type) == CXType_RValueReference;
}
