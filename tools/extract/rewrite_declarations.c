// Initialisers, `auto`, overloads, and the members of a struct that C has no place for.
#include "tools/extract/rewrite.h"

// The token after a declarator's name, its array sizes and its attributes.
static Token *after_declarator(const Token *name) {
  Token *token = name->next;
  while (IS_ANY(token, "[", "__attribute__", "__align__", "alignas")) {
    token = step_over(is(token, "[") ? token : token->next);
  }
  return token;
}

// What construction would do with a member's default value is an obstacle where it happens.
static void drop_default_value(const Node *field) {
  Token *start = after_declarator(field->spelled);
  if (IS_ANY(start, "=", "{") && field->range.last >= start) {
    remove_range((Range){start, field->range.last});
  }
}

void drop_member(const Node *node) {
  if (is_inside_macro(node) || !node->range.first) {
    return;
  }
  if (node->kind == CXCursor_FieldDecl) {
    drop_default_value(node);
  } else if (is_dropped_member(node)) {
    Range range = node->range;
    if (!IS_ANY(range.last, "}", ":") || is(range.last->next, ";")) {
      range.last = find_next(range.last->next, ";");
    }
    while (range.first[-1].kind == CXToken_Comment && range.first[-1].starts_line) {
      range.first--;
    }
    while (!is_end(range.last) && range.last[1].kind == CXToken_Comment &&
           !range.last[1].starts_line) {
      range.last++;
    }
    remove_range(range);
  }
}

static bool is_dim3(CXType type) {
  CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(type));
  return equal(name_of(declaration), "dim3") && !is_own(declaration);
}

static bool is_copy(const Node *value) {
  return inner(value)->children.count == 1 &&
         kind_of(inner(value)->children.items[0]->type) == CXType_Record;
}

// `T x(a)`, `T x{a}`, and the 1 that a dim3 has for each size that is not given.
static void rewrite_initializer(const Node *variable) {
  const Node *value = initializer_of(variable);
  if (!value || !variable->spelled) {
    return;
  }
  Token *start = after_declarator(variable->spelled);
  Token *opening = is(start, "=") ? start->next : start;
  bool is_direct = IS_ANY(start, "(", "{");
  bool has_sizes = is_dim3(variable->type) && !is_copy(value);
  if (is_dim3(clang_getArrayElementType(clang_getCanonicalType(variable->type)))) {
    add_obstacle(variable->piece, variable->written, "C would not fill these with 1: use uint3");
  } else if (has_sizes && (is_direct || is(opening, "{"))) {
    complete_dim3(opening);
  } else if (has_sizes && !is(start, "=")) {
    wrap((Range){start->previous, start->previous}, "dim3", "", " = {1, 1, 1}");
  }
  if (is_direct) {
    bool is_list =
        has_sizes || items_in(start).count != 1 || inner(value)->kind == CXCursor_InitListExpr;
    start->text = is_list ? "= {" : "= (";
    start->partner->text = is_list ? "}" : ")";
    wrap((Range){start, start}, "space", start->previous->end < start->start ? "" : " ", "");
  }
}

static Token *find_auto(const Node *declaration) {
  Token *token = declaration->spelled;
  while (token && !is_end(token) && !IS_ANY(token, "auto", ";", "(", "{", "}", ",")) {
    token = token->previous;
  }
  return token && is(token, "auto") ? token : NULL;
}

// C's `auto` stays where it finds the same type, and so follows -D. To C a comparison or a
// character is an int.
static void rewrite_auto_variable(const Node *variable) {
  Token *keyword = find_auto(variable);
  enum CXTypeKind kind = kind_of(variable->type);
  if (!keyword || is_reference(variable->type) || is(keyword->next, "*")) {
    return;
  }
  bool is_narrow = kind != CXType_Record && clang_Type_getSizeOf(variable->type) < (int)sizeof(int);
  if (is_narrow || kind == CXType_Enum || is(variable->spelled->next, "{")) {
    keyword->text = c_type(clang_getUnqualifiedType(clang_getCanonicalType(variable->type)));
  }
}

static void rewrite_auto_result(const Node *function) {
  Token *keyword = find_auto(function);
  if (!keyword || !is(function->spelled->next, "(")) {
    return;
  }
  keyword->text = c_type(clang_getNonReferenceType(clang_getCursorResultType(function->cursor)));
  Token *arrow = step_over(function->spelled->next);
  arrow = is(arrow, "noexcept") ? arrow->next : arrow;
  if (is(arrow, "->")) {
    Token *end = arrow;
    while (!is_end(end) && !IS_ANY(end, "{", ";")) {
      end = step_over(end);
    }
    remove_range((Range){arrow, end->previous});
  }
}

static void mark_overload(const Node *function) {
  Token *place = is_inside_macro(function) ? function->spelled : function->range.first;
  if (place && is_overloadable(function->cursor)) {
    wrap((Range){place, place}, "overload", "__attribute__((overloadable)) ", "");
  }
}

// In C only a declaration can have a bare list.
static void rewrite_list(const Node *list) {
  enum CXCursorKind user = outer(list)->kind;
  Token *brace = list->spelled;
  bool is_value =
      user == CXCursor_ReturnStmt || user == CXCursor_CallExpr || user == CXCursor_BinaryOperator;
  if (is_value && brace && IS_ANY(brace->previous, "return", "(", ",", "=")) {
    wrap((Range){brace, brace}, "list", format("(%s)", c_type(list->type)), "");
  }
}

void rewrite_declaration(const Node *node) {
  if (node->kind == CXCursor_VarDecl) {
    rewrite_initializer(node);
    rewrite_auto_variable(node);
  } else if (node->kind == CXCursor_FunctionDecl) {
    rewrite_auto_result(node);
    mark_overload(node);
  } else if (node->kind == CXCursor_InitListExpr) {
    rewrite_list(node);
  }
}
