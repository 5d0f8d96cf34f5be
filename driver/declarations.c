// Walks the types depth first. A struct behind a pointer only needs its name at first, which breaks
// cycles; it is defined afterwards, because the host has to fill the buffer.
#include "driver/declarations.h"

#include "driver/c_syntax.h"

#include <inttypes.h>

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

// Two generated headers may declare one type, and so may the host program itself.
static void define(Declarations *declarations, const Type *type) {
  if (is_included(declarations, type)) {
    include(declarations, type->header);
    return;
  }
  const char *name = *type->name ? type->name : type->members.items[0].name;
  const char *guard = format(
      "GPUCC_%s_%s", type->kind == TYPE_ALIAS || type->is_typedef_name ? "TYPE" : "TAG", name);
  text_print(&declarations->text, "#ifndef %s\n#define %s\n%s#endif\n\n", guard, guard,
             c_definition(type));
}

static void assert_layout(Declarations *declarations, const Type *type) {
  // In C++ a header's nested type has another name.
  if (*type->name == '\0' || (type->is_nested && is_included(declarations, type))) {
    return;
  }
  const char *name = c_declaration(type, "");
  Text *text = &declarations->assertions;
  text_print(text, "GPUCC_ASSERT_LAYOUT(sizeof(%s) == %" PRIu64 ");\n", name, type->size);
  FOR_EACH (member, type->members) {
    if (member->type && *member->name && !member->is_bit_field) {
      text_print(text, "GPUCC_ASSERT_LAYOUT(offsetof(%s, %s) == %" PRIu64 ");\n", name,
                 c_member_name(member->name), member->offset);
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
    return;
  }
  if (map_add(&declarations->named, type)) {
    declare(declarations, type->inner, false);
    define(declarations, type);
    // A macro may have made `real` a float for the kernels and a double for the host.
    if (type->size > 0 && !is_tagged(type_underlying(type))) {
      assert_layout(declarations, type);
    }
  }
  if (must_be_complete) {
    declare(declarations, type->inner, true);
  }
}

static void declare(Declarations *declarations, const Type *type, bool must_be_complete) {
  if (is_tagged(type)) {
    declare_tagged(declarations, type, must_be_complete);
  } else if (type->kind == TYPE_ALIAS) {
    declare_alias(declarations, type, must_be_complete);
  } else if (type->inner) {
    declare(declarations, type->inner,
            type->kind == TYPE_QUALIFIED ? must_be_complete : type->kind != TYPE_POINTER);
  }
}

void declare_parameter_types(Declarations *declarations, const Signature *kernel) {
  FOR_EACH (parameter, kernel->parameters) {
    declare(declarations, parameter->type, true);
  }
  while (declarations->pending.count > 0) {
    declare(declarations, POP(declarations->pending), true);
  }
}

const char *describe_parameters(const Signature *kernel) {
  Declarations declarations = {0};
  declare_parameter_types(&declarations, kernel);
  FOR_EACH (parameter, kernel->parameters) {
    text_print(&declarations.text, "%s;\n", c_declaration(parameter->type, ""));
  }
  return text_string(&declarations.text);
}
