// Calls of the program's functions: operators, default arguments, and references in and out.
#include "tools/extract/rewrite.h"

// A call as it is spelled, in the code or in a macro.
typedef struct {
  Range whole;
  Ranges arguments;
  Nodes values; // of those arguments
} Call;

static bool read_plain_call(const Node *node, Call *call) {
  const Node *callee = inner(node->children.items[0]);
  // The name may be all that a macro stands for.
  Token *name =
      callee->spelled && is(callee->spelled->next, "(") ? callee->spelled : callee->written;
  if (!name || !is(name->next, "(") || is_end(name->next->partner)) {
    return false;
  }
  call->whole = (Range){name, name->next->partner};
  call->arguments = items_in(name->next);
  for (size_t i = 1; i < node->children.count; i++) {
    if (node->children.items[i]->range.first) {
      PUSH(call->values, node->children.items[i]);
    }
  }
  return call->arguments.count == call->values.count;
}

// An operand's extent is known only outside macros. The children are the first operand, the
// operator, and any second operand.
static Token *read_operator_call(const Node *node, Call *call) {
  const Node *symbol = inner(node->children.items[1]);
  if (is_inside_macro(symbol) || !is_operator(symbol->target)) {
    return NULL;
  }
  FOR_EACH (child, node->children) {
    Range range = (*child)->range;
    if (child == &node->children.items[1]) {
      continue;
    }
    if (!range.first ||
        (range.last->next != symbol->spelled && range.first->previous != symbol->spelled)) {
      return NULL;
    }
    PUSH(call->values, *child);
    PUSH(call->arguments, range);
  }
  call->whole = node->range;
  return symbol->spelled;
}

static const DefaultArgument *find_default(const Program *program, CXCursor function,
                                           size_t index) {
  FOR_EACH (argument, program->default_arguments) {
    if (argument->index == index && is_same_entity(argument->function, function)) {
      return argument;
    }
  }
  return NULL;
}

static bool is_captured(const DefaultArgument *argument, const Piece *caller) {
  for (const Token *token = argument->tokens.first; token <= argument->tokens.last; token++) {
    if (has_local(caller, token->word)) {
      return true;
    }
  }
  return false;
}

static void add_default_arguments(const Program *program, const Node *node, const Call *call) {
  Text text = {0};
  size_t count = (size_t)clang_Cursor_getNumArguments(node->target);
  for (size_t i = call->arguments.count; i < count; i++) {
    const DefaultArgument *argument = find_default(program, node->target, i);
    if (!argument || is_captured(argument, node->piece)) {
      add_obstacle(node->piece, node->written, "C has no default arguments: pass them all");
      return;
    }
    text_print(&text, "%s%s", i > 0 ? ", " : "", argument->text);
  }
  wrap((Range){call->whole.last, call->whole.last}, "default", text_string(&text), "");
}

static CXType parameter_type(const Node *call, size_t index) {
  return clang_getArgType(clang_getCursorType(call->target), (unsigned)index);
}

static bool is_plain_c(const Program *program, const Node *call) {
  bool is_plain =
      !is_operator(call->target) && !is_reference(clang_getCursorResultType(call->target));
  for (size_t i = 0; i < (size_t)clang_Cursor_getNumArguments(call->target); i++) {
    is_plain &= !is_reference(parameter_type(call, i)) && !find_default(program, call->target, i);
  }
  return is_plain;
}

static void spell_as_call(const Node *node, const Call *call, Token *symbol) {
  symbol->text = call->values.count > 1 ? "," : "";
  wrap(call->whole, "call", format("%s(", c_name(node->target)), ")");
}

static void use_result(const Node *node, const Call *call) {
  enum CXCursorKind user = outer(node)->kind;
  bool is_discarded = clang_isStatement(user) && user != CXCursor_ReturnStmt &&
                      is(call->whole.last->next, ";") && user != CXCursor_ForStmt;
  if (is_reference(clang_getCursorResultType(node->target)) && !is_discarded) {
    bool is_enclosed = needs_parentheses(call->whole);
    wrap(call->whole, "result", is_enclosed ? "(*" : "*", is_enclosed ? ")" : "");
  }
}

void rewrite_call(const Program *program, const Node *node) {
  if (node->kind != CXCursor_CallExpr || node->target.kind != CXCursor_FunctionDecl ||
      node->children.count == 0 || !is_own(node->target) || is_plain_c(program, node)) {
    return;
  }
  Call call = {0};
  bool has_symbol = is_operator(node->target) && node->children.count > 1;
  Token *symbol = has_symbol ? read_operator_call(node, &call) : NULL;
  if (has_symbol ? !symbol : !read_plain_call(node, &call)) {
    add_obstacle(node->piece, node->written,
                 format("this call of '%s' is mixed up with a macro: rewrite it by hand",
                        name_of(node->target)));
    return;
  }
  for (size_t i = 0; i < call.values.count; i++) {
    if (is_reference(parameter_type(node, i))) {
      bind_reference(call.values.items[i], call.arguments.items[i], parameter_type(node, i));
    }
  }
  if (symbol) {
    spell_as_call(node, &call, symbol);
  } else {
    add_default_arguments(program, node, &call);
  }
  use_result(node, &call);
}

void remove_default_argument(Program *program, const Node *node) {
  const Node *value = node->kind == CXCursor_ParmDecl ? initializer_of(node) : NULL;
  if (!value || is_inside_macro(node) || node->parent->kind != CXCursor_FunctionDecl) {
    return;
  }
  CXCursor function = node->parent->cursor;
  Token *equals = is(value->range.first, "=") ? value->range.first : value->range.first->previous;
  // A later declaration inherits the expression.
  if (equals < node->spelled || !is(equals, "=")) {
    return;
  }
  Range tokens = {equals->next, value->range.last};
  for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
    if (clang_equalCursors(clang_Cursor_getArgument(function, (unsigned)i), node->cursor)) {
      PUSH(program->default_arguments,
           (DefaultArgument){function, (size_t)i, tokens, render(tokens)});
    }
  }
  remove_range((Range){equals, tokens.last});
}
