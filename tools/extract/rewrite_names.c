// Spells each name as C needs it: renamed, with its tag's keyword, or through its pointer if it was
// a reference.
#include "tools/extract/rewrite.h"

static bool follows_tag_keyword(Token *name) {
  return IS_ANY(start_of_name(name)->previous, "struct", "class", "union", "enum");
}

static bool is_reference_variable(CXCursor declaration) {
  return (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl) &&
         is_reference(clang_getCursorType(declaration));
}

static const char *through_pointer(Token *name) {
  if (is(name->next, ".")) {
    return name->word->spelling;
  }
  return format(needs_parentheses((Range){name, name}) ? "(*%s)" : "*%s", name->word->spelling);
}

static void respell(Token *token, const char *text, bool is_indirect) {
  token->text = text;
  token->is_indirect = is_indirect;
  if (is_indirect && is(token->next, ".")) {
    token->next->text = "->";
  }
}

// A token in a macro is met once for each expansion, and all must agree.
static void settle(const Node *node, const char *text, bool is_indirect) {
  Token *token = node->spelled;
  if (token->is_settled && (!equal(token->text, text) || token->is_indirect != is_indirect)) {
    add_obstacle(node->piece, node->written,
                 format("'%s' needs different spellings in C where this macro is expanded",
                        token->word->spelling));
    return;
  }
  respell(token, text, is_indirect);
  token->is_settled = true;
}

static void rename_operator(const Node *node) {
  if (node->kind == CXCursor_FunctionDecl && node->spelled && is(node->spelled, "operator")) {
    settle(node, c_name(node->target), false);
    node->spelled->next->text = "";
  }
}

static bool is_name(const Node *node) {
  bool has_name = clang_isDeclaration(node->kind) || node->kind == CXCursor_DeclRefExpr ||
                  node->kind == CXCursor_TypeRef;
  return has_name && clang_isDeclaration(node->target.kind) && is_own(node->target) &&
         node->kind != CXCursor_FieldDecl;
}

void rewrite_name(const Node *node) {
  if (!is_name(node)) {
    return;
  }
  if (is_operator(node->target)) {
    rename_operator(node);
    return;
  }
  Token *token = node->spelled;
  const char *old_name = name_of(node->target);
  if (token && (!is(token, old_name) || is(token->next, "::"))) {
    return;
  }
  const char *text = c_name(node->target);
  bool is_indirect = node->kind == CXCursor_DeclRefExpr && is_reference_variable(node->target);
  if (!token) {
    if (is_indirect || !equal(text, old_name)) {
      add_obstacle(node->piece, node->written,
                   format("'%s' needs another spelling in C, but is made with ##", old_name));
    }
    return;
  }
  if (is_indirect) {
    text = through_pointer(token);
  } else if (node->kind == CXCursor_TypeRef && is_tag(node->target) &&
             !follows_tag_keyword(token) &&
             !(node->written && follows_tag_keyword(node->written))) {
    text = format("%s%s", tag_keyword(node->target), text);
  } else if (is(token->previous, "::") && !is_local(node->target) &&
             has_local(node->piece, word_of(text))) {
    add_obstacle(node->piece, token, format("C cannot look past the local '%s': rename it", text));
  }
  settle(node, text, is_indirect);
}

// What a name probably means where Clang has not parsed it: the piece's own, or else the only one.
static const CXCursor *guess_declaration(const Piece *piece, const Word *word) {
  const CXCursor *global = NULL;
  bool is_ambiguous = false;
  FOR_EACH (each, word->reached) {
    if (is_local(each->cursor) && each->piece == piece) {
      return &each->cursor;
    }
    if (!is_local(each->cursor)) {
      is_ambiguous |= global && !equal(c_name(*global), c_name(each->cursor));
      global = &each->cursor;
    }
  }
  return is_ambiguous ? NULL : global;
}

void rewrite_skipped_names(Piece *piece) {
  FOR_EACH_TOKEN(token, piece) {
    if (!token->is_skipped || !is_identifier(token) || IS_ANY(token->previous, ".", "->")) {
      continue;
    }
    const CXCursor *declaration = guess_declaration(piece, token->word);
    if (!declaration) {
      continue;
    }
    bool needs_keyword =
        is_tag(*declaration) && !has_typedef(*declaration) && !follows_tag_keyword(token);
    if (is_reference_variable(*declaration)) {
      respell(token, through_pointer(token), true);
    } else {
      token->text =
          format("%s%s", needs_keyword ? tag_keyword(*declaration) : "", c_name(*declaration));
    }
  }
}
