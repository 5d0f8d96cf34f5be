// Spaces flow forward from the objects that pointers start at, also into functions and out of them,
// until nothing changes. A pointer that comes from an integer, as all do that were in memory, may
// be global, or in any space from which the same kernel has let an address escape to an integer.
#include "codegen/air/infer_spaces.h"

#include "codegen/air/device/air.h"
#include "ir/bridge.h"

enum {
  FROM_HOST = 1 << SPACE_GLOBAL | MAY_BE_NULL,
  // A number of up to so many bits is an offset, or the alignment of an address.
  MAX_OFFSET_BITS = 48,
  MAX_ALIGNMENT_BITS = 16,
};

typedef struct {
  Map spaces;
  Map escaped; // for each function, in any kernel that reaches it
  bool has_changed;
} Inference;

// libclc has its tables in the portable constant space, and they may have moved to either of two.
bool is_generic_type(LLVMTypeRef type) {
  return type == pointer_type() || type == pointer_type_in(SPACE_CONSTANT);
}

Spaces spaces_of(const Map *inferred, Value pointer) {
  if (!is_generic(pointer)) {
    return 1U << LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
  }
  return LLVMIsAConstant(pointer) ? MAY_BE_NULL : (Spaces)map_get(inferred, pointer);
}

static void include(Inference *inference, Map *map, Value key, Spaces spaces) {
  Spaces known = (Spaces)map_get(map, key);
  inference->has_changed |= (known | spaces) != known;
  map_set(map, key, known | spaces);
}

// ---- Addresses as integers ----

// Whether an operand changes only the low bits of the other.
static bool is_small_change(Value instruction, unsigned index) {
  Value change = LLVMGetOperand(instruction, index);
  bool keeps_tag = LLVMGetInstructionOpcode(instruction) != LLVMAnd ||
                   (LLVMIsAConstantInt(change) && LLVMConstIntGetSExtValue(change) < 0);
  return keeps_tag && llvm_significant_bits(change, instruction, true) <= MAX_OFFSET_BITS;
}

// The address that a number is made from by moving it a little, as in aligning it; or null.
static Value moved_address(Value number) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(number);
  if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMOr && opcode != LLVMAnd) {
    return NULL;
  }
  if (is_small_change(number, 1)) {
    return LLVMGetOperand(number, 0);
  }
  return opcode != LLVMSub && is_small_change(number, 0) ? LLVMGetOperand(number, 1) : NULL;
}

static Value unmoved(Value address) {
  for (Value earlier = address; earlier; earlier = moved_address(address)) {
    address = earlier;
  }
  return address;
}

// None if the number is not plainly an address.
static Spaces spaces_of_number(const Inference *inference, Value number) {
  Value address = unmoved(number);
  return LLVMIsAPtrToIntInst(address) ? spaces_of(&inference->spaces, LLVMGetOperand(address, 0))
                                      : 0;
}

// Whether the result of an instruction that takes an address has lost the tag.
static bool drops_tag(const Inference *inference, Value user) {
  switch (LLVMGetInstructionOpcode(user)) {
  case LLVMICmp:
    return true;
  case LLVMAnd:
    return llvm_significant_bits(user, user, false) <= MAX_ALIGNMENT_BITS;
  case LLVMSub: {
    Spaces spaces = spaces_of_number(inference, LLVMGetOperand(user, 0));
    return is_one(spaces) && spaces == spaces_of_number(inference, LLVMGetOperand(user, 1));
  }
  default:
    return false;
  }
}

// Whether a pointer could be made from an address where unmoved() cannot lead back to it.
static bool escapes(const Inference *inference, Value address) {
  FOR_EACH_USE (use, address) {
    Value user = LLVMGetUser(use);
    if (!LLVMIsAIntToPtrInst(user) && !drops_tag(inference, user) &&
        (moved_address(user) != address || escapes(inference, user))) {
      return true;
    }
  }
  return false;
}

static Spaces spaces_of_address(const Inference *inference, Value cast) {
  Value address = unmoved(LLVMGetOperand(cast, 0));
  if (LLVMIsAPtrToIntInst(address)) {
    return spaces_of(&inference->spaces, LLVMGetOperand(address, 0));
  }
  Spaces source = LLVMIsALoadInst(address)
                      ? spaces_of(&inference->spaces, LLVMGetOperand(address, 0))
                      : FROM_HOST;
  bool is_argument = (source & ~(1U << AIR_SPACE_CONSTANT)) == 0;
  return FROM_HOST | (is_argument ? 0 : (Spaces)map_get(&inference->escaped, function_of(cast)));
}

// ---- The flow ----

static Spaces spaces_of_result(const Inference *inference, Value instruction) {
  if (LLVMIsAAllocaInst(instruction)) {
    return 1U << SPACE_PRIVATE;
  }
  if (LLVMIsAIntToPtrInst(instruction)) {
    return spaces_of_address(inference, instruction);
  }
  if (LLVMIsACallInst(instruction)) {
    return (Spaces)map_get(&inference->spaces, direct_callee(instruction));
  }
  Spaces spaces = 0;
  for (unsigned i = 0; i < operand_count(instruction); i++) {
    Value operand = LLVMGetOperand(instruction, i);
    spaces |= is_pointer(operand) ? spaces_of(&inference->spaces, operand) : 0;
  }
  return spaces;
}

static void flow(Inference *inference, Value from, Value to) {
  if (is_generic(from)) {
    include(inference, &inference->spaces, to, spaces_of(&inference->spaces, from));
  }
}

static Spaces visit(Inference *inference, Value function) {
  Spaces escaped = 0;
  FOR_EACH_INSTRUCTION (instruction, function) {
    Value callee = direct_callee(instruction);
    for (unsigned i = 0; callee && i < LLVMCountParams(callee); i++) {
      flow(inference, LLVMGetOperand(instruction, i), LLVMGetParam(callee, i));
    }
    if (is_generic(instruction)) {
      include(inference, &inference->spaces, instruction, spaces_of_result(inference, instruction));
    } else if (LLVMIsAReturnInst(instruction) && operand_count(instruction) > 0) {
      flow(inference, LLVMGetOperand(instruction, 0), function);
    } else if (LLVMIsAPtrToIntInst(instruction) && escapes(inference, instruction)) {
      escaped |= spaces_of(&inference->spaces, LLVMGetOperand(instruction, 0));
    }
  }
  return escaped;
}

// Callers come first, because more flows into functions than out of them.
static void visit_kernel(Inference *inference, const Values *functions) {
  Spaces escaped = 0;
  for (size_t i = functions->count; i-- > 0;) {
    escaped |= visit(inference, functions->items[i]);
  }
  FOR_EACH (function, *functions) {
    include(inference, &inference->escaped, *function, escaped);
  }
}

Map infer_spaces(LLVMModuleRef module) {
  ARRAY(Values) kernels = {0};
  FOR_EACH_FUNCTION (function, module) {
    if (is_kernel(function)) {
      PUSH(kernels, reach_of(function).functions);
    }
  }
  Inference inference = {.has_changed = true};
  while (inference.has_changed) {
    inference.has_changed = false;
    FOR_EACH (functions, kernels) {
      visit_kernel(&inference, functions);
    }
  }
  return inference.spaces;
}
