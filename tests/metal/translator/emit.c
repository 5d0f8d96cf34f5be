// Compiles the module for this machine. It is not optimised: that is quick, and keeps each access.
#include "support/process.h"
#include "tests/metal/translator/translator.h"

#include <llvm-c/TargetMachine.h>

#include <unistd.h>

// Before version 13, GCC's library lacks this conversion, which LLVM calls on x86.
static void define_rounding_to_bfloat(LLVMModuleRef module) {
  enum { DROPPED_BITS = 16, BELOW_HALF = 0x7fff, QUIET_NAN = 0x7fc0 };
  LLVMTypeRef single = LLVMFloatTypeInContext(llvm_context());
  LLVMTypeRef narrow = LLVMBFloatTypeInContext(llvm_context());
  LLVMValueRef function =
      LLVMAddFunction(module, "__truncsfbf2", LLVMFunctionType(narrow, &single, 1, false));
  LLVMSetVisibility(function, LLVMHiddenVisibility);
  LLVMBuilderRef builder =
      build_at_end(LLVMAppendBasicBlockInContext(llvm_context(), function, ""));
  LLVMValueRef x = LLVMGetParam(function, 0);
  LLVMValueRef bits = LLVMBuildBitCast(builder, x, integer_type(32), "");
  LLVMValueRef kept = LLVMBuildLShr(builder, bits, constant_i32(DROPPED_BITS), "");
  LLVMValueRef bias = LLVMBuildAdd(builder, LLVMBuildAnd(builder, kept, constant_i32(1), ""),
                                   constant_i32(BELOW_HALF), "");
  LLVMValueRef rounded =
      LLVMBuildLShr(builder, LLVMBuildAdd(builder, bits, bias, ""), constant_i32(DROPPED_BITS), "");
  LLVMValueRef result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, x, x, ""),
                                        constant_i32(QUIET_NAN), rounded, "");
  result = LLVMBuildTrunc(builder, result, integer_type(16), "");
  LLVMBuildRet(builder, LLVMBuildBitCast(builder, result, narrow, ""));
}

static void emit_object(LLVMModuleRef module, const char *path) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  char *triple = LLVMGetDefaultTargetTriple();
  LLVMTargetRef target = NULL;
  char *message = NULL;
  if (LLVMGetTargetFromTriple(triple, &target, &message)) {
    refuse("%s", message);
  }
  LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
      target, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelDefault);
  LLVMSetTarget(module, triple);
  if (LLVMTargetMachineEmitToFile(machine, module, path, LLVMObjectFile, &message)) {
    refuse("%s", message);
  }
}

void emit_shared_object(LLVMModuleRef module, const char *path) {
  const char *linker = find_program("ld");
  if (!linker) {
    refuse("ld is not in PATH");
  }
  const char *object = format("%s.o", path);
  define_rounding_to_bfloat(module);
  emit_object(module, object);
  Strings command = {0};
  PUSH_STRINGS(command, linker, "-shared", object, "-l:libgcc_s.so.1", "-l:libm.so.6", "-o", path);
  Text output = {0};
  bool is_linked = run_program(&command, &output);
  unlink(object);
  if (!is_linked) {
    refuse("%s", text_string(&output));
  }
}
