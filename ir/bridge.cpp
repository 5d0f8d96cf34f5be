// The parts of LLVM that gpucc needs and its C API lacks. No policy lives here.
#include "ir/bridge.h"

#include "support/text.h"

#include <llvm-c/Core.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <new>

using namespace llvm;

const char *llvm_set_options(const char *const *options, size_t count) {
  // `#pragma unroll` on a loop that is too long to unroll in full would get thousands of copies,
  // and take minutes. nvcc makes up to 64.
  SmallVector<const char *> arguments = {"gpucc", "-unroll-max-count=64"};
  arguments.append(options, options + count);
  std::string complaint;
  raw_string_ostream stream(complaint);
  cl::ResetAllOptionOccurrences();
  if (cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "",
                                  &stream)) {
    return nullptr;
  }
  StringRef line = StringRef(complaint).split('\n').first;
  return copy_string(complaint.c_str(), line.size());
}

void llvm_on_failed_allocation(void (*handler)()) {
  std::set_new_handler(handler);
  install_bad_alloc_error_handler([](void *, const char *, bool) { std::get_new_handler()(); });
}

void llvm_print_activities(void) {
  for (const auto *entry = static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState());
       entry != nullptr; entry = entry->getNextEntry()) {
    entry->print(errs() << "  ");
  }
}

bool llvm_link_needed(LLVMModuleRef module, LLVMModuleRef library) {
  std::unique_ptr<Module> source(unwrap(library));
  source->setTargetTriple(unwrap(module)->getTargetTriple());
  // It keeps its data layout, which says in which space the stack objects of its unread bodies are.
  auto internalize = [](Module &linked, const StringSet<> &names) {
    for (const auto &name : names) {
      GlobalValue *value = linked.getNamedValue(name.getKey());
      if (value && !value->isDeclaration()) {
        value->setLinkage(GlobalValue::InternalLinkage);
      }
    }
  };
  return !Linker::linkModules(*unwrap(module), std::move(source), Linker::LinkOnlyNeeded,
                              internalize);
}

void llvm_mark_pure(LLVMValueRef function) {
  auto *pure = unwrap<Function>(function);
  pure->setDoesNotAccessMemory();
  pure->setSpeculatable();
  pure->setWillReturn();
  pure->setNoSync();
}

unsigned llvm_significant_bits(LLVMValueRef value, LLVMValueRef user, bool is_signed) {
  const auto *place = unwrap<Instruction>(user);
  const DataLayout &layout = place->getDataLayout();
  return is_signed ? ComputeMaxSignificantBits(unwrap(value), layout, nullptr, place)
                   : computeKnownBits(unwrap(value), layout, nullptr, place).countMaxActiveBits();
}

void llvm_mark_call_pure(LLVMValueRef call) {
  auto *pure = unwrap<CallInst>(call);
  pure->setDoesNotAccessMemory();
  pure->setDoesNotThrow();
  pure->addFnAttr(Attribute::WillReturn);
}

void llvm_mark_without_visible_memory(LLVMValueRef function) {
  unwrap<Function>(function)->setOnlyAccessesInaccessibleMemory();
}

void llvm_expand_constant_users(LLVMValueRef global) {
  convertUsersOfConstantsToInstructions(unwrap<Constant>(global));
}

void llvm_move_global_to_end(LLVMValueRef global) {
  auto *variable = unwrap<GlobalVariable>(global);
  Module *module = variable->getParent();
  module->removeGlobalVariable(variable);
  module->insertGlobalVariable(variable);
}

void llvm_move_global(LLVMValueRef global, unsigned space) {
  auto *old = unwrap<GlobalVariable>(global);
  auto *moved = new GlobalVariable(*old->getParent(), old->getValueType(), old->isConstant(),
                                   old->getLinkage(), old->getInitializer(), "", old,
                                   GlobalValue::NotThreadLocal, space);
  moved->copyAttributesFrom(old);
  moved->copyMetadata(old, 0);
  moved->takeName(old);
  old->replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, old->getType()));
  old->eraseFromParent();
}

// The marks of an object's lifetime, and debug records, must name the object itself.
void llvm_move_stack_object(LLVMValueRef object, unsigned space) {
  auto *old = unwrap<AllocaInst>(object);
  IRBuilder<> builder(old);
  AllocaInst *moved = builder.CreateAlloca(old->getAllocatedType(), space, old->getArraySize());
  moved->setAlignment(old->getAlign());
  moved->takeName(old);
  for (User *user : make_early_inc_range(old->users())) {
    if (auto *mark = dyn_cast<LifetimeIntrinsic>(user)) {
      IRBuilder<>(mark).CreateIntrinsic(mark->getIntrinsicID(), moved->getType(), moved);
      mark->eraseFromParent();
    }
  }
  SmallVector<DbgVariableRecord *> records;
  findDbgUsers(old, records);
  for (DbgVariableRecord *record : records) {
    record->replaceVariableLocationOp(old, moved);
  }
  builder.SetInsertPoint(old->getParent()->getFirstNonPHIOrDbgOrAlloca());
  old->replaceAllUsesWith(builder.CreateAddrSpaceCast(moved, old->getType()));
  old->eraseFromParent();
}

void llvm_replace_initializer(LLVMValueRef global, LLVMValueRef value) {
  unwrap<GlobalVariable>(global)->replaceInitializer(unwrap<Constant>(value));
}

void llvm_add_unseen_uses(LLVMModuleRef module, LLVMValueRef *globals, size_t count) {
  appendToCompilerUsed(*unwrap(module),
                       ArrayRef(unwrap<GlobalValue>(globals, static_cast<unsigned>(count)), count));
}

void llvm_remove_unseen_uses(LLVMModuleRef module) {
  removeFromUsedLists(*unwrap(module), [](Constant *) { return true; });
  for (const GlobalVariable &global : unwrap(module)->globals()) {
    global.removeDeadConstantUsers();
  }
}

size_t llvm_underlying_objects(LLVMValueRef pointer, LLVMValueRef *objects, size_t room) {
  SmallVector<const Value *> found;
  getUnderlyingObjects(unwrap(pointer), found, nullptr, /*MaxLookup=*/0);
  if (found.size() > room) {
    return 0;
  }
  transform(found, objects, [](const Value *object) { return wrap(object); });
  return found.size();
}

bool llvm_is_pure_and_speculatable(LLVMValueRef instruction) {
  const auto *candidate = unwrap<Instruction>(instruction);
  return !candidate->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(candidate);
}

bool llvm_comes_before(LLVMValueRef instruction, LLVMValueRef other) {
  return unwrap<Instruction>(instruction)->comesBefore(unwrap<Instruction>(other));
}

void llvm_speculate_before(LLVMValueRef instruction, LLVMValueRef place) {
  auto *moved = unwrap<Instruction>(instruction);
  moved->dropUBImplyingAttrsAndMetadata();
  moved->moveBefore(unwrap<Instruction>(place)->getIterator());
}

size_t llvm_accessed_bytes(LLVMValueRef instruction) {
  const auto *access = unwrap<Instruction>(instruction);
  return access->getDataLayout().getTypeStoreSize(access->getAccessType());
}

bool llvm_is_atomic(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->isAtomic();
}

bool llvm_is_relaxed(LLVMValueRef atomic) {
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(unwrap(atomic))) {
    return !isStrongerThanMonotonic(exchange->getMergedOrdering());
  }
  return LLVMGetOrdering(atomic) <= LLVMAtomicOrderingMonotonic;
}

bool llvm_is_volatile(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->isVolatile();
}

void llvm_make_non_atomic(LLVMValueRef instruction) {
  if (auto *update = dyn_cast<AtomicRMWInst>(unwrap(instruction))) {
    lowerAtomicRMWInst(update);
  } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(unwrap(instruction))) {
    lowerAtomicCmpXchgInst(exchange);
  } else if (auto *load = dyn_cast<LoadInst>(unwrap(instruction))) {
    load->setAtomic(AtomicOrdering::NotAtomic);
  } else {
    unwrap<StoreInst>(instruction)->setAtomic(AtomicOrdering::NotAtomic);
  }
}

LLVMBasicBlockRef llvm_split_block_before(LLVMValueRef instruction, const char *name) {
  auto *first = unwrap<Instruction>(instruction);
  return wrap(first->getParent()->splitBasicBlock(first, name));
}

LLVMValueRef llvm_demote_to_stack(LLVMValueRef instruction) {
  return wrap(DemoteRegToStack(*unwrap<Instruction>(instruction)));
}

void llvm_post_dominators(LLVMValueRef function, LLVMBasicBlockRef *post_dominators) {
  PostDominatorTree tree(*unwrap<Function>(function));
  for (BasicBlock &block : *unwrap<Function>(function)) {
    const DomTreeNode *node = tree.getNode(&block);
    *post_dominators++ = node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
  }
}

void llvm_create_alias_scopes(LLVMContextRef context, LLVMMetadataRef *scopes, size_t count) {
  MDBuilder builder(*unwrap(context));
  MDNode *domain = builder.createAnonymousAliasScopeDomain();
  for (size_t i = 0; i < count; i++) {
    scopes[i] = wrap(builder.createAnonymousAliasScope(domain));
  }
}

void llvm_add_scopes(LLVMValueRef instruction, unsigned kind, const LLVMMetadataRef *scopes,
                     size_t count) {
  auto *access = unwrap<Instruction>(instruction);
  for (size_t i = 0; i < count; i++) {
    MDNode *list = MDNode::get(access->getContext(), unwrap(scopes[i]));
    access->setMetadata(kind, MDNode::concatenate(access->getMetadata(kind), list));
  }
}
