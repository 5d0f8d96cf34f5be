// Splits the tokens into pieces, and ties each to the conditionals around it.
#include "tools/extract/pieces.h"

#include <string.h>

static bool is_attribute(const Token *token) {
  return IS_ANY(token, "__attribute__", "__align__", "__launch_bounds__", "__declspec", "alignas",
                "__maxnreg__", "__cluster_dims__", "decltype", "typeof", "__typeof__");
}

static bool opens_parameters(const Token *token) {
  return is(token, "(") && !is_attribute(token->previous);
}

// The brace of a namespace or of `extern "C"`, whose contents are at file scope; or null.
static Token *scope_opened_by(Token *first) {
  Token *token = is(first, "inline") ? first->next : first;
  if (!is(token, "namespace") && !(is(token, "extern") && token->next->kind == CXToken_Literal)) {
    return NULL;
  }
  token = is(token, "extern") ? token->next->next : token->next;
  while (!is(first, "extern") && (is_identifier(token) || is(token, "::"))) {
    token = token->next;
  }
  return is(token, "{") ? token : NULL;
}

// The end of what looks like a macro on lines of its own, which may need no semicolon; or null.
static Token *lone_macro_at(Token *first) {
  bool has_arguments = is(first->next, "(");
  bool is_capitals = !strpbrk(first->text, "abcdefghijklmnopqrstuvwxyz");
  if (!is_identifier(first) || is_attribute(first) || !(has_arguments || is_capitals)) {
    return NULL;
  }
  Token *last = has_arguments ? first->next->partner : first;
  return !is_end(last) && last->next->starts_line && !IS_ANY(last->next, "{", ";") ? last : NULL;
}

static Token *find_last(Piece *piece) {
  Token *token = piece->first;
  Token *last = scope_opened_by(token) ? scope_opened_by(token) : lone_macro_at(token);
  bool has_parameters = false;
  while (!last) {
    has_parameters |= opens_parameters(token);
    if (is(token, "{") && has_parameters && !is(token->previous, "=")) {
      piece->body = token;
    }
    token = is_opening(token) && !is_end(token->partner) ? token->partner : token;
    bool ends_body = piece->body && !is(token->next, ";");
    bool ends_scope = is(token, "}") && token == piece->first;
    if (ends_body || ends_scope || is(token, ";") || is_end(token->next)) {
      last = token;
    }
    token = token->next;
  }
  return last;
}

static Piece *new_piece(Token *first) {
  Piece *piece = NEW(Piece, 1);
  piece->first = piece->last = first;
  if (!first->in_directive) {
    piece->last = find_last(piece);
  }
  while (first->in_directive && !is_end(piece->last->next)) {
    piece->last = piece->last->next;
  }
  for (Token *token = first; token <= piece->last; token++) {
    if (token->kind != CXToken_Comment && token->in_directive == first->in_directive) {
      token->piece = token->piece ? token->piece : piece;
    }
  }
  return piece;
}

bool is_directive(const Piece *piece, const char *name) {
  return piece && piece->first->in_directive && is(piece->first->next, name);
}

bool is_own_include(const Piece *piece) {
  return is_directive(piece, "include") && piece->last->kind == CXToken_Literal;
}

static const Piece *piece_after(const Piece *piece) {
  const Token *token = piece->last + 1;
  while (token->kind == CXToken_Comment) {
    token++;
  }
  return token->piece;
}

static bool is_guard(const Piece *opening, const Piece *closing) {
  const Piece *definition = piece_after(opening);
  return is_directive(opening, "ifndef") && is_directive(closing, "endif") &&
         is_directive(definition, "define") && definition->last->word == opening->last->word &&
         piece_after(definition) != closing;
}

static void tie_conditionals(const Tokens *tokens) {
  Piece *branch = NULL;
  FOR_EACH (token, *tokens) {
    Piece *piece = token->piece;
    if (!piece || token != piece->first) {
      continue;
    }
    bool opens = token->in_directive && IS_ANY(token->next, "if", "ifdef", "ifndef");
    bool continues =
        token->in_directive && IS_ANY(token->next, "elif", "elifdef", "elifndef", "else");
    if (branch && (continues || is_directive(piece, "endif"))) {
      branch->is_guard = is_guard(branch, piece);
      add_need(branch, piece);
      add_need(piece, branch);
      branch = branch->branch;
    }
    piece->branch = branch;
    branch = opens || continues ? piece : branch;
  }
}

// An include guard has no purpose in the output, and what it has skipped is a second copy.
static void look_at_branches(Piece *piece) {
  for (const Piece *branch = piece->branch; branch; branch = branch->branch) {
    piece->is_dead |= branch->is_guard && piece_after(branch)->first->is_skipped;
    piece->is_dead |= is_directive(branch, "if") && is(branch->first->next->next, "0") &&
                      branch->first->next->next == branch->last;
  }
  while (piece->branch && piece->branch->is_guard && !piece->is_dead) {
    piece->branch = piece->branch->branch;
  }
}

Pieces split_pieces(const Tokens *tokens) {
  Pieces pieces = {0};
  // Skipped code inside a declaration belongs to it, and so is split last.
  for (int pass = 0; pass < 2; pass++) {
    FOR_EACH (token, *tokens) {
      bool is_due = pass > 0 || token->in_directive || !token->is_skipped;
      if (is_due && !token->piece && token->kind != CXToken_Comment) {
        PUSH(pieces, new_piece(token));
      }
    }
  }
  tie_conditionals(tokens);
  FOR_EACH (piece, pieces) {
    look_at_branches(*piece);
  }
  return pieces;
}

static void guess_enumerators(const Token *brace, Ranges *names) {
  Ranges items = items_in(brace);
  FOR_EACH (item, items) {
    PUSH(*names, (Range){item->first, item->first});
  }
}

Ranges guess_names(const Piece *piece) {
  Ranges names = {0};
  bool is_enum = false;
  bool in_initializer = false;
  for (Token *token = piece->first; token <= piece->last && !is_end(token);
       token = step_over(token)) {
    is_enum |= is(token, "enum");
    in_initializer = is(token, "=") || (in_initializer && !IS_ANY(token, ",", ">"));
    if (in_initializer) {
      continue;
    }
    if (opens_parameters(token)) {
      Token *name = is(token->next, "*") ? token->next->next : token->previous;
      PUSH(names, (Range){name, name});
      break;
    }
    if (is_identifier(token) && IS_ANY(token->next, "=", "[", "{", ",", ";", ":")) {
      PUSH(names, (Range){token, token});
    } else if (is_enum && is(token, "{")) {
      guess_enumerators(token, &names);
    }
  }
  return names;
}

static void block(Piece *start) {
  Pieces waiting = {0};
  PUSH(waiting, start);
  while (waiting.count > 0) {
    Piece *piece = POP(waiting);
    if (!piece->is_blocked) {
      piece->is_blocked = true;
      FOR_EACH (user, piece->users) {
        PUSH(waiting, *user);
      }
    }
  }
}

void add_need(Piece *user, Piece *needed) {
  if (!needed || needed == user) {
    return;
  }
  FOR_EACH (known, user->needs) {
    if (*known == needed) {
      return;
    }
  }
  PUSH(user->needs, needed);
  PUSH(needed->users, user);
  if (needed->is_blocked) {
    block(user);
  }
}

void add_obstacle(Piece *piece, const Token *token, const char *message) {
  token = token ? token : piece->first;
  if (token->is_skipped) {
    return;
  }
  FOR_EACH (known, piece->obstacles) {
    if (equal(known->message, message)) {
      return;
    }
  }
  PUSH(piece->obstacles, (Obstacle){.token = token, .message = message});
  block(piece);
}
