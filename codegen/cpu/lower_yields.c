// Makes the step function a state machine. Each yield returns a state, and the prologue jumps back
// to just after it. A value that lives across a yield is, in order of preference:
//
// - computed again in the prologue, if it follows from the arguments and indices. The vectoriser
//   then still sees that an address advances with the thread;
// - kept once for the block, if the threads run in step and it is the same in all of them;
// - kept in an array with an element for each thread.
#include "codegen/cpu/kernel.h"
#include "ir/divergence.h"
#include "ir/pointers.h"
#include "ir/yields.h"

#include <llvm-c/DebugInfo.h>

// The padding keeps one thread's elements of different arrays out of one cache set.
enum { PADDING_ELEMENTS = 16, CACHE_LINE_BYTES = 64 };

typedef struct {
  CpuKernel *kernel;
  Yields yields;
  Map varying; // the values that may differ between threads
  LLVMValueRef scratch, thread_number;
  unsigned uniform_count;
} Machine;

static void split_at_yields(Machine *machine) {
  Values calls = {0};
  FOR_EACH_INSTRUCTION (instruction, machine->kernel->step) {
    if (calls_function(instruction, YIELD_FUNCTION)) {
      PUSH(calls, instruction);
    }
  }
  FOR_EACH (call, calls) {
    uint32_t wait = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(*call, 0));
    uint32_t state = (uint32_t)(machine->yields.all.count + 1) << WAIT_BITS | wait;
    const Yield *yield = add_yield(&machine->yields, LLVMGetNextInstruction(*call), state);
    // Otherwise a debugger would stop at the line after a barrier before the others have arrived.
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(*call);
    LLVMInstructionSetDebugLoc(yield->exit, location);
    LLVMInstructionSetDebugLoc(LLVMGetBasicBlockTerminator(yield->resumption), location);
    LLVMInstructionEraseFromParent(*call);
    PUSH(machine->kernel->states, state);
  }
}

static bool all_barriers_are_uniform(const Machine *machine) {
  const CpuKernel *kernel = machine->kernel;
  Values sources = find_racing_loads(kernel->step, &machine->yields.numbers);
  FOR_EACH (index, kernel->thread_values) {
    PUSH(sources, *index);
  }
  Divergence divergence = find_divergence(kernel->step, &sources);
  FOR_EACH (yield, machine->yields.all) {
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
  return find_divergence(kernel->step, &sources).values;
}

// Reserves an array in the block's scratch memory, and gives the address of this thread's element.
static LLVMValueRef reserve_for_each_thread(Machine *machine, LLVMTypeRef type,
                                            uint64_t alignment) {
  Entry *entry = machine->kernel->entry;
  uint64_t stride = align_up(size_of(machine->kernel->step, type), alignment);
  uint64_t start =
      align_up(entry->scratch_bytes, alignment > CACHE_LINE_BYTES ? alignment : CACHE_LINE_BYTES);
  unsigned lanes = machine->kernel->lanes;
  uint64_t length = align_up(CPU_MAX_BLOCK_THREADS + PADDING_ELEMENTS, lanes) / lanes;
  entry->scratch_bytes = start + stride * length;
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

static void keep_value(Machine *machine, const LiveValue *live) {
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
  keep_across_yields(live, saved, restored);
}

static void connect_states(const Machine *machine) {
  const CpuKernel *kernel = machine->kernel;
  LLVMValueRef start = LLVMGetBasicBlockTerminator(kernel->prologue);
  LLVMValueRef dispatch = LLVMBuildSwitch(build_before(start), LLVMGetParam(kernel->step, 1),
                                          LLVMGetSuccessor(start, 0), 0);
  LLVMInstructionEraseFromParent(start);
  FOR_EACH (yield, machine->yields.all) {
    LLVMAddCase(dispatch, constant_i32(yield->state), yield->resumption);
    LLVMBuildRet(build_before(yield->exit), constant_i32(yield->state));
    LLVMInstructionEraseFromParent(yield->exit);
  }
}

void cpu_lower_yields(CpuKernel *kernel, const Settings *settings) {
  Machine machine = {.kernel = kernel, .yields.prologue = kernel->prologue};
  split_at_yields(&machine);
  if (machine.yields.all.count == 0) {
    kernel->is_in_step = !settings->check;
    return;
  }
  if (kernel->lanes == 1) {
    kernel->is_in_step =
        settings->optimization > 0 && !settings->check && all_barriers_are_uniform(&machine);
  }
  if (kernel->is_in_step) {
    machine.varying = find_varying_values(kernel);
  }
  machine.scratch = cpu_read_thread(kernel, offsetof(Thread, scratch), pointer_type());
  machine.thread_number = cpu_read_thread(kernel, offsetof(Thread, number), integer_type(64));
  move_stack_to_scratch(&machine);
  LiveValues values = find_values_to_keep(&machine.yields);
  FOR_EACH (live, values) {
    keep_value(&machine, live);
  }
  connect_states(&machine);
}
