// Prints the types of ir/signature.h as C.
#include "driver/c_syntax.h"

#include <inttypes.h>
#include <stdlib.h>

bool is_cxx_keyword(const char *name) {
  static const char *const KEYWORDS[] = {
      "and",       "and_eq",    "bitand",   "bitor",    "catch",    "class",    "compl",  "concept",
      "consteval", "constinit", "decltype", "delete",   "explicit", "export",   "friend", "mutable",
      "namespace", "new",       "noexcept", "not",      "not_eq",   "operator", "or",     "or_eq",
      "private",   "protected", "public",   "requires", "template", "this",     "throw",  "try",
      "typeid",    "typename",  "using",    "virtual",  "xor",      "xor_eq"};
  return IS_AMONG(name, KEYWORDS);
}

const char *c_member_name(const char *name) {
  return is_cxx_keyword(name) ? format("GPUCC_NAME(%s)", name) : name;
}

bool is_tagged(const Type *type) {
  return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION || type->kind == TYPE_ENUM;
}

// Compilers before C23 cannot give an enum another size than int's, so such a one is spelt as its
// integer type, and its constants are declared on their own.
static bool is_spelt_as_integer(const Type *type) {
  return type->kind == TYPE_ENUM && (*type->name == '\0' || type->size != sizeof(int));
}

static const char *tag_keyword(const Type *type) {
  if (type->kind == TYPE_ENUM) {
    return "enum";
  }
  return type->kind == TYPE_UNION ? "union" : "struct";
}

static const char *attributes(LayoutRequest request) {
  return format("%s%s", request.is_packed ? " __attribute__((packed))" : "",
                request.alignment > 0
                    ? format(" __attribute__((aligned(%" PRIu64 ")))", request.alignment)
                    : "");
}

static const char *declaration(const Type *type, const char *declarator, int depth);

static const char *constant_value(const Member *constant) {
  // Beyond long's range a decimal constant needs its suffix.
  bool is_huge = constant->value[0] != '-' && strtoull(constant->value, NULL, 10) > INT64_MAX;
  return format("%s%s", constant->value, is_huge ? "U" : "");
}

static const char *body(const Type *type, int depth) {
  const int indent = 2;
  Text text = {0};
  text_print(&text, "{\n");
  FOR_EACH (member, type->members) {
    const char *name = c_member_name(member->name);
    text_print(&text, "%*s", (depth + 1) * indent, "");
    if (type->kind == TYPE_ENUM) {
      text_print(&text, "%s = %s,\n", name, constant_value(member));
    } else {
      text_print(&text, "%s%s%s;\n", declaration(member->type, name, depth + 1),
                 member->is_bit_field ? format(" : %u", member->bit_width) : "",
                 attributes(member->request));
    }
  }
  text_print(&text, "%*s}%s", depth * indent, "",
             type->kind == TYPE_ENUM ? "" : attributes(type->request));
  return text.bytes;
}

static const char *specifier(const Type *type, int depth) {
  if (type->kind == TYPE_VECTOR) {
    return format("%s __attribute__((vector_size(%" PRIu64 ")))", specifier(type->inner, depth),
                  type->size);
  }
  if (!is_tagged(type) || type->is_typedef_name) {
    return type->name;
  }
  if (is_spelt_as_integer(type)) {
    return specifier(type_underlying(type->inner), depth);
  }
  return format("%s %s", tag_keyword(type), *type->name ? type->name : body(type, depth));
}

// C's declarators read inside out, so each derived type wraps the declarator and passes it on.
static const char *declaration(const Type *type, const char *declarator, int depth) {
  const char *space = *declarator ? " " : "";
  switch (type->kind) {
  case TYPE_POINTER:
    return declaration(type->inner, format("*%s", declarator), depth);
  case TYPE_ARRAY:
    return declaration(type->inner,
                       format(*declarator == '*' ? "(%s)[%s]" : "%s[%s]", declarator,
                              type->is_complete ? format("%" PRIu64, type->count) : ""),
                       depth);
  case TYPE_QUALIFIED:
    return type->inner->kind == TYPE_POINTER
               ? declaration(type->inner, format("%s%s%s", type->name, space, declarator), depth)
               : format("%s %s", type->name, declaration(type->inner, declarator, depth));
  default:
    return format("%s%s%s", specifier(type, depth), space, declarator);
  }
}

const char *c_declaration(const Type *type, const char *name) {
  return declaration(type, name, 0);
}

static const char *plain_definition(const Type *type) {
  if (type->kind == TYPE_ALIAS) {
    return format("typedef %s%s;\n", c_declaration(type->inner, type->name),
                  attributes(type->request));
  }
  if (is_spelt_as_integer(type)) {
    const char *integer = c_declaration(type_underlying(type->inner), type->name);
    return format("%s%s",
                  type->is_complete && type->members.count > 0 ? format("enum %s;\n", body(type, 0))
                                                               : "",
                  type->is_typedef_name ? format("typedef %s;\n", integer) : "");
  }
  return type->is_typedef_name
             ? format("typedef %s %s %s;\n", tag_keyword(type), body(type, 0), type->name)
             : format("%s %s %s;\n", tag_keyword(type), type->name, body(type, 0));
}

const char *c_definition(const Type *type) {
  uint64_t pack = type->request.pack;
  return pack == 0 ? plain_definition(type)
                   : format("#pragma pack(push, %" PRIu64 ")\n%s#pragma pack(pop)\n", pack,
                            plain_definition(type));
}
