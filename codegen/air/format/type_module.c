// Makes the typed form of a kernel, by following it to the functions and variables that it reaches.
#include "codegen/air/format/typing.h"

#include <string.h>

// The container gives a name, with its zero byte, a length of 16 bits.
enum { LONGEST_KERNEL_NAME = UINT16_MAX - 1 };

void refuse_for_air(Typing *typing, const char *pattern, ...) {
  if (typing->has_failed) {
    return;
  }
  typing->has_failed = true;
  Text what = {0};
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(&what, pattern, arguments);
  va_end(arguments);
  report_error(location_of(typing->instruction), "Metal cannot take %s", text_string(&what));
}

static const char *copy_of(const char *string) {
  return copy_string(string, strlen(string));
}

static Value *add_symbol(Typing *typing, LLVMValueRef original, Type *type) {
  const TypedModule *module = typing->module;
  size_t symbol_count = module->variables.count + module->functions.count;
  Value *address = NEW(Value, 1);
  *address = (Value){.kind = VALUE_SYMBOL,
                     .type = type,
                     .name = *name_of(original) ? copy_of(name_of(original))
                                                : format("gpucc.unnamed.%zu", symbol_count)};
  map_set_pointer(&typing->symbols, original, address);
  return address;
}

static bool is_allowed_variable(LLVMValueRef original, unsigned space) {
  LLVMValueRef initializer = LLVMGetInitializer(original);
  return initializer && ((space == CONSTANT_SPACE && LLVMIsGlobalConstant(original)) ||
                         (space == THREADGROUP_SPACE && LLVMIsUndef(initializer)));
}

Value *typed_variable(Typing *typing, LLVMValueRef original) {
  Value *address = map_get_pointer(&typing->symbols, original);
  if (address) {
    return address;
  }
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(original));
  if (!is_allowed_variable(original, space)) {
    refuse_for_air(typing, "the variable '%s'", name_of(original));
    return typed_value(typing, original);
  }
  Value *initializer = typed_value(typing, LLVMGetInitializer(original));
  address = add_symbol(typing, original, typed_pointer(typing, initializer->type, space));
  PUSH(typing->module->variables, (Variable){.address = address,
                                             .initializer = initializer,
                                             .is_constant = space == CONSTANT_SPACE,
                                             .alignment = LLVMGetAlignment(original)});
  return address;
}

static bool touches_no_memory(LLVMValueRef function) {
  const char *name = "memory";
  LLVMAttributeRef effects = LLVMGetEnumAttributeAtIndex(
      function, LLVMAttributeFunctionIndex, LLVMGetEnumAttributeKindForName(name, strlen(name)));
  return effects && LLVMGetEnumAttributeValue(effects) == 0;
}

static AttributeSet read_attributes(LLVMValueRef function) {
  AttributeSet set = {.group_size = ""};
  for (unsigned i = 0; i < FUNCTION_ATTRIBUTE_COUNT; i++) {
    const char *name = air_function_attributes[i].name;
    if (equal(name, "readnone") ? touches_no_memory(function) : has_attribute(function, name)) {
      set.mask |= 1U << i;
    }
  }
  LLVMAttributeRef group_size = LLVMGetStringAttributeAtIndex(
      function, LLVMAttributeFunctionIndex, GROUP_SIZE_ATTRIBUTE, strlen(GROUP_SIZE_ATTRIBUTE));
  if (group_size) {
    unsigned length = 0;
    const char *digits = LLVMGetStringAttributeValue(group_size, &length);
    set.group_size = copy_string(digits, length);
  }
  return set;
}

static unsigned number_attributes(TypedModule *module, AttributeSet set) {
  if (set.mask == 0 && !*set.group_size) {
    return 0;
  }
  for (size_t i = 0; i < module->attribute_sets.count; i++) {
    const AttributeSet *known = &module->attribute_sets.items[i];
    if (known->mask == set.mask && equal(known->group_size, set.group_size)) {
      return i + 1;
    }
  }
  PUSH(module->attribute_sets, set);
  return module->attribute_sets.count;
}

Value *typed_function(Typing *typing, LLVMValueRef original) {
  Value *address = map_get_pointer(&typing->symbols, original);
  if (address) {
    return address;
  }
  if (LLVMIsDeclaration(original) && !starts_with(name_of(original), "air.")) {
    refuse_for_air(typing, "a call of '%s'", name_of(original));
  }
  Type *type = typed_pointer(typing, typed_signature(typing, original), PRIVATE_SPACE);
  Function *function = NEW(Function, 1);
  *function =
      (Function){.address = add_symbol(typing, original, type),
                 .is_internal = original != typing->kernel && !LLVMIsDeclaration(original),
                 .attributes = number_attributes(typing->module, read_attributes(original))};
  PUSH(typing->module->functions, function);
  PUSH(typing->functions, original);
  return function->address;
}

static void number_locals(const Function *function, unsigned next) {
  FOR_EACH (parameter, function->parameters) {
    (*parameter)->number = next++;
  }
  for (unsigned i = 0; i < function->block_count; i++) {
    FOR_EACH (instruction, function->blocks[i].instructions) {
      if (instruction->result) {
        instruction->result->number = next++;
      }
    }
  }
}

static void number_values(TypedModule *module) {
  unsigned next = 0;
  FOR_EACH (variable, module->variables) {
    variable->address->number = next++;
  }
  FOR_EACH (function, module->functions) {
    (*function)->address->number = next++;
  }
  FOR_EACH (constant, module->constants) {
    (*constant)->number = next++;
  }
  module->first_local = next;
  FOR_EACH (function, module->functions) {
    number_locals(*function, next);
  }
}

TypedModule *air_type_module(LLVMValueRef kernel) {
  LLVMModuleRef original = LLVMGetGlobalParent(kernel);
  TypedModule *module = NEW(TypedModule, 1);
  module->triple = copy_of(LLVMGetTarget(original));
  module->data_layout = copy_of(LLVMGetDataLayoutStr(original));
  Typing typing = {.module = module, .kernel = kernel, .instruction = first_instruction(kernel)};
  module->name = typed_function(&typing, kernel)->name;
  if (strlen(module->name) > LONGEST_KERNEL_NAME) {
    refuse_for_air(&typing, "a kernel name of more than %d bytes", LONGEST_KERNEL_NAME);
  }
  type_named_metadata(&typing);
  for (size_t i = 0; i < typing.functions.count && !typing.has_failed; i++) {
    if (!LLVMIsDeclaration(typing.functions.items[i])) {
      type_body(&typing, typing.functions.items[i], module->functions.items[i]);
    }
  }
  if (typing.has_failed) {
    return NULL;
  }
  number_values(module);
  return module;
}
