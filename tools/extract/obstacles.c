// Recognises the C++ and CUDA that gpucc lacks and that no rewrite replaces. Most of it would not
// compile, and is here for the sake of a better message. Constructors, destructors and base classes
// would compile, and silently do nothing.
#include "tools/extract/program.h"
#include "tools/extract/rewrite.h"

static const char TEMPLATE[] = "C has no templates: write this for one type, or as a macro";
static const char GROUPS[] =
    "gpucc has no cooperative groups: use threadIdx, __syncthreads and the warp functions";
static const char MATRICES[] = "nvcuda is a C++ library: for wmma, use gpucc_tile_load and its kin";
static const char TEXTURES[] = "gpucc has no textures or surfaces: read through a pointer";
static const char ALLOCATION[] = "a kernel cannot allocate: pass it a buffer";
static const char EXCEPTIONS[] = "C has no exceptions: return a status";

typedef struct {
  const char *name, *message;
} Row;

static const Row KEYWORDS[] = {
    {"template", TEMPLATE},
    {"new", ALLOCATION},
    {"delete", ALLOCATION},
    {"try", EXCEPTIONS},
    {"throw", EXCEPTIONS},
    {"<<<", "a kernel cannot launch another: launch it from the host"},
    {"__managed__", "gpucc has no managed variables: use __device__, and copy"},
    {"cudaTextureObject_t", TEXTURES},
    {"cudaSurfaceObject_t", TEXTURES},
};

static const Row LIBRARIES[] = {
    {"cooperative_groups", GROUPS},
    {"cub", "CUB is a C++ library: write this with shared memory and the warp functions"},
    {"thrust", "Thrust is a C++ library: write this in C"},
    {"nvcuda", MATRICES},
    {"wmma", MATRICES},
};

// For names that the program does not declare.
static const Row PREFIXES[] = {
    {"tex1D", TEXTURES},
    {"tex2D", TEXTURES},
    {"tex3D", TEXTURES},
    {"surf1D", TEXTURES},
    {"surf2D", TEXTURES},
    {"surf3D", TEXTURES},
    {"this_thread_block", GROUPS},
    {"this_grid", GROUPS},
    {"curand", "cuRAND is a C++ library: write the generator in C"},
};

static const char *look_up(const Row *rows, size_t count, const char *name,
                           bool (*matches)(const char *, const char *)) {
  for (const Row *row = rows; row < rows + count; row++) {
    if (matches(name, row->name)) {
      return row->message;
    }
  }
  return NULL;
}

static const char *obstacle_in_token(const Token *token) {
  const Word *word = token->word;
  if (is(token, "std") && is(token->next, "::") && !has_spelling_in_c(token->next->next)) {
    return format("'std::%s' is from C++'s library: write this in C", token->next->next->text);
  }
  if (is(token->next, "::")) {
    return look_up(LIBRARIES, LENGTH(LIBRARIES), word->library ? word->library : word->spelling,
                   equal);
  }
  if (is_identifier(token) && !token->is_resolved && !token->in_directive &&
      word->macros.count == 0 && word->reached.count == 0) {
    const char *message = look_up(PREFIXES, LENGTH(PREFIXES), word->spelling, starts_with);
    if (message) {
      return message;
    }
  }
  return look_up(KEYWORDS, LENGTH(KEYWORDS), word->spelling, equal);
}

static const char *obstacle_in_member(const Node *member) {
  CXCursor cursor = member->cursor;
  if (clang_CXXMethod_isVirtual(cursor)) {
    return "C has no virtual functions: keep a tag in the struct, and switch on it";
  }
  bool is_implicitly_called = member->kind == CXCursor_Destructor ||
                              clang_CXXConstructor_isCopyConstructor(cursor) ||
                              clang_CXXMethod_isCopyAssignmentOperator(cursor);
  if (is_implicitly_called && !clang_CXXMethod_isDefaulted(cursor)) {
    return "C has no destructors, and copies a struct as it is: call a function for this";
  }
  return NULL;
}

static bool needs_construction(CXType type) {
  type = clang_getCanonicalType(type);
  while (type.kind == CXType_ConstantArray) {
    type = clang_getArrayElementType(type);
  }
  return type.kind == CXType_Record && !clang_isPODType(type) &&
         is_own(clang_getTypeDeclaration(type));
}

// The template itself is the obstacle then.
static bool is_member_of_template(CXCursor declaration) {
  CXCursor scope = clang_getCursorSemanticParent(declaration);
  return is_record(scope) && !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(scope));
}

static const char *obstacle_in_use(const Node *use) {
  static const char CONSTRUCTOR[] =
      "C has no constructors or default values of members: use an initialiser or a function";
  CXCursor target = use->target;
  if (use->kind == CXCursor_InitListExpr) {
    return needs_construction(use->type) ? CONSTRUCTOR : NULL;
  }
  if (!clang_isDeclaration(target.kind) || !is_own(target) || is_member_of_template(target)) {
    return NULL;
  }
  bool is_defaulted = clang_CXXMethod_isDefaulted(target);
  switch (target.kind) {
  case CXCursor_Constructor: {
    bool is_copy = clang_Cursor_getNumArguments(target) > 0;
    return is_defaulted && (is_copy || !needs_construction(use->type)) ? NULL : CONSTRUCTOR;
  }
  case CXCursor_CXXMethod:
  case CXCursor_ConversionFunction:
    return is_defaulted ? NULL : "C has no member functions: pass the struct to a plain function";
  case CXCursor_VarDecl:
    return is_record(clang_getCursorSemanticParent(target))
               ? "C has no static members: declare this outside its struct"
               : NULL;
  default:
    return NULL;
  }
}

static const char *obstacle_in_node(const Node *node) {
  if (is_dropped_member(node)) {
    return obstacle_in_member(node);
  }
  if (is_record(node->cursor) && clang_isCursorDefinition(node->cursor) &&
      !has_child(node->cursor, CXCursor_FieldDecl) && clang_Type_getSizeOf(node->type) == 1) {
    return "an empty struct has no size in C: give it a member";
  }
  switch (node->kind) {
  case CXCursor_FunctionTemplate:
    return TEMPLATE;
  case CXCursor_CXXBaseSpecifier:
    return "C has no base classes: make this the first member";
  case CXCursor_LambdaExpr:
    return "C has no lambdas: write a function or a macro";
  case CXCursor_CXXForRangeStmt:
    return "C has no range-based for: count with an index";
  default:
    return clang_isExpression(node->kind) ? obstacle_in_use(node) : NULL;
  }
}

// The inside of a template says nothing more.
static bool is_template(const Piece *piece) {
  return is(piece->first, "template");
}

static void check_piece(Piece *piece) {
  FOR_EACH_TOKEN(token, piece) {
    const char *message = obstacle_in_token(token);
    if (message) {
      add_obstacle(piece, token, message);
    }
  }
  FOR_EACH (node, piece->nodes) {
    const char *message = is_template(piece) ? NULL : obstacle_in_node(*node);
    if (message) {
      add_obstacle(piece, (*node)->written, message);
    }
  }
}

static void resolve_namespace_aliases(const Tokens *tokens) {
  FOR_EACH (token, *tokens) {
    if (is(token, "namespace") && is(token->next->next, "=")) {
      const Token *root = token->next->next->next;
      token->next->word->library = (is(root, "::") ? root->next : root)->text;
    }
  }
}

// An error may have hidden from the rewrites something that they must see. Only the first in a
// piece counts, and only for lack of a better reason, as the rest tend to follow from it.
static void add_parse_errors(const Program *program) {
  ParseErrors errors = errors_of(program->unit);
  FOR_EACH (error, errors) {
    const Token *token = written_at(&program->tokens, error->location);
    Piece *piece = token ? token->piece : NULL;
    if (piece && piece->is_reached && !piece->is_blocked && !token->is_removed) {
      add_obstacle(piece, token, error->message);
    }
  }
}

void find_obstacles(Program *program) {
  resolve_namespace_aliases(&program->tokens);
  FOR_EACH (piece, program->reached) {
    check_piece(*piece);
  }
  add_parse_errors(program);
  FOR_EACH (kernel, program->kernels) {
    if (clang_Cursor_isNull(kernel->cursor) && !kernel->piece->is_blocked) {
      add_obstacle(kernel->piece, kernel->token, "an earlier error hides this from Clang");
    }
  }
}
