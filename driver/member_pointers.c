// Finds the pointers to data in the structs that a kernel takes by value.
#include "driver/member_pointers.h"

#include "support/text.h"

static void search(MemberPointers *found, const Type *type, const char *name, uint64_t offset);

static void search_struct(MemberPointers *found, const Type *type, const char *name,
                          uint64_t offset) {
  FOR_EACH (member, type->members) {
    // C names the members of an anonymous struct as if they were the outer one's.
    const char *path = *member->name ? format("%s.%s", name, member->name) : name;
    search(found, member->type, path, offset + member->offset);
  }
}

static void search_array(MemberPointers *found, const Type *type, const char *name,
                         uint64_t offset) {
  for (size_t i = 0; i < type->count; i++) {
    size_t known = found->count;
    search(found, type->inner, format("%s[%zu]", name, i), offset + (i * type->inner->size));
    if (found->count == known) {
      return; // The other elements have none to add either.
    }
  }
}

// A union is left alone, because nobody knows which of its members has a value.
static void search(MemberPointers *found, const Type *type, const char *name, uint64_t offset) {
  type = type_underlying(type);
  if (type->size < sizeof(uint64_t) || found->count == FATBIN_MAX_MEMBER_POINTERS) {
    return;
  }
  if (type->kind == TYPE_POINTER && !type->is_function_pointer) {
    PUSH(*found, (FatbinPointer){name, (uint32_t)offset});
  } else if (type->kind == TYPE_STRUCT) {
    search_struct(found, type, name, offset);
  } else if (type->kind == TYPE_ARRAY) {
    search_array(found, type, name, offset);
  }
}

const char *parameter_label(const Signature *kernel, const Parameter *parameter) {
  return *parameter->name ? parameter->name
                          : format("unnamed_%td", parameter - kernel->parameters.items + 1);
}

MemberPointers find_member_pointers(const Signature *kernel) {
  MemberPointers found = {0};
  FOR_EACH (parameter, kernel->parameters) {
    if (type_underlying(parameter->type)->kind == TYPE_STRUCT) {
      search(&found, parameter->type, parameter_label(kernel, parameter), parameter->offset);
    }
  }
  return found;
}
