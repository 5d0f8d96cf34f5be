// What the bridge's C++ files share.
#ifndef FRONTEND_CLANG_DIALECT_HPP
#define FRONTEND_CLANG_DIALECT_HPP

#include "frontend/clang/bridge.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseSet.h>

#include <memory>

namespace clang {
class FunctionDecl;
class Preprocessor;
class TargetInfo;
} // namespace clang

// The files that use annotations or names that a host compiler does not have.
using FileSet = llvm::DenseSet<clang::FileID>;

// Makes Clang's description of nvptx64 that of portable IR.
void adjust_target(clang::TargetInfo &target);

// Teaches the preprocessor `extern "C"`, and has it fill `device_only_files`.
void adjust_preprocessor(clang::Preprocessor &preprocessor, FileSet &device_only_files);

// Adds the language's names and its rules for `__shared__` to a parse, and fills
// `device_only_files`.
std::unique_ptr<clang::ASTConsumer> create_dialect_consumer(FileSet &device_only_files);

bool is_marked_as_kernel(const clang::FunctionDecl &function);

// Fills `kernels` at the end of a parse.
std::unique_ptr<clang::ASTConsumer> create_signature_reader(const FileSet &device_only_files,
                                                            Signatures &kernels);

#endif
