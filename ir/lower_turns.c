// Makes a kernel take turns:
//
//   prologue:  gpucc_start_turns(&turn)
//   dispatch:  switch (turn.next) { the kernel's own code, each way ending at a wait or a return }
//   meeting:   if (gpucc_take_turn(&turn)) goto dispatch
//
// The meeting is the loop's only way round. A second one, for the threads that stay, would let
// hardware run them in an inner loop and keep the others waiting for ever.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/device/turn.h"
#include "ir/library.h"
#include "ir/passes.h"
#include "ir/waits.h"
#include "ir/yields.h"

// A variable for values of one type, no two of which live across the same yield.
typedef struct {
  LLVMValueRef variable;
  Map yields;
} Slot;

typedef struct {
  LLVMValueRef kernel, turn;
  Yields yields;
  ARRAY(Slot) slots;
  uint32_t kinds; // a bit for each that the kernel has
} Machine;

static LLVMValueRef add_variable(const Machine *machine, LLVMTypeRef type, const char *name) {
  return LLVMBuildAlloca(build_before(first_instruction(machine->kernel)), type, name);
}

static void set_member(const Machine *machine, LLVMValueRef before, size_t offset,
                       LLVMValueRef value) {
  LLVMBuilderRef builder = build_before(before);
  LLVMBuildStore(builder, value, build_byte_offset(builder, machine->turn, constant_i64(offset)));
}

static LLVMValueRef get_member(const Machine *machine, LLVMBuilderRef builder, size_t offset) {
  return LLVMBuildLoad2(builder, integer_type(32),
                        build_byte_offset(builder, machine->turn, constant_i64(offset)), "");
}

static LLVMValueRef call_scheduler(const Machine *machine, LLVMBuilderRef builder, const char *name,
                                   LLVMTypeRef type) {
  LLVMValueRef function = declare_function(LLVMGetGlobalParent(machine->kernel), name, type);
  add_attribute(function, "convergent");
  LLVMValueRef arguments[] = {LLVMBuildPointerCast(builder, machine->turn, pointer_type(), ""),
                              constant_i32(machine->kinds)};
  return build_call(builder, function, arguments);
}

static TurnKind kind_of(LLVMValueRef wait) {
#define ROW(name, KIND) [TURN_##KIND] = BUILTIN_PREFIX #name,
  static const char *const NAMES[] = {TURN_BUILTINS(ROW)};
#undef ROW
  for (size_t kind = 0; kind < LENGTH(NAMES); kind++) {
    if (NAMES[kind] && calls_function(wait, NAMES[kind])) {
      return (TurnKind)kind;
    }
  }
  return TURN_POLL;
}

static void yield_at(Machine *machine, LLVMValueRef wait) {
  uint32_t place = (uint32_t)machine->yields.all.count + 1;
  LLVMValueRef exit = add_yield(&machine->yields, wait, place)->exit;
  TurnKind kind = kind_of(wait);
  machine->kinds |= 1U << kind;
  set_member(machine, exit, offsetof(Turn, kind), constant_i32(kind));
  set_member(machine, exit, offsetof(Turn, place), constant_i32(place));
  if (kind == TURN_POLL) {
    return;
  }
  for (unsigned i = 0; i < LLVMGetNumArgOperands(wait); i++) {
    set_member(machine, exit, offsetof(Turn, operands) + i * sizeof(uint32_t),
               LLVMGetOperand(wait, i));
  }
  if (LLVMGetFirstUse(wait)) {
    LLVMReplaceAllUsesWith(wait, get_member(machine, build_before(wait), offsetof(Turn, result)));
  }
  LLVMInstructionEraseFromParent(wait);
}

// Pointers do not share, so that each can still be traced to its address space.
static bool has_room(const Slot *slot, const LiveValue *live) {
  LLVMTypeRef type = LLVMTypeOf(live->value);
  if (LLVMGetAllocatedType(slot->variable) != type ||
      LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
    return false;
  }
  FOR_EACH (yield, live->across) {
    if (map_has(&slot->yields, *yield)) {
      return false;
    }
  }
  return true;
}

// Every slot is a register at the meeting, so the fewer the better.
static Slot *find_slot(Machine *machine, const LiveValue *live) {
  FOR_EACH (slot, machine->slots) {
    if (has_room(slot, live)) {
      return slot;
    }
  }
  PUSH(machine->slots, (Slot){.variable = add_variable(machine, LLVMTypeOf(live->value), "kept")});
  return &machine->slots.items[machine->slots.count - 1];
}

static void keep_values(Machine *machine) {
  LiveValues values = find_values_to_keep(&machine->yields);
  FOR_EACH (live, values) {
    Slot *slot = find_slot(machine, live);
    FOR_EACH (yield, live->across) {
      map_add(&slot->yields, *yield);
    }
    keep_across_yields(live, slot->variable, slot->variable);
  }
}

static void redirect(LLVMValueRef terminator, LLVMBasicBlockRef block) {
  LLVMBuildBr(build_before(terminator), block);
  LLVMInstructionEraseFromParent(terminator);
}

static void connect(const Machine *machine) {
  LLVMValueRef start = LLVMGetBasicBlockTerminator(machine->yields.prologue);
  LLVMBasicBlockRef body = LLVMGetSuccessor(start, 0);
  LLVMBasicBlockRef meeting =
      LLVMAppendBasicBlockInContext(llvm_context(), machine->kernel, "meeting");
  FOR_EACH_BLOCK (block, machine->kernel) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (terminator && LLVMIsAReturnInst(terminator)) {
      set_member(machine, terminator, offsetof(Turn, kind), constant_i32(TURN_RETURNED));
      redirect(terminator, meeting);
    }
  }

  LLVMBasicBlockRef dispatch = LLVMInsertBasicBlockInContext(llvm_context(), body, "dispatch");
  call_scheduler(machine, build_before(start), "gpucc_start_turns", function_type("v", "p"));
  redirect(start, dispatch);
  LLVMBuilderRef builder = build_at_end(dispatch);
  LLVMValueRef choice =
      LLVMBuildSwitch(builder, get_member(machine, builder, offsetof(Turn, next)), meeting, 0);
  LLVMAddCase(choice, constant_i32(TURN_START), body);
  FOR_EACH (yield, machine->yields.all) {
    LLVMAddCase(choice, constant_i32(yield->state), yield->resumption);
    redirect(yield->exit, meeting);
  }

  LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(llvm_context(), machine->kernel, "end");
  builder = build_at_end(meeting);
  LLVMValueRef is_any_left =
      call_scheduler(machine, builder, "gpucc_take_turn", function_type("i", "pi"));
  LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, is_any_left, ""), dispatch, end);
  LLVMBuildRetVoid(build_at_end(end));
}

// All stack objects go there, and last as long as the thread.
static LLVMBasicBlockRef create_prologue(LLVMValueRef kernel) {
  LLVMBasicBlockRef prologue = LLVMGetEntryBasicBlock(kernel);
  llvm_split_block_before(first_instruction(kernel), "start");
  FOR_EACH_INSTRUCTION (instruction, kernel) {
    if (LLVMIsAAllocaInst(instruction)) {
      llvm_speculate_before(instruction, LLVMGetBasicBlockTerminator(prologue));
    } else if (calls_intrinsic(instruction, "llvm.lifetime.")) {
      LLVMInstructionEraseFromParent(instruction);
    }
  }
  return prologue;
}

void lower_turns(LLVMValueRef kernel, const Values *plan) {
  if (plan->count == 0) {
    return;
  }
  Machine machine = {.kernel = kernel, .yields.prologue = create_prologue(kernel)};
  machine.turn = add_variable(
      &machine, LLVMArrayType2(integer_type(32), sizeof(Turn) / sizeof(uint32_t)), "turn");
  FOR_EACH (wait, *plan) {
    yield_at(&machine, *wait);
  }
  keep_values(&machine);
  connect(&machine);
}

void link_turns(Unit *unit) {
  LLVMModuleRef library = LLVMGetNamedFunction(unit->module, "gpucc_take_turn")
                              ? library_open(library_path("turns"))
                              : NULL;
  if (library) {
    library_link(unit->module, library);
    run_llvm_pipeline(unit, "always-inline,globaldce,function(sroa,sccp,simplifycfg,adce)");
  }
}

void lower_waits(Unit *unit, WaitAbility ability) {
  inline_waits(unit);
  FOR_EACH_FUNCTION (function, unit->module) {
    if (is_kernel(function)) {
      Values plan = plan_turns(function, ability);
      lower_turns(function, &plan);
    }
  }
  link_turns(unit);
}
