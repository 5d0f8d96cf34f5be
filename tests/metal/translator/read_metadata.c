// Learns from the metadata alone which function is the kernel, and what it is to be given.
#include "tests/metal/translator/translator.h"

static const char *const KIND_NAMES[PARAMETER_KIND_COUNT] = {
    [PARAMETER_BUFFER] = "air.buffer",
    [THREAD_POSITION_IN_THREADGROUP] = "air.thread_position_in_threadgroup",
    [THREADGROUP_POSITION_IN_GRID] = "air.threadgroup_position_in_grid",
    [THREADS_PER_THREADGROUP] = "air.threads_per_threadgroup",
    [THREADGROUPS_PER_GRID] = "air.threadgroups_per_grid",
    [THREAD_POSITION_IN_GRID] = "air.thread_position_in_grid",
    [THREADS_PER_GRID] = "air.threads_per_grid",
    [THREAD_INDEX_IN_THREADGROUP] = "air.thread_index_in_threadgroup",
    [THREAD_INDEX_IN_SIMDGROUP] = "air.thread_index_in_simdgroup",
    [SIMDGROUP_INDEX_IN_THREADGROUP] = "air.simdgroup_index_in_threadgroup",
    [SIMDGROUPS_PER_THREADGROUP] = "air.simdgroups_per_threadgroup",
    [THREADS_PER_SIMDGROUP] = "air.threads_per_simdgroup",
};

static LLVMValueRef item_at(Values node, size_t index) {
  if (index >= node.count || !node.items[index]) {
    refuse("a node of metadata lacks its operand %zu", index);
  }
  return node.items[index];
}

static Values items_of(LLVMValueRef node) {
  if (!LLVMIsAMDNode(node)) {
    refuse("the metadata has something else where a node belongs");
  }
  size_t count = LLVMGetMDNodeNumOperands(node);
  Values items = {NEW(LLVMValueRef, count), count, count};
  LLVMGetMDNodeOperands(node, items.items);
  return items;
}

static Values only_node(LLVMModuleRef module, const char *name) {
  if (LLVMGetNamedMetadataNumOperands(module, name) != 1) {
    refuse("%s does not have exactly one node", name);
  }
  LLVMValueRef node = NULL;
  LLVMGetNamedMetadataOperands(module, name, &node);
  return items_of(node);
}

static unsigned number_at(Values node, size_t index) {
  if (!LLVMIsAConstantInt(item_at(node, index))) {
    refuse("the metadata has something else where a number belongs");
  }
  return LLVMConstIntGetZExtValue(node.items[index]);
}

static bool is_string(LLVMValueRef item, const char *wanted) {
  unsigned length = 0;
  const char *string = item ? LLVMGetMDString(item, &length) : NULL;
  return string && equal(copy_string(string, length), wanted);
}

// The index after a string's, or 0.
static size_t after_key(Values node, const char *key) {
  for (size_t i = 0; i < node.count; i++) {
    if (is_string(node.items[i], key)) {
      return i + 1;
    }
  }
  return 0;
}

static unsigned optional_number(Values node, const char *key, unsigned otherwise) {
  size_t index = after_key(node, key);
  return index ? number_at(node, index) : otherwise;
}

static Parameter read_buffer(Values node, LLVMTypeRef type, unsigned position) {
  if (LLVMGetTypeKind(type) != LLVMPointerTypeKind) {
    refuse("parameter %u is described as a buffer, and is no pointer", position);
  }
  Parameter buffer = {
      .kind = PARAMETER_BUFFER,
      .space = LLVMGetPointerAddressSpace(type),
      .slot = optional_number(node, "air.location_index", EXECUTOR_SLOTS),
      .least_bytes =
          optional_number(node, "air.buffer_size", optional_number(node, "air.arg_type_size", 0)),
      .alignment = optional_number(node, "air.arg_type_align_size", 1),
      .is_written = after_key(node, "air.read_write") || after_key(node, "air.write"),
  };
  if (buffer.space == SPACE_THREAD || buffer.space > SPACE_THREADGROUP ||
      buffer.space != optional_number(node, "air.address_space", buffer.space)) {
    refuse("parameter %u is in the wrong address space", position);
  }
  if (buffer.slot >= EXECUTOR_SLOTS || __builtin_popcount(buffer.alignment) != 1) {
    refuse("parameter %u has no valid location or alignment", position);
  }
  return buffer;
}

static bool can_hold_position(LLVMTypeRef type, ParameterKind kind) {
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) <= 3 &&
      kind <= THREADS_PER_GRID) {
    type = LLVMGetElementType(type);
  }
  return type == integer_type(32) || type == integer_type(16);
}

static Parameter read_parameter(Values node, LLVMTypeRef type, unsigned position) {
  if (number_at(node, 0) != position) {
    refuse("the descriptor of parameter %u has another number", position);
  }
  ParameterKind kind = PARAMETER_BUFFER;
  while (kind < PARAMETER_KIND_COUNT && !is_string(item_at(node, 1), KIND_NAMES[kind])) {
    kind++;
  }
  if (kind == PARAMETER_BUFFER) {
    return read_buffer(node, type, position);
  }
  if (kind == PARAMETER_KIND_COUNT || !can_hold_position(type, kind)) {
    refuse("parameter %u is of an unknown kind, or of the wrong type for its kind", position);
  }
  return (Parameter){.kind = kind};
}

static void read_parameters(Translation *translation, Values descriptors) {
  Description *description = &translation->description;
  description->parameter_count = LLVMCountParams(translation->kernel);
  if (descriptors.count != description->parameter_count || descriptors.count > MAX_PARAMETERS) {
    refuse("the kernel has %u parameters and %zu descriptors", description->parameter_count,
           descriptors.count);
  }
  for (unsigned i = 0; i < descriptors.count; i++) {
    description->parameters[i] = read_parameter(
        items_of(item_at(descriptors, i)), LLVMTypeOf(LLVMGetParam(translation->kernel, i)), i);
  }
}

void read_metadata(Translation *translation, const char *name) {
  Description *description = &translation->description;
  Values air = only_node(translation->module, "air.version");
  description->air = (Version){number_at(air, 0), number_at(air, 1)};
  Values language = only_node(translation->module, "air.language_version");
  description->language = (Version){number_at(language, 1), number_at(language, 2)};

  Values kernel = only_node(translation->module, "air.kernel");
  translation->kernel = LLVMIsAFunction(item_at(kernel, 0));
  if (!translation->kernel || !equal(name_of(translation->kernel), name) ||
      LLVMIsDeclaration(translation->kernel) ||
      LLVMGetLinkage(translation->kernel) != LLVMExternalLinkage) {
    refuse("air.kernel does not name a visible function %s", name);
  }
  read_parameters(translation, items_of(item_at(kernel, 2)));
  description->max_threads = EXECUTOR_MAX_THREADS;
  for (size_t i = 3; i < kernel.count; i++) {
    description->max_threads = optional_number(items_of(item_at(kernel, i)),
                                               "air.max_work_group_size", description->max_threads);
  }
}
