// Reads and changes source locations, and the scopes and files that they name.
#include "ir/debug_info.h"

#include "support/text.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace {

// LLVM's own stripNonLineTableDebugInfo forgets that a function's lines can be in several files.
void drop_variables(Module &module) {
  for (GlobalVariable &global : module.globals()) {
    global.eraseMetadata(LLVMContext::MD_dbg);
  }
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      instruction.dropDbgRecords();
    }
  }
}

// The same place, in new copies of the calls that it was inlined through.
DILocation *in_new_calls(const DILocation *location,
                         DenseMap<const DILocation *, DILocation *> &copies) {
  DILocation *call = location->getInlinedAt();
  if (call && !copies.contains(call)) {
    DILocation *copy = MDNode::replaceWithDistinct(in_new_calls(call, copies)->clone());
    copies[call] = copy;
  }
  return DILocation::get(location->getContext(), location->getLine(), location->getColumn(),
                         location->getScope(), copies.lookup(call));
}

} // namespace

const char *llvm_source_function_name(LLVMMetadataRef location) {
  StringRef name = unwrap<DILocation>(location)->getScope()->getSubprogram()->getName();
  return copy_string(name.str().c_str(), name.size());
}

void llvm_add_artificial_debug_scope(LLVMValueRef function, LLVMValueRef original) {
  auto *generated = unwrap<Function>(function);
  const DISubprogram *model = unwrap<Function>(original)->getSubprogram();
  if (!model) {
    return;
  }
  DIBuilder builder(*generated->getParent(), /*AllowUnresolved=*/false, model->getUnit());
  DISubprogram *scope = builder.createFunction(
      model->getFile(), generated->getName(), "", model->getFile(), model->getLine(),
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), model->getLine(),
      DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
  builder.finalizeSubprogram(scope);
  generated->setSubprogram(scope);
  for (BasicBlock &block : *generated) {
    for (Instruction &instruction : block) {
      instruction.setDebugLoc(DILocation::get(scope->getContext(), scope->getLine(), 0, scope));
    }
  }
}

void llvm_keep_only_line_directives(LLVMModuleRef module) {
  drop_variables(*unwrap(module));
  DebugInfoFinder found;
  found.processModule(*unwrap(module));
  if (found.compile_unit_count() == 0) {
    return;
  }
  // A unit's kind cannot change, so the functions move to a new unit.
  const DICompileUnit *old = *found.compile_units().begin();
  unwrap(module)->getOrInsertNamedMetadata("llvm.dbg.cu")->clearOperands();
  DIBuilder builder(*unwrap(module));
  DICompileUnit *unit =
      builder.createCompileUnit(old->getSourceLanguage(), old->getFile(), old->getProducer(),
                                old->isOptimized(), "", 0, "", DICompileUnit::DebugDirectivesOnly);
  for (DISubprogram *function : found.subprograms()) {
    function->replaceUnit(unit);
    function->replaceRetainedNodes({});
    function->replaceType(builder.createSubroutineType(builder.getOrCreateTypeArray({})));
  }
  builder.finalize();
}

void llvm_set_source_directory(LLVMModuleRef module, const char *directory) {
  constexpr unsigned DIRECTORY_OPERAND = 1;
  DebugInfoFinder found;
  found.processModule(*unwrap(module));
  SmallVector<DIScope *> scopes(found.scopes());
  append_range(scopes, found.compile_units());
  append_range(scopes, found.subprograms());
  append_range(scopes, found.types());
  for (const DIScope *scope : scopes) {
    if (DIFile *file = scope->getFile(); file && file->getDirectory() == ".") {
      file->replaceOperandWith(DIRECTORY_OPERAND, MDString::get(file->getContext(), directory));
    }
  }
}

void llvm_separate_inlined_blocks(LLVMValueRef function) {
  for (BasicBlock &block : *unwrap<Function>(function)) {
    DenseMap<const DILocation *, DILocation *> copies;
    for (Instruction &instruction : block) {
      if (const DILocation *location = instruction.getDebugLoc()) {
        instruction.setDebugLoc(in_new_calls(location, copies));
      }
      for (DbgRecord &record : instruction.getDbgRecordRange()) {
        record.setDebugLoc(in_new_calls(record.getDebugLoc(), copies));
      }
    }
  }
}
