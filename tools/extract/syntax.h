// Clang's syntax tree, with each node's parent and tokens at hand.
#ifndef TOOLS_EXTRACT_SYNTAX_H
#define TOOLS_EXTRACT_SYNTAX_H

#include "tools/extract/pieces.h"

struct Node {
  CXCursor cursor;
  enum CXCursorKind kind;
  CXType type;
  CXCursor target; // the declaration that it refers to, or is
  Piece *piece;
  Node *parent; // null at file scope
  Nodes children;

  // Any of these may be null. They differ as spelled_at and written_at do.
  Token *spelled, *written;
  Range range;
};

// Fills in piece->nodes. It leaves out the insides of what is_dropped_member accepts.
void build_syntax(Piece *piece, const Tokens *tokens);

// Whether a struct's member takes no part in its layout, and has no place in C.
bool is_dropped_member(const Node *node);

bool is_inside_macro(const Node *node);

// The expression inside any parentheses and implicit conversions, and the node outside them.
const Node *inner(const Node *node);
const Node *outer(const Node *node);

// Of a variable, a parameter or a field; or null.
const Node *initializer_of(const Node *declaration);

// Whether a piece declares a parameter or a local of this name.
bool has_local(const Piece *piece, const Word *name);

#endif
