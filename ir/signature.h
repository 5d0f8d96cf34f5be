// Kernel signatures and device variables: their C types, whole enough to declare them again for the
// host, and the layout of the arguments.
#ifndef IR_SIGNATURE_H
#define IR_SIGNATURE_H

#include "support/diagnostic.h"
#include "support/memory.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  TYPE_VOID,
  TYPE_INTEGER,
  TYPE_FLOAT,
  TYPE_COMPLEX,
  TYPE_POINTER,   // to `inner`
  TYPE_ARRAY,     // of `count` of `inner`
  TYPE_VECTOR,    // of `inner`
  TYPE_QUALIFIED, // `inner`, with the qualifiers that `name` spells
  TYPE_ALIAS,     // a typedef of `inner`
  TYPE_ENUM,      // stored as `inner`
  TYPE_STRUCT,
  TYPE_UNION,
} TypeKind;

typedef struct Type Type;

// What attributes and `#pragma pack` ask for. Zero is nothing.
typedef struct {
  bool is_packed;
  uint64_t alignment, pack;
} LayoutRequest;

// A member of a struct or union, or a constant of an enum.
typedef struct {
  const char *name; // may be empty
  const Type *type;
  uint64_t offset;
  bool is_bit_field;
  unsigned bit_width;
  LayoutRequest request;
  const char *value; // the constant's, as C spells it
} Member;

// There is one Type for each typedef, struct, union and enum, so its address identifies it.
struct Type {
  TypeKind kind;
  const char *name;     // empty if it has none
  bool is_typedef_name; // `name` is not a tag, as in `typedef struct { ... } name;`
  bool is_standard;     // a typedef of <stddef.h> or <stdint.h>
  bool is_built_in;     // a vector or 16-bit type, which the host has from <gpucc/types.h>
  bool is_nested;       // defined inside another struct or union
  bool is_complete;
  // The host sees it as a pointer to void, which is what `inner` says.
  bool is_function_pointer;
  const char *header; // the path of a header that gives the host the declaration, or null
  uint64_t size, alignment, count;
  LayoutRequest request;
  const Type *inner;
  ARRAY(Member) members;
};

typedef struct {
  const char *name;
  const Type *type;
  Location location;
  uint64_t offset; // set by signature_lay_out
} Parameter;

typedef struct {
  const char *name;
  Location location;
  size_t input; // the index of its file among those that are linked
  ARRAY(Parameter) parameters;
  // From __launch_bounds__. Zero is no bound.
  uint32_t max_block_threads, min_resident_blocks;
  uint64_t argument_bytes, argument_alignment; // set by signature_lay_out
} Signature;

typedef ARRAY(Signature) Signatures;

// A `__device__` or `__constant__` variable at file scope.
typedef struct {
  const char *name;
  const Type *type;
  Location location;
  size_t input;
  bool is_in_constant_memory;
  bool is_ambiguous;  // it is static, and another of the files has one of its name
  bool is_fixed;      // it is const or holds function pointers, so the compiler needs its value
  const char *symbol; // set by the front end
} Variable;

typedef ARRAY(Variable) Variables;

// All that the kernel files of one command offer the host.
typedef struct {
  Signatures kernels;
  Variables variables;
} Interface;

// Looks through typedefs and qualifiers.
const Type *type_underlying(const Type *type);

// Places the arguments in a block, as the members of a C struct without its tail padding. This is
// the only layout of arguments: device code and the fat binary both take it from here.
void signature_lay_out(Signature *signature);

const Signature *signature_find(const Signatures *signatures, const char *name);

#ifdef __cplusplus
}
#endif

#endif
