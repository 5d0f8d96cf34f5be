// No target has variadic calls. This pass gives the builtin `print` the arguments of printf as an
// array of words, and a string that says what kind each is.
#include "fatbin/log.h"
#include "frontend/passes.h"
#include "ir/builtins.h"
#include "ir/call_chain.h"

// The host prints a float as it would the double, and a target without doubles can pass one.
static LLVMValueRef without_promotion(LLVMBuilderRef builder, LLVMValueRef value) {
  value = LLVMIsAFPExtInst(value) ? LLVMGetOperand(value, 0) : value;
  return is_16_bit_float(LLVMTypeOf(value))
             ? LLVMBuildFPExt(builder, value, LLVMFloatTypeInContext(llvm_context()), "")
             : value;
}

// 0 for a type that printf does not take.
static char kind_of(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return (char)((type == integer_type(32) ? LOG_INT : 0) |
                  (type == integer_type(64) ? LOG_LONG : 0));
  case LLVMFloatTypeKind:
    return LOG_FLOAT;
  case LLVMDoubleTypeKind:
    return LOG_DOUBLE;
  case LLVMPointerTypeKind:
    return LOG_POINTER;
  default:
    return 0;
  }
}

static LLVMValueRef as_word(LLVMBuilderRef builder, LLVMValueRef value, char kind) {
  if (kind == LOG_POINTER) {
    return LLVMBuildPtrToInt(builder, value, integer_type(64), "");
  }
  unsigned bits = kind == LOG_INT || kind == LOG_FLOAT ? 32 : 64;
  return LLVMBuildSExt(builder, LLVMBuildBitCast(builder, value, integer_type(bits), ""),
                       integer_type(64), "");
}

static void lower_call(LLVMValueRef call, LLVMValueRef words) {
  unsigned count = LLVMGetNumArgOperands(call) - 1;
  char *kinds = NEW(char, count + 1);
  LLVMBuilderRef builder = build_before(call);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef value = without_promotion(builder, LLVMGetOperand(call, i + 1));
    kinds[i] = kind_of(LLVMTypeOf(value));
    if (kinds[i] == 0 || remove_parameter_attribute(call, i + 1, "byval")) {
      report_error(location_of(call),
                   "argument %u of printf is not an integer of up to 64 bits, a float, a double or "
                   "a pointer",
                   i + 2);
      report_call_chain(call, NULL);
      return;
    }
    LLVMBuildStore(builder, as_word(builder, value, kinds[i]),
                   build_byte_offset(builder, words, constant_i64((uint64_t)i * LOG_WORD_BYTES)));
  }

  LLVMModuleRef module = LLVMGetGlobalParent(function_of(call));
  LLVMValueRef print = declare_function(module, BUILTIN_PREFIX "print", function_type("v", "ppp"));
  LLVMValueRef arguments[] = {LLVMGetOperand(call, 0), constant_string(module, kinds), words};
  build_call(builder, print, arguments);
  // As in CUDA, and unlike C.
  replace_instruction(call, constant_i32(count));
}

static void lower_calls_in(LLVMValueRef function, LLVMValueRef printf_function) {
  Values calls = {0};
  unsigned most = 0;
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (direct_callee(instruction) == printf_function) {
      PUSH(calls, instruction);
      most = LLVMGetNumArgOperands(instruction) > most ? LLVMGetNumArgOperands(instruction) : most;
    }
  }
  if (calls.count > 0) {
    LLVMValueRef words = LLVMBuildAlloca(build_before(first_instruction(function)),
                                         LLVMArrayType2(integer_type(64), most), "printed");
    FOR_EACH (call, calls) {
      lower_call(*call, words);
    }
  }
}

void lower_printf(Unit *unit) {
  LLVMTypeRef format_type = pointer_type();
  LLVMValueRef declared = LLVMGetNamedFunction(unit->module, "printf");
  if (!declared || !LLVMIsDeclaration(declared) ||
      LLVMGlobalGetValueType(declared) !=
          LLVMFunctionType(integer_type(32), &format_type, 1, true)) {
    return;
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    lower_calls_in(function, declared);
  }
  // The promotions are now unused.
  run_llvm_pipeline(unit, "function(dce),globaldce");
}
