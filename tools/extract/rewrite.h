// The rewrites from C++ to C. One that takes a piece goes by its tokens, and so also works in
// macros and in branches that are not taken. One that takes a node needs types. Where a rewrite
// cannot do its work it adds an obstacle, unless the result is sure not to compile.
#ifndef TOOLS_EXTRACT_REWRITE_H
#define TOOLS_EXTRACT_REWRITE_H

#include "tools/extract/program.h"

// ---- names.c ----

bool is_operator(CXCursor function);

// The name that a declaration has in C, with its one scope and no overloading.
const char *c_name(CXCursor declaration);
const char *c_type(CXType type);

// With a space after it. A tag needs none if a typedef has its name.
const char *tag_keyword(CXCursor tag);
bool has_typedef(CXCursor tag);

// Whether a function keeps its name by means of Clang's attribute.
bool is_overloadable(CXCursor function);

// ---- rewrite_*.c ----

void rewrite_casts(Piece *piece);

// Gives the constructor's arguments in these brackets the default values of 1.
void complete_dim3(Token *opening);

void rewrite_name(const Node *node);
void rewrite_skipped_names(Piece *piece);

void rewrite_reference(const Node *node);

// Makes an expression, spelled at `range`, give the pointer that stands for a reference.
void bind_reference(const Node *value, Range range, CXType reference);

void rewrite_call(const Program *program, const Node *node);
void remove_default_argument(Program *program, const Node *node);

void drop_member(const Node *node);
void rewrite_declaration(const Node *node);

void rewrite_value(Program *program, const Node *node);

void rewrite_library(Piece *piece);

// For the name after `std::`.
bool has_spelling_in_c(const Token *name);

// The definition of a macro that rewrite_library uses, or null.
const char *library_macro(const char *name);

void rewrite_keywords(Piece *piece);

#endif
