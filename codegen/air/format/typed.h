// The typed form: a module as LLVM 14 would have it, which bitcode and text are both written from.
// It refers to nothing of the module that it was made from.
//
// Every pointer that is passed around points to i8, so that phis, selects and calls agree without
// any inference. Bitcasts lead to and from the few places that need another type.
#ifndef CODEGEN_AIR_FORMAT_TYPED_H
#define CODEGEN_AIR_FORMAT_TYPED_H

#include "codegen/air/format/format.h"

enum { PRIVATE_SPACE, DEVICE_SPACE, CONSTANT_SPACE, THREADGROUP_SPACE, SPACE_COUNT };

// Equal types are one object. A type's number is higher than those of its parts.
typedef struct Type Type;
typedef ARRAY(Type *) TypeList;
struct Type {
  LLVMTypeKind kind;
  unsigned number;
  uint64_t size;  // the bits of a scalar, or the elements of an array or vector
  unsigned space; // of a pointer
  Type *element;  // also a pointer's pointee and a function's result
  TypeList parameters;
  Type *pointers[SPACE_COUNT]; // to this type, once they are needed
};

typedef enum {
  VALUE_LOCAL,  // a parameter, or an instruction's result
  VALUE_SYMBOL, // the address of a variable or function
  VALUE_UNDEFINED,
  VALUE_ZERO,
  VALUE_SCALAR,
  VALUE_DATA,      // an array or vector of scalars
  VALUE_AGGREGATE, // any other array or vector
} ValueKind;

// Variables are numbered first, then functions and constants. The locals of each function follow.
typedef struct Value Value;
typedef ARRAY(Value *) ValueList;
struct Value {
  ValueKind kind;
  unsigned number;
  Type *type;
  const char *name;     // a local's may be empty
  uint64_t bits;        // of a scalar; an integer's are extended by its sign
  const uint64_t *data; // the bits of each scalar, extended with zeros
  Value **elements;     // of an aggregate
};

// Instructions of one form are written alike.
typedef enum {
  FORM_BINARY,
  FORM_NEGATE,
  FORM_FREEZE,
  FORM_CAST,
  FORM_COMPARE,
  FORM_SELECT,
  FORM_EXTRACT,
  FORM_INSERT,
  FORM_OFFSET,
  FORM_ALLOCA,
  FORM_LOAD,
  FORM_STORE,
  FORM_CALL,
  FORM_PHI,
  FORM_BRANCH,
  FORM_SWITCH,
  FORM_RETURN,
} Form;

// What an instruction may promise, beyond its plain meaning.
typedef enum { FLAGS_NONE, FLAGS_WRAP, FLAGS_EXACT, FLAGS_FAST_MATH, FLAGS_IN_BOUNDS } FlagKind;

// The flags of each kind, with their values in bitcode.
enum { NO_UNSIGNED_WRAP = 1, NO_SIGNED_WRAP = 2 };
enum { EXACT = 1 };
enum { IN_BOUNDS = 1 };
enum {
  NO_NANS = 2,
  NO_INFINITIES = 4,
  NO_SIGNED_ZEROS = 8,
  ALLOW_RECIPROCAL = 16,
  ALLOW_CONTRACTION = 32,
  APPROXIMATE_FUNCTIONS = 64,
  ALLOW_REASSOCIATION = 128,
};

typedef struct {
  const char *name;
  Form form;
  FlagKind flags;
  unsigned code; // tells apart in bitcode the binary operations, and the casts
} Operation;

// Null for one that is not allowed.
const Operation *find_air_operation(LLVMOpcode opcode);

// The operands are in the order of the text: a call starts with its callee, and a switch has its
// condition and then its cases.
typedef struct {
  const Operation *operation;
  Value *result; // or null
  Value **operands;
  unsigned *blocks; // successors, or where a phi's operands come from
  unsigned operand_count, block_count;
  unsigned flags, alignment, predicate;
  unsigned line; // for marks
  bool is_volatile;
} Instruction;

typedef struct {
  const char *name;
  ARRAY(Instruction) instructions;
} Block;

typedef struct {
  const char *name;
  unsigned code; // in bitcode
} FunctionAttribute;

enum { FUNCTION_ATTRIBUTE_COUNT = 6 };
extern const FunctionAttribute air_function_attributes[FUNCTION_ATTRIBUTE_COUNT];

#define GROUP_SIZE_ATTRIBUTE "max-work-group-size"

typedef struct {
  unsigned mask;          // a bit for each of air_function_attributes
  const char *group_size; // or empty
} AttributeSet;

typedef struct {
  Value *address;
  bool is_internal;
  unsigned attributes; // 0 for none, or one more than an index into the module's sets
  ValueList parameters;
  Block *blocks;
  unsigned block_count; // 0 for a declaration
} Function;

// All are internal.
typedef struct {
  Value *address, *initializer;
  bool is_constant;
  unsigned alignment;
} Variable;

typedef enum { METADATA_STRING, METADATA_VALUE, METADATA_NODE, METADATA_KIND_COUNT } MetadataKind;

typedef struct Metadata Metadata;
typedef ARRAY(Metadata *) MetadataList;
struct Metadata {
  MetadataKind kind;
  unsigned index; // among those of its kind; a node's is higher than those of the nodes in it
  const char *string;
  Value *value;
  MetadataList operands;
};

typedef struct {
  const char *name;
  MetadataList nodes;
} NamedMetadata;

struct TypedModule {
  const char *name; // the kernel's
  const char *triple, *data_layout;
  TypeList types;
  ARRAY(AttributeSet) attribute_sets;
  ARRAY(Variable) variables;
  ARRAY(Function *) functions;
  ValueList constants;
  unsigned first_local; // the number at which every function starts
  MetadataList metadata[METADATA_KIND_COUNT];
  ARRAY(NamedMetadata) named_metadata;
};

#endif
