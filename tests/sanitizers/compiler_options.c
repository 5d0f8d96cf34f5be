// Linked into a sanitized gpucc. It leaves what LLVM has allocated to the end of the process, and
// LLVM allocates too often for a stack to be kept of each.
#include <sanitizer/asan_interface.h>

const char *__asan_default_options(void) {
  return "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16";
}
