// Refuses a file that is too large or too deep, as its tokens arrive. Clang would take minutes to
// build the tree in which that could be seen.
#include "frontend/clang/limits.hpp"

#include "frontend/clang/dialect.hpp"
#include "ir/limits.h"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace {

struct Depth {
  unsigned binary;     // operators
  unsigned unary;      // the other operators, since the last binary one
  unsigned statements; // that hold another
};

// Counts what has come since the start of the statement or list item, and of those around it. That
// bounds the depth of the syntax tree.
class Chain {
public:
  Depth extend(const Token &token) {
    Bracket around = open.empty() ? Bracket{} : open.back();
    if (may_have_ended) {
      unsigned statements = token.is(tok::kw_else) ? depth.statements : around.start.statements;
      depth = {around.start.binary, around.start.unary, statements};
    }
    bool is_comma_operator = token.is(tok::comma) && around.holds_expression;
    may_have_ended = token.isOneOf(tok::semi, tok::comma, tok::r_brace) && !is_comma_operator;
    bool looks_binary = getBinOpPrecedence(token.getKind(), true, false) > prec::Comma;
    if (looks_binary && !awaits_operand) {
      depth = {depth.binary + 1, around.start.unary, depth.statements};
    } else if (looks_binary || is_comma_operator ||
               token.isOneOf(tok::exclaim, tok::tilde, tok::plusplus, tok::minusminus, tok::arrow,
                             tok::period, tok::kw_sizeof, tok::l_paren, tok::l_square)) {
      depth.unary++;
    } else if (token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_switch)) {
      depth.statements++;
    }
    awaits_operand = looks_binary || token.isOneOf(tok::exclaim, tok::tilde);
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      open.push_back({depth, !token.is(tok::l_brace)});
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && !open.empty()) {
      depth = open.pop_back_val().start;
    }
    return depth;
  }

private:
  struct Bracket {
    Depth start;
    bool holds_expression;
  };

  Depth depth = {};
  SmallVector<Bracket> open;
  bool may_have_ended = false, awaits_operand = false;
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
    Depth depth = chain.extend(token);
    if (depth.binary > MAX_BINARY_OPERATORS) {
      refuse(token, format("this statement has more than %d binary operators; divide it",
                           MAX_BINARY_OPERATORS));
    }
    if (depth.unary > MAX_UNARY_OPERATORS) {
      refuse(token,
             format("this operand has more than %d unary operators, casts, subscripts or commas",
                    MAX_UNARY_OPERATORS));
    }
    if (depth.statements > MAX_NESTED_STATEMENTS) {
      refuse(token, format("this statement is inside more than %d conditions and loops",
                           MAX_NESTED_STATEMENTS));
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
