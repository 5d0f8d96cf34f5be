// Declares for host code the types that parameters and variables need, in an order that compiles.
#ifndef DRIVER_DECLARATIONS_H
#define DRIVER_DECLARATIONS_H

#include "ir/signature.h"
#include "support/map.h"
#include "support/text.h"

typedef struct {
  // Gives the text between the quotes of an #include of `path`. If it is null, every type is
  // declared again, and the result stands alone.
  const char *(*spell_header)(const char *path, const void *context);
  const void *context;

  Text text;       // the includes and definitions
  Text assertions; // of their layouts
  bool has_built_in_types;
  Map named, defined;
  Strings included;
  ARRAY(const Type *) pending, written;
} Declarations;

void declare_type(Declarations *declarations, const Type *type);
void declare_parameter_types(Declarations *declarations, const Signature *kernel);

// The launchers are one C file, in which a name has one meaning. Reports an error and returns false
// if linked files give it two.
bool check_type_names(const Interface *interface);

// All that a host compiler needs to know of a type, or of a kernel's parameters, as text that can
// be compared.
const char *describe_type(const Type *type);
const char *describe_parameters(const Signature *kernel);

#endif
