// Gives each function of AIR its meaning.
#include "tests/metal/common/maths.h"
#include "tests/metal/translator/translator.h"

#include <string.h>

typedef struct {
  const Translation *translation;
  LLVMValueRef instruction;
  const char *name; // after "air."
  const char *stem; // up to the next dot
  unsigned count;
  LLVMTypeRef type;
  bool is_signed;
} Call;

// Builds the result for one element. It is given that element of each vector.
typedef LLVMValueRef ScalarBuilder(const Call *call, int operation, LLVMValueRef *arguments);

enum { MAX_SCALAR_ARGUMENTS = 3 };

static const char *const SIMD_NAMES[SIMD_OPERATION_COUNT] = {
    [SIMD_SHUFFLE] = "simd_shuffle",
    [SIMD_SHUFFLE_UP] = "simd_shuffle_up",
    [SIMD_SHUFFLE_DOWN] = "simd_shuffle_down",
    [SIMD_SHUFFLE_XOR] = "simd_shuffle_xor",
    [SIMD_BROADCAST] = "simd_broadcast",
    [SIMD_BROADCAST_FIRST] = "simd_broadcast_first",
    [SIMD_BALLOT] = "simd_ballot",
    [SIMD_VOTE_ALL] = "simd_vote_all",
    [SIMD_VOTE_ANY] = "simd_vote_any",
    [SIMD_SUM] = "simd_sum",
    [SIMD_MIN] = "simd_min",
    [SIMD_MAX] = "simd_max",
    [SIMD_AND] = "simd_and",
    [SIMD_OR] = "simd_or",
    [SIMD_XOR] = "simd_xor",
    [SIMD_PREFIX_EXCLUSIVE_SUM] = "simd_prefix_exclusive_sum",
    [SIMD_PREFIX_INCLUSIVE_SUM] = "simd_prefix_inclusive_sum",
};

static const struct {
  const char *stem, *if_unsigned, *if_signed;
} INTRINSICS[] = {
    {"min", "llvm.umin", "llvm.smin"},
    {"max", "llvm.umax", "llvm.smax"},
    {"clz", "llvm.ctlz", "llvm.ctlz"},
    {"ctz", "llvm.cttz", "llvm.cttz"},
    {"popcount", "llvm.ctpop", "llvm.ctpop"},
    {"reverse_bits", "llvm.bitreverse", "llvm.bitreverse"},
};

static const struct {
  const char *name;
  LLVMAtomicRMWBinOp operation;
} UPDATES[] = {
    {"xchg.", LLVMAtomicRMWBinOpXchg},   {"add.f32", LLVMAtomicRMWBinOpFAdd},
    {"sub.f32", LLVMAtomicRMWBinOpFSub}, {"add.", LLVMAtomicRMWBinOpAdd},
    {"sub.", LLVMAtomicRMWBinOpSub},     {"and.", LLVMAtomicRMWBinOpAnd},
    {"or.", LLVMAtomicRMWBinOpOr},       {"xor.", LLVMAtomicRMWBinOpXor},
    {"min.s.", LLVMAtomicRMWBinOpMin},   {"min.u.", LLVMAtomicRMWBinOpUMin},
    {"max.s.", LLVMAtomicRMWBinOpMax},   {"max.u.", LLVMAtomicRMWBinOpUMax},
};

static LLVMValueRef argument(const Call *call, unsigned index) {
  if (index >= call->count) {
    refuse("air.%s has too few arguments", call->name);
  }
  return LLVMGetOperand(call->instruction, index);
}

static bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static LLVMTypeRef scalar_of(LLVMTypeRef type) {
  return is_vector(type) ? LLVMGetElementType(type) : type;
}

static bool is_integer(LLVMTypeRef type) {
  return LLVMGetTypeKind(scalar_of(type)) == LLVMIntegerTypeKind;
}

static LLVMValueRef build_element(const Call *call, ScalarBuilder *build, int operation,
                                  unsigned element) {
  LLVMValueRef arguments[MAX_SCALAR_ARGUMENTS] = {0};
  for (unsigned i = 0; i < call->count && i < MAX_SCALAR_ARGUMENTS; i++) {
    arguments[i] = argument(call, i);
    if (is_vector(LLVMTypeOf(arguments[i]))) {
      arguments[i] =
          LLVMBuildExtractElement(the_builder(), arguments[i], constant_i32(element), "");
    }
  }
  return build(call, operation, arguments);
}

static LLVMValueRef build_elements(const Call *call, ScalarBuilder *build, int operation) {
  if (!is_vector(call->type)) {
    return build_element(call, build, operation, 0);
  }
  LLVMValueRef result = LLVMGetUndef(call->type);
  for (unsigned i = 0; i < LLVMGetVectorSize(call->type); i++) {
    result = LLVMBuildInsertElement(the_builder(), result, build_element(call, build, operation, i),
                                    constant_i32(i), "");
  }
  return result;
}

static LLVMValueRef build_intrinsic(const Call *call, const char *name) {
  LLVMTypeRef type = call->type;
  LLVMValueRef function = declare_intrinsic(call->translation->module, name, &type, 1);
  Values arguments = {0};
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    PUSH(arguments, argument(call, i));
  }
  return build_call(the_builder(), function, arguments.items);
}

// ---- SIMD groups ----

static LLVMValueRef build_simd(const Call *call, int operation, LLVMValueRef *arguments) {
  LLVMBuilderRef builder = the_builder();
  LLVMTypeRef type = scalar_of(call->type);
  LLVMTypeRef single = LLVMFloatTypeInContext(llvm_context());
  LLVMValueRef value = arguments[0];
  NumberKind kind = call->is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED;
  // Shuffles move bits, and reductions compute in float.
  LLVMTypeRef carrier = operation >= SIMD_SUM && !is_integer(type) ? single : type;
  LLVMTypeRef bits = type;
  if (!is_integer(type)) {
    kind = NUMBER_FLOAT;
    bits = integer_type(8 * size_of(call->translation->kernel, carrier));
    value = LLVMBuildBitCast(builder, LLVMBuildFPCast(builder, value, carrier, ""), bits, "");
  }
  LLVMValueRef operands[] = {
      constant_i64(map_get(&call->translation->ranks, call->instruction)),
      constant_i32(operation),
      constant_i32(kind),
      LLVMBuildIntCast2(builder, value, integer_type(64), call->is_signed, ""),
      arguments[1] ? LLVMBuildZExt(builder, arguments[1], integer_type(32), "") : constant_i32(0),
  };
  value =
      build_service(call->translation, SERVICE_SIMD, integer_type(64), operands, LENGTH(operands));
  value = LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, value, bits, ""), carrier, "");
  return carrier == type ? value : LLVMBuildFPTrunc(builder, value, type, "");
}

static LLVMValueRef build_own_element(const Call *call, unsigned matrix, unsigned index) {
  LLVMValueRef element =
      LLVMBuildExtractElement(the_builder(), argument(call, matrix), constant_i32(index), "");
  return LLVMBuildFPCast(the_builder(), element, scalar_of(call->type), "");
}

// A lane's own elements are the first two of the 64.
static LLVMValueRef build_matrix_product(const Call *call) {
  LLVMValueRef result = LLVMGetUndef(call->type);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef operands[] = {constant_i64(map_get(&call->translation->ranks, call->instruction)),
                               constant_i32(i),
                               build_own_element(call, 0, 0),
                               build_own_element(call, 0, 1),
                               build_own_element(call, 1, 0),
                               build_own_element(call, 1, 1),
                               build_own_element(call, 2, i)};
    LLVMValueRef sum = build_service(call->translation, SERVICE_MULTIPLY, scalar_of(call->type),
                                     operands, LENGTH(operands));
    result = LLVMBuildInsertElement(the_builder(), result, sum, constant_i32(i), "");
  }
  return result;
}

// ---- Memory ----

static LLVMValueRef access_object(const Call *call, Service service, LLVMValueRef pointer,
                                  LLVMTypeRef type) {
  uint64_t size = size_of(call->translation->kernel, type);
  return build_access(call->translation, service, pointer, constant_i64(size), size);
}

// All of the host's memory is coherent.
static LLVMValueRef build_coherent_access(const Call *call, bool is_store) {
  LLVMTypeRef type = is_store ? LLVMTypeOf(argument(call, 0)) : call->type;
  LLVMValueRef object =
      access_object(call, is_store ? SERVICE_WRITE : SERVICE_READ, argument(call, is_store), type);
  LLVMValueRef access = is_store ? LLVMBuildStore(the_builder(), argument(call, 0), object)
                                 : LLVMBuildLoad2(the_builder(), type, object, "");
  LLVMSetAlignment(access, 1);
  return access;
}

static LLVMValueRef build_exchange_if_equal(const Call *call, LLVMValueRef object) {
  LLVMBuilderRef builder = the_builder();
  LLVMValueRef expected = access_object(call, SERVICE_WRITE, argument(call, 1), call->type);
  LLVMValueRef pair = LLVMBuildAtomicCmpXchg(
      builder, object, LLVMBuildLoad2(builder, call->type, expected, ""), argument(call, 2),
      LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, false);
  LLVMValueRef old = LLVMBuildExtractValue(builder, pair, 0, "");
  LLVMBuildStore(builder, old, expected);
  return old;
}

static LLVMValueRef build_atomic(const Call *call) {
  LLVMValueRef pointer = argument(call, 0);
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
  const char *name =
      after_prefix(call->name, space == SPACE_THREADGROUP ? "atomic.local." : "atomic.global.");
  if (!name || (space != SPACE_DEVICE && space != SPACE_THREADGROUP)) {
    refuse("air.%s is called with a pointer in address space %u", call->name, space);
  }
  if (starts_with(name, "load.")) {
    return LLVMBuildLoad2(the_builder(), call->type,
                          access_object(call, SERVICE_READ, pointer, call->type), "");
  }
  if (starts_with(name, "cmpxchg.weak.")) {
    return build_exchange_if_equal(call, access_object(call, SERVICE_WRITE, pointer, call->type));
  }
  LLVMValueRef value = argument(call, 1);
  LLVMValueRef object = access_object(call, SERVICE_WRITE, pointer, LLVMTypeOf(value));
  if (starts_with(name, "store.")) {
    return LLVMBuildStore(the_builder(), value, object);
  }
  for (size_t i = 0; i < LENGTH(UPDATES); i++) {
    if (starts_with(name, UPDATES[i].name)) {
      return LLVMBuildAtomicRMW(the_builder(), UPDATES[i].operation, object, value,
                                LLVMAtomicOrderingMonotonic, false);
    }
  }
  return NULL;
}

// ---- Numbers ----

static LLVMValueRef build_maths(const Call *call, int function, LLVMValueRef *arguments) {
  LLVMTypeRef wide = LLVMDoubleTypeInContext(llvm_context());
  LLVMValueRef operands[1 + MAX_SCALAR_ARGUMENTS] = {constant_i32(function)};
  for (unsigned i = 0; i < MAX_SCALAR_ARGUMENTS; i++) {
    operands[1 + i] =
        arguments[i] ? LLVMBuildFPExt(the_builder(), arguments[i], wide, "") : LLVMConstNull(wide);
  }
  LLVMValueRef result =
      build_service(call->translation, SERVICE_MATHS, wide, operands, LENGTH(operands));
  return LLVMBuildFPTrunc(the_builder(), result, scalar_of(call->type), "");
}

static LLVMValueRef build_sine_and_cosine(const Call *call) {
  LLVMValueRef angle[MAX_SCALAR_ARGUMENTS] = {argument(call, 0)};
  LLVMValueRef cosine = build_maths(call, find_maths("cos", 1), angle);
  LLVMBuildStore(the_builder(), cosine,
                 access_object(call, SERVICE_WRITE, argument(call, 1), call->type));
  return build_maths(call, find_maths("sin", 1), angle);
}

static LLVMValueRef build_floating(const Call *call) {
  const char *stem = starts_with(call->stem, "fast_") ? call->stem + strlen("fast_") : call->stem;
  if (equal(stem, "sincos")) {
    return build_sine_and_cosine(call);
  }
  // Through double, the first would round twice and the second would change a NaN.
  if ((equal(stem, "fma") && ends_with(call->name, "f32")) || equal(stem, "fabs")) {
    return build_intrinsic(call, format("llvm.%s", stem));
  }
  int function = find_maths(stem, call->count);
  return function < 0 ? NULL : build_elements(call, build_maths, function);
}

static LLVMValueRef build_high_product(const Call *call, int unused, LLVMValueRef *arguments) {
  (void)unused;
  LLVMBuilderRef builder = the_builder();
  unsigned bits = LLVMGetIntTypeWidth(scalar_of(call->type));
  LLVMTypeRef wide = integer_type(2 * bits);
  LLVMValueRef product =
      LLVMBuildMul(builder, LLVMBuildIntCast2(builder, arguments[0], wide, call->is_signed, ""),
                   LLVMBuildIntCast2(builder, arguments[1], wide, call->is_signed, ""), "");
  return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, product, LLVMConstInt(wide, bits, 0), ""),
                        integer_type(bits), "");
}

static LLVMValueRef build_integer(const Call *call) {
  if (equal(call->stem, "mul_hi") && call->count == 2) {
    return build_elements(call, build_high_product, 0);
  }
  if (equal(call->stem, "abs")) {
    LLVMValueRef x = argument(call, 0);
    LLVMValueRef is_negative = LLVMBuildICmp(
        the_builder(), call->is_signed ? LLVMIntSLT : LLVMIntULT, x, LLVMConstNull(call->type), "");
    return LLVMBuildSelect(the_builder(), is_negative, LLVMBuildNeg(the_builder(), x, ""), x, "");
  }
  for (size_t i = 0; i < LENGTH(INTRINSICS); i++) {
    if (equal(call->stem, INTRINSICS[i].stem)) {
      return build_intrinsic(call,
                             call->is_signed ? INTRINSICS[i].if_signed : INTRINSICS[i].if_unsigned);
    }
  }
  return NULL;
}

// The name is convert.KIND.TO.KIND.FROM.
static LLVMValueRef build_conversion(const Call *call) {
  LLVMBuilderRef builder = the_builder();
  Strings parts = split(call->name, '.');
  if (parts.count != 5) {
    return NULL;
  }
  LLVMValueRef value = argument(call, 0);
  bool is_from_signed = equal(parts.items[3], "s");
  if (is_integer(LLVMTypeOf(value))) {
    if (is_integer(call->type)) {
      return LLVMBuildIntCast2(builder, value, call->type, is_from_signed, "");
    }
    return LLVMBuildCast(builder, is_from_signed ? LLVMSIToFP : LLVMUIToFP, value, call->type, "");
  }
  if (!is_integer(call->type)) {
    return LLVMBuildFPCast(builder, value, call->type, "");
  }
  LLVMTypeRef types[] = {call->type, LLVMTypeOf(value)};
  const char *name = equal(parts.items[1], "s") ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
  return build_call(builder, declare_intrinsic(call->translation->module, name, types, 2), &value);
}

// ---- Choosing ----

// Gives null for an unknown function.
static LLVMValueRef build_meaning(const Call *call) {
  for (int operation = 0; operation < SIMD_OPERATION_COUNT; operation++) {
    if (equal(call->stem, SIMD_NAMES[operation]) && call->count > 0) {
      return build_elements(call, build_simd, operation);
    }
  }
  if (starts_with(call->name, "simdgroup_matrix_8x8_multiply_accumulate.v64f32.")) {
    return build_matrix_product(call);
  }
  if (equal(call->stem, "atomic")) {
    return build_atomic(call);
  }
  if (equal(call->stem, "load") || equal(call->stem, "store")) {
    return build_coherent_access(call, equal(call->stem, "store"));
  }
  if (equal(call->stem, "convert")) {
    return build_conversion(call);
  }
  return is_integer(call->type) ? build_integer(call) : build_floating(call);
}

static void lower_air_call(const Translation *translation, LLVMValueRef instruction) {
  const char *name = air_callee(instruction);
  Call call = {.translation = translation,
               .instruction = instruction,
               .name = name,
               .stem = copy_string(name, strcspn(name, ".")),
               .count = LLVMGetNumArgOperands(instruction),
               .type = LLVMTypeOf(instruction),
               .is_signed = strstr(name, ".s.")};
  uint64_t rank = map_get(&translation->ranks, instruction);
  if (equal(name, "wg.barrier")) {
    build_notice(translation, SERVICE_BARRIER, rank);
  } else if (equal(name, "simdgroup.barrier")) {
    build_notice(translation, SERVICE_MEET, rank);
  } else if (!equal(name, "atomic.fence")) {
    LLVMValueRef result = build_meaning(&call);
    if (!result || (LLVMGetFirstUse(instruction) && LLVMTypeOf(result) != call.type)) {
      refuse("the function air.%s is unknown", name);
    }
    if (LLVMGetFirstUse(instruction)) {
      LLVMReplaceAllUsesWith(instruction, result);
    }
  }
  LLVMInstructionEraseFromParent(instruction);
}

static void check_operand(const Translation *translation, LLVMValueRef call, unsigned operand,
                          Service service) {
  LLVMValueRef size = LLVMBuildZExt(the_builder(), LLVMGetOperand(call, 2), integer_type(64), "");
  LLVMSetOperand(call, operand,
                 build_access(translation, service, LLVMGetOperand(call, operand), size,
                              parameter_alignment(call, operand)));
  remove_parameter_attribute(call, operand, "align");
}

static void lower_call(const Translation *translation, LLVMValueRef call, const char *name) {
  build_before(call);
  if (starts_with(name, "air.")) {
    lower_air_call(translation, call);
  } else if (starts_with(name, "llvm.mem")) {
    check_operand(translation, call, 0, SERVICE_WRITE);
    if (!starts_with(name, "llvm.memset")) {
      check_operand(translation, call, 1, SERVICE_READ);
    }
  } else if (!LLVMGetIntrinsicID(direct_callee(call)) || ends_with(name, "trap")) {
    refuse("the function %s is unknown", name);
  }
}

void lower_calls(Translation *translation) {
  FOR_EACH_FUNCTION (function, translation->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMValueRef callee = direct_callee(instruction);
      if (callee && LLVMIsDeclaration(callee)) {
        lower_call(translation, instruction, name_of(callee));
      }
    }
  }
}
