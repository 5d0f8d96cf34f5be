// Pointer arguments that lead to different allocations.
#include "ir/bridge.h"
#include "ir/builtins.h"
#include "ir/emit.h"
#include "ir/pointers.h"
#include "ir/polynomial.h"
#include "ir/regions.h"
#include "ir/variants/draft.h"

#include <inttypes.h>

// The runtime looks up each of them at each launch.
enum { MAX_POINTERS = 32 };

static const Parameter *parameter_of(const Draft *draft, Value value, bool is_struct) {
  for (unsigned i = 0; LLVMIsAArgument(value) && i < draft->kernel->parameters.count; i++) {
    if (LLVMGetParam(draft->function, i) == value &&
        (by_value_type(draft->function, i) != NULL) == is_struct) {
      return &draft->kernel->parameters.items[i];
    }
  }
  return NULL;
}

int64_t argument_offset(const Draft *draft, Value value) {
  if (!LLVMIsALoadInst(value)) {
    const Parameter *parameter = parameter_of(draft, value, false);
    return parameter ? (int64_t)parameter->offset : -1;
  }
  Origins origins = origins_of(accessed_address(value));
  const Parameter *whole = origins.count == 1 ? parameter_of(draft, origins.items[0], true) : NULL;
  if (!whole) {
    return -1;
  }
  Algebra algebra = {.function = draft->function};
  Polynomial address = polynomial_of(&algebra, accessed_address(value));
  Polynomial start = polynomial_of(&algebra, origins.items[0]);
  bool is_member = have_same_terms(&address, &start) && address.constant < whole->type->size &&
                   llvm_accessed_bytes(value) <= whole->type->size - address.constant;
  return is_member ? (int64_t)(whole->offset + address.constant) : -1;
}

static const char *name_within(const char *name, const Type *type, uint64_t offset) {
  type = type_underlying(type);
  if (type->kind == TYPE_ARRAY && type->inner->size > 0) {
    return name_within(format("%s[%" PRIu64 "]", name, offset / type->inner->size), type->inner,
                       offset % type->inner->size);
  }
  FOR_EACH (member, type->members) {
    if (type->kind != TYPE_ENUM && offset - member->offset < member->type->size) {
      return name_within(*member->name ? format("%s.%s", name, member->name) : name, member->type,
                         offset - member->offset);
    }
  }
  return name;
}

const char *argument_name(const Signature *kernel, uint64_t offset) {
  FOR_EACH (parameter, kernel->parameters) {
    if (offset - parameter->offset < parameter->type->size) {
      return name_within(parameter->name, parameter->type, offset - parameter->offset);
    }
  }
  return "";
}

// ---- Apart ----

typedef struct {
  int64_t offset;
  bool is_written, is_watched;
} Pointer;

typedef struct {
  const Draft *draft;
  ARRAY(Pointer) pointers;
  Regions regions; // one for each
  Map seen;
  bool has_unknown_writes;
} Survey;

static Pointer *pointer_for(Survey *survey, Value origin) {
  int64_t offset = argument_offset(survey->draft, origin);
  if (offset < 0) {
    return NULL;
  }
  size_t number = 0;
  while (number < survey->pointers.count && survey->pointers.items[number].offset != offset) {
    number++;
  }
  if (number == survey->pointers.count) {
    PUSH(survey->pointers, (Pointer){.offset = offset});
    PUSH(survey->regions, (Region){0});
  }
  if (map_add(&survey->seen, origin)) {
    PUSH(survey->regions.items[number].origins, origin);
  }
  return &survey->pointers.items[number];
}

static void note_access(Survey *survey, Value address, bool is_write, bool is_watch) {
  Origins origins = origins_of(address);
  survey->has_unknown_writes |= is_write && origins.count == 0;
  FOR_EACH (origin, origins) {
    Pointer *pointer = pointer_for(survey, *origin);
    if (pointer) {
      pointer->is_written |= is_write;
      pointer->is_watched |= is_watch;
    } else if (!LLVMIsAAllocaInst(*origin) && !LLVMIsAGlobalVariable(*origin)) {
      survey->has_unknown_writes |= is_write;
    }
  }
}

// After a fence, a thread may also see what the host or another kernel has written.
static bool may_hide_write(Value instruction) {
  const Builtin *builtin = builtin_of_call(instruction);
  if (builtin) {
    return builtin->effect == EFFECT_ACCESS || builtin->effect == EFFECT_FENCE;
  }
  return is_inline_assembly(instruction) ||
         (llvm_is_atomic(instruction) && !llvm_is_relaxed(instruction)) ||
         LLVMIsAFenceInst(instruction);
}

static bool may_write_outside(Value instruction) {
  Value address = written_address(instruction);
  return may_hide_write(instruction) || (address && !all_origins_are(address, is_stack_object));
}

static void note_instruction(Survey *survey, Value instruction) {
  survey->has_unknown_writes |=
      may_hide_write(instruction) ||
      (calls_own_function(instruction) &&
       reaches_instruction(direct_callee(instruction), may_write_outside));
  Values addresses = addresses_used_by(instruction);
  FOR_EACH (address, addresses) {
    note_access(survey, *address, *address == written_address(instruction),
                llvm_is_volatile(instruction) || llvm_is_atomic(instruction));
  }
}

void assume_apart(Draft *draft) {
  Survey survey = {.draft = draft};
  FOR_EACH_INSTRUCTION (instruction, draft->function) {
    note_instruction(&survey, instruction);
  }
  if (survey.pointers.count > MAX_POINTERS) {
    return;
  }
  FOR_EACH (pointer, survey.pointers) {
    survey.regions.items[pointer - survey.pointers.items].is_constant =
        !pointer->is_written && !pointer->is_watched && !survey.has_unknown_writes;
    add_condition(&draft->conditions,
                  pointer->is_written || pointer->is_watched ? FATBIN_WRITES_APART
                                                             : FATBIN_READS_APART,
                  (uint64_t)pointer->offset, 0);
  }
  separate_regions(draft->function, &survey.regions);
}
