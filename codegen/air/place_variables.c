// The variables that a module holds itself: tables, and shared memory. Each becomes an array of
// integers.
#include "codegen/air/passes.h"
#include "codegen/machine.h"
#include "fatbin/air_image.h"
#include "ir/bridge.h"
#include "ir/pointers.h"
#include "ir/spaces.h"

#include <string.h>

// Each kernel's module has a copy of a table.
enum { MAX_TABLE_BYTES = 16 * 1024, WORD_BYTES = sizeof(uint32_t) };

// Whole words also give a narrow atomic the word around it.
static uint64_t words_in(Value variable) {
  uint64_t bytes = size_of(variable, LLVMGlobalGetValueType(variable));
  return bytes > 0 ? align_up(bytes, WORD_BYTES) / WORD_BYTES : 1;
}

static void give_words(Value variable, Value words) {
  uint64_t alignment = LLVMGetAlignment(variable) > 0
                           ? LLVMGetAlignment(variable)
                           : alignment_of(variable, LLVMGlobalGetValueType(variable));
  LLVMSetAlignment(variable, (unsigned)align_up(alignment, WORD_BYTES));
  LLVMSetLinkage(variable, LLVMInternalLinkage);
  llvm_replace_initializer(variable, words);
}

// Another kernel could do nothing with the address of a module's own table.
static bool is_table(Value variable) {
  return !is_shared_variable(variable) && LLVMIsGlobalConstant(variable) &&
         LLVMGetLinkage(variable) != LLVMExternalLinkage &&
         words_in(variable) * WORD_BYTES <= MAX_TABLE_BYTES && is_only_read(variable);
}

void air_place_tables(Unit *unit) {
  FOR_EACH_GLOBAL (variable, unit->module) {
    const char *bytes = is_table(variable) ? initial_bytes_of(variable) : NULL;
    if (bytes) {
      size_t size = words_in(variable) * WORD_BYTES;
      char *padded = NEW(char, size);
      memcpy(padded, bytes, size_of(variable, LLVMGlobalGetValueType(variable)));
      give_words(variable, LLVMConstDataArray(integer_type(32), padded, size));
      llvm_move_global(variable, AIR_SPACE_CONSTANT);
    }
  }
}

static bool needs_parameters(Value function) {
  return has_instruction(function, air_is_input) || reach_of(function).shared_variables.count > 0;
}

static uint64_t padding_for(Value dynamic) {
  return align_up(LLVMGetAlignment(dynamic), AIR_SHARED_ALIGNMENT) - AIR_SHARED_ALIGNMENT;
}

static void bind_dynamic_shared(Value kernel, Value variable) {
  llvm_expand_constant_users(variable);
  build_before(after_stack_objects(kernel));
  Value start = air_input_pointer(INPUT_DYNAMIC_SHARED, SPACE_SHARED);
  if (padding_for(variable) > 0) {
    Value address = emit_cast(LLVMPtrToInt, start, integer_type(WORD_BITS));
    start =
        build_byte_offset(the_builder(), start, emit_padding(address, LLVMGetAlignment(variable)));
  }
  replace_uses_in(kernel, variable, start);
}

static void place_shared_of(Entry *entry) {
  Reach reach = reach_of(entry->function);
  FOR_EACH (variable, reach.shared_variables) {
    if (LLVMIsDeclaration(*variable)) {
      entry->scratch_bytes = padding_for(*variable);
      bind_dynamic_shared(entry->function, *variable);
    }
  }
  reach = reach_of(entry->function);
  entry->shared_bytes =
      align_up(lay_out_shared(&reach, NULL), AIR_SHARED_ALIGNMENT) + entry->scratch_bytes;
}

void air_place_shared(Build *build) {
  inline_into_kernels(&build->unit, needs_parameters);
  FOR_EACH_GLOBAL (variable, build->unit.module) {
    if (is_shared_variable(variable) && !LLVMIsDeclaration(variable)) {
      give_words(variable, LLVMGetUndef(LLVMArrayType2(integer_type(32), words_in(variable))));
    }
  }
  refuse_large_shared_memory(build);
  FOR_EACH (entry, build->entries) {
    place_shared_of(entry);
  }
}
