// Data layouts with 64-bit pointers agree on every type but integers of more than 64 bits. This
// spells out in bytes each offset and size that depends on one, so the layout can then be replaced.
// Other types stay, because LLVM keeps an array in registers only while it knows the elements.
#include "ir/bridge.h"
#include "ir/emit.h"
#include "ir/passes.h"
#include "support/map.h"

#include <llvm-c/Target.h>

enum { MAX_AGREED_BITS = 64 };

static bool is_aggregate(LLVMTypeRef type) {
  return is_struct(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static bool depends_on_layout(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(type) > MAX_AGREED_BITS;
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return depends_on_layout(LLVMGetElementType(type));
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
      if (depends_on_layout(LLVMStructGetTypeAtIndex(type, i))) {
        return true;
      }
    }
    return false;
  default:
    return false;
  }
}

static bool is_dependent_aggregate(LLVMTypeRef type) {
  return is_aggregate(type) && depends_on_layout(type);
}

static LLVMTypeRef bytes_type(uint64_t count) {
  return LLVMArrayType2(integer_type(8), count);
}

static unsigned part_count(LLVMTypeRef type) {
  return is_struct(type) ? LLVMCountStructElementTypes(type) : (unsigned)LLVMGetArrayLength2(type);
}

static LLVMTypeRef part_type(LLVMTypeRef type, unsigned index) {
  return is_struct(type) ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

static uint64_t part_offset(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned index) {
  return is_struct(type) ? LLVMOffsetOfElement(layout, type, index)
                         : index * LLVMABISizeOfType(layout, LLVMGetElementType(type));
}

// ---- Addresses ----

// The builder folds constants, so for a constant address this makes no instruction.
static LLVMValueRef build_in_bytes(LLVMBuilderRef builder, LLVMTargetDataRef layout,
                                   LLVMValueRef address) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  LLVMValueRef total = constant_i64(0);
  for (unsigned i = 1; i < operand_count(address); i++) {
    LLVMValueRef index = LLVMGetOperand(address, i);
    LLVMValueRef offset = NULL;
    if (i > 1 && is_struct(type)) {
      unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
      offset = constant_i64(part_offset(layout, type, member));
      type = part_type(type, member);
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      offset = LLVMBuildMul(builder, LLVMBuildIntCast2(builder, index, integer_type(64), true, ""),
                            constant_i64(LLVMABISizeOfType(layout, type)), "");
    }
    total = LLVMIsNull(total) ? offset : LLVMBuildAdd(builder, total, offset, "");
  }
  return LLVMBuildGEPWithNoWrapFlags(builder, integer_type(8), LLVMGetOperand(address, 0), &total,
                                     1, "", LLVMGEPGetNoWrapFlags(address));
}

// Each comes after those inside it. Replacing an inner one first would destroy the outer.
static void find_constant_addresses(LLVMValueRef user, Values *found, Map *seen) {
  for (unsigned i = 0; i < operand_count(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (LLVMIsAConstant(operand) && !LLVMIsAGlobalValue(operand) && map_add(seen, operand)) {
      find_constant_addresses(operand, found, seen);
    }
  }
  if (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr &&
      depends_on_layout(LLVMGetGEPSourceElementType(user))) {
    PUSH(*found, user);
  }
}

static void lower_constant_addresses(LLVMModuleRef module) {
  Values found = {0};
  Map seen = {0};
  FOR_EACH_GLOBAL (global, module) {
    find_constant_addresses(global, &found, &seen);
  }
  FOR_EACH_FUNCTION (function, module) {
    FOR_EACH_INSTRUCTION (instruction, function) {
      find_constant_addresses(instruction, &found, &seen);
    }
  }
  LLVMBuilderRef folder = LLVMCreateBuilderInContext(llvm_context());
  while (found.count > 0) {
    LLVMValueRef address = POP(found);
    LLVMReplaceAllUsesWith(address,
                           build_in_bytes(folder, LLVMGetModuleDataLayout(module), address));
  }
  LLVMDisposeBuilder(folder);
}

// ---- Variables ----

// The same bytes, with padding made explicit. Its size is the same in every layout.
static LLVMValueRef pack_constant(LLVMTargetDataRef layout, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  uint64_t size = LLVMABISizeOfType(layout, type);
  if (!depends_on_layout(type)) {
    return value;
  }
  if (LLVMIsNull(value) || LLVMIsUndef(value)) {
    return LLVMIsNull(value) ? LLVMConstNull(bytes_type(size)) : LLVMGetUndef(bytes_type(size));
  }
  Values parts = {0};
  uint64_t end = 0;
  if (is_aggregate(type)) {
    for (unsigned i = 0; i < part_count(type); i++) {
      PUSH(parts, LLVMConstNull(bytes_type(part_offset(layout, type, i) - end)));
      PUSH(parts, pack_constant(layout, LLVMGetAggregateElement(value, i)));
      end = part_offset(layout, type, i) + LLVMABISizeOfType(layout, part_type(type, i));
    }
  } else {
    PUSH(parts, value);
    end = align_up(LLVMStoreSizeOfType(layout, type), sizeof(uint64_t));
  }
  PUSH(parts, LLVMConstNull(bytes_type(size - end)));
  return LLVMConstStructInContext(llvm_context(), parts.items, (unsigned)parts.count, true);
}

static void lower_global(LLVMTargetDataRef layout, LLVMValueRef global) {
  if (!LLVMIsDeclaration(global) && depends_on_layout(LLVMGlobalGetValueType(global))) {
    if (LLVMGetAlignment(global) == 0) {
      LLVMSetAlignment(global, LLVMPreferredAlignmentOfGlobal(layout, global));
    }
    llvm_replace_initializer(global, pack_constant(layout, LLVMGetInitializer(global)));
  }
}

static void lower_stack_object(LLVMTargetDataRef layout, LLVMValueRef object) {
  LLVMTypeRef type = bytes_type(LLVMABISizeOfType(layout, LLVMGetAllocatedType(object)));
  LLVMValueRef bytes =
      LLVMBuildArrayAlloca(build_before(object), type, LLVMGetOperand(object, 0), name_of(object));
  LLVMSetAlignment(bytes, LLVMGetAlignment(object));
  replace_instruction(object, bytes);
}

// Clang states the alignment of each such parameter.
static void lower_by_value(LLVMTargetDataRef layout, LLVMValueRef holder, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    LLVMTypeRef type = by_value_type(holder, i);
    if (type && depends_on_layout(type)) {
      set_parameter_type(holder, i, "byval", bytes_type(LLVMABISizeOfType(layout, type)));
    }
  }
}

// ---- Loads and stores of whole structs ----

typedef struct {
  LLVMTargetDataRef layout;
  LLVMValueRef whole; // the load or store
  LLVMValueRef address;
} Access;

static LLVMValueRef part_address(const Access *access, uint64_t offset) {
  return build_byte_offset(build_before(access->whole), access->address, constant_i64(offset));
}

static LLVMValueRef describe_part(const Access *access, uint64_t offset, LLVMValueRef part) {
  LLVMSetAlignment(part, alignment_after(LLVMGetAlignment(access->whole), offset));
  LLVMSetVolatile(part, LLVMGetVolatile(access->whole));
  return part;
}

static LLVMValueRef load_parts(const Access *access, uint64_t offset, LLVMTypeRef type) {
  LLVMBuilderRef builder = build_before(access->whole);
  if (!is_dependent_aggregate(type)) {
    return describe_part(access, offset,
                         LLVMBuildLoad2(builder, type, part_address(access, offset), ""));
  }
  LLVMValueRef value = LLVMGetPoison(type);
  for (unsigned i = 0; i < part_count(type); i++) {
    LLVMValueRef part =
        load_parts(access, offset + part_offset(access->layout, type, i), part_type(type, i));
    value = LLVMBuildInsertValue(builder, value, part, i, "");
  }
  return value;
}

static void store_parts(const Access *access, uint64_t offset, LLVMValueRef value) {
  LLVMBuilderRef builder = build_before(access->whole);
  LLVMTypeRef type = LLVMTypeOf(value);
  if (!is_dependent_aggregate(type)) {
    describe_part(access, offset, LLVMBuildStore(builder, value, part_address(access, offset)));
    return;
  }
  for (unsigned i = 0; i < part_count(type); i++) {
    store_parts(access, offset + part_offset(access->layout, type, i),
                LLVMBuildExtractValue(builder, value, i, ""));
  }
}

static void lower_instruction(LLVMTargetDataRef layout, LLVMValueRef instruction) {
  if (LLVMIsAGetElementPtrInst(instruction) &&
      depends_on_layout(LLVMGetGEPSourceElementType(instruction))) {
    replace_instruction(instruction,
                        build_in_bytes(build_before(instruction), layout, instruction));
  } else if (LLVMIsAAllocaInst(instruction) &&
             depends_on_layout(LLVMGetAllocatedType(instruction))) {
    lower_stack_object(layout, instruction);
  } else if (LLVMIsACallInst(instruction)) {
    lower_by_value(layout, instruction, LLVMGetNumArgOperands(instruction));
  } else if (LLVMIsALoadInst(instruction) && is_dependent_aggregate(LLVMTypeOf(instruction))) {
    Access access = {layout, instruction, LLVMGetOperand(instruction, 0)};
    replace_instruction(instruction, load_parts(&access, 0, LLVMTypeOf(instruction)));
  } else if (LLVMIsAStoreInst(instruction) &&
             is_dependent_aggregate(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
    Access access = {layout, instruction, LLVMGetOperand(instruction, 1)};
    store_parts(&access, 0, LLVMGetOperand(instruction, 0));
    LLVMInstructionEraseFromParent(instruction);
  }
}

void lower_layout(Unit *unit) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
  lower_constant_addresses(unit->module);
  FOR_EACH_GLOBAL (global, unit->module) {
    lower_global(layout, global);
  }
  FOR_EACH_FUNCTION (function, unit->module) {
    lower_by_value(layout, function, LLVMCountParams(function));
    FOR_EACH_INSTRUCTION (instruction, function) {
      lower_instruction(layout, instruction);
    }
  }
}
