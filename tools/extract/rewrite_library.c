// The names from `std` that have a spelling in C.
#include "tools/extract/rewrite.h"

// These are not the language's min and max, which treat a NaN differently.
static const struct {
  const char *name, *definition;
} MACROS[] = {
    {"std_min", "(x, y) ({ auto std_x = (x); auto std_y = (y); std_y < std_x ? std_y : std_x; })"},
    {"std_max", "(x, y) ({ auto std_x = (x); auto std_y = (y); std_x < std_y ? std_y : std_x; })"},
    {"std_clamp", "(x, low, high) std_min(std_max(x, low), high)"},
    {"std_swap", "(x, y) \\\n  ({ auto std_x = &(x); auto std_y = &(y); auto std_old = *std_x; \\\n"
                 "     *std_x = *std_y; (void)(*std_y = std_old); })"},
};

enum { LIMIT_COUNT = 6 };
static const char *const LIMIT_NAMES[LIMIT_COUNT] = {"max",     "lowest",   "min",
                                                     "epsilon", "infinity", "quiet_NaN"};

// A limit that is not given is 0.
static const struct {
  const char *type;
  const char *limits[LIMIT_COUNT];
} TYPES[] = {
    {"float", {"FLT_MAX", "(-FLT_MAX)", "FLT_MIN", "FLT_EPSILON", "INFINITY", "NAN"}},
    {"double", {"DBL_MAX", "(-DBL_MAX)", "DBL_MIN", "DBL_EPSILON", "HUGE_VAL", "((double)NAN)"}},
    {"int", {"INT_MAX", "INT_MIN", "INT_MIN"}},
    {"unsigned", {"UINT_MAX"}},
    {"long", {"LONG_MAX", "LONG_MIN", "LONG_MIN"}},
    {"unsigned long", {"ULONG_MAX"}},
    {"long long", {"LLONG_MAX", "LLONG_MIN", "LLONG_MIN"}},
    {"unsigned long long", {"ULLONG_MAX"}},
    {"short", {"SHRT_MAX", "SHRT_MIN", "SHRT_MIN"}},
    {"unsigned short", {"USHRT_MAX"}},
    {"char", {"CHAR_MAX", "CHAR_MIN", "CHAR_MIN"}},
    {"signed char", {"SCHAR_MAX", "SCHAR_MIN", "SCHAR_MIN"}},
    {"unsigned char", {"UCHAR_MAX"}},
    {"bool", {"true"}},
};

static const char *limit_macro(size_t limit) {
  Text text = {0};
  text_print(&text, "(T) ((T)_Generic((T)0");
  for (size_t i = 0; i < LENGTH(TYPES); i++) {
    if (TYPES[i].limits[limit]) {
      text_print(&text, ",%s%s: %s", i % 3 == 0 ? " \\\n  " : " ", TYPES[i].type,
                 TYPES[i].limits[limit]);
    }
  }
  return format("%s, default: 0))", text.bytes);
}

const char *library_macro(const char *name) {
  for (size_t i = 0; i < LENGTH(MACROS); i++) {
    if (equal(name, MACROS[i].name)) {
      return format("#define %s%s\n", name, MACROS[i].definition);
    }
  }
  const char *limit = after_prefix(name, "std_limit_");
  for (size_t i = 0; limit && i < LIMIT_COUNT; i++) {
    if (equal(limit, LIMIT_NAMES[i])) {
      return format("#define %s%s\n", name, limit_macro(i));
    }
  }
  return NULL;
}

bool has_spelling_in_c(const Token *name) {
  return name->word->is_language;
}

static const char *plain_limit(const char *type, const char *name) {
  for (size_t row = 0; row < LENGTH(TYPES); row++) {
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
      if (equal(type, TYPES[row].type) && equal(name, LIMIT_NAMES[i])) {
        return TYPES[row].limits[i];
      }
    }
  }
  return NULL;
}

// numeric_limits<T>::name()
static void rewrite_limit(Token *template) {
  Token *closing = find_next(template, ">");
  Token *name = closing->next->next;
  if (!is(closing->next, "::") || !IS_AMONG(name->text, LIMIT_NAMES) || !is(name->next, "(")) {
    return;
  }
  const char *plain =
      plain_limit(render((Range){template->next->next, closing->previous}), name->text);
  template->text = plain ? plain : format("std_limit_%s", name->text);
  template->next->text = "(";
  for (Token *token = plain ? template->next : closing; token <= name->next->partner; token++) {
    token->text = !plain && token == name->next->partner ? ")" : "";
  }
}

// An explicit type, as in std::min<float>(x, y), converts the arguments. The casts hang on the
// punctuation, which leaves the arguments free for later edits.
static void rewrite_function(Token *name) {
  name->text = format("std_%s", name->text);
  Token *closing = is(name->next, "<") ? find_next(name, ">") : NULL;
  if (!closing || !is(closing->next, "(") || is(name, "swap")) {
    return;
  }
  const char *type = render((Range){name->next->next, closing->previous});
  type = starts_with(type, "std::") ? after_prefix(type, "std::") : type;
  Ranges arguments = items_in(closing->next);
  FOR_EACH (argument, arguments) {
    Token *separator = argument->first->previous;
    separator->text = format("%s(%s)(", is(separator, ",") ? "), " : "(", type);
  }
  closing->next->partner->text = "))";
  remove_range((Range){name->next, closing});
}

void rewrite_library(Piece *piece) {
  FOR_EACH_TOKEN(token, piece) {
    bool is_in_std = is(token->previous, "::") && is(token->previous->previous, "std");
    // After `using namespace std`, these two have no other meaning.
    is_in_std |= IS_ANY(token, "clamp", "swap") && token->word->uses_language &&
                 token->word->reached.count == 0 && is(token->next, "(");
    if (is(token, "numeric_limits") && is(token->next, "<")) {
      rewrite_limit(token);
    } else if (is_in_std && IS_ANY(token, "min", "max", "clamp", "swap")) {
      rewrite_function(token);
    }
  }
}
