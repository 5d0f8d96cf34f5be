// Tells a debugger where variables are.
#include "ir/debug_variables.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <climits>

using namespace llvm;

namespace {

DIGlobalVariableExpression *description_of(const GlobalVariable &global) {
  return cast_or_null<DIGlobalVariableExpression>(global.getMetadata(LLVMContext::MD_dbg));
}

// Null unless the function's variables are described.
DISubprogram *scope_for_variables(const Instruction &instruction) {
  DISubprogram *scope = instruction.getFunction()->getSubprogram();
  return scope && scope->getUnit()->getEmissionKind() == DICompileUnit::FullDebug ? scope : nullptr;
}

void describe(Instruction &before, Value *base, uint64_t offset, StringRef name, DIType *type) {
  DISubprogram *scope = scope_for_variables(before);
  DIBuilder builder(*before.getModule(), /*AllowUnresolved=*/false, scope->getUnit());
  builder.insertDeclare(
      base, builder.createAutoVariable(scope, name, scope->getFile(), scope->getLine(), type),
      builder.createExpression({dwarf::DW_OP_plus_uconst, offset}),
      DILocation::get(scope->getContext(), scope->getLine(), 0, scope), before.getIterator());
}

DIType *index_type(Module &module) {
  constexpr uint64_t BITS = 32;
  DIBuilder builder(module);
  DIType *axis = builder.createBasicType("unsigned int", BITS, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *> members;
  for (StringRef name : {"x", "y", "z"}) {
    members.push_back(builder.createMemberType(nullptr, name, nullptr, 0, BITS, 0,
                                               members.size() * BITS, DINode::FlagZero, axis));
  }
  return builder.createStructType(nullptr, "uint3", nullptr, 0, members.size() * BITS, 0,
                                  DINode::FlagZero, nullptr, builder.getOrCreateArray(members));
}

using Records = SmallVector<DbgVariableRecord *>;

Records records_of(Function &function) {
  Records records;
  for (Instruction &instruction : instructions(function)) {
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
      records.push_back(&record);
    }
  }
  return records;
}

AllocaInst *add_slot(Function &function, Type *type) {
  return new AllocaInst(type, 0, "", function.getEntryBlock().begin());
}

// Whether it says that the variable, or some bytes of it, have a value as it stands.
bool is_plain_value(const DbgVariableRecord *record) {
  return record->isDbgValue() && !record->hasArgList() && !record->getExpression()->isComplex() &&
         record->getVariable()->getSizeInBits().value_or(0) > 0 &&
         (record->isKillLocation() ||
          record->getModule()->getDataLayout().getTypeStoreSizeInBits(
              record->getValue()->getType()) <= record->getFragmentSizeInBits().value_or(0));
}

// The stores are volatile so that the slot stays.
void move_to_stack(Function &function, const Records &records, const DominatorTree &dominators) {
  DILocalVariable *variable = records.front()->getVariable();
  AllocaInst *slot = add_slot(
      function, ArrayType::get(Type::getInt8Ty(function.getContext()),
                               divideCeil(variable->getSizeInBits().value_or(0), CHAR_BIT)));
  slot->setAlignment(Align(sizeof(uint64_t)));
  DIBuilder describer(*function.getParent());
  describer.insertDeclare(slot, variable, describer.createExpression(),
                          records.front()->getDebugLoc(),
                          records.front()->getMarker()->MarkedInstr->getIterator());
  for (DbgVariableRecord *record : records) {
    Instruction *place = record->getMarker()->MarkedInstr;
    if (!record->isKillLocation() && dominators.dominates(record->getValue(), place)) {
      IRBuilder<> builder(place);
      builder.SetCurrentDebugLocation({});
      uint64_t offset = record->getFragmentOrEntireVariable().OffsetInBits / CHAR_BIT;
      builder.CreateAlignedStore(record->getValue(),
                                 builder.CreatePtrAdd(slot, builder.getInt64(offset)), Align(1),
                                 /*isVolatile=*/true);
    }
    record->eraseFromParent();
  }
}

} // namespace

void llvm_copy_description(LLVMValueRef from, LLVMValueRef to) {
  if (DIGlobalVariableExpression *description = description_of(*unwrap<GlobalVariable>(from))) {
    unwrap<GlobalVariable>(to)->addDebugInfo(description);
  }
}

void llvm_describe_as_local(LLVMValueRef before, LLVMValueRef base, uint64_t offset,
                            LLVMValueRef global) {
  const DIGlobalVariableExpression *description = description_of(*unwrap<GlobalVariable>(global));
  if (description && scope_for_variables(*unwrap<Instruction>(before))) {
    const DIGlobalVariable *variable = description->getVariable();
    describe(*unwrap<Instruction>(before), unwrap(base), offset, variable->getName(),
             variable->getType());
  }
}

void llvm_describe_index(LLVMValueRef before, LLVMValueRef base, uint64_t offset,
                         const char *name) {
  auto &place = *unwrap<Instruction>(before);
  if (scope_for_variables(place)) {
    describe(place, unwrap(base), offset, name, index_type(*place.getModule()));
  }
}

void llvm_forget_globals(LLVMModuleRef module, unsigned space) {
  SmallPtrSet<const Metadata *, 4> forgotten;
  for (GlobalVariable &global : unwrap(module)->globals()) {
    if (global.getAddressSpace() == space) {
      forgotten.insert(description_of(global));
      global.eraseMetadata(LLVMContext::MD_dbg);
    }
  }
  for (DICompileUnit *unit : unwrap(module)->debug_compile_units()) {
    SmallVector<Metadata *> kept;
    copy_if(unit->getGlobalVariables(), std::back_inserter(kept),
            [&](const Metadata *description) { return !forgotten.contains(description); });
    unit->replaceGlobalVariables(MDTuple::get(unit->getContext(), kept));
  }
}

void llvm_move_variables_to_stack(LLVMValueRef function) {
  MapVector<std::pair<const DILocalVariable *, const DILocation *>, Records> variables;
  for (DbgVariableRecord *record : records_of(*unwrap<Function>(function))) {
    variables[{record->getVariable(), record->getDebugLoc().getInlinedAt()}].push_back(record);
  }
  if (variables.empty()) {
    return;
  }
  DominatorTree dominators(*unwrap<Function>(function));
  for (const Records &records : make_second_range(variables)) {
    if (all_of(records, is_plain_value)) {
      move_to_stack(*unwrap<Function>(function), records, dominators);
    }
  }
}

void llvm_keep_addresses_on_stack(LLVMValueRef function) {
  Function &owner = *unwrap<Function>(function);
  BasicBlock &entry = owner.getEntryBlock();
  for (DbgVariableRecord *record : records_of(owner)) {
    Value *address = record->isDbgDeclare() ? record->getAddress() : nullptr;
    const auto *computed = dyn_cast_or_null<Instruction>(address);
    if (isa_and_present<Argument>(address) ||
        (computed && !isa<AllocaInst>(computed) && computed->getParent() == &entry)) {
      AllocaInst *slot = add_slot(owner, address->getType());
      IRBuilder<>(entry.getTerminator()).CreateStore(address, slot, /*isVolatile=*/true);
      record->replaceVariableLocationOp(address, slot);
      record->setExpression(
          DIExpression::prepend(record->getExpression(), DIExpression::DerefBefore));
    }
  }
}
