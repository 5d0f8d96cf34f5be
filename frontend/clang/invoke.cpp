// Sets up a compiler instance, and runs it as far as LLVM IR.
#include "frontend/clang/dialect.hpp"
#include "frontend/clang/printer.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace clang;

namespace {

class IncludeCollector : public DependencyCollector {
public:
  bool needSystemDependencies() override {
    return true;
  }
};

// With -include it would come after the user's macros, and -Dwidth=32 would break it.
void insert_prelude(Preprocessor &preprocessor, StringRef path, Attempt attempt) {
  std::string text = preprocessor.getPredefines();
  text.insert(text.find("# 1 \"<command line>\""),
              (Twine(attempt == Attempt::FINAL ? "" : "#define __GPUCC_COMMON_PART\n") +
               "#include \"" + path + "\"\n")
                  .str());
  preprocessor.setPredefines(text);
}

class KernelAction : public EmitLLVMOnlyAction {
public:
  KernelAction(llvm::LLVMContext *context, const ClangInput &source, ClangOutput &result,
               Attempt &state)
      : EmitLLVMOnlyAction(context), input(source), output(result), attempt(state) {
  }

protected:
  bool BeginInvocation(CompilerInstance &compiler) override {
    adjust_target(compiler.getTarget());
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override {
    insert_prelude(compiler.getPreprocessor(), input.prelude, attempt);
    adjust_preprocessor(compiler.getPreprocessor(), device_only_files);
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(
        create_dialect_consumer(device_only_files, attempt, output.initialised_shared));
    consumers.push_back(create_signature_reader(device_only_files, output.interface));
    consumers.push_back(create_definition_reader(output.definitions));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  // A name that was never read is not in the table. The one that is defined is there in any case.
  void EndSourceFileAction() override {
    const Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
    const IdentifierTable &names = preprocessor.getIdentifierTable();
    FOR_EACH (macro, input.watched_macros) {
      auto found = names.find(*macro);
      if (found == names.end()) {
        continue;
      }
      const MacroInfo *definition = preprocessor.getMacroInfo(found->second);
      if (!definition || definition->isUsed()) {
        PUSH(output.tested_macros, *macro);
      }
    }
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

private:
  const ClangInput &input;
  ClangOutput &output;
  Attempt &attempt;
  FileSet device_only_files;
};

bool configure(CompilerInvocation &invocation, const ClangInput &input) {
  DiagnosticOptions options;
  DiagnosticsEngine diagnostics(DiagnosticIDs::create(), options, new Printer(options));
  if (!CompilerInvocation::CreateFromArgs(
          invocation, ArrayRef(input.arguments.items, input.arguments.count), diagnostics)) {
    return false;
  }
  invocation.getFrontendOpts().Inputs = {FrontendInputFile(input.path, Language::C)};
  invocation.getCodeGenOpts().MainFileName = input.path;
  StringRef contents(text_string(&input.contents), input.contents.size);
  invocation.getPreprocessorOpts().addRemappedFile(
      input.path, llvm::MemoryBuffer::getMemBuffer(contents, input.path).release());
  return true;
}

bool execute(CodeGenAction &action, const ClangInput &input, ClangOutput &output,
             const Attempt &attempt) {
  std::string totals;
  CompilerInstance compiler;
  if (!configure(compiler.getInvocation(), input)) {
    return false;
  }
  auto includes = std::make_shared<IncludeCollector>();
  compiler.addDependencyCollector(includes);
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics(new Printer(compiler.getDiagnosticOpts()));
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_string_ostream>(totals));
  bool succeeded = compiler.ExecuteAction(action);
  llvm::errs() << (attempt == Attempt::ABANDONED ? "" : totals);
  if (!succeeded || compiler.getDiagnostics().hasErrorOccurred()) {
    return false;
  }
  for (const std::string &file : includes->getDependencies()) {
    PUSH(output.included_files, copy_string(file.c_str(), file.size()));
  }
  output.module = llvm::wrap(action.takeModule().release());
  return output.module != nullptr;
}

} // namespace

bool clang_compile_kernels(const ClangInput *input, LLVMContextRef context, ClangOutput *output) {
  for (Attempt attempt : {Attempt::UNDER_WAY, Attempt::FINAL}) {
    *output = {};
    KernelAction action(llvm::unwrap(context), *input, *output, attempt);
    bool succeeded = execute(action, *input, *output, attempt);
    if (attempt != Attempt::ABANDONED) {
      return succeeded;
    }
  }
  return false;
}

bool clang_compile_plain_c(const ClangInput *input, LLVMContextRef context, ClangOutput *output) {
  EmitLLVMOnlyAction action(llvm::unwrap(context));
  return execute(action, *input, *output, Attempt::FINAL);
}
