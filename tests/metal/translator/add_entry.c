// Adds the function through which the executor starts a thread, and the kernel's description.
#include "tests/metal/translator/translator.h"

enum { SPILL_BYTES = 16 };

static LLVMValueRef load_part(LLVMValueRef arguments, unsigned parameter, unsigned part,
                              LLVMTypeRef type) {
  LLVMValueRef offset = constant_i64(parameter * sizeof(Argument) + part * sizeof(uint64_t));
  return LLVMBuildLoad2(the_builder(), type, build_byte_offset(the_builder(), arguments, offset),
                        "");
}

static LLVMValueRef load_argument(LLVMValueRef arguments, unsigned parameter, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
    return load_part(arguments, parameter, 0, type);
  }
  LLVMValueRef vector = LLVMGetUndef(type);
  for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
    LLVMValueRef element = load_part(arguments, parameter, i, LLVMGetElementType(type));
    vector = LLVMBuildInsertElement(the_builder(), vector, element, constant_i32(i), "");
  }
  return vector;
}

// Unoptimised code may give each value a place on the stack.
static uint64_t stack_bytes_of(LLVMValueRef function, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (!LLVMIsAAllocaInst(instruction)) {
    return SPILL_BYTES + (LLVMTypeIsSized(type) ? 2 * size_of(function, type) : 0);
  }
  LLVMValueRef count = LLVMGetOperand(instruction, 0);
  if (!LLVMIsAConstantInt(count) ||
      LLVMGetInstructionParent(instruction) != LLVMGetEntryBasicBlock(function)) {
    refuse("the size of the stack is not known before the kernel runs");
  }
  return LLVMConstIntGetZExtValue(count) * size_of(function, LLVMGetAllocatedType(instruction)) +
         2ULL * LLVMGetAlignment(instruction) + SPILL_BYTES;
}

void add_entry(Translation *translation) {
  LLVMValueRef entry = LLVMAddFunction(translation->module, ENTRY_SYMBOL, function_type("v", "p"));
  LLVMBuilderRef builder = build_at_end(LLVMAppendBasicBlockInContext(llvm_context(), entry, ""));
  Values arguments = {0};
  for (unsigned i = 0; i < LLVMCountParams(translation->kernel); i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(translation->kernel, i));
    PUSH(arguments, load_argument(LLVMGetParam(entry, 0), i, type));
  }
  build_call(builder, translation->kernel, arguments.items);
  LLVMBuildRetVoid(builder);

  // Nothing is recursive, so no function has two frames at once.
  FOR_EACH_FUNCTION (function, translation->module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      translation->description.stack_bytes += stack_bytes_of(function, instruction);
    }
  }
  add_export(translation->module, DESCRIPTION_SYMBOL,
             LLVMConstStringInContext2(llvm_context(), (const char *)&translation->description,
                                       sizeof translation->description, true));
}
