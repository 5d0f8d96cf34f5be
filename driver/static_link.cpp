// What LLVM's static libraries refer to and gpucc leaves out.
#include <llvm/Plugins/PassPlugin.h>

// Debian builds LLVM with Polly linked in, but has no static library of it.
// NOLINTNEXTLINE(misc-use-internal-linkage)
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder & /*builder*/) {}};
}

// gpucc and lld initialise every target that LLVM has. The link sends them here for those that
// gpucc does not use, which halves the program.
extern "C" void gpucc_skip_target() {
}
