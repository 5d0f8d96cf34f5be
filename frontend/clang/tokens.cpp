// The habits of C++ that C-style CUDA has, and for which Clang has no hook but the moment at which
// its parser reads a token.
#include "frontend/clang/dialect.hpp"
#include "frontend/clang/limits.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace {

// As in C++, a const integer with a constant initialiser can be the count of `#pragma unroll`, or
// an alignment. Clang folds one by itself in the other places that need a constant.
void make_const_integers_constant(Sema &sema) {
  for (const Scope *scope = sema.getCurScope(); scope; scope = scope->getParent()) {
    for (Decl *declaration : scope->decls()) {
      auto *variable = dyn_cast<VarDecl>(declaration);
      if (variable && !variable->isConstexpr() && variable->hasInit() &&
          variable->getType()->isIntegerType() &&
          variable->getType().getCVRQualifiers() == Qualifiers::Const &&
          !variable->getInit()->containsErrors() &&
          variable->getInit()->isEvaluatable(sema.Context)) {
        SmallVector<PartialDiagnosticAt> notes;
        variable->setConstexpr(variable->checkForConstantInitialization(notes));
      }
    }
  }
}

// Drops the string of `extern "C"`. The braces of the block form become empty declarations.
class LinkageFilter {
public:
  explicit LinkageFilter(Preprocessor &source) : preprocessor(source) {
  }

  // The token is the parser's own, which it has not looked at yet.
  void operator()(const Token &seen) {
    auto &token = const_cast<Token &>(seen);
    if (token.is(tok::l_brace)) {
      depth++;
    } else if (token.is(tok::r_brace) && !blocks.empty() && blocks.back() == depth) {
      blocks.pop_back();
      token.setKind(tok::semi);
    } else if (token.is(tok::r_brace)) {
      depth--;
    } else if (token.is(tok::kw_extern) && take_if(tok::string_literal, "\"C\"") &&
               take_if(tok::l_brace, "{")) {
      blocks.push_back(--depth);
      token.setKind(tok::semi);
    }
  }

private:
  bool take_if(tok::TokenKind kind, StringRef spelling) {
    Token next;
    preprocessor.Lex(next);
    if (next.is(kind) && preprocessor.getSpelling(next) == spelling) {
      return true;
    }
    preprocessor.EnterToken(next, /*IsReinject=*/true);
    return false;
  }

  Preprocessor &preprocessor;
  int depth = 0;
  std::vector<int> blocks;
};

bool take_same_address(const FunctionDecl &one, const FunctionDecl &other) {
  auto pointee = [](const FunctionDecl &function) {
    return function.param_empty() ? QualType()
                                  : function.getParamDecl(0)->getType()->getPointeeType();
  };
  return pointee(one).isNull() || pointee(other).isNull() ||
         ASTContext::hasSameUnqualifiedType(pointee(one), pointee(other));
}

// Many programs define atomicMax for float, or atomicAdd for double, and call the language's for
// the other types. For the rest of the function that is being parsed, the name gets both meanings.
void keep_other_atomics(Sema &sema, IdentifierInfo &name) {
  Scope *scope = sema.getCurScope() ? sema.getCurScope()->getFnParent() : nullptr;
  auto visible = sema.IdResolver.decls(&name);
  auto *own =
      scope && llvm::hasSingleElement(visible) ? dyn_cast<FunctionDecl>(*visible.begin()) : nullptr;
  if (!own) {
    return;
  }
  SmallVector<NamedDecl *> meanings = {own};
  for (NamedDecl *other :
       sema.IdResolver.decls(&sema.Context.Idents.get((LANGUAGE_PREFIX + name.getName()).str()))) {
    if (isa<FunctionDecl>(other) && !take_same_address(*own, cast<FunctionDecl>(*other))) {
      meanings.push_back(other);
    }
  }
  if (meanings.size() == 1) {
    return;
  }
  for (NamedDecl *meaning : meanings) {
    auto *alias =
        UsingShadowDecl::Create(sema.Context, sema.CurContext, {}, &name, nullptr, meaning);
    scope->AddDecl(alias);
    sema.IdResolver.AddDecl(alias);
  }
}

} // namespace

void watch_tokens(Sema &sema) {
  watch_within_limits(
      sema.PP, [&sema, filter = LinkageFilter(sema.PP)](const Token &token) mutable {
        filter(token);
        StringRef name = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
        if (token.is(tok::annot_pragma_loop_hint) || name == "__aligned__") {
          make_const_integers_constant(sema);
        } else if (name.starts_with("atomic")) {
          keep_other_atomics(sema, *token.getIdentifierInfo());
        }
      });
}
