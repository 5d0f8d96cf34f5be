// What passes that change types and expand operations need, and LLVM's C API lacks.
#include "ir/rewriting.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

unsigned llvm_primitive_bits(LLVMTypeRef type) {
  return unwrap(type)->getPrimitiveSizeInBits().getFixedValue();
}

unsigned llvm_known_trailing_zeros(LLVMValueRef integer, LLVMValueRef user) {
  return computeKnownBits(unwrap(integer)->stripPointerCasts(),
                          unwrap<Instruction>(user)->getDataLayout())
      .countMinTrailingZeros();
}

const char *llvm_opcode_name(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->getOpcodeName();
}

const char *llvm_intrinsic_name(unsigned id) {
  return Intrinsic::getBaseName(id).begin(); // LLVM's table ends each name with a zero byte.
}

bool llvm_works_by_lane(LLVMValueRef call) {
  Intrinsic::ID id = unwrap<CallInst>(call)->getIntrinsicID();
  return id == Intrinsic::ptrmask || isTriviallyScalarizable(id, nullptr);
}

LLVMValueRef llvm_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                  LLVMValueRef *arguments, size_t count) {
  return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), id, {unwrap(arguments), count}));
}

LLVMValueRef llvm_build_like(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMTypeRef result,
                             LLVMValueRef *operands) {
  auto *model = unwrap<Instruction>(instruction);
  if (auto *call = dyn_cast<CallInst>(model)) {
    return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), call->getIntrinsicID(),
                                                 {unwrap(operands), call->arg_size()},
                                                 isa<FPMathOperator>(call) ? call : nullptr));
  }
  Instruction *copy = model->clone();
  copy->mutateType(unwrap(result));
  for (Use &operand : copy->operands()) {
    operand.set(unwrap(operands[operand.getOperandNo()]));
  }
  return wrap(unwrap(builder)->Insert(copy));
}

LLVMValueRef llvm_build_offset(LLVMBuilderRef builder, LLVMValueRef address) {
  const DataLayout &layout = unwrap(builder)->GetInsertBlock()->getDataLayout();
  return wrap(emitGEPOffset(unwrap(builder), layout, unwrap<User>(address)));
}

LLVMValueRef llvm_build_expression(LLVMBuilderRef builder, LLVMValueRef expression) {
  return wrap(unwrap(builder)->Insert(unwrap<ConstantExpr>(expression)->getAsInstruction()));
}

bool llvm_only_computes(LLVMValueRef instruction) {
  const auto *candidate = unwrap<Instruction>(instruction);
  const auto *call = dyn_cast<CallBase>(candidate);
  return !isa<AllocaInst>(candidate) && !candidate->mayReadFromMemory() &&
         !candidate->mayHaveSideEffects() && !(call && call->isConvergent());
}

bool llvm_scopes_differ(LLVMValueRef access, LLVMValueRef other) {
  AAMDNodes first = unwrap<Instruction>(access)->getAAMetadata();
  AAMDNodes second = unwrap<Instruction>(other)->getAAMetadata();
  return !ScopedNoAliasAAResult::mayAliasInScopes(first.Scope, second.NoAlias) ||
         !ScopedNoAliasAAResult::mayAliasInScopes(second.Scope, first.NoAlias);
}

void llvm_expand_division(LLVMValueRef instruction) {
  auto *division = unwrap<BinaryOperator>(instruction);
  if (division->getOpcode() == Instruction::SDiv || division->getOpcode() == Instruction::UDiv) {
    expandDivision(division);
  } else {
    expandRemainder(division);
  }
}

LLVMValueRef llvm_move_to_new_function(LLVMValueRef function, LLVMTypeRef type) {
  auto *old = unwrap<Function>(function);
  Function *moved = Function::Create(unwrap<FunctionType>(type), old->getLinkage());
  old->getParent()->getFunctionList().insert(old->getIterator(), moved);
  moved->copyAttributesFrom(old);
  moved->setAttributes(
      AttributeList::get(old->getContext(), old->getAttributes().getFnAttrs(), {}, {}));
  moved->copyMetadata(old, 0);
  moved->takeName(old);
  moved->updateAfterNameChange(); // It may be an intrinsic.
  moved->splice(moved->begin(), old);
  return wrap(moved);
}

void llvm_sort_blocks(LLVMValueRef function) {
  auto *sorted = unwrap<Function>(function);
  EliminateUnreachableBlocks(*sorted);
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(sorted)) {
    block->moveAfter(&sorted->back());
  }
}

void llvm_simplify_instructions(LLVMValueRef function) {
  for (BasicBlock &block : *unwrap<Function>(function)) {
    SimplifyInstructionsInBlock(&block);
  }
}
