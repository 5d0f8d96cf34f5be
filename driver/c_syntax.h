// Spells types and names so that both C and C++ compilers read them.
#ifndef DRIVER_C_SYNTAX_H
#define DRIVER_C_SYNTAX_H

#include "ir/signature.h"
#include "support/text.h"

// A declaration of `name`, without a semicolon. With an empty name it is just the type.
const char *c_declaration(const Type *type, const char *name);

// The definition of a named struct, union, enum or typedef, as whole lines.
const char *c_definition(const Type *type);

// A member's name, wrapped if C++ reserves it.
const char *c_member_name(const char *name);

bool is_cxx_keyword(const char *name);

// Whether the type is a struct, union or enum.
bool is_tagged(const Type *type);

#endif
