// What the parts of widen_to_vectors share. Each builds before the instruction that it replaces,
// wherever the builder is, and the old instructions go at the end.
#ifndef IR_LANES_WIDENING_H
#define IR_LANES_WIDENING_H

#include "ir/lanes/shapes.h"

enum { MAX_MEMBERS = 8 };

// Loads or stores of the members of one struct in an array, which become one access.
typedef struct {
  Value leader;               // in whose place: the first load, or the last store
  Value members[MAX_MEMBERS]; // from the lowest, with nulls for those that are not accessed
  unsigned spread;            // the size of the struct, in members
  unsigned length, count;     // of the list, with and without its nulls
} Record;

// What has become of an instruction that is not shared.
typedef struct {
  const Record *record; // of an access that is part of one
  Value vector;         // of an arbitrary one; the others' are built where they are needed
  Value first;          // of one with a stride: the first lane's value
  Value is_even;        // of one that is mostly even
} Widened;

typedef struct {
  Value function;
  const VectorUnit *unit;
  unsigned lanes;
  Shapes shapes;
  Widened *widened;  // in the order of the shapes
  Value mask;        // the lanes that run the current instruction, or null for all
  bool may_be_empty; // that is, the mask
} Widener;

// ---- widen_values.c ----

LLVMTypeRef vector_type(const Widener *widener, LLVMTypeRef type);
Value emit_splat(const Widener *widener, Value scalar);

// Each lane's number, times a stride.
Value lane_steps(const Widener *widener, LLVMTypeRef type, int64_t stride);

// Adds to an integer, or adds bytes to a pointer that need not be inside an object.
Value emit_advance(Value value, Value step);

// A mask as an integer, with the first lane in its lowest bit.
Value emit_lane_bits(const Widener *widener, Value mask);
Value emit_any(const Widener *widener, Value mask);
Value emit_all(const Widener *widener, Value mask);

// Null stands for true in both operands, and in the result. Poison in `y` counts only where `x`
// is true.
Value emit_both(Value x, Value y);

Widened *widened_of(const Widener *widener, Value instruction);

// The forms of a value of the old function. The third is null if the value is surely even.
Value emit_vector(const Widener *widener, Value value);
Value first_lane_of(const Widener *widener, Value value);
Value evenness_of(const Widener *widener, Value value);

// For an integer with a stride.
Value emit_last_lane(const Widener *widener, Value integer);
Value emit_does_not_wrap(const Widener *widener, Value integer, bool is_signed);

// One lane's value, or a copy of an instruction for one lane.
Value emit_lane(const Widener *widener, Value value, Value lane);
Value emit_for_lane(const Widener *widener, Value instruction, Value lane);

// Whether an instruction has a form that works on vectors, and touches no memory.
bool is_elementwise(Value instruction);
Value emit_elementwise(const Widener *widener, Value instruction);

// Whether it is a division that could fault. Its forms for a group never do.
bool may_fault(Value instruction);

// Finds the first lane's value of an instruction that has a stride, and tests it if need be.
void widen_with_stride(const Widener *widener, Value instruction);

// ---- widen_control.c ----

// Two ways from before an instruction to just before it. Each ends with a jump to there.
typedef struct {
  Value place;
  Value jumps[2];
} Fork;

// The first way is for a true condition, and is the likely one.
Fork fork_before(Value place, Value condition);
Value join_results(const Fork *fork, Value usual, Value rare);

// Has a shared instruction run only if the mask has a lane.
void skip_if_empty(const Widener *widener, Value instruction);

// Has the kernel stop if a lane of the mask divides by zero, as a single thread would.
void trap_if_divisor_is_zero(const Widener *widener, Value division);

Value mask_or_all(const Widener *widener);

// Gives the vector of results, if they are used.
Value emit_lane_loop(const Widener *widener, Value instruction, Value place);

// ---- widen_guards.c ----

// Takes and gives a bit for each lane that has not departed.
Value emit_staying(const Widener *widener, Value living, Value departure);

// ---- widen_accesses.c ----

enum { MAX_SPREAD = 4 }; // in elements; beyond that, gathering is as fast

typedef enum {
  ACCESS_SHARED,   // all lanes read one place
  ACCESS_ADJACENT, // the elements are side by side, up or down
  ACCESS_SPREAD,   // a few elements apart
  ACCESS_GATHERED, // by an instruction that takes a vector of addresses
  ACCESS_BY_LANE,
} AccessKind;

bool is_plain_access(Value instruction);

// Each is for a plain load or store.
LLVMTypeRef accessed_type(Value access);
bool can_mask(const Widener *widener, Value access);

// The stride in elements, or 0 if it is not a whole number of them.
int64_t spread_of(const Widener *widener, Value access);

// How it is done in most groups.
AccessKind access_kind(const Widener *widener, Value access);

Value emit_shuffle(Value first, Value second, Value order);

// A load or a store in the manner of `access`. The mask and `stored` may be null.
Value emit_contiguous(Value access, LLVMTypeRef type, Value address, Value mask, Value stored);

// Gives the vector of results, if they are used.
Value widen_access(const Widener *widener, Value access);

// ---- widen_records.c ----

void find_records(Widener *widener);
const Record *record_of(const Widener *widener, Value access); // or null

// Sets the vectors of all its loads.
void widen_record(const Widener *widener, const Record *record);

// ---- widen_exchanges.c ----

// For calls of BALLOT_LANES_FUNCTION and READ_LANE_FUNCTION.
Value emit_ballot(const Widener *widener, Value call);
Value emit_permutation(const Widener *widener, Value call);

// Completes the latter, once constants have been folded.
void lower_permutations(Value function);

// ---- weigh_vectors.c ----

// Whether a group is likely to be faster than its threads one after another.
bool widening_pays(const Widener *widener);

#endif
