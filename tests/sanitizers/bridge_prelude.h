// Comes before each C++ bridge that is built with AddressSanitizer. LLVM's inline allocators would
// mark memory as unused, and their copies in its libraries would hand it out with the marks on.
#ifndef TESTS_SANITIZERS_BRIDGE_PRELUDE_H
#define TESTS_SANITIZERS_BRIDGE_PRELUDE_H

#include <llvm/Support/Compiler.h>

#undef LLVM_ADDRESS_SANITIZER_BUILD
#define LLVM_ADDRESS_SANITIZER_BUILD 0
#define __asan_poison_memory_region(start, size)
#define __asan_unpoison_memory_region(start, size)

#endif
