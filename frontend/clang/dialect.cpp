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

// Whether host code has one of the language's names from the C library.
bool is_in_host_library(StringRef name) {
  return (Builtin::Context::isBuiltinFunc(name) && !name.starts_with("__")) ||
         name.ends_with("_t") ||
         llvm::is_contained({"isnan", "isinf", "isfinite", "signbit", "uint", "ushort", "ulong"},
                            name);
}

class Dialect : public ExternalSemaSource {
public:
  Dialect(Sema &parse, FileSet &files, Attempt &state)
      : sema(parse), device_only_files(files), attempt(state) {
  }

  // Clang asks this about a name that the program has not declared.
  bool LookupUnqualified(LookupResult &result, Scope * /*scope*/) override {
    const IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
    if (!name || result.isForRedeclaration() ||
        !llvm::is_contained({Sema::LookupOrdinaryName, Sema::LookupTagName},
                            result.getLookupKind())) {
      return false;
    }
    const IdentifierTable &names = sema.Context.Idents;
    auto prefixed = names.find((LANGUAGE_PREFIX + name->getName()).str());
    if (prefixed != names.end()) {
      for (NamedDecl *declaration : sema.IdResolver.decls(prefixed->second)) {
        if (declaration->isInIdentifierNamespace(result.getIdentifierNamespace())) {
          result.addDecl(declaration);
        }
      }
    }
    if (result.empty() && result.getLookupKind() == Sema::LookupOrdinaryName) {
      abandon_attempt();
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

  void list_initialised(SharedVariables &initialised) const {
    for (const VarDecl *variable : shared_variables) {
      if (variable->hasInit()) {
        StringRef symbol = variable->getAttr<AsmLabelAttr>()->getLabel();
        PUSH(initialised, SharedVariable{keep(symbol), location_of(*variable)});
      }
    }
  }

private:
  // Clang reports nothing after a fatal error, and one without words is not printed.
  void abandon_attempt() {
    if (attempt == Attempt::UNDER_WAY) {
      attempt = Attempt::ABANDONED;
      DiagnosticsEngine &diagnostics = sema.getDiagnostics();
      diagnostics.Report(diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, ""));
    }
  }

  Sema &sema;
  FileSet &device_only_files;
  Attempt &attempt;
  std::vector<const VarDecl *> shared_variables;
};

class DialectConsumer : public SemaConsumer {
public:
  DialectConsumer(FileSet &files, Attempt &state, SharedVariables &variables)
      : device_only_files(files), attempt(state), initialised(variables) {
  }

  void InitializeSema(Sema &sema) override {
    dialect = llvm::makeIntrusiveRefCnt<Dialect>(sema, device_only_files, attempt);
    sema.addExternalSource(dialect);
    watch_tokens(sema);
    // NVIDIA's builtins are not portable, and one of them is called __syncthreads.
    for (const auto &name : sema.Context.Idents) {
      if (name.second->getBuiltinID() >= Builtin::FirstTSBuiltin) {
        name.second->clearBuiltinID();
      }
    }
  }

  void HandleTranslationUnit(ASTContext & /*context*/) override {
    dialect->list_initialised(initialised);
  }

private:
  FileSet &device_only_files;
  Attempt &attempt;
  SharedVariables &initialised;
  IntrusiveRefCntPtr<Dialect> dialect;
};

// A marked declaration is emitted even if nothing in the file uses it.
void mark(Decl &declaration, StringRef name) {
  declaration.addAttr(AnnotateAttr::CreateImplicit(declaration.getASTContext(), name, nullptr, 0));
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (!variable || variable->getStorageClass() == SC_Static) {
    declaration.addAttr(UsedAttr::CreateImplicit(declaration.getASTContext()));
  }
}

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
    mark(*declaration, KERNEL_MARK);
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

// Any function that a kernel reaches is a device function, so this matters only on a variable.
struct DeviceAttribute : ParsedAttrInfo {
  DeviceAttribute() {
    static constexpr Spelling SPELLING = {ParsedAttr::AS_GNU, "gpucc_device"};
    Spellings = SPELLING;
  }

  AttrHandling handleDeclAttribute(Sema & /*sema*/, Decl *declaration,
                                   const ParsedAttr & /*attribute*/) const override {
    auto *variable = dyn_cast<VarDecl>(declaration);
    if (variable && variable->isFileVarDecl()) {
      mark(*variable, DEVICE_MARK);
    }
    return AttributeApplied;
  }
};

struct ConstantAttribute : ParsedAttrInfo {
  ConstantAttribute() {
    static constexpr Spelling SPELLING = {ParsedAttr::AS_GNU, "gpucc_constant"};
    Spellings = SPELLING;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr & /*attribute*/) const override {
    auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable || variable->hasLocalStorage()) {
      report(sema, declaration->getLocation(),
             "only a variable at file scope, or a static one, can be __constant__");
      return AttributeNotApplied;
    }
    mark(*variable, CONSTANT_MARK);
    return AttributeApplied;
  }
};

struct GridConstantAttribute : ParsedAttrInfo {
  GridConstantAttribute() {
    static constexpr Spelling SPELLING = {ParsedAttr::AS_GNU, "gpucc_grid_constant"};
    Spellings = SPELLING;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration,
                                   const ParsedAttr & /*attribute*/) const override {
    auto *parameter = dyn_cast<ParmVarDecl>(declaration);
    if (!parameter || !parameter->getType().isConstQualified()) {
      report(sema, declaration->getLocation(), "only a const parameter can be __grid_constant__");
      return AttributeNotApplied;
    }
    mark(*parameter, GRID_CONSTANT_MARK);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<GridConstantAttribute>
    GRID_CONSTANT_ATTRIBUTE("gpucc_grid_constant", "");
const ParsedAttrInfoRegistry::Add<DeviceAttribute> DEVICE_ATTRIBUTE("gpucc_device", "");
const ParsedAttrInfoRegistry::Add<ConstantAttribute> CONSTANT_ATTRIBUTE("gpucc_constant", "");
const ParsedAttrInfoRegistry::Add<KernelAttribute> KERNEL_ATTRIBUTE("gpucc_kernel", "");
const ParsedAttrInfoRegistry::Add<SharedAttribute> SHARED_ATTRIBUTE("gpucc_shared", "");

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
                            "__noinline__", "__align__", "__constant__", "__launch_bounds__"},
                           name.getIdentifierInfo()->getName())) {
      note_file(sources, name.getLocation(), device_only_files);
    }
  }

  // The host may not have CUDA's headers.
  void FileChanged(SourceLocation start, FileChangeReason reason,
                   SrcMgr::CharacteristicKind /*kind*/, FileID /*previous*/) override {
    if (reason == EnterFile && sources.getFilename(start).contains("/gpucc/device/cuda/")) {
      note_file(sources, sources.getIncludeLoc(sources.getFileID(start)), device_only_files);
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
  preprocessor.addPPCallbacks(
      std::make_unique<MacroWatcher>(preprocessor.getSourceManager(), device_only_files));
}

std::unique_ptr<ASTConsumer> create_dialect_consumer(FileSet &device_only_files, Attempt &attempt,
                                                     SharedVariables &initialised) {
  return std::make_unique<DialectConsumer>(device_only_files, attempt, initialised);
}

const AnnotateAttr *find_mark(const Decl &declaration, StringRef mark) {
  for (const AnnotateAttr *attribute :
       declaration.getMostRecentDecl()->specific_attrs<AnnotateAttr>()) {
    if (attribute->getAnnotation() == mark) {
      return attribute;
    }
  }
  return nullptr;
}
