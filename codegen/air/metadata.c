// What a module says of itself, as Apple's compiler would have it say.
#include "codegen/air/passes.h"
#include "ir/modules.h"

#include <string.h>

#define DATA_LAYOUT                                                                                \
  "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-"        \
  "v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-"    \
  "v512:512:512-v1024:1024:1024-n8:16:32"

// How a linker merges a module's flag with another's.
enum { FLAG_WARN = 2, FLAG_MAX = 7 };

static const struct {
  const char *key;
  unsigned value;
} LIMITS[] = {
    {"air.max_device_buffers", 31},      {"air.max_constant_buffers", 31},
    {"air.max_threadgroup_buffers", 31}, {"air.max_textures", 128},
    {"air.max_read_write_textures", 8},  {"air.max_samplers", 16},
};

// -ffast-math shows in the flags of divisions, and in the functions that are called.
static const char *const COMPILE_OPTIONS[] = {"air.compile.denorms_disable",
                                              "air.compile.fast_math_disable",
                                              "air.compile.framebuffer_fetch_enable"};

void add_string(Node *node, const char *string) {
  PUSH(*node, LLVMMDStringInContext2(llvm_context(), string, strlen(string)));
}

void add_number(Node *node, uint64_t number) {
  PUSH(*node, LLVMValueAsMetadata(constant_i32(number)));
}

LLVMMetadataRef finish_node(const Node *node) {
  return LLVMMDNodeInContext2(llvm_context(), node->items, node->count);
}

void add_named_node(LLVMModuleRef module, const char *name, const Node *node) {
  LLVMAddNamedMetadataOperand(module, name, metadata_list(node->items, node->count));
}

static void add_flag(LLVMModuleRef module, unsigned behaviour, const char *key, Value value) {
  Node node = {0};
  add_number(&node, behaviour);
  add_string(&node, key);
  PUSH(node, LLVMValueAsMetadata(value));
  add_named_node(module, "llvm.module.flags", &node);
}

static void add_text(LLVMModuleRef module, const char *name, const char *text) {
  Node node = {0};
  add_string(&node, text);
  add_named_node(module, name, &node);
}

// `node` has what comes before the numbers.
static void add_version(LLVMModuleRef module, const char *name, Node node,
                        const uint16_t *numbers) {
  add_number(&node, numbers[0]);
  add_number(&node, numbers[1]);
  add_number(&node, 0);
  add_named_node(module, name, &node);
}

void air_describe_module(LLVMModuleRef module, const AirVersion *version) {
  LLVMSetTarget(module, version->triple);
  LLVMSetDataLayout(module, DATA_LAYOUT);
  llvm_remove_named_metadata(module, KERNEL_METADATA);

  Value sdk[] = {constant_i32(version->macos), constant_i32(0)};
  add_flag(module, FLAG_WARN, "SDK Version", LLVMConstArray2(integer_type(32), sdk, LENGTH(sdk)));
  for (size_t i = 0; i < LENGTH(LIMITS); i++) {
    add_flag(module, FLAG_MAX, LIMITS[i].key, constant_i32(LIMITS[i].value));
  }
  for (size_t i = 0; i < LENGTH(COMPILE_OPTIONS); i++) {
    add_text(module, "air.compile_options", COMPILE_OPTIONS[i]);
  }
  add_text(module, "llvm.ident", "gpucc " GPUCC_VERSION);
  add_version(module, "air.version", (Node){0}, version->air);
  Node language = {0};
  add_string(&language, "Metal");
  add_version(module, "air.language_version", language, version->language);
}
