// For --check: tells the runtime of every access, barrier and fence before it happens. This runs
// before any optimisation that could add an access which the source does not have.
#include "codegen/cpu/kernel.h"
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/pointers.h"

#include <string.h>

enum { MAX_PADDING_BYTES = 64 };

typedef struct {
  LLVMValueRef address, size;
  uint32_t flags, alignment;
} Access;

// Gives a constant CpuSite.
static LLVMValueRef create_site(LLVMValueRef instruction, Access access, uint64_t private_bytes) {
  LLVMModuleRef module = LLVMGetGlobalParent(function_of(instruction));
  Location place = location_of(instruction);
  const char *text = format("%s:%u:%u", place.file ? place.file : "?", place.line, place.column);
  LLVMValueRef members[] = {constant_string(module, text), constant_i32(access.flags),
                            constant_i32(access.alignment), constant_i64(private_bytes)};
  return add_constant(module,
                      LLVMConstStructInContext(llvm_context(), members, LENGTH(members), false));
}

// The pointer that an address is computed from. Where the program chooses among pointers, new
// instructions make the same choice among their bases.
static LLVMValueRef base_of(LLVMValueRef pointer, Map *known) {
  if (map_has(known, pointer)) {
    return (LLVMValueRef)map_get(known, pointer); // NOLINT(performance-no-int-to-ptr)
  }
  LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer)
                                                   : LLVMGetInstructionOpcode(pointer);
  LLVMValueRef base = pointer;
  if (opcode == LLVMGetElementPtr) {
    base = base_of(LLVMGetOperand(pointer, 0), known);
  } else if (opcode == LLVMSelect) {
    LLVMValueRef first = base_of(LLVMGetOperand(pointer, 1), known);
    LLVMValueRef second = base_of(LLVMGetOperand(pointer, 2), known);
    base =
        LLVMBuildSelect(build_before(pointer), LLVMGetOperand(pointer, 0), first, second, "base");
  } else if (opcode == LLVMPHI) {
    base = LLVMBuildPhi(build_before(pointer), pointer_type(), "base");
    map_set(known, pointer, (uintptr_t)base);
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
      LLVMValueRef incoming = base_of(LLVMGetIncomingValue(pointer, i), known);
      LLVMBasicBlockRef block = LLVMGetIncomingBlock(pointer, i);
      LLVMAddIncoming(base, &incoming, &block, 1);
    }
  }
  map_set(known, pointer, (uintptr_t)base);
  return base;
}

static bool is_variable(LLVMValueRef origin) {
  return LLVMIsAGlobalVariable(origin);
}

static void check_access(LLVMValueRef instruction, Access access, Map *bases) {
  LLVMValueRef function = function_of(instruction);
  if (LLVMTypeOf(access.address) != pointer_type()) {
    access.address =
        LLVMBuildAddrSpaceCast(build_before(instruction), access.address, pointer_type(), "");
  }
  LLVMValueRef base = base_of(access.address, bases);
  uint64_t private_bytes =
      is_stack_object(base) ? size_of(function, LLVMGetAllocatedType(base)) : 0;
  // The compiler's own temporaries are like this, and a check would keep them out of registers.
  if (base == access.address && LLVMIsAConstantInt(access.size) &&
      LLVMConstIntGetZExtValue(access.size) <= private_bytes) {
    return;
  }
  access.flags |= all_origins_are(access.address, is_variable) ? CPU_BASE_IS_OBJECT : 0;
  LLVMValueRef check =
      declare_function(LLVMGetGlobalParent(function), CHECK_FUNCTION, function_type("v", "pppl"));
  LLVMBuilderRef builder = build_before(instruction);
  LLVMValueRef arguments[] = {create_site(instruction, access, private_bytes), base, access.address,
                              LLVMBuildZExt(builder, access.size, integer_type(64), "")};
  build_call(builder, check, arguments);
}

// Clang assigns to a bit-field by a load, an `and`, an `or` and a store.
static bool only_keeps_bits(LLVMValueRef load) {
  LLVMValueRef cleared = only_user(load);
  return cleared && starts_with(name_of(cleared), "bf.clear") &&
         starts_with(name_of(load), "bf.load") && only_user(cleared) &&
         starts_with(name_of(only_user(cleared)), "bf.set");
}

// SROA cuts the copy of a struct into pieces, and names them so. One that is only passed on may be
// padding, if it is not a float.
static bool may_load_padding(LLVMValueRef load) {
  FOR_EACH_USE (use, load) {
    if (!LLVMIsAStoreInst(LLVMGetUser(use)) && !LLVMIsAPHINode(LLVMGetUser(use))) {
      return false;
    }
  }
  return strstr(name_of(load), ".sroa.") &&
         LLVMGetTypeKind(LLVMTypeOf(load)) == LLVMIntegerTypeKind;
}

static bool may_copy_padding(LLVMValueRef copy) {
  LLVMValueRef size = LLVMGetOperand(copy, 2);
  return strstr(name_of(LLVMGetOperand(copy, 1)), ".sroa_idx") && LLVMIsAConstantInt(size) &&
         LLVMConstIntGetZExtValue(size) < MAX_PADDING_BYTES;
}

// A loop around atomicCAS starts from a plain load, which the loop corrects if it is stale.
static bool is_first_guess(LLVMValueRef value, Map *seen) {
  FOR_EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    bool passes_on = LLVMIsAPHINode(user) || LLVMIsABitCastInst(user) || LLVMIsASelectInst(user);
    if ((LLVMIsAAtomicCmpXchgInst(user) && LLVMGetOperand(user, 1) == value) ||
        (passes_on && map_add(seen, user) && is_first_guess(user, seen))) {
      return true;
    }
  }
  return false;
}

static uint32_t flags_of(LLVMValueRef instruction) {
  uint32_t flags =
      llvm_is_atomic(instruction) || llvm_is_volatile(instruction) ? CPU_SYNCHRONIZES : 0;
  if (LLVMIsALoadInst(instruction)) {
    return flags | CPU_READS |
           (only_keeps_bits(instruction) || may_load_padding(instruction) ? CPU_KEEPS_BITS : 0) |
           (is_first_guess(instruction, &(Map){0}) ? CPU_SYNCHRONIZES : 0);
  }
  bool only_writes = LLVMIsAStoreInst(instruction) ||
                     (LLVMIsAAtomicRMWInst(instruction) && !LLVMGetFirstUse(instruction) &&
                      LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg);
  return flags | CPU_WRITES | (only_writes ? 0 : CPU_READS);
}

static void check_copy(LLVMValueRef call, Map *bases) {
  uint32_t flags = llvm_is_volatile(call) ? CPU_SYNCHRONIZES : 0;
  LLVMValueRef size = LLVMGetOperand(call, 2);
  if (!LLVMIsAMemSetInst(call)) {
    uint32_t reading = CPU_READS | CPU_COPIES | (may_copy_padding(call) ? CPU_KEEPS_BITS : 0);
    check_access(
        call,
        (Access){LLVMGetOperand(call, 1), size, flags | reading, parameter_alignment(call, 1)},
        bases);
  }
  check_access(
      call,
      (Access){LLVMGetOperand(call, 0), size, flags | CPU_WRITES, parameter_alignment(call, 0)},
      bases);
}

// An alignment of 0 stands for the size.
static Access access_of_builtin(LLVMValueRef call, const Builtin *builtin) {
  if (!starts_with(builtin->name, "hinted_")) {
    return (Access){LLVMGetOperand(call, 0), constant_i64(sizeof(uint32_t)),
                    CPU_READS | CPU_WRITES | CPU_SYNCHRONIZES, 0};
  }
  return (Access){LLVMGetOperand(call, 1), LLVMGetOperand(call, 2),
                  equal(builtin->name, "hinted_load") ? CPU_READS : CPU_WRITES, 0};
}

static void check_reach(LLVMValueRef instruction, uint32_t flags) {
  LLVMValueRef check = declare_function(LLVMGetGlobalParent(function_of(instruction)),
                                        "gpucc_cpu_check_reach", function_type("v", "p"));
  LLVMValueRef site = create_site(instruction, (Access){.flags = flags}, 0);
  build_call(build_before(instruction), check, &site);
}

static void check_builtin(LLVMValueRef call, const Builtin *builtin, Map *bases) {
  if (builtin->effect == EFFECT_ACCESS) {
    check_access(call, access_of_builtin(call, builtin), bases);
  } else if (builtin->effect == EFFECT_FENCE) {
    check_reach(call, CPU_FENCE);
  } else if (builtin->effect == EFFECT_BARRIER && starts_with(builtin->name, "block_")) {
    check_reach(call, CPU_BLOCK_BARRIER);
  }
}

// A call copies a struct argument from wherever it is.
static void check_struct_arguments(LLVMValueRef call, Map *bases) {
  LLVMValueRef callee = direct_callee(call);
  for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
    if (by_value_type(callee, i)) {
      LLVMValueRef size = constant_i64(size_of(callee, by_value_type(callee, i)));
      check_access(call, (Access){LLVMGetOperand(call, i), size, CPU_READS | CPU_COPIES, 1}, bases);
    }
  }
}

static void check_instruction(LLVMValueRef instruction, Map *bases) {
  if (llvm_is_atomic(instruction) && !llvm_is_relaxed(instruction)) {
    check_reach(instruction, CPU_FENCE);
  }
  if (accessed_address(instruction)) {
    LLVMValueRef size = constant_i64(llvm_accessed_bytes(instruction));
    check_access(instruction,
                 (Access){accessed_address(instruction), size, flags_of(instruction),
                          LLVMGetAlignment(instruction)},
                 bases);
  } else if (LLVMIsAMemIntrinsic(instruction)) {
    check_copy(instruction, bases);
  } else if (builtin_of_call(instruction)) {
    check_builtin(instruction, builtin_of_call(instruction), bases);
  } else if (direct_callee(instruction)) {
    check_struct_arguments(instruction, bases);
  }
}

void cpu_insert_checks(Unit *unit) {
  // Parts of a struct that the program copies and never uses are not read at all.
  run_llvm_pipeline(unit, "function(sroa<preserve-cfg>,unreachableblockelim,dce)");
  FOR_EACH_FUNCTION (function, unit->module) {
    Map bases = {0};
    FOR_EACH_INSTRUCTION (instruction, function) {
      check_instruction(instruction, &bases);
    }
  }
}
