// Named casts, casts in the style of a function, casts to a reference, and `T{...}`.
#include "tools/extract/rewrite.h"

enum { MAX_MACRO_DEPTH = 8, DIMENSIONS = 3 };

static void enclose_if_needed(Range range) {
  if (needs_parentheses(range)) {
    wrap(range, "enclose", "(", ")");
  }
}

static void rewrite_named_cast(Token *keyword) {
  Token *closing = keyword->next;
  while (!is_end(closing) && !(is(closing, ">") && is(closing->next, "("))) {
    closing = step_over(closing);
  }
  if (!is(keyword->next, "<") || is_end(closing->next->partner)) {
    return;
  }
  keyword->text = "";
  keyword->next->text = "(";
  closing->text = ")";
  if (IS_ANY(closing->previous, "&", "&&")) {
    keyword->next->text = "*(";
    closing->previous->text = "*";
    closing->text = ")&";
  }
  enclose_if_needed((Range){keyword, closing->next->partner});
}

// As in `(float4 &)x`. After a name, the parentheses hold parameters.
static void rewrite_reference_cast(Token *closing) {
  Token *opening = closing->partner;
  const Token *operand = closing->next;
  bool is_macro_body = is(opening->previous->previous, "define");
  if ((!is_identifier(opening->previous) || is_macro_body) && opening->next != closing->previous &&
      (is_identifier(operand) || IS_ANY(operand, "(", "*"))) {
    opening->text = "*(";
    closing->previous->text = "*";
    closing->text = ")&";
  }
}

static bool has_parameters(const Token *macro_name) {
  return is(macro_name->next, "(") && macro_name->next->start == macro_name->end;
}

// The last token of what a macro's parameter is given, or null.
static const Token *argument_for(const Token *token) {
  const Token *name = is_directive(token->piece, "define") ? token->piece->first->next->next : NULL;
  if (!name || !has_parameters(name) || !name->word->invocation) {
    return NULL;
  }
  Ranges parameters = items_in(name->next);
  Ranges arguments = items_in(name->word->invocation->next);
  for (size_t i = 0; i < parameters.count && i < arguments.count; i++) {
    if (parameters.items[i].first->word == token->word) {
      return arguments.items[i].last;
    }
  }
  return NULL;
}

// The last token of what a macro without parameters stands for, or null.
static const Token *expansion_of(const Token *token) {
  FOR_EACH (macro, token->word->macros) {
    const Token *name = (*macro)->first->next->next;
    if (name != (*macro)->last && !has_parameters(name)) {
      return (*macro)->last;
    }
  }
  return NULL;
}

static bool names_type(const Token *token, unsigned depth) {
  const Token *meaning = argument_for(token) ? argument_for(token) : expansion_of(token);
  if (meaning && meaning->word != token->word) {
    return depth < MAX_MACRO_DEPTH && names_type(meaning, depth + 1);
  }
  return token->word->is_type || IS_ANY(token, "bool", "char", "short", "int", "long", "signed",
                                        "unsigned", "float", "double", "void");
}

static bool starts_macro_body(const Token *token) {
  const Token *name =
      is(token->previous, ")") ? token->previous->partner->previous : token->previous;
  return is(name->previous, "define");
}

// Otherwise the brace opens a definition.
static bool starts_expression(const Token *token) {
  const Token *previous = token->previous;
  if (is(previous, ":")) {
    return !is(previous->previous, "enum") &&
           !IS_ANY(previous->previous->previous, "enum", "class", "struct");
  }
  return is(previous, "return") || starts_macro_body(token) ||
         (previous->kind == CXToken_Punctuation && !IS_ANY(previous, ")", "->", "]"));
}

// Otherwise the parentheses are part of a declarator, as in `float (*rows)[4]`.
static bool holds_operand(const Token *opening) {
  const Token *after = opening->partner->next;
  return !IS_ANY(opening->previous->previous, "define", "operator", ".", "->", "##") &&
         !IS_ANY(after, "(", "{") && !(IS_ANY(after, "[", "=") && IS_ANY(opening->next, "*", "&"));
}

void complete_dim3(Token *opening) {
  Text rest = {0};
  for (size_t i = items_in(opening).count; i < DIMENSIONS; i++) {
    text_print(&rest, "%s1", i > 0 ? ", " : "");
  }
  wrap((Range){opening->partner, opening->partner}, "dim3", text_string(&rest), "");
}

static void rewrite_construction(Token *type) {
  Token *opening = type->next;
  bool is_cast = is(opening, "(") ? holds_operand(opening) : starts_expression(start_of_name(type));
  if (!is_cast || is_end(opening->partner)) {
    return;
  }
  if (is(type, "dim3")) {
    complete_dim3(opening);
  }
  if (is(type, "dim3") || items_in(opening).count != 1) {
    opening->text = "{";
    opening->partner->text = "}";
  }
  wrap((Range){type, type}, "cast", "(", ")");
  enclose_if_needed((Range){type, opening->partner});
}

void rewrite_casts(Piece *piece) {
  FOR_EACH_TOKEN(token, piece) {
    if (IS_ANY(token, "static_cast", "reinterpret_cast", "const_cast")) {
      rewrite_named_cast(token);
    } else if (is(token, ")") && is(token->previous, "&")) {
      rewrite_reference_cast(token);
    } else if (IS_ANY(token->next, "(", "{") && names_type(token, 0)) {
      rewrite_construction(token);
    }
  }
}
