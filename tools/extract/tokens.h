// The source's tokens, unexpanded. Every rewrite is an edit of one, so all else stays as written.
#ifndef TOOLS_EXTRACT_TOKENS_H
#define TOOLS_EXTRACT_TOKENS_H

#include "tools/extract/words.h"

struct Token {
  Word *word;
  CXTokenKind kind;
  unsigned start, end;
  bool starts_line, in_directive;
  bool is_skipped; // in a branch that is not taken

  // The neighbours for a parser. A directive is a chain of its own, and so is skipped code between
  // two conditionals. Comments are in none. Past either end is an empty token, never null.
  Token *previous, *next;
  Token *partner;   // of a bracket; otherwise that empty token
  Token *enclosing; // the opening bracket around it, or that empty token
  Piece *piece;

  const char *before, *text, *after; // the output
  Strings wraps;                     // the purposes of `before` and `after`
  bool is_resolved;                  // the syntax tree says what it names
  bool is_settled;                   // one expansion of its macro has decided `text`
  bool is_indirect;                  // and has found a reference here
  bool is_removed, is_kept;
};

typedef struct {
  Token *items; // with an empty token on either side
  size_t count;
  CXFile file;
} Tokens;

typedef struct {
  Token *first, *last;
} Range;

typedef ARRAY(Range) Ranges;

Tokens tokenize(CXTranslationUnit unit, const char *path, const Text *text);

// Where a token is spelled, which may be in a macro's definition, and where it appears in the code,
// which is then the macro's name. Each gives null outside the source.
Token *spelled_at(const Tokens *tokens, CXSourceLocation location);
Token *written_at(const Tokens *tokens, CXSourceLocation location);
Range written_range(const Tokens *tokens, CXCursor cursor);

__attribute__((nonnull)) bool is(const Token *token, const char *spelling);
bool is_end(const Token *token);
bool is_identifier(const Token *token);
bool is_opening(const Token *token);

#define IS_ANY(token, ...) IS_AMONG((token)->word->spelling, ((const char *const[]){__VA_ARGS__}))

// The next token that is not inside this one's brackets.
Token *step_over(const Token *token);

// The first token from here on, outside brackets, that has this spelling; or the chain's end.
Token *find_next(Token *token, const char *spelling);

// The first token of the qualified name that ends here.
Token *start_of_name(Token *name);

// Whether a macro's expansion may put other tokens next to this one.
bool borders_expansion(const Token *token);

// Whether a prefix operator on the range needs parentheses around both.
bool needs_parentheses(Range range);

// What lies between the commas in a pair of brackets.
Ranges items_in(const Token *opening);

// Puts text around a range, outside any that is there. Each expansion of a macro asks again, so one
// purpose is served once.
void wrap(Range range, const char *purpose, const char *before, const char *after);

// Unlike an empty `text`, this also takes away what later edits put around the tokens.
void remove_range(Range range);

// The range as it will be written, on one line.
const char *render(Range range);

#endif
