// Has LLVM's printer of assembly write marks, through the hooks that it has for debug information.
#include "codegen/marks.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/AsmPrinterHandler.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

const char *const REQUEST = "gpucc.marks";

class Marker final : public AsmPrinterHandler {
public:
  explicit Marker(MCStreamer &stream) : output(stream) {
  }

  // SPIR-V's printer does not call this, so a function begins with its first instruction.
  void beginFunction(const MachineFunction * /*function*/) override {
  }

  void beginInstruction(const MachineInstr *instruction) override {
    if (!is_in_function) {
      output.emitRawText(FUNCTION_MARK + instruction->getMF()->getName());
      is_in_function = true;
    }
    const DebugLoc &location = instruction->getDebugLoc();
    output.emitRawText(LINE_MARK + Twine(location ? location.getLine() : 0));
  }

  void endInstruction() override {
    output.emitRawText(LINE_MARK "0");
  }

  void endFunction(const MachineFunction * /*function*/) override {
    output.emitRawText(END_MARK);
    is_in_function = false;
  }

  void endModule() override {
  }

private:
  MCStreamer &output;
  bool is_in_function = false;
};

// A target machine creates the printer itself, and shows it only to the pass manager.
class MarkingPasses final : public legacy::PassManager {
public:
  void add(Pass *pass) override {
    if (auto *printer = dynamic_cast<AsmPrinter *>(pass)) {
      printer->addAsmPrinterHandler(std::make_unique<Marker>(*printer->OutStreamer));
    }
    legacy::PassManager::add(pass);
  }
};

} // namespace

void ask_for_marks(LLVMModuleRef module) {
  unwrap(module)->getOrInsertNamedMetadata(REQUEST);
}

bool wants_marks(LLVMModuleRef module) {
  return unwrap(module)->getNamedMetadata(REQUEST) != nullptr;
}

bool llvm_print_marked_assembly(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                Text *assembly) {
  SmallString<0> printed;
  raw_svector_ostream stream(printed);
  {
    MarkingPasses passes;
    if (reinterpret_cast<TargetMachine *>(machine)->addPassesToEmitFile(
            passes, stream, nullptr, CodeGenFileType::AssemblyFile)) {
      return false;
    }
    passes.run(*unwrap(module));
  } // The printer has flushed its text only when it is gone.
  text_append(assembly, printed.data(), printed.size());
  return true;
}
