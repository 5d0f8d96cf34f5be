// What lanes tell each other.
#include "ir/lanes/widening.h"

#define PERMUTE_FUNCTION "gpucc.lanes.permute"

Value emit_ballot(const Widener *widener, Value call) {
  Value passing = emit_both(widener->mask, emit_vector(widener, LLVMGetOperand(call, 0)));
  return emit_resize(emit_lane_bits(widener, passing), LLVMTypeOf(call), false);
}

Value emit_permutation(const Widener *widener, Value call) {
  Value values = emit_both(widener->mask, emit_vector(widener, LLVMGetOperand(call, 0)));
  Value source = LLVMGetOperand(call, 1);
  if (is_shared(&widener->shapes, source)) {
    return emit_splat(widener, LLVMBuildExtractElement(the_builder(), values, source, ""));
  }
  LLVMTypeRef types[] = {LLVMTypeOf(values), LLVMTypeOf(values)};
  Value permute = declare_function(LLVMGetGlobalParent(widener->function), PERMUTE_FUNCTION,
                                   LLVMFunctionType(types[0], types, LENGTH(types), false));
  return build_call(the_builder(), permute, (Value[]){values, emit_vector(widener, source)});
}

static bool is_permutation(Value instruction) {
  return calls_function(instruction, PERMUTE_FUNCTION);
}

// A lane that is left out may have any number for its source, or poison.
static Value emit_valid_sources(Value sources) {
  unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(sources));
  sources =
      LLVMIsAConstantDataVector(sources) ? sources : LLVMBuildFreeze(the_builder(), sources, "");
  return emit_binary(LLVMAnd, sources, emit_broadcast(constant_i32(lanes - 1), lanes));
}

// LLVM has no shuffle by a variable.
static Value emit_through_memory(Value call, Value values, Value sources) {
  LLVMTypeRef type = LLVMTypeOf(values);
  unsigned lanes = LLVMGetVectorSize(type);
  Value table = LLVMBuildAlloca(build_before(first_instruction(function_of(call))), type, "");
  LLVMBuilderRef builder = build_before(call);
  LLVMBuildStore(builder, values, table);
  Value arguments[] = {LLVMBuildGEP2(builder, LLVMGetElementType(type), table, &sources, 1, ""),
                       LLVMConstAllOnes(LLVMVectorType(integer_type(1), lanes)),
                       LLVMGetPoison(type)};
  return emit_intrinsic("masked.gather", type, arguments, LENGTH(arguments));
}

void lower_permutations(Value function) {
  Values calls = find_instructions(function, is_permutation);
  FOR_EACH (call, calls) {
    Value values = LLVMGetOperand(*call, 0);
    build_before(*call);
    Value sources = emit_valid_sources(LLVMGetOperand(*call, 1));
    replace_instruction(*call,
                        LLVMIsAConstant(sources)
                            ? emit_shuffle(values, LLVMGetPoison(LLVMTypeOf(values)), sources)
                            : emit_through_memory(*call, values, sources));
  }
}
