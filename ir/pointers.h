// Where pointers come from, and what is done through them.
#ifndef IR_POINTERS_H
#define IR_POINTERS_H

#include "ir/llvm.h"

enum { MAX_ORIGINS = 8 };

// The values that a pointer is derived from by arithmetic and choices. None if there are too many.
typedef struct {
  LLVMValueRef items[MAX_ORIGINS];
  size_t count;
} Origins;

Origins origins_of(LLVMValueRef pointer);

// Whether a pointer has origins, and each passes the test.
bool all_origins_are(LLVMValueRef pointer, bool (*test)(LLVMValueRef origin));

bool is_stack_object(LLVMValueRef origin);
bool is_stack_or_shared(LLVMValueRef origin);

// On the stack, or in what a kernel gets from its launch or its module.
bool is_outside_shared(LLVMValueRef origin);

// Null, or another constant number.
bool is_absolute_address(LLVMValueRef origin);

// The address that a load, store or atomic operation uses; null for any other instruction.
LLVMValueRef accessed_address(LLVMValueRef instruction);

// The address that a store, an atomic update, a copy or a fill writes; null for any other.
LLVMValueRef written_address(LLVMValueRef instruction);

// Whether a pointer, and all that is derived from it, serves only for plain reads, and goes nowhere
// that this function cannot follow.
bool is_only_read(LLVMValueRef pointer);

#endif
