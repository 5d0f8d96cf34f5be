// Makes the step function a state machine. Each yield returns a state, and the prologue jumps back
// to just after it. A value that lives across a yield is, in order of preference:
//
// - computed again in the prologue, if it follows from the arguments and indices. The vectoriser
//   then still sees that an address advances with the thread;
// - kept once for the block, if the threads run in step and it is the same in all of them;
// - kept in an array with an element for each thread.
#include "codegen/cpu/kernel.h"
#include "ir/bridge.h"
#include "ir/pointers.h"

// The padding keeps one thread's elements of different arrays out of one cache set.
enum { ARRAY_LENGTH = CPU_MAX_BLOCK_THREADS + 16, CACHE_LINE_BYTES = 64 };

typedef struct {
  uint32_t state;
  LLVMValueRef exit;            // the return
  LLVMBasicBlockRef resumption; // empty at first, but for a branch to what follows the yield
} Yield;

typedef struct {
  CpuKernel *kernel;
  ARRAY(Yield) yields;
  Map yield_numbers; // by resumption block
  Map varying;       // the values that may differ between threads
  Map recomputable;  // of the values examined
  LLVMValueRef scratch, thread_number;
  unsigned uniform_count;
} Machine;

typedef ARRAY(const Yield *) YieldList;

typedef struct {
  LLVMValueRef value;
  YieldList across;
} LiveValue;

static void split_at_yields(Machine *machine) {
  Values calls = {0};
  FOR_EACH_INSTRUCTION (instruction, machine->kernel->step) {
    if (calls_function(instruction, YIELD_FUNCTION)) {
      PUSH(calls, instruction);
    }
  }
  FOR_EACH (call, calls) {
    uint32_t wait = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(*call, 0));
    Yield yield = {.state = (uint32_t)(machine->yields.count + 1) << WAIT_BITS | wait};
    LLVMBasicBlockRef block = LLVMGetInstructionParent(*call);
    llvm_split_block_before(LLVMGetNextInstruction(*call), "after");
    yield.resumption = llvm_split_block_before(LLVMGetBasicBlockTerminator(block), "resume");
    yield.exit = LLVMGetBasicBlockTerminator(block);
    LLVMInstructionEraseFromParent(*call);
    map_set(&machine->yield_numbers, yield.resumption, machine->yields.count);
    PUSH(machine->yields, yield);
    PUSH(machine->kernel->states, yield.state);
  }
}

static bool all_barriers_are_uniform(const Machine *machine) {
  const CpuKernel *kernel = machine->kernel;
  Values sources = cpu_find_racing_loads(kernel->step, &machine->yield_numbers);
  FOR_EACH (index, kernel->thread_values) {
    PUSH(sources, *index);
  }
  Divergence divergence = cpu_find_divergence(kernel->step, &sources);
  FOR_EACH (yield, machine->yields) {
    if ((yield->state & WAIT_MASK) != WAIT_BLOCK ||
        map_has(&divergence.blocks, yield->resumption)) {
      return false;
    }
  }
  return true;
}

static bool may_load_different_values(const CpuKernel *kernel, LLVMValueRef load) {
  Origins origins = origins_of(accessed_address(load));
  bool reads_arguments = origins.count == 1 && origins.items[0] == kernel->arguments;
  return !reads_arguments && LLVMGetInstructionParent(load) != kernel->prologue;
}

// Here every load from one address counts: LLVM may have given all threads a load that the program
// has only one of them make, just before that one stores there.
static Map find_varying_values(const CpuKernel *kernel) {
  Values sources = {0};
  FOR_EACH (index, kernel->thread_values) {
    PUSH(sources, *index);
  }
  FOR_EACH_INSTRUCTION (instruction, kernel->step) {
    if (LLVMIsALoadInst(instruction) && may_load_different_values(kernel, instruction)) {
      PUSH(sources, instruction);
    }
  }
  return cpu_find_divergence(kernel->step, &sources).values;
}

// Reserves an array in the block's scratch memory, and gives the address of this thread's element.
static LLVMValueRef reserve_for_each_thread(Machine *machine, LLVMTypeRef type,
                                            uint64_t alignment) {
  Entry *entry = machine->kernel->entry;
  uint64_t stride = align_up(size_of(machine->kernel->step, type), alignment);
  uint64_t start =
      align_up(entry->scratch_bytes, alignment > CACHE_LINE_BYTES ? alignment : CACHE_LINE_BYTES);
  entry->scratch_bytes = start + stride * ARRAY_LENGTH;
  LLVMBuilderRef builder = cpu_build_in_prologue(machine->kernel);
  LLVMValueRef array = build_byte_offset(builder, machine->scratch, constant_i64(start));
  return LLVMBuildInBoundsGEP2(builder, LLVMArrayType2(integer_type(8), stride), array,
                               &machine->thread_number, 1, "");
}

// The stack does not outlive a return.
static void move_stack_to_scratch(Machine *machine) {
  Values objects = {0};
  FOR_EACH_INSTRUCTION (instruction, machine->kernel->step) {
    if (LLVMIsAAllocaInst(instruction)) {
      PUSH(objects, instruction);
    } else if (calls_intrinsic(instruction, "llvm.lifetime.")) {
      LLVMInstructionEraseFromParent(instruction);
    }
  }
  FOR_EACH (object, objects) {
    replace_instruction(*object, reserve_for_each_thread(machine, LLVMGetAllocatedType(*object),
                                                         LLVMGetAlignment(*object)));
  }
}

// Walks back from a block that needs a value to its definition, and notes the yields on the way.
static void trace_liveness(const Machine *machine, LiveValue *live, LLVMBasicBlockRef block,
                           Map *seen) {
  if (block == LLVMGetInstructionParent(live->value) || !map_add(seen, block)) {
    return;
  }
  if (map_has(&machine->yield_numbers, block)) {
    PUSH(live->across, &machine->yields.items[map_get(&machine->yield_numbers, block)]);
  }
  FOR_EACH_USE (use, LLVMBasicBlockAsValue(block)) {
    trace_liveness(machine, live, LLVMGetInstructionParent(LLVMGetUser(use)), seen);
  }
}

static LiveValue find_liveness(const Machine *machine, LLVMValueRef value) {
  LiveValue live = {.value = value};
  Map seen = {0};
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAPHINode(user)) {
      trace_liveness(machine, &live, LLVMGetInstructionParent(user), &seen);
      continue;
    }
    for (unsigned i = 0; i < LLVMCountIncoming(user); i++) {
      if (LLVMGetIncomingValue(user, i) == value) {
        trace_liveness(machine, &live, LLVMGetIncomingBlock(user, i), &seen);
      }
    }
  }
  return live;
}

static bool is_available(const Machine *machine, LLVMValueRef value) {
  return !LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) == machine->kernel->prologue;
}

// Maths is cheaper to keep than to compute again.
static bool is_recomputable(Machine *machine, LLVMValueRef value) {
  if (is_available(machine, value)) {
    return true;
  }
  if (map_has(&machine->recomputable, value)) {
    return map_get(&machine->recomputable, value);
  }
  bool result = !LLVMIsAPHINode(value) && llvm_is_pure_and_speculatable(value) &&
                (!LLVMIsACallInst(value) || LLVMIsAIntrinsicInst(value));
  for (unsigned i = 0; result && i < operand_count(value); i++) {
    result = is_recomputable(machine, LLVMGetOperand(value, i));
  }
  map_set(&machine->recomputable, value, result);
  return result;
}

static void hoist_to_prologue(const Machine *machine, LLVMValueRef value) {
  if (is_available(machine, value)) {
    return;
  }
  for (unsigned i = 0; i < operand_count(value); i++) {
    hoist_to_prologue(machine, LLVMGetOperand(value, i));
  }
  llvm_speculate_before(value, LLVMGetBasicBlockTerminator(machine->kernel->prologue));
}

static void copy_before(LLVMValueRef place, LLVMTypeRef type, LLVMValueRef to, LLVMValueRef from) {
  LLVMBuilderRef builder = build_before(place);
  LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, from, ""), to);
}

static void keep_across_yields(Machine *machine, const LiveValue *live) {
  CpuKernel *kernel = machine->kernel;
  LLVMTypeRef type = LLVMTypeOf(live->value);
  LLVMValueRef saved = NULL;
  LLVMValueRef restored = NULL;
  if (kernel->is_in_step && !map_has(&machine->varying, live->value) &&
      size_of(kernel->step, type) <= sizeof(uint64_t) &&
      machine->uniform_count < MAX_UNIFORM_VALUES) {
    size_t offset = machine->uniform_count++ * sizeof(uint64_t);
    saved = cpu_thread_address(kernel, offsetof(Thread, uniform_out) + offset);
    restored = cpu_thread_address(kernel, offsetof(Thread, uniform_in) + offset);
    // Otherwise a step that may not set it would pass it from thread to thread, and not vectorise.
    LLVMBuilderRef builder = cpu_build_in_prologue(kernel);
    LLVMBuildStore(builder, LLVMConstNull(type), saved);
  } else {
    saved = restored = reserve_for_each_thread(machine, type, alignment_of(kernel->step, type));
  }
  LLVMValueRef local = llvm_demote_to_stack(live->value);
  FOR_EACH (yield, live->across) {
    copy_before((*yield)->exit, type, saved, local);
    copy_before(LLVMGetFirstInstruction((*yield)->resumption), type, local, restored);
  }
}

// It must follow every value before it changes any, while the yields are still plain branches.
static void preserve_live_values(Machine *machine) {
  ARRAY(LiveValue) all = {0};
  FOR_EACH_INSTRUCTION (instruction, machine->kernel->step) {
    if (!is_available(machine, instruction)) {
      LiveValue live = find_liveness(machine, instruction);
      if (live.across.count > 0) {
        PUSH(all, live);
      }
    }
  }
  FOR_EACH (live, all) {
    if (is_recomputable(machine, live->value)) {
      hoist_to_prologue(machine, live->value);
    }
  }
  FOR_EACH (live, all) {
    if (!is_available(machine, live->value)) {
      keep_across_yields(machine, live);
    }
  }
}

static void connect_states(const Machine *machine) {
  const CpuKernel *kernel = machine->kernel;
  LLVMValueRef start = LLVMGetBasicBlockTerminator(kernel->prologue);
  LLVMValueRef dispatch = LLVMBuildSwitch(build_before(start), LLVMGetParam(kernel->step, 1),
                                          LLVMGetSuccessor(start, 0), 0);
  LLVMInstructionEraseFromParent(start);
  FOR_EACH (yield, machine->yields) {
    LLVMAddCase(dispatch, constant_i32(yield->state), yield->resumption);
    LLVMBuildRet(build_before(yield->exit), constant_i32(yield->state));
    LLVMInstructionEraseFromParent(yield->exit);
  }
}

void cpu_lower_yields(CpuKernel *kernel, const Settings *settings) {
  Machine machine = {.kernel = kernel};
  split_at_yields(&machine);
  if (machine.yields.count == 0) {
    kernel->is_in_step = !settings->check;
    return;
  }
  kernel->is_in_step =
      settings->optimization > 0 && !settings->check && all_barriers_are_uniform(&machine);
  if (kernel->is_in_step) {
    machine.varying = find_varying_values(kernel);
  }
  machine.scratch = cpu_read_thread(kernel, offsetof(Thread, scratch), pointer_type());
  machine.thread_number = cpu_read_thread(kernel, offsetof(Thread, number), integer_type(64));
  move_stack_to_scratch(&machine);
  preserve_live_values(&machine);
  connect_states(&machine);
}
