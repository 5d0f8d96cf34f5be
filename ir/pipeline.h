// Runs LLVM's passes.
#ifndef IR_PIPELINE_H
#define IR_PIPELINE_H

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// As LLVMRunPasses, but it keeps the loop vectoriser from the loops that it would get wrong.
LLVMErrorRef llvm_run_passes(LLVMModuleRef module, const char *pipeline,
                             LLVMTargetMachineRef machine, bool vectorizes_straight_code);

#ifdef __cplusplus
}
#endif

#endif
