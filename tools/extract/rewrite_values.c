// Expressions that are spelled alike in C, but have another type there or are not constants.
#include "tools/extract/rewrite.h"

static void cast_in_place(const Node *value, const char *type, const char *reason) {
  if (is_inside_macro(value) || !value->range.first) {
    add_obstacle(value->piece, value->written, format("%s: cast it inside the macro", reason));
  } else if (value->kind == CXCursor_BinaryOperator ||
             value->kind == CXCursor_ConditionalOperator) {
    wrap(value->range, "type", format("(%s)(", type), ")");
  } else {
    wrap(value->range, "type", format("(%s)", type), "");
  }
}

static void rewrite_size(const Node *size) {
  const Node *value = size->children.count == 1 ? inner(size->children.items[0]) : size;
  bool is_promoted = value->kind == CXCursor_CharacterLiteral ||
                     value->kind == CXCursor_BinaryOperator ||
                     value->kind == CXCursor_ConditionalOperator ||
                     clang_getCursorUnaryOperatorKind(value->cursor) == CXUnaryOperator_LNot;
  if (is_promoted && clang_Type_getSizeOf(value->type) < (int)sizeof(int)) {
    cast_in_place(value, c_type(value->type), "to C this is an int, with another size");
  }
}

static bool depends_on_sign(const Node *operation) {
  if (operation->kind == CXCursor_CallExpr) {
    return !is_own(operation->target) || is_overloadable(operation->target);
  }
  if (operation->kind == CXCursor_ConditionalOperator) {
    return true;
  }
  if (operation->kind == CXCursor_UnaryOperator) {
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(operation->cursor);
    return kind == CXUnaryOperator_Minus || kind == CXUnaryOperator_Not;
  }
  enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(operation->cursor);
  // An unsigned result makes the next operation unsigned too.
  return (kind >= CXBinaryOperator_Mul && kind <= CXBinaryOperator_GE) ||
         (kind >= CXBinaryOperator_And && kind <= CXBinaryOperator_Or) ||
         (kind >= CXBinaryOperator_MulAssign && kind <= CXBinaryOperator_SubAssign);
}

// C++ promotes an enum to int, and C to unsigned if no enumerator is negative.
static void rewrite_promotion(const Node *conversion) {
  const Node *value = inner(conversion);
  if (kind_of(conversion->type) != CXType_Int || kind_of(value->type) != CXType_Enum ||
      value->target.kind == CXCursor_EnumConstantDecl || !depends_on_sign(outer(conversion))) {
    return;
  }
  CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(value->type));
  if (kind_of(clang_getEnumDeclIntegerType(declaration)) == CXType_UInt) {
    cast_in_place(value, "int", "to C this enum is unsigned");
  }
}

static const char *evaluate(CXCursor cursor) {
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
  const char *text = NULL;
  if (kind == CXEval_Float) {
    text = format("%.17g", clang_EvalResult_getAsDouble(result));
  } else if (kind == CXEval_Int && clang_EvalResult_isUnsignedInt(result)) {
    text = format("%lluU", clang_EvalResult_getAsUnsigned(result));
  } else if (kind == CXEval_Int) {
    text = format("%lld", clang_EvalResult_getAsLongLong(result));
  }
  clang_EvalResult_dispose(result);
  return text;
}

static bool has_call(const Node *node) {
  FOR_EACH (child, node->children) {
    if (has_call(*child)) {
      return true;
    }
  }
  return node->kind == CXCursor_CallExpr && node->target.kind == CXCursor_FunctionDecl;
}

static bool is_constexpr(const Node *variable) {
  const Token *token = variable->written ? variable->written : variable->piece->first;
  while (!is_end(token) && !IS_ANY(token, "constexpr", ";", "{")) {
    token = token->previous;
  }
  return is(token, "constexpr");
}

static bool must_be_constant(const Node *value) {
  const Node *user = value->parent;
  switch (user->kind) {
  case CXCursor_VarDecl:
    return value != initializer_of(user) || is_constexpr(user) ||
           clang_Cursor_hasVarDeclGlobalStorage(user->cursor);
  case CXCursor_CaseStmt:
    return value == user->children.items[0];
  case CXCursor_InitListExpr:
    return must_be_constant(user);
  case CXCursor_FieldDecl:
  case CXCursor_TypedefDecl:
  case CXCursor_EnumConstantDecl:
  case CXCursor_StaticAssert:
    return true;
  default:
    return false;
  }
}

// C calls no function at compile time.
static void fold_calls(Program *program, const Node *value) {
  Range range = value->range;
  if (value->kind == CXCursor_InitListExpr || !range.first || range.first->is_removed ||
      !must_be_constant(value) || !has_call(value)) {
    return;
  }
  // The extent is that of a whole macro, which then must hold no more than this.
  bool stands_alone = IS_ANY(range.first->previous, "=", "[", "(", "{", ",", "case") &&
                      IS_ANY(range.last->next, ";", "]", ")", "}", ",", ":");
  const char *number = stands_alone ? evaluate(value->cursor) : NULL;
  if (!number) {
    return;
  }
  remove_range((Range){range.first + 1, range.last});
  range.first->before = range.first->after = "";
  range.first->text =
      kind_of(value->type) == CXType_Int ? number : format("(%s)%s", c_type(value->type), number);
  range.first->is_settled = true;
  PUSH(program->remarks,
       (Remark){value->piece, range.first,
                format("C cannot compute this constant, so it is written as %s, whatever -D says",
                       number)});
}

void rewrite_value(Program *program, const Node *node) {
  if (node->kind == CXCursor_UnaryExpr) {
    rewrite_size(node);
  } else if (node->kind == CXCursor_UnexposedExpr) {
    rewrite_promotion(node);
  }
  if (clang_isExpression(node->kind) && node->parent) {
    fold_calls(program, node);
  }
}
