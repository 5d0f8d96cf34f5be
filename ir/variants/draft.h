// A variant while it is being made, and the steps that make it.
#ifndef IR_VARIANTS_DRAFT_H
#define IR_VARIANTS_DRAFT_H

#include "ir/variants/variants.h"
#include "support/map.h"

enum { WIDEST_ACCESS = 16, MAX_FACTOR = 16, MAX_LANES = 64, MAX_BLOCK_SIZE = 1024 };

// As the back ends unroll an inner loop.
enum { ROUNDS_TOGETHER = 4 };

typedef enum {
  MERGE_NOTHING,
  MERGE_BLOCKS,  // a thread does the work of the same thread of neighbouring blocks
  MERGE_THREADS, // it does that of neighbouring threads
} Merging;

// What to make.
typedef struct {
  Merging merging;
  unsigned factors[MERGED_AXES];
  bool is_apart;         // it relies on pointers to different allocations
  bool aligns_pointers;  // and on aligned ones, where that makes an access wider
  bool aligns_strides;   // likewise on integers that are multiples of some power of two
  bool spends_registers; // on loads in flight, though fewer threads then fit in a unit
  unsigned block_size;   // along x, or 0 for any
  Conditions advice;
} Plan;

typedef ARRAY(Plan) Plans;

// A set of the merged axes: those along which lanes differ.
typedef enum { SPREAD_NONE, SPREAD_X, SPREAD_Y, SPREAD_BOTH, SPREAD_COUNT } Spread;

// A set of the ways in which alignment lets an access become wider.
typedef unsigned Widening;
enum {
  WIDE_ALONG_X = 1, // over the lanes along that axis
  WIDE_ALONG_Y = 2,
  WIDE_BY_ITSELF = 4, // over the rounds of a loop, or with its neighbours in a struct
  WIDE_ALREADY = 8,   // its type says that it can be, as float4 does
};

typedef struct {
  Unit *unit;
  const Signature *kernel;
  Plan plan;
  LLVMValueRef function;
  Conditions conditions;
  Strings remarks;
  // Along such an axis, the thread's index stands for its index in the grid, and the block's is 0.
  bool is_adjacent[MERGED_AXES];
  Map widenings;         // of accesses
  Widening widening;     // of all together
  bool is_cooperative;   // it has shared memory, barriers or warp operations
  LLVMValueRef one_lane; // a copy for lanes that must go one by one, or null if none can need to
  Map spreads;           // of values and of shared variables
} Draft;

static inline unsigned lanes_of(const Plan *plan) {
  return plan->factors[0] * plan->factors[1];
}

static inline void add_condition(Conditions *conditions, FatbinConditionKind kind, uint64_t subject,
                                 uint64_t value) {
  PUSH(*conditions, (FatbinCondition){kind, (uint32_t)subject, value});
}

// ---- indices.c ----

typedef enum { THREAD_INDEX, BLOCK_INDEX, BLOCK_SIZE, GRID_SIZE } IndexKind;

bool reads_index(LLVMValueRef value, IndexKind kind, unsigned axis);
bool uses_index(LLVMValueRef function, IndexKind kind, unsigned axis);
LLVMValueRef emit_index(LLVMModuleRef module, IndexKind kind, unsigned axis);
void replace_index(LLVMValueRef function, IndexKind kind, unsigned axis, LLVMValueRef value);

// The index whose value sets the lanes apart along an axis.
IndexKind lane_index(const Draft *draft, unsigned axis);

void assume_block_size(Draft *draft, unsigned axis, unsigned size);

// Sets `is_adjacent`, if the kernel uses only `blockIdx * blockDim + threadIdx` along an axis.
bool use_grid_index(Draft *draft, unsigned axis);

// ---- arguments.c ----

// Where in the argument block a value comes from, or -1.
int64_t argument_offset(const Draft *draft, LLVMValueRef value);
const char *argument_name(const Signature *kernel, uint64_t offset);

void assume_apart(Draft *draft);

// ---- assume_bounds.c ----

// If it assumes any, it sets `one_lane` to the function as it was.
void assume_bounds(Draft *draft);

// ---- alignment.c ----

// Sets `widenings`.
void assume_alignment(Draft *draft);

// ---- prepare_merge.c ----

bool is_cooperative(LLVMValueRef function);

// Gives null, or why the kernel's blocks cannot be merged, which completes "it ...".
const char *find_obstacle(LLVMValueRef function);

// Likewise. Leaves the function linearised, and sets `one_lane` and `spreads`.
const char *prepare_merge(Draft *draft);

// ---- spread.c ----

// Whether each lane must run an instruction even with the same operands, as an atomic addition.
bool is_for_each_lane(LLVMValueRef instruction);

void find_spreads(Draft *draft);

static inline Spread spread_of(const Draft *draft, LLVMValueRef value) {
  return (Spread)map_get(&draft->spreads, value);
}

static inline unsigned copies_for(const Plan *plan, Spread spread) {
  return (spread & SPREAD_X ? plan->factors[0] : 1) * (spread & SPREAD_Y ? plan->factors[1] : 1);
}

// Of static shared memory, once merged.
uint64_t merged_shared_bytes(const Draft *draft);

// ---- merge.c ----

void merge_lanes(Draft *draft);

// ---- constant_maths.c ----

// Unrolls what makes the arguments of maths constant. Returns false if some may yet become so.
bool settle_constant_maths(const Draft *general);

// ---- draft.c ----

void simplify_draft(const Draft *draft);

// Takes a plan as far as its costs can be seen. Returns null, or why it cannot be carried out,
// which completes "it ...". Then the draft must be finished or discarded.
const char *start_draft(Draft *draft, LLVMValueRef general);
Specialized finish_draft(Draft *draft);
void discard_draft(Draft *draft);

// ---- names.c ----

const char *name_of_plan(const Plan *plan);
bool plan_from_name(Plan *plan, const char *name);

// What a variant does and when it is taken, for a remark.
const char *describe_variant(const Draft *draft);

// ---- motives.c ----

typedef struct {
  bool uses_axis[MERGED_AXES];
  bool needs_apart; // it reads through an argument after writing through one
  bool gains_apart; // or after writing anywhere, so that its loads could come earlier
  bool has_dynamic_shared;
  unsigned block_size; // a guess, if a loop depends on it; else 0
} Motives;

Motives find_motives(const Draft *general);

// ---- choose.c ----

// The plans that pay, best first. `general` is a draft with no plan. It gets the reasons for what
// is left undone, as remarks.
Plans choose_plans(Draft *general, const Costs *costs);

#endif
