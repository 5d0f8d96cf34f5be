// Better words for the errors that C++ causes in a kernel file.
#ifndef FRONTEND_CLANG_HINTS_HPP
#define FRONTEND_CLANG_HINTS_HPP

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/LangOptions.h>

#include <optional>

struct Hint {
  clang::SourceLocation place;
  std::string message;
  // NOLINTNEXTLINE(readability-redundant-member-init): it lets an initialiser leave this out.
  std::vector<clang::FixItHint> fixes = {};
  bool derails = false; // the errors that follow are likely to be nonsense
};

// What to say instead of one of Clang's errors, if anything.
std::optional<Hint> explain_error(const clang::Diagnostic &error,
                                  const clang::LangOptions &language);

#endif
