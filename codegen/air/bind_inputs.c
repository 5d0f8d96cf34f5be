// Metal knows a kernel's parameters from its metadata.
#include "codegen/air/passes.h"
#include "fatbin/air_image.h"
#include "ir/builtins.h"
#include "ir/modules.h"
#include "ir/rewriting.h"

#include <string.h>

static const struct {
  const char *kind, *name;
  bool has_axes;
} POSITIONS[INPUT_COUNT] = {
    [INPUT_THREAD_INDEX] = {"air.thread_position_in_threadgroup", "threadIdx", true},
    [INPUT_BLOCK_INDEX] = {"air.threadgroup_position_in_grid", "blockIdx", true},
    [INPUT_BLOCK_SIZE] = {"air.threads_per_threadgroup", "blockDim", true},
    [INPUT_GRID_SIZE] = {"air.threadgroups_per_grid", "gridDim", true},
    [INPUT_THREAD_NUMBER] = {"air.thread_index_in_threadgroup", "gpucc_thread", false},
    [INPUT_LANE] = {"air.thread_index_in_simdgroup", "gpucc_lane", false},
};

static Input input_of(Value call) {
  return (Input)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
}

static const char *name_of_pointer(const Signature *signature, unsigned slot) {
  unsigned count = 0;
  FOR_EACH (parameter, signature->parameters) {
    if (type_underlying(parameter->type)->kind == TYPE_POINTER && count++ == slot) {
      return parameter->name;
    }
  }
  return "";
}

static const char *name_of_input(const Signature *signature, Input input) {
  switch (input) {
  case INPUT_ARGUMENTS:
    return "gpucc_arguments";
  case INPUT_LAUNCH:
    return "gpucc_launch";
  case INPUT_DYNAMIC_SHARED:
    return DYNAMIC_SHARED_NAME;
  default:
    return POSITIONS[input].kind ? POSITIONS[input].name : name_of_pointer(signature, input);
  }
}

static void add_field(Node *node, const char *key, uint64_t number) {
  add_string(node, key);
  add_number(node, number);
}

// A buffer is one of bytes, because Metal's validation wants room for a whole element behind a
// pointer. Only shared memory has wider ones, to be aligned. All global ones may be written, so
// that two can be the same.
static void describe_buffer(Node *node, Input input, unsigned space) {
  bool is_shared = input == INPUT_DYNAMIC_SHARED;
  add_string(node, "air.buffer");
  add_field(node, "air.location_index", is_shared ? AIR_SHARED_SLOT : input);
  add_number(node, 1); // of slots
  add_string(node, space == AIR_SPACE_CONSTANT ? "air.read" : "air.read_write");
  add_field(node, "air.address_space", space);
  add_field(node, "air.arg_type_size", is_shared ? AIR_SHARED_ALIGNMENT : 1);
  add_field(node, "air.arg_type_align_size", is_shared ? AIR_SHARED_ALIGNMENT : 1);
  add_string(node, "air.arg_type_name");
  add_string(node, is_shared ? "uint4" : "uchar");
}

static LLVMMetadataRef describe_parameter(const Signature *signature, Input input, unsigned place,
                                          Value parameter) {
  Node node = {0};
  add_number(&node, place);
  if (is_pointer(parameter)) {
    describe_buffer(&node, input, LLVMGetPointerAddressSpace(LLVMTypeOf(parameter)));
  } else {
    add_string(&node, POSITIONS[input].kind);
    add_string(&node, "air.arg_type_name");
    add_string(&node, POSITIONS[input].has_axes ? "uint3" : "uint");
  }
  add_string(&node, "air.arg_name");
  add_string(&node, name_of_input(signature, input));
  return finish_node(&node);
}

// Apple's compiler then keeps to the registers that so many threads can have.
static LLVMMetadataRef bound_block(Value kernel, uint32_t threads) {
  const char *key = "max-work-group-size";
  const char *value = format("%u", threads);
  LLVMAddAttributeAtIndex(kernel, LLVMAttributeFunctionIndex,
                          LLVMCreateStringAttribute(llvm_context(), key, (unsigned)strlen(key),
                                                    value, (unsigned)strlen(value)));
  Node node = {0};
  add_field(&node, "air.max_work_group_size", threads);
  return finish_node(&node);
}

static void describe_kernel(const Entry *entry, const Node *parameters) {
  Node node = {0};
  PUSH(node, LLVMValueAsMetadata(entry->function));
  PUSH(node, finish_node(&(Node){0})); // of results
  PUSH(node, finish_node(parameters));
  if (entry->signature->max_block_threads > 0) {
    PUSH(node, bound_block(entry->function, entry->signature->max_block_threads));
  }
  add_named_node(LLVMGetGlobalParent(entry->function), KERNEL_METADATA, &node);
}

// `types` has null for each input that the kernel does not use.
static Value add_parameters(Value old, const LLVMTypeRef *types) {
  ARRAY(LLVMTypeRef) used = {0};
  for (Input input = 0; input < INPUT_COUNT; input++) {
    if (types[input]) {
      PUSH(used, types[input]);
    }
  }
  Value kernel =
      llvm_move_to_new_function(old, LLVMFunctionType(LLVMVoidTypeInContext(llvm_context()),
                                                      used.items, (unsigned)used.count, false));
  LLVMDeleteFunction(old);
  return kernel;
}

static void bind_inputs_of(Entry *entry) {
  Values calls = find_instructions(entry->function, air_is_input);
  LLVMTypeRef types[INPUT_COUNT] = {0};
  FOR_EACH (call, calls) {
    Input input = input_of(*call);
    types[input] = POSITIONS[input].has_axes ? LLVMVectorType(LLVMTypeOf(*call), AXIS_COUNT)
                                             : LLVMTypeOf(*call);
  }
  entry->function = add_parameters(entry->function, types);

  Value parameters[INPUT_COUNT] = {0};
  Node descriptions = {0};
  for (Input input = 0; input < INPUT_COUNT; input++) {
    if (types[input]) {
      unsigned place = (unsigned)descriptions.count;
      parameters[input] = LLVMGetParam(entry->function, place);
      rename_value(parameters[input], name_of_input(entry->signature, input));
      PUSH(descriptions, describe_parameter(entry->signature, input, place, parameters[input]));
    }
  }
  FOR_EACH (call, calls) {
    Value parameter = parameters[input_of(*call)];
    replace_instruction(*call, POSITIONS[input_of(*call)].has_axes
                                   ? LLVMBuildExtractElement(build_before(*call), parameter,
                                                             LLVMGetOperand(*call, 1), "")
                                   : parameter);
  }
  describe_kernel(entry, &descriptions);
}

void air_bind_inputs(Build *build) {
  FOR_EACH (entry, build->entries) {
    bind_inputs_of(entry);
  }
  run_llvm_pipeline(&build->unit, "globaldce");
}
