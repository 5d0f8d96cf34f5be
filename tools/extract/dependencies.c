// Follows what the kernels use. The syntax tree decides for the code that Clang parsed. Macros, and
// the branches that are not taken, go by name, so that the output still works under another -D.
#include "tools/extract/program.h"
#include "tools/extract/rewrite.h"

#include <string.h>

static bool is_for_device(CXCursor cursor) {
  if (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_VarDecl) {
    return true;
  }
  return has_child(cursor, CXCursor_CUDADeviceAttr) ||
         has_child(cursor, CXCursor_CUDAConstantAttr) ||
         has_child(cursor, CXCursor_CUDASharedAttr) ||
         clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor)));
}

static void want_all(Piece *piece, const Pieces *wanted) {
  FOR_EACH (other, *wanted) {
    PUSH(piece->wants, *other);
  }
}

// Under another -D a call may choose another overload, unless the overloads are told apart by name.
static bool is_other_overload(CXCursor target, CXCursor other, const Word *word) {
  return target.kind == CXCursor_FunctionDecl && other.kind == CXCursor_FunctionDecl &&
         !word->is_language && !is_operator(target) && is_for_device(other) && !is_kernel(other);
}

static void need_declaration(Piece *piece, CXCursor target) {
  Word *word = word_of(name_of(target));
  if (!is_own(target)) {
    word->uses_language = true;
    return;
  }
  if (is_local(target) || target.kind == CXCursor_FieldDecl) {
    return;
  }
  FOR_EACH (global, word->globals) {
    if (is_same_entity(global->cursor, target)) {
      add_need(piece, global->piece);
    } else if (is_other_overload(target, global->cursor, word)) {
      PUSH(piece->wants, global->piece);
    }
  }
  want_all(piece, &word->alternatives);
}

static void follow_node(const Node *node, const Tokens *tokens) {
  if (!clang_isDeclaration(node->target.kind) || is_dropped_member(node)) {
    return;
  }
  if (clang_isDeclaration(node->kind) && node->kind != CXCursor_FieldDecl) {
    Word *word = word_of(name_of(node->cursor));
    PUSH(word->reached, (Declaration){node->cursor, node->piece});
    word->is_type |= is_tag(node->cursor) || node->kind == CXCursor_TypedefDecl ||
                     node->kind == CXCursor_TypeAliasDecl;
  }
  need_declaration(node->piece, node->target);
  // This also finds a template from its instance, and a struct from its field.
  const Token *place = written_at(tokens, clang_getCursorLocation(node->target));
  if (place && node->target.kind != CXCursor_Namespace &&
      node->target.kind != CXCursor_NamespaceAlias) {
    add_need(node->piece, place->piece);
  }
}

static void follow_unresolved(Piece *piece, const Token *token) {
  if (IS_ANY(token->previous, ".", "->") || has_local(piece, token->word)) {
    return;
  }
  FOR_EACH (global, token->word->globals) {
    // Clang drops the uses of a declaration that has an error.
    if (!token->is_skipped && !token->in_directive && clang_isInvalidDeclaration(global->cursor)) {
      add_need(piece, global->piece);
    } else if (is_for_device(global->cursor)) {
      PUSH(piece->wants, global->piece);
    }
  }
  if (token->is_skipped) {
    want_all(piece, &token->word->alternatives);
  }
}

static void follow_token(Piece *piece, const Token *token) {
  token->word->is_mentioned = true;
  token->word->is_qualified |= is(token->previous, "::");
  if (is(token->next, "(") && !is(token->previous, "define")) {
    token->word->invocation = token;
  }
  FOR_EACH (macro, token->word->macros) {
    if (token->is_skipped) {
      PUSH(piece->wants, *macro);
    } else {
      add_need(piece, *macro);
    }
  }
  if (is_identifier(token) && !token->is_resolved) {
    follow_unresolved(piece, token);
  }
  if (is(token, "assert")) {
    want_all(piece, &word_of("NDEBUG")->macros);
  }
}

static void follow_piece(Piece *piece, const Tokens *tokens) {
  build_syntax(piece, tokens);
  FOR_EACH (node, piece->nodes) {
    drop_member(*node);
  }
  FOR_EACH (node, piece->nodes) {
    follow_node(*node, tokens);
  }
  add_need(piece, piece->branch);
  for (const Token *token = piece->first; token <= piece->last; token++) {
    if (token->is_removed) {
      continue;
    }
    if (token->piece == piece) {
      follow_token(piece, token);
    } else if (!is_directive(token->piece, "include")) {
      add_need(piece, token->piece);
    }
  }
}

static void reach(Program *program, Piece *start) {
  Pieces waiting = {0};
  PUSH(waiting, start);
  while (waiting.count > 0) {
    Piece *piece = POP(waiting);
    if (piece->is_reached) {
      continue;
    }
    piece->is_reached = true;
    follow_piece(piece, &program->tokens);
    FOR_EACH (other, piece->needs) {
      PUSH(waiting, *other);
    }
    FOR_EACH (other, piece->wants) {
      PUSH(waiting, *other);
    }
  }
}

// Whether `##` could make a name from words that are in use.
static bool can_be_pasted(const char *name) {
  size_t length = strlen(name);
  bool *can_end_at = NEW(bool, length + 1);
  can_end_at[0] = true;
  for (size_t start = 0; start < length; start++) {
    for (size_t end = start + 1; can_end_at[start] && end <= length; end++) {
      can_end_at[end] |= word_of(copy_string(name + start, end - start))->is_mentioned;
    }
  }
  return can_end_at[length];
}

// Clang does not record the expansions inside an expansion. Returns whether it found any.
static bool reach_pasted_macros(Program *program) {
  bool has_any = false;
  FOR_EACH (each, program->pieces) {
    Piece *piece = *each;
    bool is_macro = is_directive(piece, "define") || is_directive(piece, "undef");
    if (is_macro && !piece->is_reached && can_be_pasted(piece->first->next->next->text)) {
      PUSH(program->roots, piece);
      reach(program, piece);
      has_any = true;
    }
  }
  return has_any;
}

void find_dependencies(Program *program) {
  FOR_EACH (kernel, program->kernels) {
    reach(program, kernel->piece);
  }
  FOR_EACH (root, program->roots) {
    reach(program, *root);
  }
  bool may_paste = word_of("##")->is_mentioned;
  while (may_paste) {
    may_paste = reach_pasted_macros(program);
  }
  FOR_EACH (token, program->tokens) {
    if (token->piece && token->piece->first == token && token->piece->is_reached) {
      PUSH(program->reached, token->piece);
    }
  }
}
