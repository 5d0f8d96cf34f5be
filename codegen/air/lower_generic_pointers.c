// AIR has no generic pointers. One that is in a single space gets that space's type. Any other
// becomes an integer: its address in its own space, plus a tag for the space in the high bits. The
// tag of global memory is 0, so the host's addresses and null need no change, and a pointer has
// that form whenever it is in memory. An access through one is a branch to a copy for each space.
#include "codegen/air/infer_spaces.h"
#include "codegen/air/passes.h"
#include "ir/modules.h"
#include "ir/pointers.h"
#include "ir/rewriting.h"
#include "ir/spaces.h"

// The sign bit stays clear.
enum { TAG_SHIFT = 60 };

static LLVMTypeRef tagged_type(void) {
  return integer_type(WORD_BITS);
}

static LLVMTypeRef type_in(unsigned space) {
  return pointer_type_in(space == SPACE_PRIVATE ? 0 : space);
}

static Value tag_for(LLVMTypeRef type) {
  unsigned space = LLVMGetPointerAddressSpace(type);
  return constant_i64((uint64_t)((space == 0 ? SPACE_PRIVATE : space) - SPACE_GLOBAL) << TAG_SHIFT);
}

// The space of a pointer that is never anything but null does not matter.
static Spaces without_null(Spaces spaces) {
  return (spaces & ~MAY_BE_NULL) != 0 ? spaces & ~MAY_BE_NULL : 1U << SPACE_GLOBAL;
}

static unsigned first_of(Spaces spaces) {
  return (unsigned)__builtin_ctz(spaces);
}

// In the other spaces, 0 may be the address of an object.
static LLVMTypeRef type_for(Spaces spaces) {
  bool is_global = without_null(spaces) == 1U << SPACE_GLOBAL;
  return is_global || is_one(spaces) ? type_in(first_of(without_null(spaces))) : tagged_type();
}

// Tags are added and subtracted, so a pointer may go below the start of its space and come back.
static Value convert(Value value, LLVMTypeRef type) {
  if (LLVMTypeOf(value) == type) {
    return value;
  }
  if (type == tagged_type() && !LLVMIsAConstantPointerNull(value)) {
    return emit_binary(LLVMAdd, emit_cast(LLVMPtrToInt, value, type), tag_for(LLVMTypeOf(value)));
  }
  // From one space to another goes only null, or code that never runs.
  return is_pointer(value)
             ? LLVMConstNull(type)
             : emit_cast(LLVMIntToPtr, emit_binary(LLVMSub, value, tag_for(type)), type);
}

static void convert_operand(Value user, unsigned index, LLVMTypeRef type) {
  LLVMSetOperand(user, index, convert(LLVMGetOperand(user, index), type));
}

// ---- Types ----

static bool has_generic_operand(Value instruction) {
  Values operands = inputs_of(instruction);
  FOR_EACH (operand, operands) {
    if (is_generic(*operand)) {
      return true;
    }
  }
  return false;
}

static bool involves_generic(Value instruction) {
  return is_generic(instruction) || has_generic_operand(instruction);
}

static void retype_function(Value old, const Map *inferred) {
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(old));
  result = is_generic_type(result) ? type_for((Spaces)map_get(inferred, old)) : result;
  unsigned count = LLVMCountParams(old);
  LLVMTypeRef *types = NEW(LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++) {
    Value parameter = LLVMGetParam(old, i);
    types[i] =
        is_generic(parameter) ? type_for(spaces_of(inferred, parameter)) : LLVMTypeOf(parameter);
  }
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  if (type == LLVMGlobalGetValueType(old)) {
    return;
  }
  Value function = llvm_move_to_new_function(old, type);
  // What LLVM knows of its accesses through pointers does not hold for integers.
  remove_attribute(function, "memory");
  for (unsigned i = 0; i < count; i++) {
    llvm_set_type(LLVMGetParam(old, i), types[i]);
    LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
  }
  LLVMReplaceAllUsesWith(old, function);
  LLVMDeleteFunction(old);
}

// ---- Instructions, each of which has its new type already ----

static Value emit_space(Value tagged) {
  Value tag = emit_resize(emit_with_constant(LLVMLShr, tagged, TAG_SHIFT), integer_type(32), false);
  return emit_with_constant(LLVMAdd, tag, SPACE_GLOBAL);
}

static void specialise(Value access, unsigned space) {
  build_before(access);
  convert_operand(access, LLVMIsAStoreInst(access) ? 1 : 0, type_in(space));
}

// Global memory is the last case, so it also takes an address that is in no space.
static void lower_access(Value access, Spaces spaces) {
  spaces = without_null(LLVMIsAStoreInst(access) ? spaces & ~(1U << AIR_SPACE_CONSTANT) : spaces);
  Value actual = is_one(spaces) ? NULL : emit_space(accessed_address(access));
  while (!is_one(spaces)) {
    unsigned space = first_of(spaces & ~(1U << SPACE_GLOBAL));
    specialise(split_on_space(access, actual, space), space);
    spaces &= ~(1U << space);
  }
  specialise(access, first_of(spaces));
}

static Value lower_call(Value call, Spaces of_first) {
  Value callee = LLVMGetCalledValue(call);
  Values arguments = inputs_of(call);
  if (equal(name_of(callee), SPACE_FUNCTION)) {
    Spaces spaces = without_null(of_first);
    return is_one(spaces) ? constant_i32(first_of(spaces)) : emit_space(arguments.items[0]);
  }
  for (unsigned i = 0; i < arguments.count; i++) {
    arguments.items[i] = convert(arguments.items[i], LLVMTypeOf(LLVMGetParam(callee, i)));
  }
  return build_call(the_builder(), callee, arguments.items);
}

// A block that leads to a phi twice must give it the same value both times.
static void lower_phi(Value phi) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    build_before(LLVMGetBasicBlockTerminator(from));
    Value old = LLVMGetOperand(phi, i);
    Value converted = convert(old, LLVMTypeOf(phi));
    for (unsigned k = i; converted != old && k < LLVMCountIncoming(phi); k++) {
      if (LLVMGetIncomingBlock(phi, k) == from) {
        LLVMSetOperand(phi, k, converted);
      }
    }
  }
}

// Null has the type of the stack's pointers, so it looks as if it were in their space.
static void lower_comparison(Value comparison) {
  Value left = LLVMGetOperand(comparison, 0);
  Value right = LLVMGetOperand(comparison, 1);
  if (LLVMTypeOf(left) != LLVMTypeOf(right) || LLVMIsAConstant(left) || LLVMIsAConstant(right)) {
    convert_operand(comparison, 0, tagged_type());
    convert_operand(comparison, 1, tagged_type());
  }
}

// Gives what replaces the instruction, or null if it has been changed in place.
static Value lower_instruction(Value instruction, Spaces of_pointer) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAlloca:
    return NULL;
  case LLVMAddrSpaceCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
    return convert(LLVMGetOperand(instruction, 0), type);
  case LLVMGetElementPtr:
    convert_operand(instruction, 0, type);
    return is_pointer(instruction) ? NULL
                                   : emit_binary(LLVMAdd, LLVMGetOperand(instruction, 0),
                                                 LLVMGetOperand(instruction, 1));
  case LLVMSelect:
    convert_operand(instruction, 1, type);
    convert_operand(instruction, 2, type);
    return NULL;
  case LLVMPHI:
    lower_phi(instruction);
    return NULL;
  case LLVMICmp:
    lower_comparison(instruction);
    return NULL;
  case LLVMRet:
    convert_operand(instruction, 0,
                    LLVMGetReturnType(LLVMGlobalGetValueType(function_of(instruction))));
    return NULL;
  case LLVMCall:
    return lower_call(instruction, of_pointer);
  default:
    lower_access(instruction, of_pointer);
    return NULL;
  }
}

// An instruction with a generic pointer, and the spaces of the one that it accesses or asks about.
typedef struct {
  Value instruction;
  Spaces of_pointer;
} Task;

static Task task_for(Value instruction, const Map *inferred) {
  Value pointer = calls_function(instruction, SPACE_FUNCTION) ? LLVMGetOperand(instruction, 0)
                                                              : accessed_address(instruction);
  return (Task){instruction, pointer ? spaces_of(inferred, pointer) : 0};
}

void air_lower_generic_pointers(Unit *unit) {
  Map inferred = infer_spaces(unit->module);
  ARRAY(Task) tasks = {0};
  FOR_EACH_FUNCTION (function, unit->module) {
    Values instructions = find_instructions(function, involves_generic);
    FOR_EACH (instruction, instructions) {
      PUSH(tasks, task_for(*instruction, &inferred));
    }
  }
  FOR_EACH (task, tasks) {
    if (is_generic(task->instruction)) {
      llvm_set_type(task->instruction, type_for(spaces_of(&inferred, task->instruction)));
    }
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function) && !is_kernel(function)) {
      retype_function(function, &inferred);
    }
  }
  FOR_EACH (task, tasks) {
    build_before(task->instruction);
    Value replacement = lower_instruction(task->instruction, task->of_pointer);
    if (replacement) {
      replace_instruction(task->instruction, replacement);
    }
  }
  run_llvm_pipeline(unit, "function(sccp,early-cse,adce)");
}
