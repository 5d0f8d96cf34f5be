// Copies the syntax tree out of libclang, which can only walk it downwards.
#include "tools/extract/syntax.h"

enum { MAX_DEPTH = 10000 };

static Node *build_node(CXCursor cursor, Node *parent, Piece *piece, const Tokens *tokens,
                        unsigned depth) {
  CXSourceLocation location = clang_getCursorLocation(cursor);
  Node *node = NEW(Node, 1);
  *node = (Node){.cursor = cursor,
                 .kind = cursor.kind,
                 .type = clang_getCursorType(cursor),
                 .target = clang_getCursorReferenced(cursor),
                 .piece = piece,
                 .parent = parent,
                 .spelled = spelled_at(tokens, location),
                 .written = written_at(tokens, location),
                 .range = written_range(tokens, cursor)};
  if (node->spelled) {
    node->spelled->is_resolved |= clang_isDeclaration(node->target.kind);
  }
  if (depth == MAX_DEPTH) {
    add_obstacle(piece, NULL, "an expression here is nested too deeply to convert");
  } else if (!is_dropped_member(node)) {
    Cursors children = children_of(cursor);
    FOR_EACH (child, children) {
      Node *built = build_node(*child, node, piece, tokens, depth + 1);
      PUSH(node->children, built);
    }
  }
  PUSH(piece->nodes, node);
  return node;
}

void build_syntax(Piece *piece, const Tokens *tokens) {
  FOR_EACH (declaration, piece->declarations) {
    build_node(*declaration, NULL, piece, tokens, 0);
  }
}

bool is_dropped_member(const Node *node) {
  switch (node->kind) {
  case CXCursor_CXXMethod:
  case CXCursor_Constructor:
  case CXCursor_Destructor:
  case CXCursor_ConversionFunction:
  case CXCursor_FunctionTemplate:
  case CXCursor_FriendDecl:
  case CXCursor_CXXAccessSpecifier:
  case CXCursor_VarDecl:
    return node->parent && is_record(node->parent->cursor);
  default:
    return false;
  }
}

bool is_inside_macro(const Node *node) {
  return !node->spelled || node->spelled != node->written;
}

static bool is_transparent(const Node *node) {
  return (node->kind == CXCursor_UnexposedExpr || node->kind == CXCursor_ParenExpr) &&
         node->children.count == 1;
}

const Node *inner(const Node *node) {
  while (is_transparent(node)) {
    node = node->children.items[0];
  }
  return node;
}

const Node *outer(const Node *node) {
  while (node->parent && is_transparent(node->parent)) {
    node = node->parent;
  }
  return node->parent ? node->parent : node;
}

const Node *initializer_of(const Node *declaration) {
  if (declaration->children.count == 0) {
    return NULL;
  }
  const Node *last = declaration->children.items[declaration->children.count - 1];
  if (!clang_isExpression(last->kind)) {
    return NULL;
  }
  // The last expression may also be an array's size or a bit-field's width.
  if (declaration->kind == CXCursor_VarDecl) {
    return clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration->cursor)) ? NULL
                                                                                        : last;
  }
  const Token *first = last->range.first;
  return first && (is(first->previous, "=") || IS_ANY(first, "=", "{")) ? last : NULL;
}

bool has_local(const Piece *piece, const Word *name) {
  FOR_EACH (declaration, name->reached) {
    if (declaration->piece == piece && is_local(declaration->cursor)) {
      return true;
    }
  }
  return false;
}
