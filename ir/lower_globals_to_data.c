// Variables that the runtime allocates have real addresses, which the host can copy to, and all of
// a file's images can share them. Initial values never meet a code generator.
#include "ir/bridge.h"
#include "ir/modules.h"
#include "ir/passes.h"
#include "ir/rewriting.h"
#include "ir/spaces.h"
#include "support/map.h"

#include <llvm-c/Target.h>

#include <string.h>

// A narrow atomic takes the word around it.
enum { LEAST_ALIGNMENT = 4 };

typedef struct {
  LLVMTargetDataRef layout;
  Values globals;
  Map numbers, offsets;
  FatbinData *data;
  char *bytes;
  ARRAY(uint64_t) pointers;
  ARRAY(FatbinSymbol) symbols;
} Block;

// ---- The block ----

static bool starts_at_zero(LLVMValueRef global) {
  return LLVMIsNull(LLVMGetInitializer(global)) || LLVMIsUndef(LLVMGetInitializer(global));
}

static void place(Block *block, LLVMValueRef global) {
  FatbinData *data = block->data;
  uint64_t alignment =
      align_up(LLVMGetAlignment(global) > 0 ? LLVMGetAlignment(global)
                                            : alignment_of(global, LLVMGlobalGetValueType(global)),
               LEAST_ALIGNMENT);
  uint64_t offset = align_up(data->size, alignment);
  data->size = align_up(offset + size_of(global, LLVMGlobalGetValueType(global)), LEAST_ALIGNMENT);
  data->alignment = alignment > data->alignment ? alignment : data->alignment;
  map_set(&block->numbers, global, block->globals.count);
  PUSH(block->globals, global);
  map_set(&block->offsets, global, offset);
  if (LLVMGetLinkage(global) == LLVMExternalLinkage) {
    PUSH(block->symbols, (FatbinSymbol){format("%s", name_of(global)), offset});
  }
}

static bool belongs_in_block(LLVMValueRef global) {
  return !is_shared_variable(global) && LLVMTypeOf(global) != pointer_type_in(SPACE_TABLE);
}

// Those that start at zero come last, and so take no room in the fat binary.
static void lay_out(Block *block, LLVMModuleRef module) {
  for (int pass = 0; pass < 2; pass++) {
    block->data->initial_size = block->data->size;
    FOR_EACH_GLOBAL (global, module) {
      if (belongs_in_block(global) && starts_at_zero(global) == (pass == 1)) {
        place(block, global);
      }
    }
  }
}

static bool write_constant(Block *block, uint64_t offset, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value) || LLVMIsAConstantVector(value)) {
    bool is_written = true;
    for (unsigned i = 0; i < operand_count(value); i++) {
      LLVMValueRef part = LLVMGetOperand(value, i);
      uint64_t start = LLVMIsAConstantStruct(value)
                           ? LLVMOffsetOfElement(block->layout, type, i)
                           : i * LLVMABISizeOfType(block->layout, LLVMTypeOf(part));
      is_written &= write_constant(block, offset + start, part);
    }
    return is_written;
  }
  int64_t address = 0;
  LLVMValueRef target = llvm_constant_address(block->layout, value, &address);
  if (!target) {
    return llvm_write_constant(block->layout, value, block->bytes + offset);
  }
  if (!map_has(&block->offsets, target) ||
      LLVMABISizeOfType(block->layout, type) != sizeof address) {
    return false;
  }
  address += (int64_t)map_get(&block->offsets, target);
  memcpy(block->bytes + offset, &address, sizeof address);
  PUSH(block->pointers, offset);
  return true;
}

static void write_initial_values(Block *block) {
  FatbinData *data = block->data;
  data->bytes = block->bytes = NEW(char, data->initial_size);
  FOR_EACH (global, block->globals) {
    if (!starts_at_zero(*global) &&
        !write_constant(block, map_get(&block->offsets, *global), LLVMGetInitializer(*global))) {
      report_error(NOWHERE, "the initial value of '%s' is neither a number nor a whole address",
                   source_name_of(*global));
    }
  }
  data->pointers = block->pointers.items;
  data->pointer_count = (uint32_t)block->pointers.count;
  data->symbols = block->symbols.items;
  data->symbol_count = (uint32_t)block->symbols.count;
}

const char *initial_bytes_of(LLVMValueRef variable) {
  Block block = {.layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)),
                 .bytes = NEW(char, size_of(variable, LLVMGlobalGetValueType(variable)))};
  return starts_at_zero(variable) || write_constant(&block, 0, LLVMGetInitializer(variable))
             ? block.bytes
             : NULL;
}

// ---- The code ----

static LLVMValueRef ask_for_address(LLVMValueRef function) {
  LLVMValueRef ask =
      declare_function(LLVMGetGlobalParent(function), DATA_FUNCTION,
                       LLVMFunctionType(pointer_type_in(SPACE_GLOBAL), NULL, 0, false));
  LLVMValueRef first = after_stack_objects(function);
  return direct_callee(first) == ask ? first : build_call(build_before(first), ask, NULL);
}

static LLVMValueRef build_address(LLVMValueRef function, LLVMValueRef global, uint64_t offset) {
  LLVMValueRef start = ask_for_address(function);
  LLVMBuilderRef builder = build_before(LLVMGetNextInstruction(start));
  LLVMValueRef address = build_byte_offset(builder, start, constant_i64(offset));
  return LLVMBuildPointerCast(builder, address, LLVMTypeOf(global), "");
}

static void replace_globals_in(LLVMValueRef function, const Block *block) {
  LLVMValueRef *addresses = NEW(LLVMValueRef, block->globals.count);
  FOR_EACH_INSTRUCTION (instruction, function) {
    for (unsigned i = 0; i < operand_count(instruction); i++) {
      LLVMValueRef global = LLVMGetOperand(instruction, i);
      if (map_has(&block->numbers, global)) {
        LLVMValueRef *address = &addresses[map_get(&block->numbers, global)];
        *address =
            *address ? *address : build_address(function, global, map_get(&block->offsets, global));
        LLVMSetOperand(instruction, i, *address);
      }
    }
  }
}

static void pass_address_to(LLVMValueRef call, LLVMValueRef callee) {
  LLVMValueRef *arguments = NEW(LLVMValueRef, LLVMCountParams(callee));
  arguments[0] = ask_for_address(function_of(call));
  for (unsigned i = 1; i < LLVMCountParams(callee); i++) {
    arguments[i] = LLVMGetOperand(call, i - 1);
  }
  replace_instruction(call, build_call(build_before(call), callee, arguments));
}

static void take_address_from_callers(LLVMValueRef ask) {
  LLVMValueRef old = function_of(ask);
  unsigned count = LLVMCountParams(old);
  LLVMTypeRef *types = NEW(LLVMTypeRef, count + 1);
  types[0] = LLVMTypeOf(ask);
  LLVMGetParamTypes(LLVMGlobalGetValueType(old), types + 1);
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(old));
  LLVMValueRef function =
      llvm_move_to_new_function(old, LLVMFunctionType(result, types, count + 1, false));
  remove_attribute(function, "memory");
  remove_attribute(function, "speculatable");
  replace_instruction(ask, LLVMGetParam(function, 0));
  for (unsigned i = 0; i < count; i++) {
    LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i + 1));
  }
  while (LLVMGetFirstUse(old)) {
    pass_address_to(LLVMGetUser(LLVMGetFirstUse(old)), function);
  }
  LLVMDeleteFunction(old);
}

// Callees come first, so a function has made all its requests when its turn comes.
static void pass_address_down(LLVMModuleRef module) {
  Values order = {0};
  Map seen = {0};
  FOR_EACH_FUNCTION (kernel, module) {
    Reach reach = is_kernel(kernel) ? reach_of(kernel) : (Reach){0};
    FOR_EACH (function, reach.functions) {
      if (*function != kernel && map_add(&seen, *function)) {
        PUSH(order, *function);
      }
    }
  }
  FOR_EACH (function, order) {
    if (calls_function(after_stack_objects(*function), DATA_FUNCTION)) {
      take_address_from_callers(after_stack_objects(*function));
    }
  }
}

FatbinData *lower_globals_to_data(Unit *unit) {
  Block block = {.layout = LLVMGetModuleDataLayout(unit->module), .data = NEW(FatbinData, 1)};
  lay_out(&block, unit->module);
  if (block.globals.count == 0) {
    return NULL;
  }
  write_initial_values(&block);
  lower_by_value_calls(unit);
  FOR_EACH (global, block.globals) {
    LLVMSetInitializer(*global, NULL);
    LLVMSetLinkage(*global, LLVMExternalLinkage);
    llvm_expand_constant_users(*global);
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    replace_globals_in(function, &block);
  }
  pass_address_down(unit->module);
  run_llvm_pipeline(unit, "globaldce");
  return block.data;
}
