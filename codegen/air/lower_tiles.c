// Metal's matrices. One is a vector of 64, of which each lane reaches the first two elements as its
// own, as `thread_elements()` does in Metal's language.
#include "codegen/air/device/tiles/metal.h"
#include "codegen/air/passes.h"

enum { OWN_ELEMENTS = 2 };

static Value emit_matrix(Value pair) {
  unsigned bits = bits_of(pair) / OWN_ELEMENTS;
  LLVMTypeRef element = bits == 16 ? LLVMHalfTypeInContext(llvm_context()) : float_type();
  Value matrix = LLVMConstNull(LLVMVectorType(element, AIR_MATRIX_ELEMENTS));
  for (unsigned i = 0; i < OWN_ELEMENTS; i++) {
    Value part = i == 0 ? pair : emit_with_constant(LLVMLShr, pair, bits);
    Value number = emit_cast(LLVMBitCast, emit_resize(part, integer_type(bits), false), element);
    matrix = LLVMBuildInsertElement(the_builder(), matrix, number, constant_i32(i), "");
  }
  return matrix;
}

static Value emit_own_element(Value matrix, unsigned index) {
  Value element = LLVMBuildExtractElement(the_builder(), matrix, constant_i32(index), "");
  return emit_resize(emit_bits(element), integer_type(WORD_BITS), false);
}

static Value lower_product(Value call) {
  Value callee = direct_callee(call);
  if (!callee || !starts_with(name_of(callee), MULTIPLY_BLOCKS_PREFIX)) {
    return NULL;
  }
  Values matrices = inputs_of(call);
  FOR_EACH (matrix, matrices) {
    *matrix = emit_matrix(*matrix);
  }
  LLVMTypeRef type = LLVMTypeOf(matrices.items[2]);
  const char *factor = air_suffix(LLVMTypeOf(matrices.items[0]));
  Value sum = air_call(format("simdgroup_matrix_8x8_multiply_accumulate.%s.%s.%s.%s",
                              air_suffix(type), factor, factor, air_suffix(type)),
                       type, &matrices);
  add_attribute(direct_callee(sum), "convergent");
  Value first = emit_own_element(sum, 0);
  return emit_binary(LLVMOr, first, emit_with_constant(LLVMShl, emit_own_element(sum, 1), 32));
}

void air_lower_tiles(Unit *unit) {
  rewrite_instructions(unit, lower_product);
}
