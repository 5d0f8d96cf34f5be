// C++'s keywords and qualifiers.
#include "tools/extract/rewrite.h"

static const struct {
  const char *keyword, *replacement;
} REPLACEMENTS[] = {
    {"class", "struct"}, {"decltype", "typeof"}, {"register", ""}, {"mutable", ""},
    {"and", "&&"},       {"or", "||"},           {"not", "!"},     {"xor", "^"},
    {"bitand", "&"},     {"bitor", "|"},         {"compl", "~"},   {"not_eq", "!="},
    {"and_eq", "&="},    {"or_eq", "|="},        {"xor_eq", "^="},
};

// `::` is also two colons of an asm statement, and part of C's own [[gnu::attributes]].
static void remove_qualifier(Token *colons) {
  const Token *enclosing = colons->enclosing;
  if (!is_identifier(colons->next) || (is(enclosing, "[") && is(enclosing->previous, "["))) {
    return;
  }
  colons->text = "";
  if (is_identifier(colons->previous) && !is(colons->previous->previous, "define")) {
    colons->previous->text = "";
  }
}

static void rewrite_using(Token *keyword) {
  Token *end = find_next(keyword, ";");
  Token *name = keyword->next;
  if (is(keyword, "namespace") || !is(name->next, "=")) {
    remove_range((Range){keyword, end});
    return;
  }
  // typeof saves finding the name's place inside an array or function type.
  bool is_compound = IS_ANY(end->previous, ")", "]");
  keyword->text = is_compound ? "typedef typeof(" : "typedef";
  wrap((Range){end, end}, "name", format("%s %s", is_compound ? ")" : "", name->text), "");
  remove_range((Range){name, name->next});
}

// C's own constexpr takes no function, and no value that must be rounded. Clang lets a const
// variable serve as a constant.
static void rewrite_constexpr(Token *keyword) {
  Token *pointer = NULL;
  bool is_const = is(keyword->previous, "const");
  Token *token = keyword;
  for (; !is_end(token) && !IS_ANY(token, "=", "(", "{", "[", ";", "operator");
       token = token->next) {
    is_const |= is(token, "const");
    pointer = is(token, "*") ? token : pointer;
  }
  bool is_function = is(token, "operator") || is(token, "(");
  keyword->text = is_const || is_function || pointer ? "" : "const";
  if (pointer && !is_function && !is(pointer->next, "const")) {
    pointer->text = "*const ";
  }
  if (!is_function && is(keyword->previous, "inline")) {
    keyword->previous->text = "";
  }
}

static void rewrite_keyword(Token *token) {
  if (is(token, "::")) {
    remove_qualifier(token);
  } else if (is(token, "using") || (is(token, "namespace") && is(token->next->next, "="))) {
    rewrite_using(token);
  } else if (is(token, "constexpr")) {
    rewrite_constexpr(token);
  } else if (is(token, "noexcept")) {
    remove_range((Range){token, is(token->next, "(") ? token->next->partner : token});
  } else if (is(token, "extern") && token->next->kind == CXToken_Literal &&
             !is(token->next->next, "{") && !token->in_directive) {
    token->text = token->next->text = "";
  } else if (IS_ANY(token, "class", "struct") && is(token->previous, "enum")) {
    token->text = "";
  } else if (is(token, "alignas") && IS_ANY(token->previous, "struct", "class", "union")) {
    token->text = "__align__";
  }
}

void rewrite_keywords(Piece *piece) {
  FOR_EACH_TOKEN(token, piece) {
    for (size_t i = 0; token->kind != CXToken_Literal && i < LENGTH(REPLACEMENTS); i++) {
      if (equal(token->text, REPLACEMENTS[i].keyword)) {
        token->text = REPLACEMENTS[i].replacement;
      }
    }
    rewrite_keyword(token);
  }
}
