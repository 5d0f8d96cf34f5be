// The last step, from basic IR to the conventions of LLVM's SPIR-V code generator.
#include "codegen/machine.h"
#include "codegen/spirv/device/instructions.h"
#include "codegen/spirv/passes.h"
#include "fatbin/spirv_image.h"
#include "ir/emit.h"
#include "ir/modules.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

enum { SPIRV_PRIVATE = 0, SPIRV_GLOBAL = 1, SPIRV_SHARED = 3, SPIRV_GENERIC = 4 };

// Below version 1.3 there is no standard shuffle or ballot, and from 1.4 LLVM emits instructions
// that Intel's older compilers refuse. A driver optimises the module again, so LLVM need not.
static void create_machine(Build *build) {
  MachineChoice choice = {.triple = "spirv64v1.3-unknown-unknown",
                          .processor = "",
                          .features = "",
                          .is_unoptimized = true};
  PUSH(choice.llvm_options, "-spirv-ext=+SPV_EXT_shader_atomic_float_add");
  machine_configure(build, choice);
}

static unsigned renumber(unsigned space) {
  static const unsigned SPACES[] = {[SPACE_GENERIC] = SPIRV_GENERIC,
                                    [SPACE_GLOBAL] = SPIRV_GLOBAL,
                                    [SPACE_SHARED] = SPIRV_SHARED,
                                    [SPACE_CONSTANT] = SPIRV_GLOBAL,
                                    [SPACE_PRIVATE] = SPIRV_PRIVATE};
  return space < LENGTH(SPACES) ? SPACES[space] : SPIRV_GENERIC;
}

static void lower_ballots(LLVMModuleRef module) {
  LLVMValueRef narrow = LLVMGetNamedFunction(module, BALLOT_FUNCTION);
  while (narrow && LLVMGetFirstUse(narrow)) {
    LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(narrow));
    LLVMTypeRef parameters[] = {integer_type(32), integer_type(1)};
    LLVMValueRef ballot = declare_function(module, "_Z29__spirv_GroupNonUniformBallotib",
                                           LLVMFunctionType(LLVMVectorType(integer_type(32), 4),
                                                            parameters, LENGTH(parameters), false));
    LLVMBuilderRef builder = build_before(call);
    LLVMValueRef words = build_call(builder, ballot, inputs_of(call).items);
    replace_instruction(call, LLVMBuildExtractElement(builder, words, constant_i32(0), ""));
  }
}

// SPIR-V 1.3 compares only integers. Doing so before spaces are inferred also keeps a generic null
// apart from the first address of shared memory.
static void compare_as_integers(LLVMValueRef comparison) {
  LLVMBuilderRef builder = build_before(comparison);
  LLVMValueRef left =
      LLVMBuildPtrToInt(builder, LLVMGetOperand(comparison, 0), integer_type(64), "");
  LLVMValueRef right =
      LLVMBuildPtrToInt(builder, LLVMGetOperand(comparison, 1), integer_type(64), "");
  replace_instruction(comparison,
                      LLVMBuildICmp(builder, LLVMGetICmpPredicate(comparison), left, right, ""));
}

// What LLVM knows would become promises to the driver's compiler, and some are no longer true.
static void forget_facts(LLVMValueRef instruction) {
  size_t count = 0;
  LLVMValueMetadataEntry *entries =
      LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction); // It is among them, too.
  for (unsigned i = 0; i < count; i++) {
    LLVMSetMetadata(instruction, LLVMValueMetadataEntriesGetKind(entries, i), NULL);
  }
  LLVMInstructionSetDebugLoc(instruction, location);
  LLVMDisposeValueMetadataEntries(entries);
  // Under any of these, drivers take away the meaning of infinities.
  if (LLVMCanValueUseFastMathFlags(instruction)) {
    llvm_clear_fast_math_flags(instruction);
  }
  rename_value(instruction, "");
}

static void finish_instruction(LLVMValueRef instruction) {
  if (LLVMIsAICmpInst(instruction) && is_pointer(LLVMGetOperand(instruction, 0))) {
    compare_as_integers(instruction);
    return;
  }
  if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction)) {
    llvm_remove_all_attributes(instruction);
    LLVMSetInstructionCallConv(instruction, LLVMSPIRFUNCCallConv);
    LLVMSetTailCall(instruction, false);
  }
  forget_facts(instruction);
}

static void finish_function(LLVMValueRef function) {
  bool is_entry = is_kernel(function);
  bool stays_apart = has_attribute(function, "noinline");
  llvm_remove_all_attributes(function);
  LLVMSetFunctionCallConv(function, is_entry ? LLVMSPIRKERNELCallConv : LLVMSPIRFUNCCallConv);
  if (is_entry) {
    LLVMMetadataRef size = LLVMValueAsMetadata(constant_i32(SPIRV_SUBGROUP_SIZE));
    LLVMGlobalSetMetadata(function, metadata_kind("intel_reqd_sub_group_size"),
                          LLVMMDNodeInContext2(llvm_context(), &size, 1));
  } else if (!LLVMIsDeclaration(function)) {
    rename_value(function, plain_symbol("gpucc_function_", name_of(function)));
    if (stays_apart) {
      forbid_inline(function);
    }
  }
  FOR_EACH_INSTRUCTION (instruction, function) {
    finish_instruction(instruction);
  }
}

// Inference leaves a cast of null where a pointer may be null.
static void fold_null_casts(LLVMValueRef instruction) {
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (LLVMIsAConstantExpr(operand) && LLVMGetConstOpcode(operand) == LLVMAddrSpaceCast) {
      LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(operand)));
    }
  }
}

// LLVM guesses what each pointer points to, and Intel's GPU compiler can ask for the space only of
// a pointer to bytes. An offset in bytes gives one.
static void ask_about_bytes(LLVMValueRef instruction) {
  LLVMValueRef callee = direct_callee(instruction);
  if (callee && strstr(name_of(callee), "__spirv_GenericCastToPtrExplicit")) {
    LLVMSetOperand(instruction, 0,
                   build_byte_offset(build_before(instruction), LLVMGetOperand(instruction, 0),
                                     constant_i64(0)));
  }
}

void spirv_finish(Build *build) {
  Unit *unit = &build->unit;
  lower_ballots(unit->module);
  run_llvm_pipeline(unit, "globaldce");
  FOR_EACH_FUNCTION (function, unit->module) {
    if (LLVMGetIntrinsicID(function) == 0) {
      finish_function(function);
    }
  }
  llvm_renumber_spaces(unit->module, renumber);
  FOR_EACH (entry, build->entries) {
    LLVMValueRef kernel = LLVMGetNamedFunction(unit->module, entry->symbol);
    LLVMSetParamAlignment(LLVMGetParam(kernel, SHARED_PARAMETER), SHARED_ALIGNMENT);
  }
  create_machine(build);
  run_llvm_pipeline(unit, "function(infer-address-spaces,dce)");
  FOR_EACH_FUNCTION (function, unit->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      fold_null_casts(instruction);
      ask_about_bytes(instruction);
    }
  }
}
