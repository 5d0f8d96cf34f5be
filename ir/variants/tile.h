// The part of the source's grid whose work falls to one thread of a merged variant.
#ifndef IR_VARIANTS_TILE_H
#define IR_VARIANTS_TILE_H

#include "ir/variants/draft.h"

typedef struct {
  // Of the index that sets lanes apart, or null along an axis that is not merged.
  LLVMValueRef firsts[MERGED_AXES], limits[MERGED_AXES];
  LLVMValueRef is_ragged; // some lane is past the edge of the grid
} Tile;

// Replaces a function with one that also has the parameters of FatbinMergeArgument, and `more`
// numbers after them, and that sees the source's `gridDim`.
LLVMValueRef take_merge_arguments(const Draft *draft, LLVMValueRef function, unsigned more);
LLVMValueRef merge_argument(const Draft *draft, FatbinMergeArgument which);

// Arithmetic on indices, which never reach 2^31.
LLVMValueRef emit_small(LLVMOpcode opcode, LLVMValueRef x, LLVMValueRef y);

// For code that no line of the source stands for.
LLVMMetadataRef location_of_start(LLVMValueRef function);

Tile emit_tile(const Draft *draft);

// Fills an empty block with a loop that runs the draft's `one_lane` for each lane, and returns.
void emit_one_by_one(Draft *draft, const Tile *tile, LLVMBasicBlockRef start);

#endif
