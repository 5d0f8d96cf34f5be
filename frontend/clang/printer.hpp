// Prints Clang's diagnostics: each once, and a hint in place of an error that C++ causes.
#ifndef FRONTEND_CLANG_PRINTER_HPP
#define FRONTEND_CLANG_PRINTER_HPP

#include <clang/Frontend/TextDiagnosticPrinter.h>

class Printer : public clang::TextDiagnosticPrinter {
public:
  explicit Printer(clang::DiagnosticOptions &diagnostic_options);

  void BeginSourceFile(const clang::LangOptions &source_language,
                       const clang::Preprocessor *preprocessor) override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

private:
  bool sift(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic);

  clang::DiagnosticOptions &options;
  const clang::LangOptions *language = nullptr;
  bool is_dropping = false; // the notes of a diagnostic that was not printed
  bool is_derailed = false;
  std::pair<clang::FileID, unsigned> explained_line;
};

#endif
