// Lexes the source with libclang, links the tokens, and edits them.
#include "tools/extract/tokens.h"

#include "tools/extract/options.h"

#include <string.h>

static Token empty_token(Token *end) {
  return (Token){.word = word_of(""),
                 .previous = end,
                 .next = end,
                 .partner = end,
                 .enclosing = end,
                 .before = "",
                 .text = "",
                 .after = ""};
}

static unsigned offset_of(CXSourceLocation location) {
  unsigned offset = 0;
  clang_getFileLocation(location, NULL, NULL, NULL, &offset);
  return offset;
}

static bool breaks_line(const char *bytes, unsigned start, unsigned end) {
  bool is_spliced = false;
  for (unsigned i = start; i < end; i++) {
    if (bytes[i] == '\n' && !is_spliced) {
      return true;
    }
    is_spliced = bytes[i] == '\\' || (is_spliced && bytes[i] != '\n');
  }
  return false;
}

static void read_token(Token *token, CXSourceRange extent, const char *bytes) {
  token->start = offset_of(clang_getRangeStart(extent));
  token->end = offset_of(clang_getRangeEnd(extent));
  while (starts_with(bytes + token->start, "\\\n")) {
    token->start += 2;
  }
  const char *spelling = copy_string(bytes + token->start, token->end - token->start);
  token->word = word_of(equal(spelling, "__cplusplus") ? CPLUSPLUS_STAND_IN : spelling);
  token->text = token->word->spelling;
  token->starts_line = token[-1].end == 0 || breaks_line(bytes, token[-1].end, token->start);
}

// The first token that ends after the offset.
static Token *token_at(const Tokens *tokens, unsigned offset) {
  size_t low = 0;
  size_t high = tokens->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (tokens->items[middle].end <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return &tokens->items[low];
}

static void mark_skipped(const Tokens *tokens, CXTranslationUnit unit) {
  CXSourceRangeList *skipped = clang_getSkippedRanges(unit, tokens->file);
  for (unsigned i = 0; i < skipped->count; i++) {
    Token *end = token_at(tokens, offset_of(clang_getRangeEnd(skipped->ranges[i])));
    Token *token = token_at(tokens, offset_of(clang_getRangeStart(skipped->ranges[i])));
    for (; token < end; token++) {
      token->is_skipped = true;
    }
  }
  clang_disposeSourceRangeList(skipped);
}

typedef struct {
  Token *last;
  ARRAY(Token *) open;
} Chain;

static void extend_chain(Chain *chain, Token *token) {
  if (chain->last) {
    chain->last->next = token;
    token->previous = chain->last;
  }
  chain->last = token;
  if (chain->open.count > 0) {
    token->enclosing = chain->open.items[chain->open.count - 1];
  }
  if (is_opening(token)) {
    PUSH(chain->open, token);
  } else if (IS_ANY(token, ")", "]", "}") && chain->open.count > 0) {
    token->partner = POP(chain->open);
    token->partner->partner = token;
  }
}

static void link_tokens(const Tokens *tokens) {
  Chain code = {0};
  Chain skipped = {0};
  Chain directive = {0};
  bool is_line_empty = true;
  FOR_EACH (token, *tokens) {
    is_line_empty |= token->starts_line;
    token->in_directive = token[-1].in_directive && !token->starts_line;
    if (token->kind == CXToken_Comment) {
      continue;
    }
    if (is_line_empty && is(token, "#")) {
      token->in_directive = true;
      directive = (Chain){0};
    }
    is_line_empty = false;
    if (token->in_directive) {
      extend_chain(&directive, token);
    } else if (token->is_skipped) {
      extend_chain(&skipped, token);
    } else {
      extend_chain(&code, token);
    }
    if (is(token->previous, "#") && IS_ANY(token, "elif", "elifdef", "elifndef", "else", "endif")) {
      skipped = (Chain){0};
    }
  }
}

Tokens tokenize(CXTranslationUnit unit, const char *path, const Text *text) {
  CXFile file = clang_getFile(unit, path);
  CXSourceRange whole =
      clang_getRange(clang_getLocationForOffset(unit, file, 0),
                     clang_getLocationForOffset(unit, file, (unsigned)text->size));
  CXToken *lexed = NULL;
  unsigned count = 0;
  clang_tokenize(unit, whole, &lexed, &count);
  Tokens tokens = {NEW(Token, (size_t)count + 2) + 1, count, file};
  Token *end = &tokens.items[count];
  tokens.items[-1] = *end = empty_token(end);
  for (unsigned i = 0; i < count; i++) {
    tokens.items[i] = empty_token(end);
    tokens.items[i].kind = clang_getTokenKind(lexed[i]);
    read_token(&tokens.items[i], clang_getTokenExtent(unit, lexed[i]), text->bytes);
  }
  end->starts_line = true;
  clang_disposeTokens(unit, lexed, count);
  mark_skipped(&tokens, unit);
  link_tokens(&tokens);
  return tokens;
}

static Token *token_in(const Tokens *tokens, CXFile file, unsigned offset) {
  Token *token = file && clang_File_isEqual(file, tokens->file) ? token_at(tokens, offset) : NULL;
  return token && !is_end(token) ? token : NULL;
}

Token *spelled_at(const Tokens *tokens, CXSourceLocation location) {
  CXFile file = NULL;
  unsigned offset = 0;
  clang_getSpellingLocation(location, &file, NULL, NULL, &offset);
  return token_in(tokens, file, offset);
}

Token *written_at(const Tokens *tokens, CXSourceLocation location) {
  CXFile file = NULL;
  unsigned offset = 0;
  clang_getFileLocation(location, &file, NULL, NULL, &offset);
  return token_in(tokens, file, offset);
}

Range written_range(const Tokens *tokens, CXCursor cursor) {
  CXSourceRange extent = clang_getCursorExtent(cursor);
  Token *first = written_at(tokens, clang_getRangeStart(extent));
  if (!first) {
    return (Range){0};
  }
  unsigned end = offset_of(clang_getRangeEnd(extent));
  Token *last = end > first->start ? token_at(tokens, end - 1) : first;
  return (Range){first, is_end(last) ? first : last};
}

bool is(const Token *token, const char *spelling) {
  return equal(token->word->spelling, spelling);
}

bool is_end(const Token *token) {
  return token->end == 0;
}

bool is_identifier(const Token *token) {
  return token->kind == CXToken_Identifier;
}

bool is_opening(const Token *token) {
  return IS_ANY(token, "(", "[", "{");
}

Token *step_over(const Token *token) {
  return is_opening(token) ? token->partner->next : token->next;
}

Token *find_next(Token *token, const char *spelling) {
  while (!is_end(token) && !is(token, spelling)) {
    token = step_over(token);
  }
  return token;
}

Token *start_of_name(Token *name) {
  while (is(name->previous, "::")) {
    name = is_identifier(name->previous->previous) ? name->previous->previous : name->previous;
  }
  return name;
}

bool borders_expansion(const Token *token) {
  if (!IS_ANY(token->next, ",", ")")) {
    return is_end(token->next);
  }
  const Token *opening = token->next->enclosing;
  const Word *callee = opening->previous->word;
  return is(opening, "(") && (callee->macros.count > 0 || callee->is_language_macro);
}

bool needs_parentheses(Range range) {
  return IS_ANY(range.last->next, "[", "(", ".", "->", "++", "--") ||
         is(start_of_name(range.first)->previous, "sizeof") || borders_expansion(range.last);
}

Ranges items_in(const Token *opening) {
  Ranges items = {0};
  Token *first = opening->next;
  for (Token *token = first; !is_end(token) && token <= opening->partner;
       token = step_over(token)) {
    if (token != first && (is(token, ",") || token == opening->partner)) {
      PUSH(items, (Range){first, token->previous});
      first = token->next;
    }
  }
  return items;
}

void wrap(Range range, const char *purpose, const char *before, const char *after) {
  const char *key = format("%s %u", purpose, range.last->end);
  if (is_end(range.first) || is_end(range.last) || strings_contain(&range.first->wraps, key)) {
    return;
  }
  PUSH(range.first->wraps, key);
  range.first->before = format("%s%s", before, range.first->before);
  range.last->after = format("%s%s", range.last->after, after);
}

void remove_range(Range range) {
  for (Token *token = range.first; token <= range.last && !is_end(range.last); token++) {
    token->is_removed = true;
  }
}

const char *render(Range range) {
  Text text = {0};
  for (const Token *token = range.first; token <= range.last && !is_end(token);
       token = token->next) {
    bool is_spaced = token != range.first && token->previous->end < token->start;
    text_print(&text, "%s%s%s%s", is_spaced ? " " : "", token->before,
               token->is_removed ? "" : token->text, token->after);
  }
  return text_string(&text);
}
