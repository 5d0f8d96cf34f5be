// Places a thread's lanes in the source's grid, and runs them one by one where they cannot go in
// step.
#include "ir/variants/tile.h"

#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/loops.h"
#include "ir/modules.h"
#include "ir/rewriting.h"

#include <llvm-c/DebugInfo.h>

typedef LLVMBasicBlockRef Block;

static Value append_parameters(Value old, unsigned more) {
  unsigned count = LLVMCountParams(old);
  LLVMTypeRef *types = NEW(LLVMTypeRef, count + more);
  for (unsigned i = 0; i < count + more; i++) {
    types[i] = i < count ? LLVMTypeOf(LLVMGetParam(old, i)) : integer_type(32);
  }
  LLVMTypeRef result = LLVMVoidTypeInContext(llvm_context());
  Value function =
      llvm_move_to_new_function(old, LLVMFunctionType(result, types, count + more, false));
  for (unsigned i = 0; i < count; i++) {
    unsigned attribute_count = LLVMGetAttributeCountAtIndex(old, i + 1);
    LLVMAttributeRef *attributes = NEW(LLVMAttributeRef, attribute_count);
    LLVMGetAttributesAtIndex(old, i + 1, attributes);
    for (unsigned j = 0; j < attribute_count; j++) {
      LLVMAddAttributeAtIndex(function, i + 1, attributes[j]);
    }
    LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
  }
  LLVMDeleteFunction(old);
  return function;
}

static Value extra_parameter(const Draft *draft, Value function, unsigned index) {
  return LLVMGetParam(function, (unsigned)draft->kernel->parameters.count + index);
}

Value take_merge_arguments(const Draft *draft, Value function, unsigned more) {
  function = append_parameters(function, FATBIN_MERGE_ARGUMENT_COUNT + more);
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    if (draft->plan.factors[axis] > 1) {
      replace_index(function, GRID_SIZE, axis,
                    extra_parameter(draft, function, FATBIN_SOURCE_GRID_X + axis));
    }
  }
  return function;
}

Value merge_argument(const Draft *draft, FatbinMergeArgument which) {
  return extra_parameter(draft, draft->function, which);
}

Value emit_small(LLVMOpcode opcode, Value x, Value y) {
  Value result = emit_binary(opcode, x, y);
  if (LLVMIsAInstruction(result)) {
    LLVMSetNSW(result, true);
    LLVMSetNUW(result, true);
  }
  return result;
}

LLVMMetadataRef location_of_start(Value function) {
  LLVMMetadataRef scope = LLVMGetSubprogram(function);
  return scope ? LLVMDIBuilderCreateDebugLocation(llvm_context(), LLVMDISubprogramGetLine(scope), 0,
                                                  scope, NULL)
               : NULL;
}

static Value emit_is_outside(const Tile *tile, const Value indices[MERGED_AXES]) {
  Value is_outside = LLVMConstNull(integer_type(1));
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    if (tile->limits[axis]) {
      is_outside = emit_binary(LLVMOr, is_outside,
                               emit_compare(LLVMIntUGE, indices[axis], tile->limits[axis]));
    }
  }
  return is_outside;
}

Tile emit_tile(const Draft *draft) {
  LLVMModuleRef module = draft->unit->module;
  Tile tile = {0};
  Value lasts[MERGED_AXES] = {0};
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    unsigned factor = draft->plan.factors[axis];
    if (factor == 1) {
      continue;
    }
    Value own = emit_index(module, BLOCK_INDEX, axis);
    tile.limits[axis] = merge_argument(draft, FATBIN_SOURCE_GRID_X + axis);
    if (draft->is_adjacent[axis]) {
      Value size = emit_index(module, BLOCK_SIZE, axis);
      own = emit_small(LLVMMul, own, size);
      own = emit_small(LLVMAdd, own, emit_index(module, THREAD_INDEX, axis));
      tile.limits[axis] = emit_small(LLVMMul, tile.limits[axis], size);
    }
    tile.firsts[axis] = emit_small(LLVMMul, own, constant_i32(factor));
    lasts[axis] = emit_small(LLVMAdd, tile.firsts[axis], constant_i32(factor - 1));
  }
  tile.is_ragged = emit_is_outside(&tile, lasts);
  return tile;
}

// Its last parameters are the lane's indices.
static Value create_lane_function(const Draft *draft) {
  Value function = take_merge_arguments(draft, draft->one_lane, MERGED_AXES);
  for (unsigned i = 0; i < draft->kernel->parameters.count; i++) {
    remove_parameter_attribute(function, i, "byval");
  }
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    if (draft->plan.factors[axis] > 1) {
      replace_index(function, lane_index(draft, axis), axis,
                    extra_parameter(draft, function, FATBIN_MERGE_ARGUMENT_COUNT + axis));
    }
  }
  return function;
}

static void build_in(const Draft *draft, Block block) {
  LLVMSetCurrentDebugLocation2(build_at_end(block), location_of_start(draft->function));
}

// All lanes use the first copy of shared memory, so a barrier parts them.
void emit_one_by_one(Draft *draft, const Tile *tile, Block start) {
  Value lane_function = create_lane_function(draft);
  Block header = append_block(draft->function);
  Block body = append_block(draft->function);
  Block latch = append_block(draft->function);
  Block end = append_block(draft->function);
  LLVMBuildBr(build_at_end(start), header);

  build_in(draft, header);
  Value lane = LLVMBuildPhi(the_builder(), integer_type(32), "lane");
  unsigned count = LLVMCountParams(draft->function);
  Value *arguments = NEW(Value, count + MERGED_AXES);
  LLVMGetParams(draft->function, arguments);
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    Value place = emit_with_constant(axis == 0 ? LLVMURem : LLVMUDiv, lane, draft->plan.factors[0]);
    arguments[count + axis] =
        tile->firsts[axis] ? emit_small(LLVMAdd, tile->firsts[axis], place) : place;
  }
  LLVMBuildCondBr(the_builder(), emit_is_outside(tile, arguments + count), latch, body);

  build_in(draft, body);
  Value call = build_call(the_builder(), lane_function, arguments);
  if (draft->is_cooperative) {
    build_call(the_builder(), builtin_declare(draft->unit->module, builtin_named("block_barrier")),
               NULL);
  }
  LLVMBuildBr(the_builder(), latch);

  build_in(draft, latch);
  Value next = emit_small(LLVMAdd, lane, constant_i32(1));
  Value has_more = emit_compare_with(LLVMIntULT, next, lanes_of(&draft->plan));
  llvm_forbid_unrolling(LLVMBuildCondBr(the_builder(), has_more, header, end));
  LLVMAddIncoming(lane, (Value[]){constant_i32(0), next}, (Block[]){start, latch}, 2);
  LLVMBuildRetVoid(build_at_end(end));

  llvm_inline_call(call);
  LLVMDeleteFunction(lane_function);
  draft->one_lane = NULL;
}
