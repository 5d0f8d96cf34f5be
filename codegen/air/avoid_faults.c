// Apple's compiler is made for what Apple's own front end writes. This brings basic IR closer to
// that, where the difference is known or likely to matter.
#include "codegen/air/passes.h"
#include "ir/basic.h"
#include "ir/modules.h"
#include "ir/rewriting.h"

enum { WIDEST_ELEMENT_SHIFT = 3, WIDEST_ACCESS_BYTES = 16 };

// gpucc has used the freedom that the flags give, and Apple's compiler would use it across what
// must stay exact, such as `__fadd_rn`. Only a division needs its flags, to be a fast one.
static Value drop_flags(Value instruction) {
  if (LLVMCanValueUseFastMathFlags(instruction)) {
    bool is_fast_division = LLVMGetInstructionOpcode(instruction) == LLVMFDiv &&
                            (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReciprocal);
    llvm_clear_fast_math_flags(instruction);
    LLVMSetFastMathFlags(
        instruction, is_fast_division ? LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc : 0);
  }
  return NULL;
}

void air_drop_fast_math(Unit *unit) {
  rewrite_instructions(unit, drop_flags);
}

// Apple's front end always calls a function.
static Value lower_conversion(Value cast, char to, char from) {
  Values arguments = inputs_of(cast);
  return air_pure_call(format("convert.%c.%s.%c.%s", to, air_suffix(LLVMTypeOf(cast)), from,
                              air_suffix(LLVMTypeOf(arguments.items[0]))),
                       LLVMTypeOf(cast), &arguments);
}

static bool counts_bytes(Value value) {
  return LLVMIsAGetElementPtrInst(value) &&
         LLVMGetGEPSourceElementType(value) == integer_type(BYTE_BITS);
}

// The number of zeros that an offset plainly ends in.
static unsigned scale_of(Value offset) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(offset);
  Value constant = opcode == LLVMShl || opcode == LLVMMul ? LLVMGetOperand(offset, 1) : offset;
  if (!LLVMIsAConstantInt(constant)) {
    return 0;
  }
  uint64_t number = LLVMConstIntGetZExtValue(constant);
  uint64_t zeros =
      opcode == LLVMShl ? number : (uint64_t)__builtin_ctzll(number | 1U << WIDEST_ELEMENT_SHIFT);
  return (unsigned)(zeros < WIDEST_ELEMENT_SHIFT ? zeros : WIDEST_ELEMENT_SHIFT);
}

static Value emit_index(Value offset, unsigned scale) {
  if (LLVMIsAConstantInt(offset)) {
    return emit_with_constant(LLVMAShr, offset, scale);
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(offset);
  Value factor =
      emit_with_constant(opcode == LLVMShl ? LLVMSub : LLVMAShr, LLVMGetOperand(offset, 1), scale);
  bool is_identity = factor == constant_i64(opcode == LLVMShl ? 0 : 1);
  return is_identity ? LLVMGetOperand(offset, 0)
                     : emit_binary(opcode, LLVMGetOperand(offset, 0), factor);
}

// The builder would make a constant expression of an offset from a variable.
static Value emit_element(Value base, unsigned scale, Value index) {
  Value element =
      LLVMBuildGEP2(the_builder(), integer_type(BYTE_BITS << scale), base, &index, 1, "");
  return LLVMIsAConstantExpr(element) ? llvm_build_expression(the_builder(), element) : element;
}

// An access through an offset in bytes from another has been miscompiled. Most offsets can count
// wider elements, which also suits the GPU's addressing, and the rest are merged.
static Value lower_offset(Value address) {
  Value base = LLVMGetOperand(address, 0);
  Value offset = LLVMGetOperand(address, 1);
  unsigned scale = scale_of(offset);
  if (scale > 0) {
    return emit_element(base, scale, emit_index(offset, scale));
  }
  return counts_bytes(base) ? emit_element(LLVMGetOperand(base, 0), 0,
                                           emit_binary(LLVMAdd, LLVMGetOperand(base, 1), offset))
                            : NULL;
}

// A kernel can hang where only some lanes have a path that ends nowhere.
static Value emit_return(Value function) {
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  return LLVMGetTypeKind(type) == LLVMVoidTypeKind
             ? LLVMBuildRetVoid(the_builder())
             : LLVMBuildRet(the_builder(), LLVMConstNull(type));
}

static Value avoid_fault(Value instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMSIToFP:
    return lower_conversion(instruction, 'f', 's');
  case LLVMUIToFP:
    return lower_conversion(instruction, 'f', 'u');
  case LLVMFPToSI:
    return lower_conversion(instruction, 's', 'f');
  case LLVMFPToUI:
    return lower_conversion(instruction, 'u', 'f');
  case LLVMGetElementPtr:
    return counts_bytes(instruction) ? lower_offset(instruction) : NULL;
  case LLVMLoad:
    // Metal aligns the argument block no further, whatever its members ask for.
    if (LLVMGetAlignment(instruction) > WIDEST_ACCESS_BYTES) {
      LLVMSetAlignment(instruction, WIDEST_ACCESS_BYTES);
    }
    return NULL;
  case LLVMUnreachable:
    return emit_return(function_of(instruction));
  default:
    return NULL;
  }
}

static void prepare_function(Value function) {
  add_attribute(function, "nounwind");
  if (LLVMIsDeclaration(function)) {
    remove_attribute(function, "alwaysinline");
    return;
  }
  llvm_sort_blocks(function);
  // It may have come to wait since the optimiser last looked.
  add_attribute(function, "convergent");
  // Apple's own code has no calls that must stay.
  remove_attribute(function, "noinline");
  // Apple's compiler could take the user's `sinf` or `free` for the C library's.
  if (!is_kernel(function)) {
    rename_value(function, format("gpucc_function.%s", name_of(function)));
  }
}

void air_avoid_faults(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    prepare_function(function);
  }
  lower_constants(unit);
  rewrite_instructions(unit, avoid_fault);
  run_llvm_pipeline(unit, "function(mergereturn,dce),globaldce");
}
