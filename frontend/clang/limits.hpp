// The limits on a file's tokens.
#ifndef FRONTEND_CLANG_LIMITS_HPP
#define FRONTEND_CLANG_LIMITS_HPP

#include <llvm/ADT/FunctionExtras.h>

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

// Calls `watcher` with each token that the parser gets. Past a limit, it reports an error and ends
// the program: even after a fatal error, Clang would go on expanding macros.
void watch_within_limits(clang::Preprocessor &preprocessor,
                         llvm::unique_function<void(const clang::Token &)> watcher);

#endif
