// Chooses names in C. A name stays as it is unless it would clash: then it gains its namespace in
// front, or its parameters' types behind.
#include "tools/extract/rewrite.h"

#include <ctype.h>

static const struct {
  const char *symbol, *name;
} OPERATORS[] = {
    {"+", "plus"},       {"-", "minus"},     {"*", "times"},     {"/", "over"},
    {"%", "modulo"},     {"&", "bit_and"},   {"|", "bit_or"},    {"^", "bit_xor"},
    {"~", "complement"}, {"!", "not"},       {"<<", "shift_up"}, {">>", "shift_down"},
    {"==", "equal"},     {"!=", "unequal"},  {"<", "less"},      {">", "greater"},
    {"<=", "at_most"},   {">=", "at_least"}, {"+=", "add_to"},   {"-=", "subtract_from"},
    {"*=", "multiply"},  {"/=", "divide"},   {"%=", "reduce"},   {"&=", "and_into"},
    {"|=", "or_into"},   {"^=", "xor_into"}, {"<<=", "move_up"}, {">>=", "move_down"},
};

static const char *operator_name(CXCursor function) {
  const char *symbol = after_prefix(name_of(function), "operator");
  for (size_t i = 0; symbol && i < LENGTH(OPERATORS); i++) {
    if (equal(symbol, OPERATORS[i].symbol)) {
      return OPERATORS[i].name;
    }
  }
  return NULL;
}

bool is_operator(CXCursor function) {
  return function.kind == CXCursor_FunctionDecl && operator_name(function);
}

// Such as "outer_inner_"; empty at file scope.
static const char *scope_prefix(CXCursor declaration) {
  CXCursor scope = clang_getCursorSemanticParent(declaration);
  if (scope.kind != CXCursor_Namespace && scope.kind != CXCursor_LinkageSpec && !is_tag(scope)) {
    return "";
  }
  bool is_transparent = scope.kind == CXCursor_LinkageSpec || clang_Cursor_isAnonymous(scope) ||
                        (scope.kind == CXCursor_EnumDecl && !clang_EnumDecl_isScoped(scope));
  return is_transparent ? scope_prefix(scope)
                        : format("%s%s_", scope_prefix(scope), name_of(scope));
}

// Without its qualifier, a name could also fall to a local.
static bool needs_prefix(CXCursor declaration, const Word *word) {
  if (clang_EnumDecl_isScoped(clang_getCursorSemanticParent(declaration)) || word->uses_language) {
    return true;
  }
  FOR_EACH (other, word->reached) {
    if (is_local(other->cursor) ? word->is_qualified && !is_same_entity(other->cursor, declaration)
                                : !equal(scope_prefix(other->cursor), scope_prefix(declaration))) {
      return true;
    }
  }
  return false;
}

static Cursors overloads_of(CXCursor function) {
  Cursors overloads = {0};
  const Word *word = word_of(name_of(function));
  FOR_EACH (other, word->reached) {
    if (other->cursor.kind == CXCursor_FunctionDecl && !is_same_entity(other->cursor, function) &&
        equal(scope_prefix(other->cursor), scope_prefix(function))) {
      PUSH(overloads, other->cursor);
    }
  }
  return overloads;
}

static CXType parameter_type(CXCursor function, int index) {
  return clang_getArgType(clang_getCursorType(function), (unsigned)index);
}

// In C a comparison, a character and an enumerator are ints, and a reference becomes a pointer.
static bool resolves_alike_in_c(CXCursor function) {
  for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
    enum CXTypeKind kind = kind_of(parameter_type(function, i));
    if (kind == CXType_Bool || kind == CXType_Char_S || kind == CXType_Char_U ||
        kind == CXType_Enum || is_reference(parameter_type(function, i))) {
      return false;
    }
  }
  return !is_kernel(function);
}

// A function of the program's hides all the language's of that name.
static bool hides_language(CXCursor function) {
  const Word *word = word_of(name_of(function));
  return (word->uses_language || word->is_language_macro) && !*scope_prefix(function);
}

bool is_overloadable(CXCursor function) {
  Cursors overloads = overloads_of(function);
  bool is_safe = !is_operator(function) && !hides_language(function) && overloads.count > 0;
  FOR_EACH (other, overloads) {
    is_safe &= resolves_alike_in_c(*other);
  }
  return is_safe && resolves_alike_in_c(function);
}

static void append_as_words(Text *text, const char *type, bool keeps_const) {
  Strings words = split(type, ' ');
  FOR_EACH (word, words) {
    if (IS_AMONG(*word, ((const char *const[]){"struct", "union", "enum"})) ||
        (!keeps_const && equal(*word, "const"))) {
      continue;
    }
    text_print(text, "_");
    for (const char *letter = *word; *letter; letter++) {
      if (*letter == '*') {
        text_print(text, "pointer");
      } else if (isalnum((unsigned char)*letter) || *letter == '_') {
        text_append(text, letter, 1);
      }
    }
  }
}

static const char *parameter_suffix(CXCursor function, bool keeps_const) {
  Text text = {0};
  for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
    CXType type = clang_getNonReferenceType(parameter_type(function, i));
    append_as_words(&text, c_type(type), keeps_const);
  }
  return text_string(&text);
}

static const char *overload_suffix(CXCursor function) {
  Cursors overloads = overloads_of(function);
  bool clashes = is_operator(function) || hides_language(function) || overloads.count > 0;
  if (!clashes || is_overloadable(function)) {
    return "";
  }
  const char *suffix = parameter_suffix(function, false);
  FOR_EACH (other, overloads) {
    if (equal(suffix, parameter_suffix(clang_getCanonicalCursor(*other), false))) {
      return parameter_suffix(function, true);
    }
  }
  return suffix;
}

const char *c_name(CXCursor declaration) {
  declaration = declaration.kind == CXCursor_FunctionDecl ? clang_getCanonicalCursor(declaration)
                                                          : declaration;
  const Word *word = word_of(name_of(declaration));
  if (!is_own(declaration)) {
    return word->spelling;
  }
  const char *prefix = scope_prefix(declaration);
  return format("%s%s%s", *prefix && needs_prefix(declaration, word) ? prefix : "",
                is_operator(declaration) ? operator_name(declaration) : word->spelling,
                declaration.kind == CXCursor_FunctionDecl ? overload_suffix(declaration) : "");
}

const char *tag_keyword(CXCursor tag) {
  if (tag.kind == CXCursor_EnumDecl) {
    return "enum ";
  }
  return tag.kind == CXCursor_UnionDecl ? "union " : "struct ";
}

bool has_typedef(CXCursor tag) {
  const Word *word = word_of(name_of(tag));
  FOR_EACH (other, word->reached) {
    if (other->cursor.kind == CXCursor_TypedefDecl) {
      return true;
    }
  }
  return !is_own(tag);
}

const char *c_type(CXType type) {
  const char *qualifier = clang_isConstQualifiedType(type) ? "const " : "";
  CXCursor declaration = clang_getTypeDeclaration(type);
  if (type.kind == CXType_Pointer) {
    return format("%s *", c_type(clang_getPointeeType(type)));
  }
  if (type.kind != CXType_Auto && clang_isDeclaration(declaration.kind)) {
    bool needs_keyword = is_tag(declaration) && !has_typedef(declaration);
    return format("%s%s%s", qualifier, needs_keyword ? tag_keyword(declaration) : "",
                  c_name(declaration));
  }
  CXType canonical = clang_getCanonicalType(type);
  return clang_equalTypes(type, canonical) ? take_string(clang_getTypeSpelling(type))
                                           : c_type(canonical);
}
