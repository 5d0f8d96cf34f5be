// Refuses a file that is too large or too deep, as its tokens arrive. Clang would take minutes to
// build the tree in which that could be seen.
#include "frontend/clang/limits.hpp"

#include "frontend/clang/dialect.hpp"
#include "ir/limits.h"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace {

// What a token adds to a chain.
unsigned weight_of(const Token &token) {
  if (token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_switch)) {
    return MAX_CHAINED_OPERATORS / MAX_NESTED_STATEMENTS;
  }
  return getBinOpPrecedence(token.getKind(), true, false) > prec::Comma ||
         token.isOneOf(tok::exclaim, tok::tilde, tok::plusplus, tok::minusminus, tok::arrow,
                       tok::kw_sizeof);
}

// Counts the operators and keywords since the start of the statement or list item, and of those
// around it. That bounds the depth of the syntax tree.
class Chain {
public:
  unsigned extend(const Token &token) {
    if (may_have_ended && !token.is(tok::kw_else)) {
      length = starts.empty() ? 0 : starts.back();
    }
    may_have_ended = token.isOneOf(tok::semi, tok::comma, tok::r_brace);
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      starts.push_back(length);
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && !starts.empty()) {
      length = starts.pop_back_val();
    }
    length += weight_of(token);
    return length;
  }

private:
  unsigned length = 0;
  SmallVector<unsigned> starts; // the length at each open bracket
  bool may_have_ended = false;
};

class Limits : public PPCallbacks {
public:
  explicit Limits(const Preprocessor &watched) : preprocessor(watched) {
  }

  void MacroExpands(const Token &name, const MacroDefinition & /*definition*/,
                    SourceRange /*range*/, const MacroArgs * /*arguments*/) override {
    count(name);
  }

  // Returns whether the token is for the parser, and not for a directive or a macro's argument.
  bool check(const Token &token) {
    count(token);
    if (parsed_count == preprocessor.getTokenCount()) {
      return false;
    }
    parsed_count = preprocessor.getTokenCount();
    if (chain.extend(token) > MAX_CHAINED_OPERATORS) {
      refuse(token, format("this statement chains more than %d operators, or nests more than %d "
                           "conditions and loops; divide it",
                           MAX_CHAINED_OPERATORS, MAX_NESTED_STATEMENTS));
    }
    return true;
  }

private:
  void count(const Token &token) {
    if (++total > MAX_TOKENS) {
      refuse(token, format("with its headers and macros, the file has more than %d tokens; for a "
                           "large table, use #embed or pass it to the kernel",
                           MAX_TOKENS));
    }
  }

  [[noreturn]] void refuse(const Token &token, const char *message) const {
    report_error(location_of(preprocessor.getSourceManager(), token.getLocation()), "%s", message);
    exit(EXIT_INPUT_FAULT);
  }

  const Preprocessor &preprocessor;
  unsigned total = 0, parsed_count = 0;
  Chain chain;
};

} // namespace

void watch_within_limits(Preprocessor &preprocessor,
                         llvm::unique_function<void(const Token &)> watcher) {
  auto limits = std::make_unique<Limits>(preprocessor);
  preprocessor.setPreprocessToken(true);
  preprocessor.setTokenWatcher(
      [&checker = *limits, inner = std::move(watcher)](const Token &token) mutable {
        if (checker.check(token)) {
          inner(token);
        }
      });
  preprocessor.addPPCallbacks(std::move(limits));
}
