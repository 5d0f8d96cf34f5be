// Loads and stores for a group. A lane that is left out touches no memory.
#include "ir/bridge.h"
#include "ir/lanes/widening.h"
#include "ir/pointers.h"

enum { NARROWEST_GATHERED_BYTES = 4 }; // on every processor

// ---- Kinds of access ----

LLVMTypeRef accessed_type(Value access) {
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

bool can_mask(const Widener *widener, Value access) {
  return llvm_accessed_bytes(access) >= widener->unit->narrowest_masked_bytes;
}

static AccessKind irregular_kind(const Widener *widener, Value access) {
  return llvm_accessed_bytes(access) >= NARROWEST_GATHERED_BYTES &&
                 (LLVMIsALoadInst(access) || widener->unit->can_scatter)
             ? ACCESS_GATHERED
             : ACCESS_BY_LANE;
}

int64_t spread_of(const Widener *widener, Value access) {
  int64_t stride = shape_of(&widener->shapes, accessed_address(access)).stride;
  int64_t bytes = (int64_t)llvm_accessed_bytes(access);
  return stride % bytes == 0 ? stride / bytes : 0;
}

AccessKind access_kind(const Widener *widener, Value access) {
  Shape shape = shape_of(&widener->shapes, accessed_address(access));
  int64_t spread = spread_of(widener, access);
  bool is_load = LLVMIsALoadInst(access);
  if (is_load && has_stride(shape) && shape.stride == 0) {
    return ACCESS_SHARED;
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

// LLVM has no masked access for bfloat16, but has for the integers with its bits.
static Value emit_masked(Value access, const char *intrinsic, LLVMTypeRef type, Value address,
                         Value mask, Value stored) {
  LLVMTypeRef moved = is_bfloat16_type(LLVMGetElementType(type))
                          ? LLVMVectorType(integer_type(16), LLVMGetVectorSize(type))
                          : type;
  Value call = NULL;
  if (stored) {
    Value arguments[] = {emit_cast(LLVMBitCast, stored, moved), address, mask};
    call = emit_intrinsic(intrinsic, LLVMVoidTypeInContext(llvm_context()), arguments, 3);
  } else {
    call = emit_intrinsic(intrinsic, moved, (Value[]){address, mask, LLVMConstNull(moved)}, 3);
  }
  LLVMSetInstrParamAlignment(call, stored ? 2 : 1, LLVMGetAlignment(access));
  with_scopes_of(access, call);
  return stored ? call : emit_cast(LLVMBitCast, call, type);
}

Value emit_contiguous(Value access, LLVMTypeRef type, Value address, Value mask, Value stored) {
  if (mask) {
    return emit_masked(access, stored ? "masked.store" : "masked.load", type, address, mask,
                       stored);
  }
  Value wide = stored ? LLVMBuildStore(the_builder(), stored, address)
                      : LLVMBuildLoad2(the_builder(), type, address, "");
  LLVMSetAlignment(wide, LLVMGetAlignment(access));
  return with_scopes_of(access, wide);
}

Value emit_shuffle(Value first, Value second, Value order) {
  return LLVMBuildShuffleVector(the_builder(), first, second, order, "");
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

static Value emit_indexed(const Widener *widener, Value access, Value mask) {
  Value stored = LLVMIsAStoreInst(access) ? emit_vector(widener, LLVMGetOperand(access, 0)) : NULL;
  Value addresses = emit_vector(widener, accessed_address(access));
  return emit_masked(access, stored ? "masked.scatter" : "masked.gather",
                     vector_type(widener, accessed_type(access)), addresses, mask, stored);
}

static Value emit_irregular(const Widener *widener, Value access, Value place) {
  if (irregular_kind(widener, access) == ACCESS_BY_LANE) {
    return emit_lane_loop(widener, access, place);
  }
  build_before(place);
  return emit_indexed(widener, access, mask_or_all(widener));
}

// Without an instruction for it, LLVM makes a full gather or scatter of an access for each lane,
// which is several times as fast as a loop.
static Value emit_usual(const Widener *widener, Value access, AccessKind kind, Value mask) {
  switch (kind) {
  case ACCESS_SHARED:
    return emit_shared_load(widener, access);
  case ACCESS_BY_LANE:
    return emit_indexed(widener, access, LLVMConstAllOnes(vector_type(widener, integer_type(1))));
  default:
    return emit_regular(widener, access, mask);
  }
}

static bool is_global_memory(Value origin) {
  return LLVMIsAArgument(origin) || LLVMIsALoadInst(origin);
}

// Later groups go on along the row, in this block or the next ones. The processor's own prefetcher
// stops at each page, and cannot follow as many rows as a block has.
static void prefetch_for_later_groups(const Widener *widener, Value access) {
  enum { GROUPS_AHEAD = 16, LINE_BYTES = 64, FOR_READING = 0, TO_ALL_CACHES = 3, OF_DATA = 1 };
  Value address = accessed_address(access);
  if (spread_of(widener, access) != 1 || !all_origins_are(address, is_global_memory) ||
      is_in_loop(access)) {
    return;
  }
  uint64_t bytes = llvm_accessed_bytes(access) * widener->lanes;
  for (uint64_t offset = 0; offset < bytes; offset += LINE_BYTES) {
    Value step = constant_i64(GROUPS_AHEAD * bytes + offset);
    Value arguments[] = {emit_advance(first_lane_of(widener, address), step),
                         constant_i32(FOR_READING), constant_i32(TO_ALL_CACHES),
                         constant_i32(OF_DATA)};
    emit_intrinsic("prefetch", LLVMVoidTypeInContext(llvm_context()), arguments, LENGTH(arguments));
  }
}

Value widen_access(const Widener *widener, Value access) {
  AccessKind kind = access_kind(widener, access);
  Value address = accessed_address(access);
  if (is_shared(&widener->shapes, address)) {
    return emit_lane_loop(widener, access, access);
  }
  if (kind == ACCESS_GATHERED) {
    return emit_irregular(widener, access, access);
  }
  prefetch_for_later_groups(widener, access);
  Value is_usual = kind == ACCESS_BY_LANE ? NULL : evenness_of(widener, address);
  Value mask = widener->mask;
  if (kind == ACCESS_SHARED) {
    is_usual = emit_both(widener->may_be_empty ? emit_any(widener, mask) : NULL, is_usual);
  } else if (mask && (kind == ACCESS_BY_LANE || !can_mask(widener, access))) {
    is_usual = emit_both(emit_all(widener, mask), is_usual);
    mask = NULL;
  }
  if (!is_usual) {
    return emit_usual(widener, access, kind, mask);
  }
  Fork fork = fork_before(access, is_usual);
  build_before(fork.jumps[0]);
  Value usual = emit_usual(widener, access, kind, mask);
  Value rare = emit_irregular(widener, access, fork.jumps[1]);
  return LLVMGetFirstUse(access) ? join_results(&fork, usual, rare) : NULL;
}
