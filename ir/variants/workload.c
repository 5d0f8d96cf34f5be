// Counts a linearised kernel's work and registers, and sorts its accesses by their patterns.
#include "ir/variants/workload.h"

#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/lanes/lanes.h"
#include "ir/lanes/loop_nest.h"
#include "ir/loops.h"
#include "ir/pointers.h"
#include "ir/regions.h"
#include "ir/rewriting.h"

#include <stdlib.h>

enum {
  USUAL_ROUNDS = 64,
  DIVISION_COST = 12,
  MATHS_COST = 24,
  DOUBLE_MATHS_COST = 96,
  MAX_TRAFFIC = 512
};

typedef struct {
  const Draft *draft;
  const Costs *costs;
  LoopNest nest;
  Algebra algebra;
  Map from_thread, from_data; // what depends on `threadIdx.x`, and on what threads load
  Map from_grid;              // likewise on `gridDim`
  Workload found;
} Meter;

static void mark_users(Map *marked, Value value) {
  if (map_add(marked, value)) {
    FOR_EACH_USE (use, value) {
      if (marker_of(LLVMGetUser(use)) == NOT_A_MARKER) {
        mark_users(marked, LLVMGetUser(use));
      }
    }
  }
}

static void find_dependences(Meter *meter) {
  FOR_EACH_INSTRUCTION (instruction, meter->draft->function) {
    if (reads_index(instruction, THREAD_INDEX, 0)) {
      mark_users(&meter->from_thread, instruction);
    } else if (reads_index(instruction, GRID_SIZE, 0) || reads_index(instruction, GRID_SIZE, 1)) {
      mark_users(&meter->from_grid, instruction);
    }
  }
  FOR_EACH_INSTRUCTION (instruction, meter->draft->function) {
    if (accessed_address(instruction) && map_has(&meter->from_thread, instruction)) {
      mark_users(&meter->from_data, instruction);
    }
  }
}

// ---- Accesses ----

static Pattern pattern_of_term(const Meter *meter, const Term *term) {
  Pattern pattern = PATTERN_SAME;
  for (unsigned i = 0; i < term->degree; i++) {
    Value factor = meter->algebra.atoms.items[term->factors[i]].value;
    if (reads_index(factor, THREAD_INDEX, 0)) {
      bool is_dense = term->degree == 1 && llabs((int64_t)term->coefficient) <= WIDEST_ACCESS;
      pattern = larger(pattern, is_dense ? PATTERN_DENSE : PATTERN_STRIDED);
    } else if (map_has(&meter->from_thread, factor)) {
      pattern =
          larger(pattern, map_has(&meter->from_data, factor) ? PATTERN_GATHERED : PATTERN_COMPUTED);
    }
  }
  return pattern;
}

static bool depends_on_loop(const Meter *meter, Value value, const Loop *loop, Map *seen) {
  if (!LLVMIsAInstruction(value) || !map_add(seen, value) ||
      !loop_contains(&meter->nest, loop, LLVMGetInstructionParent(value))) {
    return false;
  }
  bool depends = LLVMIsAPHINode(value) &&
                 LLVMGetInstructionParent(value) == meter->nest.blocks.items[loop->header];
  for (unsigned i = 0; !depends && i < operand_count(value); i++) {
    depends = depends_on_loop(meter, LLVMGetOperand(value, i), loop, seen);
  }
  return depends;
}

static bool is_repeated(const Meter *meter, const Traffic *access, Value address) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(access->instruction);
  FOR_EACH (loop, meter->nest.loops) {
    Map seen = {0};
    if (loop_contains(&meter->nest, loop, block) && !depends_on_loop(meter, address, loop, &seen)) {
      return true;
    }
  }
  FOR_EACH (earlier, meter->found.traffic) {
    if (earlier->is_in_loop && earlier->origin == access->origin &&
        innermost_loop(&meter->nest, LLVMGetInstructionParent(earlier->instruction)) !=
            innermost_loop(&meter->nest, block)) {
      return true;
    }
  }
  return false;
}

static unsigned bytes_moved_by(Value instruction) {
  if (!LLVMIsAMemIntrinsic(instruction)) {
    return (unsigned)llvm_accessed_bytes(instruction);
  }
  Value length = LLVMGetOperand(instruction, 2);
  return LLVMIsAConstantInt(length) ? (unsigned)LLVMConstIntGetZExtValue(length) : UINT16_MAX;
}

static void add_traffic(Meter *meter, Value instruction, Value address, double runs,
                        bool is_masked) {
  Traffic access = {.instruction = instruction,
                    .origin = origins_of(address).items[0],
                    .address = polynomial_of(&meter->algebra, address),
                    .runs = runs,
                    .spread = spread_of(meter->draft, instruction),
                    .size = bytes_moved_by(instruction),
                    .widening = (Widening)map_get(&meter->draft->widenings, instruction),
                    .is_load = address != written_address(instruction),
                    .is_in_loop = runs > 1,
                    .is_masked = is_masked};
  FOR_EACH (term, access.address.terms) {
    Pattern pattern = pattern_of_term(meter, term);
    access.stride =
        pattern == PATTERN_DENSE ? (unsigned)llabs((int64_t)term->coefficient) : access.stride;
    access.pattern = larger(access.pattern, pattern);
  }
  access.is_repeated = access.is_load && access.is_in_loop && is_repeated(meter, &access, address);
  PUSH(meter->found.traffic, access);
}

// Whether an earlier access, of this thread or of the next row's, has brought in the same memory.
static bool is_covered(Meter *meter, const Traffic *access, Value row_index) {
  Polynomial above = polynomial_one_step_back(&meter->algebra, &access->address, row_index);
  bool has_rows = !have_same_terms(&above, &access->address);
  FOR_EACH (other, meter->found.traffic) {
    if (other->is_load != access->is_load) {
      continue;
    }
    if (has_rows && have_same_terms(&other->address, &above)) {
      meter->found.shares_rows |= access->is_load;
      return true;
    }
    // Such as the clamped or wrapped neighbours of a point.
    if (other < access && access->pattern == PATTERN_COMPUTED && other->origin == access->origin) {
      meter->found.shares_rows |= access->is_load && access->spread == SPREAD_BOTH;
      return true;
    }
    if (other < access && access->pattern == PATTERN_DENSE &&
        have_same_terms(&other->address, &access->address)) {
      return true;
    }
  }
  return false;
}

static void count_streams(Meter *meter) {
  Value row_index = NULL;
  FOR_EACH_INSTRUCTION (instruction, meter->draft->function) {
    row_index = reads_index(instruction, THREAD_INDEX, 1) ? instruction : row_index;
  }
  unsigned bytes[2] = {0};
  FOR_EACH (access, meter->found.traffic) {
    if (access->pattern != PATTERN_SAME && !is_covered(meter, access, row_index)) {
      bytes[access->is_load] += larger(access->size, access->stride);
    }
  }
  meter->found.streamed_bytes = bytes[true] > 0 ? bytes[true] : bytes[false];
}

// ---- Work ----

// Returns whether the instruction makes any.
static bool count_traffic(Meter *meter, Value instruction, double runs, bool is_masked) {
  size_t known = meter->found.traffic.count;
  Values addresses = addresses_used_by(instruction);
  FOR_EACH (address, addresses) {
    if (known < MAX_TRAFFIC && !all_origins_are(*address, is_stack_or_shared) &&
        argument_offset(meter->draft, instruction) < 0) {
      add_traffic(meter, instruction, *address, runs, is_masked);
    }
  }
  return meter->found.traffic.count > known;
}

static unsigned cost_of(const Meter *meter, Value instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  if (builtin && builtin->effect == EFFECT_BARRIER) {
    return meter->costs->barrier_cost;
  }
  if ((builtin && builtin->effect == EFFECT_MATHS) || calls_intrinsic(instruction, "llvm.sqrt.")) {
    return involves_type(instruction, is_double) ? DOUBLE_MATHS_COST : MATHS_COST;
  }
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMPHI:
  case LLVMSExt:
  case LLVMZExt:
  case LLVMTrunc:
  case LLVMFreeze:
  case LLVMFNeg:
  case LLVMAddrSpaceCast:
  case LLVMGetElementPtr:
    return 0;
  case LLVMFDiv:
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return DIVISION_COST;
  default:
    return accessed_address(instruction) ? meter->costs->shared_load_cost : 1;
  }
}

// `x < n` holds everywhere if n is a multiple of the factor. `x > 0` and `x < n - 1` do not.
static bool tests_first_index(const Meter *meter, Value condition, Map *seen) {
  if (spread_of(meter->draft, condition) == SPREAD_NONE || !map_add(seen, condition)) {
    return false;
  }
  if (LLVMIsAICmpInst(condition)) {
    return LLVMIsAConstant(LLVMGetOperand(condition, 1));
  }
  bool tests = false;
  for (unsigned i = 0; i < operand_count(condition); i++) {
    tests |= tests_first_index(meter, LLVMGetOperand(condition, i), seen);
  }
  return tests;
}

// An outer loop that steps by an amount which depends on the size of the grid.
static bool strides_over_grid(const Meter *meter, const Loop *loop) {
  FOR_EACH_IN_BLOCK (phi, meter->nest.blocks.items[loop->header]) {
    for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
      Value next = LLVMGetIncomingValue(phi, i);
      Value step =
          LLVMIsABinaryOperator(next) ? LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi) : NULL;
      if (step && LLVMGetInstructionOpcode(next) == LLVMAdd && map_has(&meter->from_grid, step) &&
          !map_has(&meter->from_thread, step) && spread_of(meter->draft, step) == SPREAD_NONE) {
        return true;
      }
    }
  }
  return false;
}

// A grid that is large enough to merge leaves such a loop few rounds, and all lanes about as many.
static void count_block(Meter *meter, LLVMBasicBlockRef block, double runs) {
  Workload *found = &meter->found;
  bool is_masked = false;
  bool is_striding = false;
  FOR_EACH (loop, meter->nest.loops) {
    if (loop_contains(&meter->nest, loop, block) && strides_over_grid(meter, loop)) {
      runs = runs > USUAL_ROUNDS ? runs / USUAL_ROUNDS : 1;
      is_striding = found->strides_over_grid = true;
    }
  }
  found->has_long_loop |= runs > 1;
  FOR_EACH_IN_BLOCK (instruction, block) {
    Marker marker = marker_of(instruction);
    Map seen = {0};
    if (marker != NOT_A_MARKER) {
      Value condition = LLVMGetOperand(instruction, 0);
      bool is_spread = spread_of(meter->draft, condition) != SPREAD_NONE;
      is_masked |= marker == MARKER_MASK && is_spread;
      found->has_masked_loop |=
          marker == MARKER_MASK && is_spread && is_loop_header(&meter->nest, block) && runs > 1;
      found->has_inner_guard |=
          marker == MARKER_REQUIRED ||
          (marker == MARKER_AGREED && tests_first_index(meter, condition, &seen));
      found->work.amounts[spread_of(meter->draft, condition)] +=
          marker == MARKER_MASK ? 0 : 2 * runs;
    } else if (!count_traffic(meter, instruction, runs, is_masked)) {
      // Unrolling takes most of a loop's own arithmetic away in any case.
      Spread spread = spread_of(meter->draft, instruction);
      bool is_overhead = runs > 1 && spread == SPREAD_NONE && cost_of(meter, instruction) == 1 &&
                         !meter->draft->is_cooperative;
      double work = runs * cost_of(meter, instruction) /
                    (is_overhead ? ROUNDS_TOGETHER * ROUNDS_TOGETHER : 1);
      found->work.amounts[spread] += work;
      found->masked_work += is_masked && !is_striding ? work : 0;
    }
  }
}

// ---- Registers ----

static double registers_in(Value value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned bits = is_pointer(value) ? WORD_BITS : llvm_primitive_bits(type);
  return bits > 1 && !LLVMIsAAllocaInst(value) ? (double)align_up(bits, 32) / 32 : 0;
}

// A value from outside a loop lasts to its end.
static size_t end_of_use(const Meter *meter, const Map *places, Value value, Value user) {
  Value end = user;
  FOR_EACH (loop, meter->nest.loops) {
    bool is_carried = LLVMIsAPHINode(user) &&
                      LLVMGetInstructionParent(user) == meter->nest.blocks.items[loop->header];
    bool is_inside = loop_contains(&meter->nest, loop, LLVMGetInstructionParent(value));
    if (loop_contains(&meter->nest, loop, LLVMGetInstructionParent(user)) &&
        is_inside == is_carried) {
      end = LLVMGetBasicBlockTerminator(meter->nest.blocks.items[loop->latch]);
    }
  }
  return map_get(places, end);
}

static void count_registers(Meter *meter) {
  Map places = {0};
  Workload *found = &meter->found;
  FOR_EACH_INSTRUCTION (instruction, meter->draft->function) {
    map_set(&places, instruction, found->pressures.count++);
  }
  found->pressures.items = NEW(Spreading, found->pressures.count);
  FOR_EACH_INSTRUCTION (instruction, meter->draft->function) {
    size_t start = map_get(&places, instruction);
    size_t end = start;
    FOR_EACH_USE (use, instruction) {
      end = larger(end, end_of_use(meter, &places, instruction, LLVMGetUser(use)));
    }
    // Addresses that differ by constants share their registers.
    bool is_offset = is_pointer(instruction) && operand_count(instruction) == 2 &&
                     LLVMIsAConstant(LLVMGetOperand(instruction, 1));
    double registers = is_offset ? 0 : registers_in(instruction);
    found->pressures.items[start].amounts[spread_of(meter->draft, instruction)] += registers;
    found->pressures.items[end].amounts[spread_of(meter->draft, instruction)] -= registers;
  }
  for (size_t i = 1; i < found->pressures.count; i++) {
    for (unsigned spread = 0; spread < SPREAD_COUNT; spread++) {
      found->pressures.items[i].amounts[spread] += found->pressures.items[i - 1].amounts[spread];
    }
  }
}

double total_for(const Spreading *spreading, const Plan *plan) {
  double total = 0;
  for (unsigned spread = 0; spread < SPREAD_COUNT; spread++) {
    total += spreading->amounts[spread] * copies_for(plan, spread);
  }
  return total;
}

double registers_for(const Workload *workload, const Plan *plan) {
  double most = 0;
  FOR_EACH (pressure, workload->pressures) {
    most = total_for(pressure, plan) > most ? total_for(pressure, plan) : most;
  }
  return most;
}

Workload measure_workload(const Draft *draft, const Costs *costs) {
  llvm_sort_blocks_by_loops(draft->function);
  Meter meter = {.draft = draft,
                 .costs = costs,
                 .nest = loop_nest_of(draft->function),
                 .algebra = {.function = draft->function, .is_approximate = true}};
  find_dependences(&meter);
  double *runs = NEW(double, meter.nest.blocks.count);
  llvm_estimate_runs(draft->function, USUAL_ROUNDS, runs);
  FOR_EACH (block, meter.nest.blocks) {
    count_block(&meter, *block, *runs++);
  }
  count_streams(&meter);
  count_registers(&meter);
  return meter.found;
}
