// Loads and stores for a group, and loops over its lanes for what has no vector form. A lane that
// is left out touches no memory.
#include "ir/bridge.h"
#include "ir/lanes/widening.h"
#include "ir/pointers.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

enum {
  NARROWEST_GATHERED_BYTES = 4, // on every processor
  LIKELY_WEIGHT = 100,
};

typedef LLVMBasicBlockRef Block;

// ---- Control ----

// Two ways from before an instruction to just before it. Each ends with a jump to there.
typedef struct {
  Value place;
  Value jumps[2];
} Fork;

static void mark_likely(Value branch) {
  static const char NAME[] = "branch_weights";
  LLVMMetadataRef items[] = {LLVMMDStringInContext2(llvm_context(), NAME, strlen(NAME)),
                             LLVMValueAsMetadata(constant_i32(LIKELY_WEIGHT)),
                             LLVMValueAsMetadata(constant_i32(1))};
  LLVMSetMetadata(branch, metadata_kind("prof"), metadata_list(items, LENGTH(items)));
}

// The first way is for a true condition, and is the likely one.
static Fork fork_before(Value place, Value condition) {
  Block before = LLVMGetInstructionParent(place);
  Block after = llvm_split_block_before(place, "");
  Block ways[] = {LLVMInsertBasicBlockInContext(llvm_context(), after, "usual"),
                  LLVMInsertBasicBlockInContext(llvm_context(), after, "rare")};
  Value jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuilderRef builder = build_before(jump);
  mark_likely(LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, condition, ""), ways[0], ways[1]));
  LLVMInstructionEraseFromParent(jump);
  Fork fork = {.place = place};
  for (size_t i = 0; i < LENGTH(ways); i++) {
    LLVMPositionBuilderAtEnd(builder, ways[i]);
    fork.jumps[i] = LLVMBuildBr(builder, after);
  }
  return fork;
}

static bool has_result(Value instruction) {
  return LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
}

static Value join_results(const Fork *fork, Value usual, Value rare) {
  Value phi = LLVMBuildPhi(build_before(fork->place), LLVMTypeOf(usual), "");
  Block ends[] = {LLVMGetInstructionParent(fork->jumps[0]),
                  LLVMGetInstructionParent(fork->jumps[1])};
  LLVMAddIncoming(phi, (Value[]){usual, rare}, ends, LENGTH(ends));
  return phi;
}

void skip_if_empty(const Widener *widener, Value instruction) {
  Value any = emit_any(widener, widener->mask);
  Fork fork = fork_before(LLVMGetNextInstruction(instruction), any);
  LLVMInstructionRemoveFromParent(instruction);
  LLVMPositionBuilderBefore(the_builder(), fork.jumps[0]);
  LLVMInsertIntoBuilder(the_builder(), instruction);
  if (has_result(instruction)) {
    Value nothing = LLVMConstNull(LLVMTypeOf(instruction));
    Value phi = join_results(&fork, nothing, nothing);
    LLVMReplaceAllUsesWith(instruction, phi);
    LLVMSetOperand(phi, 0, instruction);
  }
}

static Value mask_or_all(const Widener *widener) {
  return widener->mask ? widener->mask : LLVMConstAllOnes(vector_type(widener, integer_type(1)));
}

// Unrolled, each of these loops would make as much code as a small kernel.
static void forbid_unrolling(Value latch) {
  static const char NAME[] = "llvm.loop.unroll.disable";
  LLVMMetadataRef name = LLVMMDStringInContext2(llvm_context(), NAME, strlen(NAME));
  LLVMMetadataRef itself = LLVMTemporaryMDNode(llvm_context(), NULL, 0);
  LLVMMetadataRef items[] = {itself, LLVMMDNodeInContext2(llvm_context(), &name, 1)};
  Value loop = metadata_list(items, LENGTH(items));
  LLVMMetadataReplaceAllUsesWith(itself, LLVMValueAsMetadata(loop));
  LLVMSetMetadata(latch, metadata_kind("llvm.loop"), loop);
}

static Value emit_lane_loop_before(const Widener *widener, Value instruction, Value place) {
  build_before(place);
  Value lanes = emit_resize(emit_lane_bits(widener, mask_or_all(widener)), integer_type(32), false);
  Fork fork = fork_before(place, emit_compare_with(LLVMIntNE, lanes, 0));
  Block entry = LLVMGetInstructionParent(fork.jumps[0]);
  Block end = llvm_split_block_before(fork.jumps[0], "");
  Value jump = LLVMGetBasicBlockTerminator(entry);
  Block loop = llvm_split_block_before(jump, "lane");

  LLVMBuilderRef builder = build_before(jump);
  bool is_used = LLVMGetFirstUse(instruction) != NULL;
  Value none = is_used ? LLVMConstNull(vector_type(widener, LLVMTypeOf(instruction))) : NULL;
  Value earlier = is_used ? LLVMBuildPhi(builder, LLVMTypeOf(none), "") : NULL;
  Value pending = LLVMBuildPhi(builder, LLVMTypeOf(lanes), "");
  Value lane = EMIT_INTRINSIC("cttz", pending, LLVMConstAllOnes(integer_type(1)));
  Value own = emit_for_lane(widener, instruction, lane);
  Value results = is_used ? LLVMBuildInsertElement(builder, earlier, own, lane, "") : NULL;
  Value rest = emit_binary(LLVMAnd, pending, emit_with_constant(LLVMAdd, pending, -1));
  forbid_unrolling(LLVMBuildCondBr(builder, emit_compare_with(LLVMIntNE, rest, 0), loop, end));
  LLVMInstructionEraseFromParent(jump);

  Block sources[] = {entry, loop};
  LLVMAddIncoming(pending, (Value[]){lanes, rest}, sources, LENGTH(sources));
  if (!is_used) {
    return NULL;
  }
  LLVMAddIncoming(earlier, (Value[]){none, results}, sources, LENGTH(sources));
  return join_results(&fork, results, none);
}

Value emit_lane_loop(const Widener *widener, Value instruction) {
  return emit_lane_loop_before(widener, instruction, instruction);
}

// ---- Kinds of access ----

static LLVMTypeRef accessed_type(Value access) {
  return LLVMTypeOf(LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, 0));
}

// A vector of odd integers is packed more tightly than an array.
bool is_plain_access(Value instruction) {
  if ((!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) ||
      llvm_is_atomic(instruction) || llvm_is_volatile(instruction)) {
    return false;
  }
  LLVMTypeRef type = accessed_type(instruction);
  return !is_integer(type) || bits_in(type) == size_of(function_of(instruction), type) * BYTE_BITS;
}

static bool can_mask(const Widener *widener, Value access) {
  return llvm_accessed_bytes(access) >= widener->unit->narrowest_masked_bytes;
}

static AccessKind irregular_kind(const Widener *widener, Value access) {
  return llvm_accessed_bytes(access) >= NARROWEST_GATHERED_BYTES &&
                 (LLVMIsALoadInst(access) || widener->unit->can_scatter)
             ? ACCESS_GATHERED
             : ACCESS_BY_LANE;
}

// In elements, or 0 if the stride is not a whole number of them.
static int64_t spread_of(const Widener *widener, Value access) {
  int64_t stride = shape_of(&widener->shapes, accessed_address(access)).stride;
  int64_t bytes = (int64_t)llvm_accessed_bytes(access);
  return stride % bytes == 0 ? stride / bytes : 0;
}

AccessKind access_kind(const Widener *widener, Value access) {
  Shape shape = shape_of(&widener->shapes, accessed_address(access));
  int64_t spread = spread_of(widener, access);
  bool is_load = LLVMIsALoadInst(access);
  if (has_stride(shape) && shape.stride == 0) {
    return is_load ? ACCESS_SHARED : ACCESS_BY_LANE;
  }
  if (spread == 1 || spread == -1) {
    return ACCESS_ADJACENT;
  }
  // Other threads may be writing what lies between the elements.
  if (spread > 1 && spread <= MAX_SPREAD && (is_load || can_mask(widener, access))) {
    return ACCESS_SPREAD;
  }
  return irregular_kind(widener, access);
}

// ---- Vector accesses ----

static Value with_scopes_of(Value access, Value wide) {
  static const char *const KINDS[] = {"alias.scope", "noalias"};
  for (size_t i = 0; i < LENGTH(KINDS); i++) {
    Value scopes = LLVMGetMetadata(access, metadata_kind(KINDS[i]));
    if (scopes) {
      LLVMSetMetadata(wide, metadata_kind(KINDS[i]), scopes);
    }
  }
  return wide;
}

static Value emit_masked(Value access, const char *intrinsic, LLVMTypeRef type, Value address,
                         Value mask, Value stored) {
  LLVMTypeRef nothing = LLVMVoidTypeInContext(llvm_context());
  Value call =
      stored ? emit_intrinsic(intrinsic, nothing, (Value[]){stored, address, mask}, 3)
             : emit_intrinsic(intrinsic, type, (Value[]){address, mask, LLVMConstNull(type)}, 3);
  LLVMSetInstrParamAlignment(call, stored ? 2 : 1, LLVMGetAlignment(access));
  return with_scopes_of(access, call);
}

static Value emit_contiguous(Value access, LLVMTypeRef type, Value address, Value mask,
                             Value stored) {
  if (mask) {
    return emit_masked(access, stored ? "masked.store" : "masked.load", type, address, mask,
                       stored);
  }
  Value wide = stored ? LLVMBuildStore(the_builder(), stored, address)
                      : LLVMBuildLoad2(the_builder(), type, address, "");
  LLVMSetAlignment(wide, LLVMGetAlignment(access));
  return with_scopes_of(access, wide);
}

static Value emit_shuffle(Value vector, Value filler, Value order) {
  return LLVMBuildShuffleVector(the_builder(), vector, filler, order, "");
}

// Where each lane's element is in memory, counted from the lowest.
static Value places_of_lanes(const Widener *widener, int64_t spread) {
  Value steps = lane_steps(widener, integer_type(32), spread);
  return spread > 0 ? steps
                    : LLVMConstAdd(steps, emit_splat(widener, constant_i32(widener->lanes - 1)));
}

// Puts a vector in the order of memory, with the filler's first element in the gaps.
static Value emit_spread(const Widener *widener, Value vector, Value filler, int64_t spread) {
  if (spread == 1 || spread == -1) {
    return spread == 1 ? vector : emit_shuffle(vector, filler, places_of_lanes(widener, spread));
  }
  unsigned count = widener->lanes * (unsigned)spread;
  Value *order = NEW(Value, count);
  for (unsigned i = 0; i < count; i++) {
    order[i] = constant_i32(i % spread == 0 ? i / spread : widener->lanes);
  }
  return emit_shuffle(vector, filler, LLVMConstVector(order, count));
}

static Value emit_regular(const Widener *widener, Value access, Value mask) {
  int64_t spread = spread_of(widener, access);
  Value address = first_lane_of(widener, accessed_address(access));
  if (spread < 0) {
    Value back = constant_i64(-(uint64_t)(widener->lanes - 1));
    address = LLVMBuildGEP2(the_builder(), accessed_type(access), address, &back, 1, "");
  }
  if (!mask && spread > 1 && can_mask(widener, access)) {
    mask = mask_or_all(widener);
  }
  mask = mask ? emit_spread(widener, mask, LLVMConstNull(LLVMTypeOf(mask)), spread) : NULL;
  if (LLVMIsAStoreInst(access)) {
    Value stored = emit_vector(widener, LLVMGetOperand(access, 0));
    stored = emit_spread(widener, stored, LLVMGetPoison(LLVMTypeOf(stored)), spread);
    return emit_contiguous(access, LLVMTypeOf(stored), address, mask, stored);
  }
  unsigned count = mask ? LLVMGetVectorSize(LLVMTypeOf(mask))
                        : (widener->lanes - 1) * (unsigned)(spread < 0 ? 1 : spread) + 1;
  LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(access), count);
  Value loaded = emit_contiguous(access, type, address, mask, NULL);
  return spread == 1 ? loaded
                     : emit_shuffle(loaded, LLVMGetPoison(type), places_of_lanes(widener, spread));
}

static Value emit_shared_load(const Widener *widener, Value load) {
  Value address = first_lane_of(widener, accessed_address(load));
  return emit_splat(widener, emit_contiguous(load, LLVMTypeOf(load), address, NULL, NULL));
}

static Value emit_irregular(const Widener *widener, Value access, Value place) {
  Value address = accessed_address(access);
  if (irregular_kind(widener, access) == ACCESS_BY_LANE || is_shared(&widener->shapes, address)) {
    return emit_lane_loop_before(widener, access, place);
  }
  build_before(place);
  Value stored = LLVMIsAStoreInst(access) ? emit_vector(widener, LLVMGetOperand(access, 0)) : NULL;
  return emit_masked(access, stored ? "masked.scatter" : "masked.gather",
                     vector_type(widener, accessed_type(access)), emit_vector(widener, address),
                     mask_or_all(widener), stored);
}

Value widen_access(const Widener *widener, Value access) {
  AccessKind kind = access_kind(widener, access);
  if (kind == ACCESS_GATHERED || kind == ACCESS_BY_LANE) {
    return emit_irregular(widener, access, access);
  }
  Value is_usual = evenness_of(widener, accessed_address(access));
  Value mask = widener->mask;
  if (kind == ACCESS_SHARED && widener->may_be_empty) {
    is_usual = emit_both(emit_any(widener, mask), is_usual);
  } else if (kind != ACCESS_SHARED && mask && !can_mask(widener, access)) {
    is_usual = emit_both(emit_all(widener, mask), is_usual);
    mask = NULL;
  }
  Fork fork = is_usual ? fork_before(access, is_usual) : (Fork){.jumps = {access}};
  build_before(fork.jumps[0]);
  Value usual = kind == ACCESS_SHARED ? emit_shared_load(widener, access)
                                      : emit_regular(widener, access, mask);
  if (!is_usual) {
    return usual;
  }
  Value rare = emit_irregular(widener, access, fork.jumps[1]);
  return LLVMGetFirstUse(access) ? join_results(&fork, usual, rare) : NULL;
}
