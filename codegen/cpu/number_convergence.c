// Gives `__activemask()` the answer that a GPU gives: the lanes that took the same way to it.
//
// Each call becomes a wait with a number. When no lane of a warp can go on, the scheduler releases
// those at the lowest number, which may then catch up with the rest. No pass has reordered blocks
// yet, so their order is the source's: a branch before its join, and a loop before what follows it.
// A loop also waits where it goes round, or a lane could meet others of the previous iteration.
#include "codegen/cpu/kernel.h"
#include "ir/builtins.h"

static LLVMValueRef build_wait(LLVMValueRef before, uint64_t place) {
  LLVMValueRef converge = declare_function(LLVMGetGlobalParent(function_of(before)),
                                           "gpucc_cpu_converge", function_type("i", "i"));
  add_attribute(converge, "convergent");
  LLVMValueRef number = constant_i32(place);
  return build_call(build_before(before), converge, &number);
}

// All the ways round one loop, as with `continue`, share the place of the last.
static void wait_at_back_edges(LLVMBasicBlockRef header, Map *places, const Values *calls) {
  uint64_t start = map_get(places, LLVMGetFirstInstruction(header));
  uint64_t end = 0;
  Values back_edges = {0};
  FOR_EACH_USE (use, LLVMBasicBlockAsValue(header)) {
    uint64_t place = map_get(places, LLVMGetUser(use));
    if (place >= start) {
      PUSH(back_edges, LLVMGetUser(use));
      end = place > end ? place : end;
    }
  }
  FOR_EACH (call, *calls) {
    if (map_get(places, *call) >= start && map_get(places, *call) < end) {
      FOR_EACH (branch, back_edges) {
        map_set(places, build_wait(*branch, end), map_get(places, *branch));
      }
      return;
    }
  }
}

void cpu_number_convergence(LLVMValueRef kernel) {
  Map places = {0};
  Values calls = {0};
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    map_set(&places, instruction, places.count);
    if (calls_function(instruction, BUILTIN_PREFIX "active_mask")) {
      PUSH(calls, instruction);
    }
  }
  FOR_EACH_BLOCK (block, kernel) {
    wait_at_back_edges(block, &places, &calls);
  }
  FOR_EACH (call, calls) {
    replace_instruction(*call, build_wait(*call, map_get(&places, *call)));
  }
}
