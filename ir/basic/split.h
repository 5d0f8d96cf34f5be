// Replaces each value of some types with a list of parts of other types.
#ifndef IR_BASIC_SPLIT_H
#define IR_BASIC_SPLIT_H

#include "ir/basic/passes.h"

// A value of any other type is its own only part.
typedef struct {
  bool (*is_split)(LLVMTypeRef type);
  Values (*split_constant)(Value constant);

  // Builds the parts of an instruction's result from those of its inputs, or reports that it
  // cannot. It is not asked about a phi, or a select with one condition.
  Values (*split_instruction)(Value instruction, const Values *inputs);
} Splitting;

void split_values(Unit *unit, const Splitting *splitting);

Values no_parts(void);
Values one_part(Value value);
Values slice_parts(Values whole, size_t first, size_t count);
void append_parts(Values *parts, Values more);

// Reports the error, and gives no parts.
Values cannot_split(Value instruction);

#endif
