// Marks in a module's assembly, which say where each function is, and which line each instruction
// has in the module's debug information. Unlike directives for a debugger, every target has them.
//
// A mark is a line of its own. Assembly with marks is for reading, and not for an assembler.
#ifndef CODEGEN_MARKS_H
#define CODEGEN_MARKS_H

#include "support/text.h"

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

// A name follows. The function's heading, if it has one, is shortly before the mark.
#define FUNCTION_MARK "\1function "
// A number follows, or 0 for none. It holds until the next mark.
#define LINE_MARK "\1line "
// The function's closing brace, if it has one, follows the mark.
#define END_MARK "\1end"

// Has the `print_assembly` hook print marks for a module, and for its copies.
void ask_for_marks(LLVMModuleRef module);
bool wants_marks(LLVMModuleRef module);

// Runs one of LLVM's code generators. Returns false if it cannot print assembly.
bool llvm_print_marked_assembly(LLVMTargetMachineRef machine, LLVMModuleRef module, Text *assembly);

#ifdef __cplusplus
}
#endif

#endif
