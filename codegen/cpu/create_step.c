// Turns a kernel into a function of a Thread, which holds all that a GPU would supply.
#include "codegen/cpu/kernel.h"
#include "ir/bridge.h"
#include "ir/builtins.h"

#include <llvm-c/DebugInfo.h>

LLVMBuilderRef cpu_build_in_prologue(const CpuKernel *kernel) {
  return build_before(LLVMGetBasicBlockTerminator(kernel->prologue));
}

LLVMValueRef cpu_thread_address(const CpuKernel *kernel, size_t offset) {
  return build_byte_offset(cpu_build_in_prologue(kernel), LLVMGetParam(kernel->step, 0),
                           constant_i64(offset));
}

LLVMValueRef cpu_read_thread(const CpuKernel *kernel, size_t offset, LLVMTypeRef type) {
  LLVMValueRef address = cpu_thread_address(kernel, offset);
  return LLVMBuildLoad2(cpu_build_in_prologue(kernel), type, address, "");
}

static void move_body(CpuKernel *kernel, LLVMValueRef original) {
  LLVMTypeRef parameters[] = {pointer_type(), integer_type(32)};
  LLVMTypeRef type = LLVMFunctionType(integer_type(32), parameters, LENGTH(parameters), false);
  kernel->step = add_internal_function(LLVMGetGlobalParent(original),
                                       format("%s.step", name_of(original)), type);
  rename_value(LLVMGetParam(kernel->step, 0), "thread");
  rename_value(LLVMGetParam(kernel->step, 1), "state");
  kernel->prologue = LLVMAppendBasicBlockInContext(llvm_context(), kernel->step, "prologue");
  LLVMBuildBr(build_at_end(kernel->prologue), LLVMGetEntryBasicBlock(original));
  FOR_EACH_BLOCK (block, original) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(kernel->step, block);
  }
  LLVMSetSubprogram(kernel->step, LLVMGetSubprogram(original));
}

static void lower_instructions(CpuKernel *kernel) {
  LLVMValueRef indices[INDEX_BUILTIN_COUNT];
  for (size_t i = 0; i < INDEX_BUILTIN_COUNT; i++) {
    indices[i] = cpu_read_thread(kernel, offsetof(Thread, thread_index) + i * sizeof(uint32_t),
                                 integer_type(32));
    rename_value(indices[i], BUILTINS[i].name);
    if (i < AXIS_COUNT) {
      PUSH(kernel->thread_values, indices[i]);
    }
  }
  FOR_EACH_INSTRUCTION (instruction, kernel->step) {
    const Builtin *builtin = builtin_of_call(instruction);
    if (builtin && builtin->effect == EFFECT_INDEX) {
      replace_instruction(instruction, indices[builtin - BUILTINS]);
    } else if (calls_function(instruction, THREAD_FUNCTION)) {
      replace_instruction(instruction, LLVMGetParam(kernel->step, 0));
    } else if (LLVMIsAReturnInst(instruction)) {
      LLVMBuildRet(build_before(instruction), constant_i32(STATE_FINISHED));
      LLVMInstructionEraseFromParent(instruction);
    } else if (LLVMIsAAllocaInst(instruction)) {
      llvm_speculate_before(instruction, first_instruction(kernel->step));
    }
  }
}

void cpu_create_step(CpuKernel *kernel) {
  LLVMValueRef original = kernel->entry->function;
  move_body(kernel, original);
  kernel->shared_memory = cpu_read_thread(kernel, offsetof(Thread, shared), pointer_type());
  kernel->arguments = cpu_read_thread(kernel, offsetof(Thread, arguments), pointer_type());
  read_arguments(original, kernel->entry->signature, cpu_build_in_prologue(kernel),
                 kernel->arguments);
  lower_instructions(kernel);
  LLVMDeleteFunction(original);
}
