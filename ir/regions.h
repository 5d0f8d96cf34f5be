// Telling LLVM that pointers lead to different memory.
#ifndef IR_REGIONS_H
#define IR_REGIONS_H

#include "ir/llvm.h"

// Memory that, where it is written, is reached through no other parameter, region or variable.
typedef struct {
  Values origins;   // a parameter, or the loads of one pointer
  bool is_constant; // no thread writes it during the launch
} Region;

typedef ARRAY(Region) Regions;

void separate_regions(LLVMValueRef function, const Regions *regions);

// The addresses that a load, store, atomic operation, copy or fill uses.
Values addresses_used_by(LLVMValueRef instruction);

#endif
