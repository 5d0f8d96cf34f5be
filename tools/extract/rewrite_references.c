// Turns references into pointers: their declarations, and the expressions that they are bound to.
#include "tools/extract/rewrite.h"

static const char REFERENCE[] = "C has no references: make this a pointer";

static bool is_object(const Node *value) {
  enum CXCursorKind target = value->target.kind;
  switch (value->kind) {
  case CXCursor_DeclRefExpr:
    return target == CXCursor_VarDecl || target == CXCursor_ParmDecl;
  case CXCursor_MemberRefExpr: {
    const Node *base = value->children.count > 0 ? inner(value->children.items[0]) : NULL;
    return base && !clang_Cursor_isBitField(value->target) &&
           (kind_of(base->type) != CXType_Record || is_object(base));
  }
  case CXCursor_ArraySubscriptExpr:
    return true;
  case CXCursor_UnaryOperator:
    return clang_getCursorUnaryOperatorKind(value->cursor) == CXUnaryOperator_Deref;
  case CXCursor_CallExpr:
    return target == CXCursor_FunctionDecl &&
           is_reference(clang_getCursorResultType(value->target));
  default:
    return false;
  }
}

static CXType bare(CXType type) {
  return clang_getUnqualifiedType(clang_getCanonicalType(type));
}

// Either of two objects is still an object, which C's conditional operator does not give.
static bool is_choice_of_objects(const Node *value) {
  return value->kind == CXCursor_ConditionalOperator && value->children.count == 3 &&
         !is_inside_macro(value) && is_object(inner(value->children.items[1])) &&
         is_object(inner(value->children.items[2]));
}

void bind_reference(const Node *value, Range range, CXType reference) {
  const Node *core = inner(value);
  CXType type = clang_getNonReferenceType(reference);
  bool is_same_type = clang_equalTypes(bare(core->type), bare(type));
  bool takes_temporaries = kind_of(reference) == CXType_RValueReference ||
                           (clang_isConstQualifiedType(clang_getCanonicalType(type)) &&
                            kind_of(type) != CXType_ConstantArray);
  if (is_choice_of_objects(core) && is_same_type && core->range.first == range.first) {
    bind_reference(core->children.items[1], core->children.items[1]->range, reference);
    bind_reference(core->children.items[2], core->children.items[2]->range, reference);
  } else if (takes_temporaries && !(is_object(core) && is_same_type)) {
    // A struct in braces would initialise its own first member; in an array it is the element.
    wrap(range, "bind", format(kind_of(type) == CXType_Record ? "(%s[]){" : "&(%s){", c_type(type)),
         "}");
  } else if (range.first == range.last && range.first->is_indirect && !range.first->in_directive) {
    range.first->text = range.first->word->spelling;
  } else if (is_object(core) && !range.first->in_directive) {
    wrap(range, "bind", "&", "");
  } else {
    wrap(range, "bind", "&(", ")");
  }
}

static void declare_pointer(const Node *node) {
  Token *token = node->spelled ? start_of_name(node->spelled)->previous : NULL;
  while (token && (starts_with(token->text, "__") || is(token, "inline"))) {
    token = token->previous;
  }
  if (token && IS_ANY(token, "&", "&&")) {
    token->text = "*";
  } else {
    add_obstacle(node->piece, node->written, REFERENCE);
  }
}

static Range expression_from(Token *first) {
  Token *last = first;
  for (Token *token = first; !is_end(token) && !IS_ANY(token, ",", ";", ")");
       token = step_over(token)) {
    last = is_opening(token) ? token->partner : token;
  }
  return (Range){first, last};
}

static void rewrite_variable(const Node *node) {
  if (!is_local(node->cursor) || (node->parent && is_kernel(node->parent->cursor))) {
    add_obstacle(node->piece, node->written, REFERENCE);
    return;
  }
  declare_pointer(node);
  const Node *value = initializer_of(node);
  if (!value || !node->spelled) {
    return;
  }
  // A parameter may have no name, and may inherit its default from an earlier declaration.
  Token *equals = is_identifier(node->spelled) ? node->spelled->next : node->spelled;
  while (is(equals, "[") || (is(equals, ")") && is(equals->next, "["))) {
    equals = step_over(equals);
  }
  if (IS_ANY(equals, "=", "(")) {
    bind_reference(value, expression_from(equals->next), node->type);
  }
}

static void rewrite_return(const Node *node) {
  const Node *function = node;
  while (function->parent) {
    function = function->parent;
  }
  CXType result = clang_getCursorResultType(function->cursor);
  if (is_reference(result) && node->children.count > 0 && node->spelled) {
    bind_reference(node->children.items[0], expression_from(node->spelled->next), result);
  }
}

void rewrite_reference(const Node *node) {
  if (node->kind == CXCursor_ReturnStmt) {
    rewrite_return(node);
  } else if (node->kind == CXCursor_FunctionDecl) {
    if (is_reference(clang_getCursorResultType(node->cursor))) {
      declare_pointer(node);
    }
  } else if (clang_isDeclaration(node->kind) && is_reference(node->type)) {
    if (node->kind == CXCursor_VarDecl || node->kind == CXCursor_ParmDecl) {
      rewrite_variable(node);
    } else {
      add_obstacle(node->piece, node->written, REFERENCE);
    }
  }
}
