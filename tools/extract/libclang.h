// Parsing CUDA with libclang, and conveniences on its API.
#ifndef TOOLS_EXTRACT_LIBCLANG_H
#define TOOLS_EXTRACT_LIBCLANG_H

#include "support/text.h"

#include <clang-c/Index.h>

typedef struct {
  const char *path;
  const Text *contents;
  const char *preface; // source text to read first, or null
  Strings include_directories;
  Strings hidden_names; // those of the language that the prelude is not to declare
  bool skips_bodies;
} Parse;

// Goes on past missing headers and any number of errors. Gives null after reporting that Clang gave
// up.
CXTranslationUnit parse_cuda(const Parse *parse);

typedef struct {
  CXSourceLocation location;
  const char *message;
} ParseError;

typedef ARRAY(ParseError) ParseErrors;

ParseErrors errors_of(CXTranslationUnit unit);

typedef ARRAY(CXCursor) Cursors;

Cursors children_of(CXCursor cursor);
bool has_child(CXCursor cursor, enum CXCursorKind kind);

// Moves a string of libclang's to the arena.
const char *take_string(CXString string);

const char *name_of(CXCursor cursor);

// Whether both declare one thing.
bool is_same_entity(CXCursor left, CXCursor right);

// Whether a declaration is the program's, and not the prelude's.
bool is_own(CXCursor declaration);

bool is_local(CXCursor declaration);
bool is_record(CXCursor declaration);
bool is_tag(CXCursor declaration);
bool is_kernel(CXCursor declaration);

// What a type is, behind any typedef.
enum CXTypeKind kind_of(CXType type);
bool is_reference(CXType type);

#endif
