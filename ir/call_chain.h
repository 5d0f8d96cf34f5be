// Tells the user how a kernel comes to run an instruction.
#ifndef IR_CALL_CHAIN_H
#define IR_CALL_CHAIN_H

#include <llvm-c/Types.h>

// Prints a note for each call on the way, inlined or not, from the innermost out. With a null
// `kernel`, the nearest one serves.
void report_call_chain(LLVMValueRef instruction, LLVMValueRef kernel);

#endif
