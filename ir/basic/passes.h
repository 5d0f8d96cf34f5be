// The steps from portable IR to basic IR. Each may build what only a later one takes apart.
#ifndef IR_BASIC_PASSES_H
#define IR_BASIC_PASSES_H

#include "ir/basic.h"
#include "ir/emit.h"
#include "ir/passes.h"

void remove_hints(Unit *unit);
void lower_signatures(Unit *unit);
void split_composites(Unit *unit);
void lower_real_intrinsics(Unit *unit);
void promote_narrow_reals(Unit *unit);
void call_library(Unit *unit);
void split_bfloat16(Unit *unit);
void lower_conversions(Unit *unit);
void lower_wide_division(Unit *unit);
void lower_integer_intrinsics(Unit *unit);
void lower_addresses(Unit *unit);
void split_integers(Unit *unit);
void lower_booleans(Unit *unit);
void lower_masks(Unit *unit);
void lower_null_pointers(Unit *unit);
void check_basic(Unit *unit);

// Whether any instruction may have the type.
bool is_basic_type(LLVMTypeRef type);

// Whether a load or a store of that type and alignment may stay a vector access.
bool is_basic_vector(LLVMTypeRef type, unsigned alignment);

bool is_byte_offset(Value address);
bool is_array_of_integers(Value stack_object);

// Reports that an instruction has no basic form.
void report_not_basic(Value instruction, const char *reason);

// How to replace an intrinsic. The arguments are the call's.
typedef struct {
  const char *intrinsic;
  Value (*expand)(Value call, Value *arguments);
} Expansion;

// Gives null if the instruction calls none of them, or if the expansion does.
Value expand_intrinsic(Value instruction, const Expansion *expansions, size_t count);

#endif
