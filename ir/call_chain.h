// Tells the user how a kernel comes to run an instruction.
#ifndef IR_CALL_CHAIN_H
#define IR_CALL_CHAIN_H

#include "ir/llvm.h"

// Prints a note for each call on the way, inlined or not, from the innermost out. With a null
// `kernel`, the nearest one serves.
void report_call_chain(LLVMValueRef instruction, LLVMValueRef kernel);

// The earliest instruction that names a variable, in one of `functions` or, if that is null, in
// any. Null if there is none.
LLVMValueRef first_use_of(LLVMValueRef variable, const Values *functions);

#endif
