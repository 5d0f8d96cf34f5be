// Parses the joined source. Host code is full of errors, as its headers are missing, so this also
// keeps those errors away from the kernels.
#include "tools/extract/program.h"

#include "support/file.h"
#include "support/map.h"

static const char *const STANDARD_HEADERS[] = {"assert.h",         "float.h",  "math.h",
                                               "math_constants.h", "stdint.h", "stdio.h",
                                               "stdlib.h",         "string.h"};

// After an error in a function's head Clang may skip to the next semicolon, which can lie several
// kernels further on. Gives the token that a semicolon should follow, or null.
static const Token *unterminated_piece_at(const Token *error) {
  const Piece *piece = error->piece;
  if (!piece || error->in_directive || (piece->body && error > piece->body)) {
    return NULL;
  }
  bool can_take_one = IS_ANY(piece->last, "}", ")") || is_identifier(piece->last);
  return can_take_one && !is(piece->last->next, ";") ? piece->last : NULL;
}

// Returns whether it changed anything.
static bool contain_errors(Program *program, Strings *hidden_names) {
  size_t hidden_count = hidden_names->count;
  Map ends = {0};
  ParseErrors errors = errors_of(program->unit);
  FOR_EACH (error, errors) {
    const Token *token = spelled_at(&program->tokens, error->location);
    // As under gpucc, the program's own `half` wins over the language's.
    if (token && equal(error->message, format("reference to '%s' is ambiguous", token->text)) &&
        !strings_contain(hidden_names, token->text)) {
      PUSH(*hidden_names, token->text);
    }
    token = written_at(&program->tokens, error->location);
    if (token && unterminated_piece_at(token)) {
      map_add(&ends, unterminated_piece_at(token));
    }
  }
  if (hidden_names->count > hidden_count) {
    return true;
  }
  for (size_t i = program->tokens.count; i-- > 0;) {
    if (map_has(&ends, &program->tokens.items[i])) {
      source_insert(&program->source, program->tokens.items[i].end, ';');
    }
  }
  return ends.count > 0;
}

static void add_language_name(CXCursor cursor) {
  CXFile file = NULL;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
  const char *header = path_name(take_string(clang_getFileName(file)));
  header = starts_with(header, "__float_") ? "float.h" : header; // Clang's comes in parts
  Word *word = word_of(name_of(cursor));
  bool is_macro = cursor.kind == CXCursor_MacroDefinition;
  // Of two declarations, the first is the language's own.
  if (!word->is_language && IS_AMONG(header, STANDARD_HEADERS)) {
    word->header = header;
  }
  word->is_language = true;
  word->is_language_macro |= is_macro;
  word->is_type |= cursor.kind == CXCursor_TypedefDecl || is_tag(cursor);
}

// Types and enumerators that a struct declares are at file scope in C.
static void add_global(CXCursor cursor, Piece *piece) {
  PUSH(word_of(name_of(cursor))->globals, (Declaration){cursor, piece});
  Cursors members = is_tag(cursor) ? children_of(cursor) : (Cursors){0};
  FOR_EACH (member, members) {
    if (is_tag(*member) || member->kind == CXCursor_EnumConstantDecl) {
      add_global(*member, piece);
    }
  }
}

static Token *expanded_at(const Program *program, CXSourceLocation location) {
  unsigned offset = 0;
  clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
  return written_at(&program->tokens,
                    clang_getLocationForOffset(program->unit, program->tokens.file, offset));
}

static void add_declaration(Program *program, CXCursor cursor) {
  const Token *name = expanded_at(program, clang_getCursorLocation(cursor));
  Range range = written_range(&program->tokens, cursor);
  if (!name || !name->piece || !range.first) {
    return;
  }
  PUSH(name->piece->declarations, cursor);
  add_global(cursor, name->piece);
  for (const Token *token = range.first; token <= range.last && !is_end(token);
       token = token->next) {
    if (token->piece != token->previous->piece || token == range.first) {
      add_need(name->piece, token->piece);
    }
  }
}

static void add_scope(Program *program, CXCursor scope) {
  Cursors cursors = children_of(scope);
  FOR_EACH (cursor, cursors) {
    bool is_declaration = clang_isDeclaration(cursor->kind);
    if (cursor->kind == CXCursor_Namespace || cursor->kind == CXCursor_LinkageSpec) {
      add_scope(program, *cursor);
    } else if (is_declaration && is_own(*cursor)) {
      add_declaration(program, *cursor);
    } else if ((is_declaration || cursor->kind == CXCursor_MacroDefinition) && !is_own(*cursor)) {
      add_language_name(*cursor);
    }
  }
}

static void add_directive(Program *program, Piece *piece) {
  const Token *operand = piece->first->next->next;
  if (is_directive(piece, "define") || is_directive(piece, "undef")) {
    PUSH(operand->word->macros, piece);
  } else if (is_directive(piece, "pragma") && IS_ANY(operand, "pack", "push_macro", "pop_macro")) {
    PUSH(program->roots, piece);
  } else if (piece->branch && piece->first->is_skipped &&
             (is_directive(piece, "error") || is_own_include(piece))) {
    PUSH(piece->branch->wants, piece);
  }
}

// Notes the names of what Clang's tree lacks.
static void add_unparsed(Program *program, Piece *piece) {
  if (piece->is_dead) {
    return;
  }
  if (piece->first->in_directive) {
    add_directive(program, piece);
  } else if (piece->first->is_skipped) {
    Ranges names = guess_names(piece);
    FOR_EACH (name, names) {
      PUSH(name->first->word->alternatives, piece);
    }
  }
}

bool read_program(Program *program) {
  if (!source_read(&program->source, &program->options)) {
    return false;
  }
  // Away from its directory, the source finds none of its headers a second time.
  Parse parse = {.path = format("/dev/null/%s", path_name(program->options.input)),
                 .contents = &program->source.text};
  do {
    clang_disposeTranslationUnit(program->unit);
    program->unit = parse_cuda(&parse);
    if (!program->unit) {
      return false;
    }
    program->tokens = tokenize(program->unit, parse.path, parse.contents);
    program->pieces = split_pieces(&program->tokens);
  } while (contain_errors(program, &parse.hidden_names));

  add_scope(program, clang_getTranslationUnitCursor(program->unit));
  FOR_EACH (piece, program->pieces) {
    add_unparsed(program, *piece);
  }
  return true;
}
