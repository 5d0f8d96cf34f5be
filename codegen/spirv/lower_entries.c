// A kernel's parameters, as fatbin/spirv_image.h defines them, and what is reached through them.
#include "codegen/machine.h"
#include "codegen/spirv/device/instructions.h"
#include "codegen/spirv/passes.h"
#include "fatbin/spirv_image.h"
#include "ir/emit.h"
#include "ir/rewriting.h"

enum {
  WORD_BYTES = sizeof(uint64_t),
  FIRST_LAUNCH_WORD = SHARED_PARAMETER + 1,
  LAUNCH_WORDS = sizeof(SpirvLaunch) / WORD_BYTES,
  FIRST_ARGUMENT_WORD = FIRST_LAUNCH_WORD + LAUNCH_WORDS,
};

// Puts parameters side by side on the stack, from where SROA takes out what the kernel reads.
static LLVMValueRef gather_words(LLVMValueRef kernel, unsigned first, unsigned count,
                                 uint64_t alignment) {
  LLVMValueRef words = LLVMBuildAlloca(build_before(first_instruction(kernel)),
                                       LLVMArrayType2(integer_type(64), count), "words");
  LLVMSetAlignment(words, (unsigned)align_up(alignment, WORD_BYTES));
  LLVMBuilderRef builder = build_before(after_stack_objects(kernel));
  for (unsigned i = 0; i < count; i++) {
    LLVMBuildStore(builder, LLVMGetParam(kernel, first + i),
                   build_byte_offset(builder, words, constant_i64((uint64_t)i * WORD_BYTES)));
  }
  return words;
}

static LLVMValueRef build_global_pointer(LLVMBuilderRef builder, LLVMValueRef address) {
  LLVMValueRef pointer = LLVMBuildIntToPtr(builder, address, pointer_type_in(SPACE_GLOBAL), "");
  return LLVMBuildAddrSpaceCast(builder, pointer, pointer_type(), "");
}

// Whatever address the host passes is in global memory, also in a struct.
static void trust_addresses(LLVMValueRef kernel) {
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (LLVMIsAIntToPtrInst(instruction) && LLVMTypeOf(instruction) == pointer_type() &&
        LLVMIsAArgument(LLVMGetOperand(instruction, 0))) {
      replace_instruction(instruction, build_global_pointer(build_before(instruction),
                                                            LLVMGetOperand(instruction, 0)));
    }
  }
}

static LLVMTypeRef entry_type(unsigned argument_words) {
  unsigned count = FIRST_ARGUMENT_WORD + argument_words;
  LLVMTypeRef *types = NEW(LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++) {
    types[i] = i == SHARED_PARAMETER ? pointer_type_in(SPACE_SHARED) : integer_type(64);
  }
  return LLVMFunctionType(LLVMVoidTypeInContext(llvm_context()), types, count, false);
}

static void lower_entry(Unit *unit, Entry *entry) {
  const Signature *signature = entry->signature;
  bool is_direct = signature->argument_bytes <= SPIRV_MAX_DIRECT_BYTES;
  unsigned words = is_direct ? align_up(signature->argument_bytes, WORD_BYTES) / WORD_BYTES : 1;
  LLVMValueRef original = entry->function;
  LLVMValueRef kernel = entry->function = llvm_move_to_new_function(original, entry_type(words));
  entry->symbol = plain_symbol(KERNEL_PREFIX, signature->name);
  rename_value(kernel, entry->symbol);

  LLVMValueRef start = after_stack_objects(kernel);
  LLVMValueRef block =
      is_direct
          ? gather_words(kernel, FIRST_ARGUMENT_WORD, words, signature->argument_alignment)
          : build_global_pointer(build_before(start), LLVMGetParam(kernel, FIRST_ARGUMENT_WORD));
  read_arguments(original, signature, build_before(start), block);
  LLVMDeleteFunction(original);
  run_llvm_function_pipeline(unit, kernel, "sroa");
  trust_addresses(kernel);
}

void spirv_lower_entries(Build *build) {
  FOR_EACH (entry, build->entries) {
    lower_entry(&build->unit, entry);
  }
}

static bool is_launch(LLVMValueRef instruction) {
  return calls_function(instruction, LAUNCH_FUNCTION);
}

static bool needs_parameters(LLVMValueRef function) {
  return has_instruction(function, is_launch) || reach_of(function).shared_variables.count > 0;
}

static uint64_t place_shared(LLVMValueRef kernel) {
  // The optimiser has seen no use of it.
  remove_parameter_attribute(kernel, SHARED_PARAMETER, "readnone");
  LLVMValueRef block = LLVMGetParam(kernel, SHARED_PARAMETER);
  uint64_t alignment = 0;
  Reach reach = reach_of(kernel);
  FOR_EACH (variable, reach.shared_variables) {
    alignment = LLVMGetAlignment(*variable) > alignment ? LLVMGetAlignment(*variable) : alignment;
  }
  if (alignment <= SHARED_ALIGNMENT) {
    return place_shared_variables(kernel, block);
  }
  LLVMBuilderRef builder = build_before(after_stack_objects(kernel));
  LLVMValueRef address = LLVMBuildPtrToInt(builder, block, integer_type(64), "");
  block = build_byte_offset(builder, block, emit_padding(address, alignment));
  return alignment - SHARED_ALIGNMENT + place_shared_variables(kernel, block);
}

void spirv_bind_launch(Build *build) {
  inline_into_kernels(&build->unit, needs_parameters);
  FOR_EACH (entry, build->entries) {
    LLVMValueRef kernel = entry->function;
    entry->shared_bytes = place_shared(kernel);
    LLVMValueRef launch = gather_words(kernel, FIRST_LAUNCH_WORD, LAUNCH_WORDS, WORD_BYTES);
    Values calls = find_instructions(kernel, is_launch);
    FOR_EACH (call, calls) {
      replace_instruction(*call, launch);
    }
  }
  run_llvm_pipeline(&build->unit, "globaldce");
}
