// Describes loops to C, and attaches metadata to them. No policy lives here.
#include "ir/loops.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace {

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

} // namespace

void llvm_request_unrolling(LLVMValueRef function, unsigned (*choose)(const InnerLoop *loop)) {
  Function &body = *unwrap<Function>(function);
  DominatorTree dominators(body);
  LoopInfo loops(dominators);
  if (loops.empty()) {
    return;
  }
  TargetLibraryInfoImpl known_library(body.getParent()->getTargetTriple());
  TargetLibraryInfo library(known_library, &body);
  AssumptionCache assumptions(body);
  ScalarEvolution evolution(body, library, assumptions, dominators, loops);

  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified) {
      continue;
    }
    auto blocks = map_to_vector(loop->blocks(), [](BasicBlock *block) { return wrap(block); });
    bool is_countable =
        loop->getExitingBlock() && evolution.hasLoopInvariantBackedgeTakenCount(loop);
    InnerLoop described = {blocks.data(), blocks.size(), is_countable};
    if (unsigned factor = choose(&described); factor > 1) {
      request_factor(*loop, factor);
    }
  }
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
