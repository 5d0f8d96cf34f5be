// Estimates the time of a group against that of its threads, in simple scalar instructions. Vectors
// lose only where little is computed for each scattered access.
#include "ir/bridge.h"
#include "ir/lanes/loop_nest.h"
#include "ir/lanes/widening.h"

enum {
  ROUNDS_OF_A_LOOP = 8,
  IDLING = 2, // the rounds of a loop's slowest lane, over those of the average one
  // For each lane:
  GATHER_COST = 3,
  SCATTER_COST = 4,
  SCALAR_ACCESS_COST = 5,
  LANE_LOOP_COST = 8,
};

static bool is_free(Value instruction) {
  return LLVMIsAPHINode(instruction) || LLVMIsAGetElementPtrInst(instruction) ||
         LLVMIsASExtInst(instruction) || LLVMIsAZExtInst(instruction) ||
         marker_of(instruction) != NOT_A_MARKER;
}

// The masks' own logic, and what a loop over the threads would do only once.
static bool is_free_for_threads(const Widener *widener, Value instruction, bool is_in_loop) {
  return (LLVMTypeOf(instruction) == integer_type(1) && !LLVMIsACmpInst(instruction)) ||
         (!is_in_loop && is_shared(&widener->shapes, instruction));
}

static double registers_for(const Widener *widener, unsigned element_bits) {
  double count = (double)widener->lanes * element_bits / BYTE_BITS / widener->unit->register_bytes;
  return count < 1 ? 1 : count;
}

static double cost_of_access(const Widener *widener, Value access) {
  double registers = registers_for(widener, (unsigned)llvm_accessed_bytes(access) * BYTE_BITS);
  if (record_of(widener, access)) {
    return registers * MAX_SPREAD;
  }
  switch (access_kind(widener, access)) {
  case ACCESS_SHARED:
  case ACCESS_ADJACENT:
    return registers;
  case ACCESS_SPREAD:
    return registers * MAX_SPREAD;
  case ACCESS_GATHERED:
    return widener->lanes * (LLVMIsALoadInst(access) ? GATHER_COST : SCATTER_COST);
  default:
    return widener->lanes * SCALAR_ACCESS_COST;
  }
}

static double cost_in_group(const Widener *widener, Value instruction) {
  if (has_stride(shape_of(&widener->shapes, instruction))) {
    return 1;
  }
  if (is_plain_access(instruction)) {
    return cost_of_access(widener, instruction);
  }
  if (is_elementwise(instruction) || calls_function(instruction, READ_LANE_FUNCTION)) {
    return registers_for(widener, bits_of(instruction));
  }
  return widener->lanes * LANE_LOOP_COST;
}

static bool traps(LLVMBasicBlockRef block) {
  FOR_EACH_IN_BLOCK (instruction, block) {
    if (calls_intrinsic(instruction, "llvm.trap")) {
      return true;
    }
  }
  return false;
}

static bool has_idle_lanes(const Widener *widener, LLVMBasicBlockRef latch) {
  Value branch = LLVMGetBasicBlockTerminator(latch);
  Value condition = LLVMIsConditional(branch) ? LLVMGetCondition(branch) : branch;
  return LLVMIsAInstruction(condition) && marker_of(condition) == MARKER_ANY &&
         !is_shared(&widener->shapes, LLVMGetOperand(condition, 0));
}

bool widening_pays(const Widener *widener) {
  LoopNest nest = loop_nest_of(widener->function);
  double of_threads = 0;
  double of_group = 0;
  FOR_EACH (block, nest.blocks) {
    double runs = traps(*block) ? 0 : 1;
    double idling = 1;
    FOR_EACH (loop, nest.loops) {
      if (loop_contains(&nest, loop, *block)) {
        runs *= ROUNDS_OF_A_LOOP;
        idling = has_idle_lanes(widener, nest.blocks.items[loop->latch]) ? IDLING : idling;
      }
    }
    FOR_EACH_IN_BLOCK (instruction, *block) {
      if (!is_free(instruction)) {
        of_threads +=
            is_free_for_threads(widener, instruction, runs > 1) ? 0 : runs * widener->lanes;
        of_group += runs * idling * cost_in_group(widener, instruction);
      }
    }
  }
  return of_group < of_threads;
}
