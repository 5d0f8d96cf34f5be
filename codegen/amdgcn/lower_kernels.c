// HIP copies each argument to the offset that the code object states, and LLVM derives that from
// the parameter's type. So each parameter gets a type that leads to the signature's offset.
#include "codegen/amdgcn/passes.h"
#include "ir/rewriting.h"

// How one argument arrives.
typedef struct {
  LLVMTypeRef type;   // of the new parameter
  uint64_t alignment; // if that points to the argument's bytes, and otherwise 0
} Passing;

// The host can pass only global addresses. `end` is that of the argument before.
static Passing choose_passing(const Entry *entry, unsigned index, uint64_t end) {
  const Parameter *parameter = &entry->signature->parameters.items[index];
  LLVMValueRef kernel = entry->function;
  LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
  uint64_t bits = parameter->offset | entry->signature->argument_alignment;
  uint64_t alignment = bits & -bits;
  bool is_natural = size_of(kernel, type) == parameter->type->size &&
                    align_up(end, alignment_of(kernel, type)) == parameter->offset;
  if (by_value_type(kernel, index) || !is_natural) {
    return (Passing){pointer_type_in(SPACE_CONSTANT), alignment};
  }
  return (Passing){.type = type == pointer_type() ? pointer_type_in(SPACE_GLOBAL) : type};
}

static LLVMValueRef build_argument(LLVMValueRef kernel, const Entry *entry, unsigned index,
                                   Passing passing) {
  LLVMValueRef parameter = LLVMGetParam(kernel, index);
  LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(entry->function, index));
  LLVMBuilderRef builder = build_before(after_stack_objects(kernel));
  add_parameter_attribute(kernel, index, "noundef");
  if (passing.alignment > 0) {
    uint64_t size = entry->signature->parameters.items[index].type->size;
    set_parameter_type(kernel, index, "byref", LLVMArrayType2(integer_type(8), size));
    LLVMSetParamAlignment(parameter, (unsigned)passing.alignment);
  }
  if (passing.alignment == 0 || by_value_type(entry->function, index)) {
    return LLVMBuildPointerCast(builder, parameter, type, "");
  }
  LLVMValueRef value = LLVMBuildLoad2(builder, type, parameter, "");
  LLVMSetAlignment(value, (unsigned)passing.alignment);
  return value;
}

static LLVMValueRef rebuild_kernel(const Entry *entry) {
  unsigned count = LLVMCountParams(entry->function);
  Passing *passings = NEW(Passing, count);
  LLVMTypeRef *types = NEW(LLVMTypeRef, count);
  uint64_t end = 0;
  for (unsigned i = 0; i < count; i++) {
    const Parameter *parameter = &entry->signature->parameters.items[i];
    passings[i] = choose_passing(entry, i, end);
    types[i] = passings[i].type;
    end = parameter->offset + parameter->type->size;
  }
  LLVMValueRef kernel = llvm_move_to_new_function(
      entry->function,
      LLVMFunctionType(LLVMVoidTypeInContext(llvm_context()), types, count, false));
  for (unsigned i = 0; i < count; i++) {
    LLVMReplaceAllUsesWith(LLVMGetParam(entry->function, i),
                           build_argument(kernel, entry, i, passings[i]));
  }
  LLVMDeleteFunction(entry->function);
  return kernel;
}

// The number of resident blocks in __launch_bounds__ is for NVIDIA's multiprocessors.
static void describe_launch(LLVMValueRef kernel, const Signature *signature) {
  uint32_t threads = signature->max_block_threads;
  LLVMAddTargetDependentFunctionAttr(
      kernel, "amdgpu-flat-work-group-size",
      format("1,%u", threads > 0 ? threads : AMDGCN_MAX_BLOCK_THREADS));
  LLVMAddTargetDependentFunctionAttr(kernel, "uniform-work-group-size", "true");
}

void amdgcn_lower_kernels(Build *build) {
  FOR_EACH (entry, build->entries) {
    entry->function = rebuild_kernel(entry);
    rename_value(entry->function, plain_symbol("", entry->signature->name));
    entry->symbol = format("%s", name_of(entry->function));
    LLVMSetFunctionCallConv(entry->function, LLVMAMDGPUKERNELCallConv);
    LLVMSetVisibility(entry->function, LLVMProtectedVisibility);
    describe_launch(entry->function, entry->signature);
  }
}
