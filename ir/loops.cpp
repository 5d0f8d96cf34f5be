// Describes loops to C, attaches metadata to them, and reshapes them.
#include "ir/loops.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include <deque>
#include <vector>

using namespace llvm;

namespace {

// ScalarEvolution, with all that it needs.
struct Evolution {
  explicit Evolution(Function &body)
      : dominators(body), loops(dominators), known_library(body.getParent()->getTargetTriple()),
        library(known_library, &body), assumptions(body),
        evolution(body, library, assumptions, dominators, loops) {
  }

  DominatorTree dominators;
  LoopInfo loops;
  TargetLibraryInfoImpl known_library;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  ScalarEvolution evolution;
};

void add_property(Loop &loop, StringRef name, Metadata *value) {
  LLVMContext &context = loop.getHeader()->getContext();
  MDNode *property = MDNode::get(context, {MDString::get(context, name), value});
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, property));
}

void request_factor(Loop &loop, unsigned factor) {
  LLVMContext &context = loop.getHeader()->getContext();
  addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", factor);
  // Without properties for the result, LLVM would forbid later tools to unroll it further.
  add_property(loop, LLVMLoopUnrollFollowupUnrolled,
               MDNode::get(context, MDString::get(context, "gpucc.unrolled")));
}

bool is_convergent(const Instruction &instruction) {
  return isa<CallBase>(instruction) && cast<CallBase>(instruction).isConvergent();
}

// Gives each predecessor of a block that only leads back to the header its own copy.
void unshare_latch(BasicBlock *latch, BasicBlock *header, DomTreeUpdater &updater) {
  while (latch->hasNPredecessorsOrMore(2) && !latch->getUniquePredecessor()) {
    BasicBlock *way = SplitBlockPredecessors(latch, {*pred_begin(latch)}, ".way", &updater);
    ValueToValueMapTy copies;
    BasicBlock *copy =
        DuplicateInstructionsInSplitBetween(latch, way, latch->getTerminator(), copies, updater);
    for (PHINode &phi : header->phis()) {
      Value *value = phi.getIncomingValueForBlock(latch);
      phi.addIncoming(copies.count(value) ? static_cast<Value *>(copies[value]) : value, copy);
    }
    latch->removePredecessor(copy, /*KeepOneInputPHIs=*/true);
    copy->getTerminator()->setSuccessor(0, header);
    updater.recalculate(*header->getParent());
  }
}

// The first such block of the loop, if some way round passes it by.
BasicBlock *find_skippable_wait(const Loop &loop, const DominatorTree &dominators,
                                const PostDominatorTree &post_dominators) {
  SmallVector<BasicBlock *> latches;
  loop.getLoopLatches(latches);
  for (const DomTreeNode *node = post_dominators.getNode(loop.getHeader());
       node && node->getBlock() && loop.contains(node->getBlock()); node = node->getIDom()) {
    BasicBlock *block = node->getBlock();
    if (any_of(*block, is_convergent)) {
      bool is_in_every_round =
          all_of(latches, [&](BasicBlock *latch) { return dominators.dominates(block, latch); });
      return is_in_every_round ? nullptr : block;
    }
  }
  return nullptr;
}

void nest_rounds(BasicBlock *header, BasicBlock *wait, DominatorTree &dominators) {
  DomTreeUpdater updater(dominators, DomTreeUpdater::UpdateStrategy::Eager);
  for (BasicBlock *latch : to_vector(predecessors(header))) {
    if (dominators.dominates(header, latch) && !dominators.dominates(wait, latch) &&
        latch->getSingleSuccessor() && none_of(*latch, is_convergent)) {
      unshare_latch(latch, header, updater);
    }
  }
  SetVector<BasicBlock *> outer;
  for (BasicBlock *from : predecessors(header)) {
    if (!dominators.dominates(header, from) || dominators.dominates(wait, from)) {
      outer.insert(from);
    }
  }
  SplitBlockPredecessors(header, outer.getArrayRef(), ".outer", &updater);
}

// A null loop stands for the function.
void move_to_end(const Loop *loop, ArrayRef<BasicBlock *> order, const LoopInfo &loops) {
  for (BasicBlock *block : order) {
    const Loop *own = loops.getLoopFor(block);
    if (own == loop) {
      block->moveAfter(&block->getParent()->back());
    } else if (loops.isLoopHeader(block) && own->getParentLoop() == loop) {
      move_to_end(own, order, loops);
    }
  }
}

bool divides_by_variable(const SCEV *expression) {
  return isa<SCEVUDivExpr>(expression) && !isa<SCEVConstant>(expression->operands()[1]);
}

struct FoundLoop {
  Loop *loop;
  std::vector<LLVMBasicBlockRef> blocks;
  InnerLoop described;
};

void describe(FoundLoop &found, ScalarEvolution &evolution) {
  Loop *loop = found.loop;
  for (BasicBlock *block : loop->blocks()) {
    found.blocks.push_back(wrap(block));
  }
  InnerLoop &described = found.described;
  described.blocks = found.blocks.data();
  described.block_count = found.blocks.size();
  BasicBlock *last = loop->getBlocks().back();
  if (loop->isLoopSimplifyForm() && loop->getExitingBlock() == last &&
      loop->getLoopLatch() == last) {
    described.preheader = wrap(loop->getLoopPreheader());
    described.exit = wrap(loop->getExitBlock());
  }
  described.is_countable =
      loop->getExitingBlock() && evolution.hasLoopInvariantBackedgeTakenCount(loop);
  described.count_needs_division =
      described.is_countable &&
      SCEVExprContains(evolution.getBackedgeTakenCount(loop), divides_by_variable);
}

// All are described before the first is visited, because a visit may make the analyses stale.
void visit_inner_loops(Function &body, function_ref<void(Loop &, const InnerLoop &)> visit) {
  Evolution analyses(body);
  std::deque<FoundLoop> all;
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (loop->isInnermost() && hasUnrollTransformation(loop) == TM_Unspecified) {
      describe(all.emplace_back(FoundLoop{loop, {}, {}}), analyses.evolution);
    }
  }
  for (const FoundLoop &found : all) {
    visit(*found.loop, found.described);
  }
}

} // namespace

bool llvm_sort_blocks_by_loops(LLVMValueRef function) {
  Function &body = *unwrap<Function>(function);
  DominatorTree dominators(body);
  LoopInfo loops(dominators);
  ReversePostOrderTraversal<Function *> order(&body);
  if (containsIrreducibleCFG<BasicBlock *>(order, loops)) {
    return false;
  }
  move_to_end(nullptr, to_vector(order), loops);
  return all_of(loops.getLoopsInPreorder(), [](Loop *loop) { return loop->isLoopSimplifyForm(); });
}

void llvm_visit_inner_loops(LLVMValueRef function, void (*visit)(const InnerLoop *loop)) {
  visit_inner_loops(*unwrap<Function>(function),
                    [&](Loop &, const InnerLoop &described) { visit(&described); });
}

void llvm_request_unrolling(LLVMValueRef function, unsigned (*choose)(const InnerLoop *loop)) {
  visit_inner_loops(*unwrap<Function>(function), [&](Loop &loop, const InnerLoop &described) {
    if (unsigned factor = choose(&described); factor > 1) {
      request_factor(loop, factor);
    }
  });
}

void llvm_estimate_runs(LLVMValueRef function, double usual_rounds, double *runs) {
  Function &body = *unwrap<Function>(function);
  Evolution analyses(body);
  for (const BasicBlock &block : body) {
    double product = 1;
    for (Loop *loop = analyses.loops.getLoopFor(&block); loop; loop = loop->getParentLoop()) {
      unsigned rounds = analyses.evolution.getSmallConstantMaxTripCount(loop);
      bool is_exact = analyses.evolution.getSmallConstantTripCount(loop) > 0;
      product *= is_exact || (rounds > 0 && rounds < usual_rounds) ? rounds : usual_rounds;
    }
    *runs++ = product;
  }
}

bool llvm_build_recurrence(LLVMValueRef integer, LLVMValueRef fixed, Recurrence *recurrence) {
  auto *instruction = dyn_cast<Instruction>(unwrap(integer));
  if (!instruction) {
    return false;
  }
  Evolution analyses(*instruction->getFunction());
  ScalarEvolution &evolution = analyses.evolution;
  const auto *series = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(instruction));
  const auto *step =
      series ? dyn_cast<SCEVConstant>(series->getStepRecurrence(evolution)) : nullptr;
  BasicBlock *before = step ? series->getLoop()->getLoopPredecessor() : nullptr;
  if (!before || !series->getLoop()->contains(instruction)) {
    return false;
  }
  Instruction *place = before->getTerminator();
  const SCEV *last = evolution.getBackedgeTakenCount(series->getLoop());
  SCEVExpander expander(evolution, "round", /*PreserveLCSSA=*/false);
  if (isa<SCEVCouldNotCompute>(last) || last->getType() != series->getType() ||
      !analyses.dominators.dominates(unwrap(fixed), place) ||
      !expander.isSafeToExpandAt(last, place) ||
      !expander.isSafeToExpandAt(series->getStart(), place)) {
    return false;
  }
  recurrence->start = wrap(expander.expandCodeFor(series->getStart(), nullptr, place));
  recurrence->last_round = wrap(expander.expandCodeFor(last, nullptr, place));
  recurrence->step = step->getAPInt().getSExtValue();
  recurrence->place = wrap(place);
  return true;
}

void llvm_forbid_unrolling(LLVMValueRef latch_branch) {
  auto *branch = unwrap<Instruction>(latch_branch);
  LLVMContext &context = branch->getContext();
  MDNode *property = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  branch->setMetadata(LLVMContext::MD_loop,
                      makePostTransformationMetadata(context, nullptr, {}, property));
}

void llvm_mark_loops_parallel(LLVMValueRef function, LLVMValueRef callee) {
  auto *caller = unwrap<Function>(function);
  LLVMContext &context = caller->getContext();
  DominatorTree dominators(*caller);
  LoopInfo loops(dominators);
  for (User *user : unwrap(callee)->users()) {
    auto *call = dyn_cast<CallInst>(user);
    Loop *loop = call ? loops.getLoopFor(call->getParent()) : nullptr;
    if (!loop) {
      continue;
    }
    // The inliner hands a call's access group on to the accesses that it inlines.
    MDNode *group = MDNode::getDistinct(context, {});
    call->setMetadata(LLVMContext::MD_access_group, group);
    add_property(*loop, "llvm.loop.parallel_accesses", group);
  }
}

void llvm_common_loop_headers(LLVMValueRef function, LLVMBasicBlockRef *others) {
  DominatorTree dominators(*unwrap<Function>(function));
  LoopInfo loops(dominators);
  for (BasicBlock &block : *unwrap<Function>(function)) {
    const Loop *loop = *others ? loops.getLoopFor(&block) : nullptr;
    while (loop && !loop->contains(unwrap(*others))) {
      loop = loop->getParentLoop();
    }
    *others++ = loop ? wrap(loop->getHeader()) : nullptr;
  }
}

LLVMBasicBlockRef llvm_find_deep_loop(LLVMValueRef function, unsigned depth) {
  DominatorTree dominators(*unwrap<Function>(function));
  LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (loop->getLoopDepth() > depth) {
      return wrap(loop->getHeader());
    }
  }
  return nullptr;
}

void llvm_nest_rounds_without_waits(LLVMValueRef function) {
  DominatorTree dominators(*unwrap<Function>(function));
  PostDominatorTree post_dominators(*unwrap<Function>(function));
  LoopInfo loops(dominators);
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> found;
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (BasicBlock *wait = find_skippable_wait(*loop, dominators, post_dominators)) {
      found.emplace_back(loop->getHeader(), wait);
    }
  }
  for (auto [header, wait] : found) {
    nest_rounds(header, wait, dominators);
  }
}
