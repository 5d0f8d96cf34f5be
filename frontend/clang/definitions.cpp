// Lists where a file defines what other files can refer to. The IR has no places for variables.
#include "frontend/clang/dialect.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>

using namespace clang;

namespace {

bool is_linkable_definition(const ValueDecl &declaration) {
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    return function->doesThisDeclarationHaveABody() &&
           (function->isExternallyVisible() || find_mark(*function, KERNEL_MARK));
  }
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  return variable && variable->isExternallyVisible() &&
         variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
}

class DefinitionReader : public ASTConsumer {
public:
  explicit DefinitionReader(Definitions &result) : definitions(result) {
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getDiagnostics().hasErrorOccurred()) {
      return;
    }
    ASTNameGenerator symbols(context);
    for (const Decl *declaration : context.getTranslationUnitDecl()->decls()) {
      const auto *value = dyn_cast<ValueDecl>(declaration);
      if (value && is_linkable_definition(*value)) {
        const auto *function = dyn_cast<FunctionDecl>(value);
        bool is_inline = function && !find_mark(*function, KERNEL_MARK) &&
                         (function->isInlined() || function->hasAttr<AlwaysInlineAttr>());
        PUSH(definitions,
             Definition{keep(symbols.getName(value)), keep(value->getType().getAsString()),
                        ::location_of(*value), is_inline});
      }
    }
  }

private:
  Definitions &definitions;
};

} // namespace

std::unique_ptr<ASTConsumer> create_definition_reader(Definitions &definitions) {
  return std::make_unique<DefinitionReader>(definitions);
}
