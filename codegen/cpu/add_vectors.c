// Gives a kernel the variant `vectors`, in which a group of neighbouring threads runs as the lanes
// of vectors. It is a kernel like any other, with fewer threads, and the later stages treat it so.
// Its maths is the scalar library's, inlined and then widened, and so has the same bits.
#include "codegen/cpu/kernel.h"
#include "codegen/machine.h"
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/modules.h"

enum {
  MAX_INSTRUCTIONS = 4000, // with all calls inlined; beyond that it takes seconds to compile
  MAX_STACK_BYTES = 4096,  // for each lane
  TILE_WIDTH = 16,         // of most blocks that have more than one row
  REGISTERS_PER_FLOAT = 2, // so that two chains of dependent operations overlap
};

// There is no `indvars`, which would make the lanes' counters twice as wide. `gvn` keeps a sum that
// is stored in each round of a loop from being loaded again, which is slow after a masked store.
static const char SIMPLIFY[] =
    "sroa,early-cse<memssa>," INSTCOMBINE ",simplifycfg,loop-mssa(loop-rotate,licm),"
    "loop-unroll<O2;no-partial;no-runtime;no-peeling;no-upperbound>,sroa,gvn<no-pre>"
    "," INSTCOMBINE ",simplifycfg";

typedef struct {
  Unit *unit;
  Value function;
  Grouping grouping;
  bool is_in_step;
  bool is_forced;
} Attempt;

static bool calls_builtin(Value instruction, const char *name) {
  return builtin_of_call(instruction) == builtin_named(name);
}

static bool is_block_barrier(Value instruction) {
  return calls_builtin(instruction, "block_barrier");
}

static bool is_warp_operation(Value instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  return (builtin && builtin->effect == EFFECT_EXCHANGE) ||
         calls_builtin(instruction, "warp_barrier");
}

static bool reads_column(Value instruction) {
  return calls_builtin(instruction, "thread_index_x");
}

static bool reads_row(Value instruction) {
  return calls_builtin(instruction, "thread_index_y");
}

// ---- What cannot be widened ----

static uint64_t inlined_size(Value function) {
  Reach reach = reach_of(function);
  Map sizes = {0};
  FOR_EACH (reached, reach.functions) {
    uint64_t size = 0;
    FOR_EACH_INSTRUCTION (instruction, *reached) {
      size += calls_own_function(instruction) ? map_get(&sizes, direct_callee(instruction)) : 1;
    }
    map_set(&sizes, *reached, size <= MAX_INSTRUCTIONS ? size : MAX_INSTRUCTIONS + 1);
  }
  return map_get(&sizes, function);
}

static bool prints(Value instruction) {
  return calls_builtin(instruction, "print");
}

static bool needs_scheduler(Value instruction) {
  return calls_builtin(instruction, "block_count") || calls_builtin(instruction, "match") ||
         calls_builtin(instruction, "warp_reduce");
}

static bool multiplies_tiles(Value instruction) {
  return calls_function(instruction, MULTIPLY_FUNCTION);
}

static const char *refuse_source(Value kernel) {
  if (reaches_instruction(kernel, multiplies_tiles)) {
    return "multiplies tiles";
  }
  if (reaches_instruction(kernel, prints)) {
    return "prints";
  }
  if (reaches_instruction(kernel, needs_scheduler)) {
    return "counts at a barrier, or matches or reduces in a warp";
  }
  if (!reaches_instruction(kernel, reads_column)) {
    return "does not read threadIdx.x";
  }
  return inlined_size(kernel) > MAX_INSTRUCTIONS ? "is too large" : NULL;
}

static bool may_wait_for_store(Value instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  return cpu_may_poll(instruction) ||
         (builtin && builtin->effect == EFFECT_FENCE && is_in_loop(instruction));
}

static bool is_wait(Value instruction) {
  return is_block_barrier(instruction) || is_warp_operation(instruction) ||
         calls_function(instruction, READ_LANE_FUNCTION) ||
         calls_function(instruction, BALLOT_LANES_FUNCTION);
}

// ---- Steps ----

static void inline_calls(Value function) {
  while (has_instruction(function, calls_own_function)) {
    Values calls = find_instructions(function, calls_own_function);
    FOR_EACH (call, calls) {
      llvm_inline_call(*call);
    }
  }
}

// The analysis must see the stores while they are still plain ones.
static bool has_uniform_barriers(Value function) {
  Values barriers = find_instructions(function, is_block_barrier);
  Map resumptions = {0};
  FOR_EACH (barrier, barriers) {
    map_add(&resumptions, llvm_split_block_before(LLVMGetNextInstruction(*barrier), ""));
  }
  Values racing = find_racing_loads(function, &resumptions);
  Divergence divergence = find_divergence(function, &racing);
  FOR_EACH (barrier, barriers) {
    if (map_has(&divergence.blocks, LLVMGetInstructionParent(*barrier))) {
      return false;
    }
  }
  return true;
}

// A warp's barrier stays for now, so that it counts as a wait.
static void lower_exchanges(Unit *unit, Value function) {
  Values calls = find_instructions(function, is_warp_operation);
  FOR_EACH (call, calls) {
    if (builtin_of_call(*call)->effect == EFFECT_EXCHANGE) {
      const char *name = format("gpucc_lanes_%s", builtin_of_call(*call)->name);
      LLVMSetOperand(*call, operand_count(*call) - 1,
                     declare_function(unit->module, name, LLVMGetCalledFunctionType(*call)));
    }
  }
  if (calls.count > 0) {
    link_library(unit, "cpu-lanes");
    inline_calls(function);
  }
}

// The lanes are in step anyway. The fence keeps the scopes of `restrict` from reaching across.
static void lower_warp_barriers(Value function) {
  Values barriers = find_instructions(function, is_warp_operation);
  FOR_EACH (barrier, barriers) {
    LLVMBuildFence(build_before(*barrier), LLVMAtomicOrderingSequentiallyConsistent, true, "");
    LLVMInstructionEraseFromParent(*barrier);
  }
}

static Grouping choose_grouping(Value function, const VectorUnit *vectors) {
  if (has_instruction(function, is_warp_operation)) {
    return (Grouping){vectors, WARP_SIZE, true};
  }
  unsigned lanes = vectors->register_bytes / sizeof(float) * REGISTERS_PER_FLOAT;
  return (Grouping){vectors, has_instruction(function, reads_row) ? TILE_WIDTH : lanes,
                    has_instruction(function, is_block_barrier)};
}

// Returns null, or why not.
static const char *widen(Attempt *attempt, const VectorUnit *vectors) {
  Unit *unit = attempt->unit;
  Value function = attempt->function;
  inline_calls(function);
  run_llvm_function_pipeline(unit, function, SIMPLIFY);
  if (has_instruction(function, may_wait_for_store)) {
    return "may wait for another thread's store, in a volatile access or in a loop with atomics";
  }
  if (stack_bytes(function) > MAX_STACK_BYTES || inlined_size(function) > MAX_INSTRUCTIONS) {
    return "is too large";
  }
  attempt->grouping = choose_grouping(function, vectors);
  attempt->is_in_step = has_uniform_barriers(function);
  // If the blocks stayed split at the barriers, LLVM would sink arithmetic past them, and all its
  // operands would have to be kept.
  run_llvm_function_pipeline(unit, function, "simplifycfg");
  lower_exchanges(unit, function);
  const char *obstacle = prepare_for_vectors(unit, function, &attempt->grouping);
  if (obstacle) {
    return obstacle;
  }
  Divergence differing = mark_departures(function);
  // Under masks, lanes could not meet from different branches, or wait for those that come later.
  if (has_divergent(function, &differing, is_wait)) {
    return "has a barrier or a warp operation that only some lanes of a warp may reach";
  }
  lower_warp_barriers(function);
  linearize(unit, function, &differing);
  return widen_to_vectors(unit, function, &attempt->grouping, attempt->is_forced);
}

// ---- Entries ----

static Entry create_entry(const Entry *source, const Attempt *attempt) {
  Signature *signature = NEW(Signature, 1);
  *signature = *source->signature;
  signature->name = format("%s." VECTORS_VARIANT, signature->name);
  rename_value(attempt->function, signature->name);
  Entry entry = *source;
  entry.signature = signature;
  entry.function = attempt->function;
  entry.variant.name = VECTORS_VARIANT;
  PUSH(entry.variant.conditions, (FatbinCondition){FATBIN_MAX_THREADS, 0, MAX_GROUPED_THREADS});
  if (attempt->grouping.fills_rows) {
    PUSH(entry.variant.conditions,
         (FatbinCondition){FATBIN_BLOCK_MULTIPLE, 0, attempt->grouping.lanes});
  }
  return entry;
}

static void report_outcome(const Build *build, const Entry *source, const Attempt *attempt,
                           const char *obstacle) {
  const Signature *kernel = source->variant.kernel;
  unsigned lanes = attempt->grouping.lanes;
  const char *condition =
      attempt->grouping.fills_rows ? format(", if block.x is a multiple of %u", lanes) : "";
  const char *outcome =
      obstacle ? format("no variant " VECTORS_VARIANT ": it %s", obstacle)
               : format("the variant " VECTORS_VARIANT ", which runs %u threads at once%s", lanes,
                        condition);
  report_remark(kernel->location, "for cpu:%s, '%s' has %s", build->target->processor, kernel->name,
                outcome);
}

// Leaves `function` null if there is no variant.
static Attempt attempt_variant(Build *build, const Entry *source, const VectorUnit *vectors) {
  Unit *unit = &build->unit;
  Attempt attempt = {.unit = unit,
                     .is_forced = strings_contain(&unit->settings->variants, VECTORS_VARIANT)};
  const char *obstacle = refuse_source(source->function);
  if (!obstacle) {
    attempt.function = llvm_clone_function(source->function);
    obstacle = widen(&attempt, vectors);
  }
  if (obstacle && attempt.function) {
    LLVMDeleteFunction(attempt.function);
    attempt.function = NULL;
  }
  if (unit->settings->remarks) {
    report_outcome(build, source, &attempt, obstacle);
  }
  return attempt;
}

static bool wants_vectors(const Settings *settings) {
  return settings->optimization == 3 && settings->specialize && !settings->check &&
         (settings->variants.count == 0 || strings_contain(&settings->variants, VECTORS_VARIANT));
}

CpuKernel *cpu_add_vector_variants(Build *build, const VectorUnit *vectors) {
  bool is_wanted = vectors && wants_vectors(build->unit.settings);
  if (is_wanted) {
    link_library(&build->unit, "memory");
    link_library(&build->unit, "integers");
  }
  CpuKernel *kernels = NEW(CpuKernel, 2 * build->entries.count);
  Entries entries = {0};
  FOR_EACH (source, build->entries) {
    Attempt attempt = {0};
    if (is_wanted && equal(source->variant.name, FATBIN_GENERAL)) {
      attempt = attempt_variant(build, source, vectors);
    }
    if (attempt.function) {
      kernels[entries.count] =
          (CpuKernel){.lanes = attempt.grouping.lanes, .is_in_step = attempt.is_in_step};
      PUSH(entries, create_entry(source, &attempt));
    }
    kernels[entries.count] =
        (CpuKernel){.lanes = 1, .is_fallback = attempt.function && !attempt.grouping.fills_rows};
    PUSH(entries, *source);
  }
  build->entries = entries;
  for (size_t i = 0; i < entries.count; i++) {
    kernels[i].entry = &entries.items[i];
  }
  return kernels;
}
