// Runs LLVM's ELF linker in this process.
#include "codegen/lld.h"

#include <lld/Common/Driver.h>

LLD_HAS_DRIVER(elf)

const char *lld_link(const Strings *command) {
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  lld::Result result = lld::lldMain(llvm::ArrayRef(command->items, command->count), stream, stream,
                                    {{lld::Gnu, &lld::elf::link}});
  return result.retCode == 0 ? nullptr : copy_string(messages.c_str(), messages.size());
}
