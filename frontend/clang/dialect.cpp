// The few ways in which the kernel language differs from the C that Clang reads.
#include "frontend/clang/dialect.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace {

constexpr llvm::StringLiteral KERNEL_ANNOTATION = "gpucc.kernel";
constexpr llvm::StringLiteral LANGUAGE_PREFIX = "__gpucc_";

void report(Sema &sema, SourceLocation location, StringRef message) {
  sema.Diag(location, sema.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << message;
}

// Types are the host's, so that shared headers parse and structs match. Our own rules then apply
// to what kernels reach.
struct PortableTarget : TargetInfo {
  static void adjust(TargetInfo &target) {
    target.*(&PortableTarget::VLASupported) = true;
    target.*(&PortableTarget::TLSSupported) = true;
    target.*(&PortableTarget::Int64Type) = SignedLong;
    target.*(&PortableTarget::IntMaxType) = SignedLong;
    target.LongDoubleWidth = target.LongDoubleAlign = 128;
    target.LongDoubleFormat = &llvm::APFloat::IEEEquad();
  }
};

void note_file(const SourceManager &sources, SourceLocation use, FileSet &files) {
  files.insert(sources.getFileID(sources.getSpellingLoc(use)));
}

// The language's names other than these are those of <math.h>, <stdlib.h> and <string.h>.
bool is_in_host_library(StringRef name) {
  return llvm::none_of(ArrayRef<StringRef>{"__", "atomic", "thread", "block", "grid", "warp",
                                           "dim3", "uint3", "min", "max", "rsqrt"},
                       [&](StringRef start) { return name.starts_with(start); });
}

class Dialect : public ExternalSemaSource {
public:
  Dialect(Sema &parse, FileSet &files) : sema(parse), device_only_files(files) {
  }

  // Clang asks this about a name that the program has not declared.
  bool LookupUnqualified(LookupResult &result, Scope * /*scope*/) override {
    const IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
    if (!name || result.isForRedeclaration() ||
        result.getLookupKind() != Sema::LookupOrdinaryName) {
      return false;
    }
    const IdentifierTable &names = sema.Context.Idents;
    auto prefixed = names.find((LANGUAGE_PREFIX + name->getName()).str());
    if (prefixed == names.end()) {
      return false;
    }
    for (NamedDecl *declaration : sema.IdResolver.decls(prefixed->second)) {
      result.addDecl(declaration);
    }
    result.resolveKind();
    if (!result.empty() && !is_in_host_library(name->getName())) {
      note_file(sema.getSourceManager(), result.getNameLoc(), device_only_files);
    }
    return !result.empty();
  }

  // A shared variable is static from its declaration on, so that Clang treats its size, its address
  // and a jump over it as it should. Its symbol carries the mark into the IR.
  void make_shared(VarDecl &variable) {
    std::string symbol = (SHARED_SYMBOL_PREFIX + variable.getName()).str();
    if (variable.isLocalVarDecl() && !variable.hasExternalStorage()) {
      variable.setStorageClass(SC_Static);
      symbol += "." + std::to_string(shared_variables.size());
    }
    variable.addAttr(AsmLabelAttr::CreateImplicit(sema.Context, symbol));
    shared_variables.push_back(&variable);
  }

  void check_shared_variables() {
    for (const VarDecl *variable : shared_variables) {
      if (variable->hasInit()) {
        report(sema, variable->getLocation(), "a __shared__ variable cannot have an initialiser");
      }
    }
  }

private:
  Sema &sema;
  FileSet &device_only_files;
  std::vector<const VarDecl *> shared_variables;
};

class DialectConsumer : public SemaConsumer {
public:
  explicit DialectConsumer(FileSet &files) : device_only_files(files) {
  }

  void InitializeSema(Sema &sema) override {
    dialect = llvm::makeIntrusiveRefCnt<Dialect>(sema, device_only_files);
    sema.addExternalSource(dialect);
    // NVIDIA's builtins are not portable, and one of them is called __syncthreads.
    for (const auto &name : sema.Context.Idents) {
      if (name.second->getBuiltinID() >= Builtin::FirstTSBuiltin) {
        name.second->clearBuiltinID();
      }
    }
  }

  void HandleTranslationUnit(ASTContext & /*context*/) override {
    dialect->check_shared_variables();
  }

private:
  FileSet &device_only_files;
  IntrusiveRefCntPtr<Dialect> dialect;
};

struct KernelAttribute : ParsedAttrInfo {
  KernelAttribute() {
    static constexpr Spelling SPELLING = {ParsedAttr::AS_GNU, "gpucc_kernel"};
    Spellings = SPELLING;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr & /*attribute*/) const override {
    if (!isa<FunctionDecl>(declaration)) {
      report(sema, declaration->getLocation(), "only a function can be __global__");
      return AttributeNotApplied;
    }
    declaration->addAttr(AnnotateAttr::CreateImplicit(sema.Context, KERNEL_ANNOTATION, nullptr, 0));
    declaration->addAttr(UsedAttr::CreateImplicit(sema.Context));
    return AttributeApplied;
  }
};

struct SharedAttribute : ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling SPELLING = {ParsedAttr::AS_GNU, "gpucc_shared"};
    Spellings = SPELLING;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr & /*attribute*/) const override {
    auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || isa<ParmVarDecl>(variable) || !sema.getExternalSource()) {
      report(sema, declaration->getLocation(),
             "only a variable can be __shared__; a pointer to one needs no annotation");
      return AttributeNotApplied;
    }
    static_cast<Dialect *>(sema.getExternalSource())->make_shared(*variable);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<KernelAttribute> KERNEL_ATTRIBUTE("gpucc_kernel", "");
const ParsedAttrInfoRegistry::Add<SharedAttribute> SHARED_ATTRIBUTE("gpucc_shared", "");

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

class MacroWatcher : public PPCallbacks {
public:
  MacroWatcher(const SourceManager &manager, FileSet &files)
      : sources(manager), device_only_files(files) {
  }

  // The program did not ask for the language's macros, so it may define its own M_PI in peace.
  void MacroDefined(const Token &name, const MacroDirective *directive) override {
    if (sources.isInSystemHeader(name.getLocation())) {
      const_cast<MacroInfo *>(directive->getMacroInfo())
          ->setIsAllowRedefinitionsWithoutWarning(true);
    }
  }

  void MacroExpands(const Token &name, const MacroDefinition & /*definition*/,
                    SourceRange /*range*/, const MacroArgs * /*arguments*/) override {
    if (llvm::is_contained({"__global__", "__device__", "__host__", "__shared__", "__forceinline__",
                            "__noinline__", "__align__"},
                           name.getIdentifierInfo()->getName())) {
      note_file(sources, name.getLocation(), device_only_files);
    }
  }

private:
  const SourceManager &sources;
  FileSet &device_only_files;
};

} // namespace

void adjust_target(TargetInfo &target) {
  PortableTarget::adjust(target);
}

void adjust_preprocessor(Preprocessor &preprocessor, FileSet &device_only_files) {
  preprocessor.setTokenWatcher(LinkageFilter(preprocessor));
  preprocessor.addPPCallbacks(
      std::make_unique<MacroWatcher>(preprocessor.getSourceManager(), device_only_files));
}

std::unique_ptr<ASTConsumer> create_dialect_consumer(FileSet &device_only_files) {
  return std::make_unique<DialectConsumer>(device_only_files);
}

bool is_marked_as_kernel(const FunctionDecl &function) {
  return llvm::any_of(
      function.getMostRecentDecl()->specific_attrs<AnnotateAttr>(),
      [](const AnnotateAttr *mark) { return mark->getAnnotation() == KERNEL_ANNOTATION; });
}
