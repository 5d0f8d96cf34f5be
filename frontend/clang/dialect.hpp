// What the bridge's C++ files share.
#ifndef FRONTEND_CLANG_DIALECT_HPP
#define FRONTEND_CLANG_DIALECT_HPP

#include "frontend/clang/bridge.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseSet.h>

#include <memory>

namespace clang {
class AnnotateAttr;
class Decl;
class Preprocessor;
class Sema;
class TargetInfo;
} // namespace clang

// The files that use annotations or names that a host compiler does not have.
using FileSet = llvm::DenseSet<clang::FileID>;

// Makes Clang's description of nvptx64 that of portable IR.
void adjust_target(clang::TargetInfo &target);

// Has the preprocessor fill `device_only_files`.
void adjust_preprocessor(clang::Preprocessor &preprocessor, FileSet &device_only_files);

// Adds the rules that act as the parser reads a token.
void watch_tokens(clang::Sema &sema);

// The state of a parse that has only the common part of the language's headers.
enum class Attempt { FINAL, UNDER_WAY, ABANDONED };

// Adds the language's names and its rules to a parse, and fills
// `device_only_files`. An attempt is abandoned, with a fatal error, at the first unknown name.
std::unique_ptr<clang::ASTConsumer>
create_dialect_consumer(FileSet &device_only_files, Attempt &attempt, SharedVariables &initialised);

constexpr llvm::StringLiteral LANGUAGE_PREFIX = "__gpucc_";

// What `__global__`, `__device__`, `__constant__` and `__launch_bounds__` leave on a declaration.
constexpr llvm::StringLiteral KERNEL_MARK = "gpucc.kernel";
constexpr llvm::StringLiteral DEVICE_MARK = "gpucc.device";
constexpr llvm::StringLiteral CONSTANT_MARK = "gpucc.constant";
constexpr llvm::StringLiteral BOUNDS_MARK = "gpucc.launch_bounds";

const clang::AnnotateAttr *find_mark(const clang::Decl &declaration, llvm::StringRef mark);

// Each copies to the arena.
const char *keep(llvm::StringRef text);
Location location_of(const clang::Decl &declaration);
Location location_of(const clang::SourceManager &sources, clang::SourceLocation location);

// Fills `interface` at the end of a parse.
std::unique_ptr<clang::ASTConsumer> create_signature_reader(const FileSet &device_only_files,
                                                            Interface &interface);

// Likewise.
std::unique_ptr<clang::ASTConsumer> create_definition_reader(Definitions &definitions);

#endif
