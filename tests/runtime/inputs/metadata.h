// Reads a code object's metadata with AMD's comgr, as HIP does. A failure ends the program.
#ifndef TESTS_RUNTIME_INPUTS_METADATA_H
#define TESTS_RUNTIME_INPUTS_METADATA_H

#include "tests/run/harness.h"

#include <amd_comgr.h>

#define COMGR(call) EXPECT((call) == AMD_COMGR_STATUS_SUCCESS, "%s failed", #call)

enum { TEXT_BYTES = 256, MAX_ARGUMENTS = 64 };

typedef amd_comgr_metadata_node_t Node;

typedef struct {
  char kind[TEXT_BYTES];
  size_t offset, size;
} ArgumentMetadata;

typedef struct {
  char name[TEXT_BYTES], descriptor[TEXT_BYTES];
  size_t shared_bytes, max_block_threads, segment_bytes, segment_alignment;
  bool uses_dynamic_stack;
  size_t argument_count, explicit_count; // the hidden ones come last
  ArgumentMetadata arguments[MAX_ARGUMENTS];
} KernelMetadata;

static inline void read_text(Node map, const char *key, char *text) {
  Node node;
  size_t size = 0;
  EXPECT(amd_comgr_metadata_lookup(map, key, &node) == AMD_COMGR_STATUS_SUCCESS, "no %s", key);
  COMGR(amd_comgr_get_metadata_string(node, &size, NULL));
  EXPECT(size <= TEXT_BYTES, "%s is too long", key);
  COMGR(amd_comgr_get_metadata_string(node, &size, text));
  COMGR(amd_comgr_destroy_metadata(node));
}

static inline size_t read_number(Node map, const char *key) {
  char text[TEXT_BYTES];
  read_text(map, key, text);
  return strcmp(text, "true") == 0 ? 1 : strtoul(text, NULL, 10);
}

static inline void read_arguments(Node list, KernelMetadata *kernel) {
  COMGR(amd_comgr_get_metadata_list_size(list, &kernel->argument_count));
  EXPECT(kernel->argument_count <= MAX_ARGUMENTS, "%s has too many arguments", kernel->name);
  for (size_t i = 0; i < kernel->argument_count; i++) {
    ArgumentMetadata *argument = &kernel->arguments[i];
    Node map;
    COMGR(amd_comgr_index_list_metadata(list, i, &map));
    read_text(map, ".value_kind", argument->kind);
    argument->offset = read_number(map, ".offset");
    argument->size = read_number(map, ".size");
    kernel->explicit_count += strncmp(argument->kind, "hidden_", strlen("hidden_")) != 0;
    COMGR(amd_comgr_destroy_metadata(map));
  }
}

static inline void read_kernel(Node map, KernelMetadata *kernel) {
  read_text(map, ".name", kernel->name);
  read_text(map, ".symbol", kernel->descriptor);
  kernel->shared_bytes = read_number(map, ".group_segment_fixed_size");
  kernel->max_block_threads = read_number(map, ".max_flat_workgroup_size");
  kernel->segment_bytes = read_number(map, ".kernarg_segment_size");
  kernel->segment_alignment = read_number(map, ".kernarg_segment_align");
  kernel->uses_dynamic_stack = read_number(map, ".uses_dynamic_stack");
  Node list;
  if (amd_comgr_metadata_lookup(map, ".args", &list) == AMD_COMGR_STATUS_SUCCESS) {
    read_arguments(list, kernel);
    COMGR(amd_comgr_destroy_metadata(list));
  }
}

typedef struct {
  amd_comgr_data_t data;
  size_t kernel_count;
  KernelMetadata *kernels;
} CodeObject;

static inline CodeObject code_object_read(const char *bytes, size_t size) {
  CodeObject object = {0};
  Node root;
  Node list;
  COMGR(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &object.data));
  COMGR(amd_comgr_set_data(object.data, size, bytes));
  COMGR(amd_comgr_get_data_metadata(object.data, &root));
  COMGR(amd_comgr_metadata_lookup(root, "amdhsa.kernels", &list));
  COMGR(amd_comgr_get_metadata_list_size(list, &object.kernel_count));
  object.kernels = calloc(object.kernel_count + 1, sizeof *object.kernels);
  EXPECT(object.kernels, "out of memory");
  for (size_t i = 0; i < object.kernel_count; i++) {
    Node map;
    COMGR(amd_comgr_index_list_metadata(list, i, &map));
    read_kernel(map, &object.kernels[i]);
    COMGR(amd_comgr_destroy_metadata(map));
  }
  COMGR(amd_comgr_destroy_metadata(list));
  COMGR(amd_comgr_destroy_metadata(root));
  return object;
}

static inline void code_object_release(CodeObject *object) {
  COMGR(amd_comgr_release_data(object->data));
  free(object->kernels);
}

// Null if there is none.
static inline KernelMetadata *code_object_kernel(const CodeObject *object, const char *name) {
  for (size_t i = 0; i < object->kernel_count; i++) {
    if (strcmp(object->kernels[i].name, name) == 0) {
      return &object->kernels[i];
    }
  }
  return NULL;
}

// The size of a variable that a loader can find, or 0.
static inline size_t code_object_variable(const CodeObject *object, const char *name) {
  amd_comgr_symbol_t symbol;
  if (amd_comgr_symbol_lookup(object->data, name, &symbol) != AMD_COMGR_STATUS_SUCCESS) {
    return 0;
  }
  amd_comgr_symbol_type_t type = AMD_COMGR_SYMBOL_TYPE_UNKNOWN;
  uint64_t size = 0;
  COMGR(amd_comgr_symbol_get_info(symbol, AMD_COMGR_SYMBOL_INFO_TYPE, &type));
  COMGR(amd_comgr_symbol_get_info(symbol, AMD_COMGR_SYMBOL_INFO_SIZE, &size));
  return type == AMD_COMGR_SYMBOL_TYPE_OBJECT ? size : 0;
}

#endif
