// Walks the types depth first. A struct behind a pointer only needs its name at first, which breaks
// cycles; it is defined afterwards, because the host has to fill the buffer.
#include "driver/declarations.h"

#include "driver/c_syntax.h"

#include <inttypes.h>
#include <string.h>

static bool is_included(const Declarations *declarations, const Type *type) {
  return declarations->spell_header && type->header;
}

static void include(Declarations *declarations, const char *path) {
  if (!strings_contain(&declarations->included, path)) {
    PUSH(declarations->included, path);
    text_print(&declarations->text, "#include \"%s\"\n\n",
               declarations->spell_header(path, declarations->context));
  }
}

// FNV-1a, kept above the 0 or 1 that a guard has when the host program defines it.
static uint32_t fingerprint(const char *text) {
  uint32_t hash = 2166136261U;
  for (; *text; text++) {
    hash = (hash ^ (unsigned char)*text) * 16777619U;
  }
  return hash >> 1 | 2;
}

// An enum without a name goes by its first constant.
static const char *identifying_name(const Type *type) {
  return *type->name ? type->name : type->members.items[0].name;
}

static const char *guard_of(const Type *type) {
  return format("GPUCC_%s_%s", type->kind == TYPE_ALIAS || type->is_typedef_name ? "TYPE" : "TAG",
                identifying_name(type));
}

// Two generated headers may declare one type, and so may the host program itself. If two mean
// different types by one name, the second must not pass for the first.
static void define(Declarations *declarations, const Type *type) {
  if (is_included(declarations, type)) {
    include(declarations, type->header);
    return;
  }
  PUSH(declarations->written, type);
  const char *definition = c_definition(type);
  text_print(&declarations->text,
             "#ifndef %1$s\n#define %1$s %2$#x\n%3$s"
             "#elif %1$s + 0 > 1 && %1$s + 0 != %2$#x\n"
             "#error \"two kernel files define '%4$s' differently\"\n"
             "#endif\n\n",
             guard_of(type), fingerprint(definition), definition, identifying_name(type));
}

// A macro may have made a header's `real` a float for the kernels and an int for the host.
static void assert_kind(Declarations *declarations, const char *value, const Type *type) {
  TypeKind kind = type_underlying(type)->kind;
  if (kind == TYPE_INTEGER || kind == TYPE_FLOAT) {
    text_print(&declarations->assertions, "GPUCC_ASSERT_KIND(%s, GPUCC_KIND_%s);\n", value,
               kind == TYPE_FLOAT ? "FLOAT" : "INTEGER");
  }
}

static void assert_layout(Declarations *declarations, const Type *type) {
  // In C++ a header's nested type has another name.
  if (*type->name == '\0' || (type->is_nested && is_included(declarations, type))) {
    return;
  }
  const char *name = c_declaration(type, "");
  Text *text = &declarations->assertions;
  text_print(text, "GPUCC_ASSERT_LAYOUT(sizeof(%s) == %" PRIu64 ");\n", name, type->size);
  if (is_included(declarations, type)) {
    assert_kind(declarations, format("*(%s *)0", name), type);
  }
  FOR_EACH (member, type->members) {
    if (member->type && *member->name && !member->is_bit_field) {
      text_print(text, "GPUCC_ASSERT_LAYOUT(offsetof(%s, %s) == %" PRIu64 ");\n", name,
                 c_member_name(member->name), member->offset);
      if (is_included(declarations, type)) {
        assert_kind(declarations, format("((%s *)0)->%s", name, member->name), member->type);
      }
    }
  }
}

static void declare(Declarations *declarations, const Type *type, bool must_be_complete);

static void declare_tagged(Declarations *declarations, const Type *type, bool must_be_complete) {
  bool can_be_forward = type->kind != TYPE_ENUM && *type->name && !type->is_typedef_name;
  if (can_be_forward && (!must_be_complete || !type->is_complete)) {
    if (map_add(&declarations->named, type) && !map_has(&declarations->defined, type)) {
      text_print(&declarations->text, "%s;\n\n", c_declaration(type, ""));
      PUSH(declarations->pending, type);
    }
    return;
  }
  if (!map_add(&declarations->defined, type)) {
    return;
  }
  FOR_EACH (member, type->members) {
    if (member->type) {
      declare(declarations, member->type, true);
    }
  }
  // A struct without a name is written out where it is used.
  if (*type->name || (type->kind == TYPE_ENUM && type->members.count > 0)) {
    define(declarations, type);
  }
  if (type->size > 0) {
    assert_layout(declarations, type);
  }
}

static void declare_alias(Declarations *declarations, const Type *type, bool must_be_complete) {
  if (type->is_standard) {
    // C libraries do not agree on these.
    if (strstr(type->name, "_fast") && map_add(&declarations->named, type)) {
      assert_layout(declarations, type);
    }
    return;
  }
  if (map_add(&declarations->named, type)) {
    declare(declarations, type->inner, false);
    define(declarations, type);
    if (type->size > 0 && !is_tagged(type_underlying(type))) {
      assert_layout(declarations, type);
    }
  }
  if (must_be_complete) {
    declare(declarations, type->inner, true);
  }
}

static void declare(Declarations *declarations, const Type *type, bool must_be_complete) {
  if (type->is_built_in) {
    declarations->has_built_in_types = true;
  } else if (is_tagged(type)) {
    declare_tagged(declarations, type, must_be_complete);
  } else if (type->kind == TYPE_ALIAS) {
    declare_alias(declarations, type, must_be_complete);
  } else if (type->inner) {
    declare(declarations, type->inner,
            type->kind == TYPE_QUALIFIED ? must_be_complete : type->kind != TYPE_POINTER);
  }
}

static void declare_pending(Declarations *declarations) {
  while (declarations->pending.count > 0) {
    declare(declarations, POP(declarations->pending), true);
  }
}

void declare_type(Declarations *declarations, const Type *type) {
  declare(declarations, type, true);
  declare_pending(declarations);
}

void declare_parameter_types(Declarations *declarations, const Signature *kernel) {
  FOR_EACH (parameter, kernel->parameters) {
    declare(declarations, parameter->type, true);
  }
  declare_pending(declarations);
}

typedef struct {
  const char *guard, *definition;
  Location user;
} Meaning;

typedef ARRAY(Meaning) Meanings;

// Takes in the types that have been written for `user`.
static void add_meanings(Meanings *meanings, Declarations *declarations, Location user) {
  FOR_EACH (type, declarations->written) {
    Meaning meaning = {guard_of(*type), c_definition(*type), user};
    FOR_EACH (known, *meanings) {
      if (equal(known->guard, meaning.guard) && !equal(known->definition, meaning.definition)) {
        report_error(user,
                     "this needs the host to know '%s', which two of the files define differently; "
                     "rename one",
                     identifying_name(*type));
        report_note(known->user, "this needs the other");
        break;
      }
    }
    PUSH(*meanings, meaning);
  }
  declarations->written.count = 0;
}

bool check_type_names(const Interface *interface) {
  Declarations declarations = {0};
  Meanings meanings = {0};
  FOR_EACH (kernel, interface->kernels) {
    declare_parameter_types(&declarations, kernel);
    add_meanings(&meanings, &declarations, kernel->location);
  }
  FOR_EACH (variable, interface->variables) {
    declare_type(&declarations, variable->type);
    add_meanings(&meanings, &declarations, variable->location);
  }
  return error_count() == 0;
}

const char *describe_type(const Type *type) {
  Declarations declarations = {0};
  declare_type(&declarations, type);
  return format("%s%s;\n", text_string(&declarations.text), c_declaration(type, ""));
}

const char *describe_parameters(const Signature *kernel) {
  Text text = {0};
  FOR_EACH (parameter, kernel->parameters) {
    text_print(&text, "%s", describe_type(parameter->type));
  }
  return text_string(&text);
}
