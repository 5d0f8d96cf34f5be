// Writes the kept tokens with their edits and the source's own spacing, after the includes and the
// macros that they call for.
#include "support/file.h"
#include "support/map.h"
#include "tools/extract/rewrite.h"

#include <ctype.h>
#include <string.h>

typedef struct {
  Map seen;
  Strings includes, macros;
} Preamble;

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

static void provide_for(Preamble *preamble, const char *code);

static void provide(Preamble *preamble, const Word *word) {
  if (!map_add(&preamble->seen, word) || word->reached.count > 0) {
    return;
  }
  const char *include = word->header ? format("#include <%s>\n", word->header) : NULL;
  if (include && !strings_contain(&preamble->includes, include)) {
    PUSH(preamble->includes, include);
  }
  const char *macro = word->macros.count == 0 ? library_macro(word->spelling) : NULL;
  if (macro) {
    provide_for(preamble, macro);
    PUSH(preamble->macros, macro);
  }
}

static void provide_for(Preamble *preamble, const char *code) {
  while (*code) {
    size_t length = 0;
    while (is_word_character(code[length])) {
      length++;
    }
    if (length > 0) {
      provide(preamble, word_of(copy_string(code, length)));
    }
    code += length > 0 ? length : 1;
  }
}

static bool is_visible(const Token *token) {
  return token->is_kept && !token->is_removed && (*token->before || *token->text || *token->after);
}

static void append(Listing *listing, const Token *origin, const char *text) {
  // Tokens that were apart in the source must not grow together.
  const char *last = listing->text.size > 0 ? &listing->text.bytes[listing->text.size - 1] : "";
  if ((is_word_character(*last) && is_word_character(*text)) || (*last == '/' && *text == '*')) {
    text_print(&listing->text, " ");
  }
  text_print(&listing->text, "%s", text);
  const Token **line = &listing->lines.items[listing->lines.count - 1];
  *line = *line || !origin || !origin->piece ? *line : origin;
  for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n')) {
    PUSH(listing->lines, origin && origin->piece ? origin : NULL);
  }
}

static void write_preamble(Listing *listing, const Program *program) {
  Preamble preamble = {0};
  FOR_EACH (token, program->tokens) {
    if (is_visible(token) && token->kind != CXToken_Comment) {
      provide_for(&preamble, token->before);
      provide_for(&preamble, token->kind == CXToken_Literal ? "" : token->text);
    }
  }
  const char *name = path_name(program->options.input);
  append(listing, NULL,
         format("// The kernels of %.*s, as gpucc-extract wrote them.\n",
                (int)strcspn(name, "\r\n"), name));
  FOR_EACH (kernel, program->kernels) {
    if (kernel->piece->is_blocked) {
      append(listing, NULL, format("// Left out: %s\n", kernel->name));
    }
  }
  const Strings *groups[] = {&preamble.includes, &preamble.macros};
  for (size_t i = 0; i < LENGTH(groups); i++) {
    append(listing, NULL, groups[i]->count > 0 ? format("\n%s", join(groups[i], "")) : "");
  }
}

static const char *space_before(const Token *token, const Source *source) {
  return copy_string(source->text.bytes + token[-1].end, token->start - token[-1].end);
}

static bool has_blank_line(const char *space) {
  return strchr(space, '\n') != strrchr(space, '\n');
}

// Between declarations that were apart there is a blank line. Directives stay together.
static const char *space_over_gap(const Token *previous, const Token *token, const Source *source) {
  const char *space = space_before(token, source);
  const char *line = strrchr(space, '\n');
  bool stays_close = previous->in_directive && token->in_directive && !has_blank_line(space);
  bool closes_branch = token->in_directive && IS_ANY(token->next, "elif", "else", "endif");
  return format("%s%s", stays_close || closes_branch ? "\n" : "\n\n", line ? line + 1 : "");
}

static const char *space_between(const Token *previous, const Token *token, const Source *source) {
  const Token *line_start = NULL;
  for (const Token *between = previous + 1; between <= token; between++) {
    if (!between->is_kept) {
      return space_over_gap(previous, token, source);
    }
    line_start = between->starts_line ? between : line_start;
  }
  if (line_start) {
    const char *space = space_before(line_start, source);
    return has_blank_line(space) ? format("\n%s", strrchr(space, '\n')) : space;
  }
  // Punctuation that an edit has made, or has brought closer, takes no space on its inner side.
  bool is_new = previous + 1 < token || !is(token, token->text);
  bool closes = is_new && *token->text && strchr(",;)", *token->text);
  bool opens = ends_with(previous->text, "(") && !is(previous, "(");
  return closes || opens ? "" : space_before(previous + 1, source);
}

Listing write_listing(const Program *program) {
  Listing listing = {0};
  PUSH(listing.lines, NULL);
  write_preamble(&listing, program);
  const Token *previous = NULL;
  FOR_EACH (token, program->tokens) {
    if (is_visible(token)) {
      append(&listing, NULL, previous ? space_between(previous, token, &program->source) : "\n");
      append(&listing, token, format("%s%s%s", token->before, token->text, token->after));
      previous = token;
    }
  }
  append(&listing, NULL, "\n");
  return listing;
}
