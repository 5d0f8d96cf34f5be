// Finds along which axes each value differs between lanes. It needs a copy for each lane only along
// those: in a matrix product, a row's elements are loaded once for all columns.
//
// That goes for stack objects and shared variables too. One that all lanes would fill alike, such
// as a tile of that row, is kept once.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/pointers.h"
#include "ir/variants/draft.h"

typedef struct {
  Draft *draft;
  Spread all;
  Map masks; // for each instruction under a mask, its marker's condition
  Values pending;
  ARRAY(Values) writers; // of each object
  Values objects;
} Search;

static void widen(Search *search, Value value, Spread spread) {
  Spread known = spread_of(search->draft, value);
  if ((known | spread) != known) {
    map_set(&search->draft->spreads, value, known | spread);
    PUSH(search->pending, value);
  }
}

static bool is_in_function(const Search *search, Value user) {
  return LLVMIsAInstruction(user) && function_of(user) == search->draft->function;
}

// Returns false if the address gets away, so that other writers may be unknown.
static bool find_writers(const Search *search, Value pointer, Values *writers, Map *seen) {
  if (!map_add(seen, pointer)) {
    return true;
  }
  FOR_EACH_USE (use, pointer) {
    Value user = LLVMGetUser(use);
    if (!is_in_function(search, user) || LLVMIsALoadInst(user) || LLVMIsAICmpInst(user)) {
      continue;
    }
    bool is_derived = LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) ||
                      LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
    bool is_access =
        LLVMIsAMemIntrinsic(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer);
    if (is_derived ? !find_writers(search, user, writers, seen) : !is_access) {
      return false;
    }
    if (written_address(user) == pointer) {
      PUSH(*writers, user);
    }
  }
  return true;
}

static void add_object(Search *search, Value object) {
  Values writers = {0};
  Map seen = {0};
  if (!find_writers(search, object, &writers, &seen)) {
    widen(search, object, search->all);
  }
  PUSH(search->objects, object);
  PUSH(search->writers, writers);
}

bool is_for_each_lane(Value instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  return llvm_is_atomic(instruction) || (builtin && builtin->effect == EFFECT_ACCESS);
}

static void find_sources(Search *search) {
  const Draft *draft = search->draft;
  FOR_EACH_BLOCK (block, draft->function) {
    Value mask = NULL;
    FOR_EACH_IN_BLOCK (instruction, block) {
      mask = marker_of(instruction) == MARKER_MASK ? LLVMGetOperand(instruction, 0) : mask;
      map_set(&search->masks, instruction, (uintptr_t)mask);
      for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
        if (reads_index(instruction, lane_index(draft, axis), axis)) {
          widen(search, instruction, search->all & (SPREAD_X << axis));
        }
      }
      if (is_for_each_lane(instruction)) {
        widen(search, instruction, search->all);
      } else if (LLVMIsAAllocaInst(instruction)) {
        add_object(search, instruction);
      }
    }
  }
  Reach reach = reach_of(draft->function);
  FOR_EACH (variable, reach.shared_variables) {
    add_object(search, *variable);
  }
}

static void widen_objects(Search *search) {
  for (size_t i = 0; i < search->objects.count; i++) {
    FOR_EACH (writer, search->writers.items[i]) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): a Map holds numbers.
      Value mask = (Value)map_get(&search->masks, *writer);
      widen(search, search->objects.items[i],
            spread_of(search->draft, *writer) | (mask ? spread_of(search->draft, mask) : 0));
    }
  }
}

void find_spreads(Draft *draft) {
  const unsigned *factors = draft->plan.factors;
  Search search = {.draft = draft,
                   .all = (factors[0] > 1 ? SPREAD_X : 0) | (factors[1] > 1 ? SPREAD_Y : 0)};
  find_sources(&search);
  while (search.pending.count > 0) {
    Value value = POP(search.pending);
    FOR_EACH_USE (use, value) {
      Value user = LLVMGetUser(use);
      if (is_in_function(&search, user) && marker_of(user) == NOT_A_MARKER) {
        widen(&search, user, spread_of(draft, value));
      }
    }
    if (search.pending.count == 0) {
      widen_objects(&search);
    }
  }
}

uint64_t merged_shared_bytes(const Draft *draft) {
  uint64_t bytes = 0;
  Reach reach = reach_of(draft->function);
  FOR_EACH (variable, reach.shared_variables) {
    uint64_t size = size_of(*variable, LLVMGlobalGetValueType(*variable));
    bytes += align_up(size, larger(LLVMGetAlignment(*variable), DYNAMIC_SHARED_ALIGNMENT)) *
             copies_for(&draft->plan, spread_of(draft, *variable));
  }
  return bytes;
}
