// Whether the files that are linked mean the same by a name.
#ifndef FRONTEND_AGREEMENT_H
#define FRONTEND_AGREEMENT_H

#include "ir/llvm.h"

// As far as the IR can tell.
bool types_agree(LLVMValueRef declared, LLVMValueRef defined);

// For constants of two modules.
bool has_same_value(LLVMValueRef left, LLVMValueRef right);

// It is 0 for an array without a length, or a struct without members.
uint64_t stated_size(LLVMValueRef variable);

#endif
