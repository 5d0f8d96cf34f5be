// LLVM's loop vectoriser checks at run time that the counters in its addresses do not wrap. LLVM 22
// drops the check of a narrow one if it has one of a wider, and so takes
// `ring[start + (i + 1) % 64]` for consecutive elements. The C API cannot add a pass before it.
#include "ir/pipeline.h"

#include <llvm/ADT/SmallSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace {

bool needs_checks_of_two_widths(const Loop *loop, ScalarEvolution &evolution) {
  SmallVector<const SCEVPredicate *> checks;
  evolution.getPredicatedBackedgeTakenCount(loop, checks);
  for (BasicBlock *block : loop->blocks()) {
    for (Instruction &instruction : *block) {
      if (Value *address = getLoadStorePointerOperand(&instruction)) {
        evolution.convertSCEVToAddRecWithPredicates(evolution.getSCEV(address), loop, checks);
      }
    }
  }
  SmallSet<uint64_t, 2> widths;
  for (const SCEVPredicate *check : checks) {
    if (const auto *wrap = dyn_cast<SCEVWrapPredicate>(check)) {
      widths.insert(evolution.getTypeSizeInBits(wrap->getExpr()->getType()));
    }
  }
  return widths.size() > 1;
}

struct KeepWrappingLoopsScalar : PassInfoMixin<KeepWrappingLoopsScalar> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
      if (loop->isInnermost() &&
          needs_checks_of_two_widths(loop, analyses.getResult<ScalarEvolutionAnalysis>(function))) {
        addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
      }
    }
    return PreservedAnalyses::all();
  }
};

} // namespace

LLVMErrorRef llvm_run_passes(LLVMModuleRef module, const char *pipeline,
                             LLVMTargetMachineRef machine, bool vectorizes_straight_code) {
  PipelineTuningOptions options;
  options.SLPVectorization = vectorizes_straight_code;
  PassInstrumentationCallbacks callbacks;
  PassBuilder builder(reinterpret_cast<TargetMachine *>(machine), options, {}, &callbacks);
  builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(KeepWrappingLoopsScalar());
  });
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graphs;
  ModuleAnalysisManager modules;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(call_graphs);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, call_graphs, modules);
  StandardInstrumentations instruments(unwrap(module)->getContext(), /*DebugLogging=*/false);
  instruments.registerCallbacks(callbacks, &modules);
  ModulePassManager passes;
  Error error = builder.parsePassPipeline(passes, pipeline);
  if (!error) {
    passes.run(*unwrap(module), modules);
  }
  return wrap(std::move(error));
}
