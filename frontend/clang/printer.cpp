// Chooses which of Clang's diagnostics to print, and in whose words.
#include "frontend/clang/printer.hpp"

#include "frontend/clang/dialect.hpp"
#include "frontend/clang/hints.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/TextDiagnostic.h>
#include <llvm/ADT/StringSet.h>

using namespace clang;

namespace {

std::string text_of(const Diagnostic &diagnostic) {
  SmallString<0> text;
  diagnostic.FormatDiagnostic(text);
  return text.str().str();
}

// A file may be parsed twice for each target.
bool is_repeated(const Diagnostic &diagnostic) {
  static llvm::StringSet<> printed;
  std::string place = diagnostic.hasSourceManager()
                          ? diagnostic.getLocation().printToString(diagnostic.getSourceManager())
                          : "";
  return !printed.insert(text_of(diagnostic) + place).second;
}

std::pair<FileID, unsigned> line_of(const Diagnostic &diagnostic) {
  if (!diagnostic.hasSourceManager() || diagnostic.getLocation().isInvalid()) {
    return {FileID(), 1};
  }
  FullSourceLoc place =
      FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager()).getSpellingLoc();
  return {place.getFileID(), place.getLineNumber()};
}

// A function of the language has dozens, each inside several macros.
bool is_about_overload(DiagnosticsEngine::Level level, const Diagnostic &note) {
  return level == DiagnosticsEngine::Note && note.hasSourceManager() &&
         note.getSourceManager().isInSystemHeader(note.getLocation()) &&
         StringRef(text_of(note)).starts_with("candidate");
}

} // namespace

Printer::Printer(DiagnosticOptions &diagnostic_options)
    : TextDiagnosticPrinter(llvm::errs(), diagnostic_options), options(diagnostic_options) {
}

void Printer::BeginSourceFile(const LangOptions &source_language,
                              const Preprocessor *preprocessor) {
  language = &source_language;
  TextDiagnosticPrinter::BeginSourceFile(source_language, preprocessor);
}

// Returns whether Clang's own words are wanted.
bool Printer::sift(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  if (is_derailed || line_of(diagnostic) == explained_line || text_of(diagnostic).empty()) {
    return false;
  }
  bool is_error = level >= DiagnosticsEngine::Error;
  bool is_new = !is_repeated(diagnostic);
  std::optional<Hint> hint =
      is_error && language ? explain_error(diagnostic, *language) : std::nullopt;
  if (hint && is_new) {
    TextDiagnostic(llvm::errs(), *language, options)
        .emitDiagnostic(FullSourceLoc(hint->place, diagnostic.getSourceManager()), level,
                        hint->message, {}, hint->fixes);
  }
  if (hint) {
    explained_line = line_of(diagnostic);
    is_derailed = hint->derails;
  }
  bool is_wanted = is_new && !hint;
  NumErrors += is_error && !is_wanted ? 1 : 0;
  return is_wanted;
}

void Printer::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  if (level != DiagnosticsEngine::Note) {
    is_dropping = !sift(level, diagnostic);
  }
  if (is_dropping || is_about_overload(level, diagnostic)) {
    return;
  }
  // The program knows the language's types without their prefix.
  std::string text = text_of(diagnostic);
  if (!language || !diagnostic.hasSourceManager() || !StringRef(text).contains(LANGUAGE_PREFIX)) {
    TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    return;
  }
  for (size_t place = 0; (place = text.find(LANGUAGE_PREFIX, place)) != std::string::npos;) {
    text.erase(place, LANGUAGE_PREFIX.size());
  }
  // NOLINTNEXTLINE(bugprone-parent-virtual-call): this one only counts.
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  TextDiagnostic(llvm::errs(), *language, options)
      .emitDiagnostic(FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager()), level,
                      text, diagnostic.getRanges(), diagnostic.getFixItHints());
}
