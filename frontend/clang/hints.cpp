// Explains C++, and the parts of CUDA that need it. To Clang these are only bad syntax. Nothing
// here runs until Clang has found an error, so valid C is never misread.
#include "frontend/clang/hints.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace {

constexpr const char *TEMPLATES =
    "C has no templates; write the code in a header or macro that takes the type as a macro, and "
    "use it once for each type (see the manual's page on porting)";
constexpr const char *LIBRARIES =
    "CUB, Thrust and libcu++ are C++ libraries, which kernels cannot use; build reductions and "
    "scans from __shfl_down_sync, __shared__ memory and atomics";
constexpr const char *GROUPS =
    "cooperative groups are C++; use __syncthreads() for a block, and __syncwarp() and the "
    "__shfl_sync family for a warp or a part of one";
constexpr const char *TEXTURES =
    "gpucc has no textures or surfaces; pass a pointer, and read through it with __ldg";
constexpr const char *HOST_CODE =
    "this is host code, and a kernel file holds only device code; gpucc-extract takes the kernels "
    "out of a CUDA file";

// Two tokens in a row. One that ends in '*' matches by its start, and '$' matches any name.
struct Pattern {
  const char *first, *second, *message;
  bool derails;
};

constexpr Pattern PATTERNS[] = {
    {"<<", "<",
     "a kernel is not launched with <<< >>>; call NAME_launch from host code, in "
     "another file that includes the header from --header",
     false},
    {"cub", "::", LIBRARIES, false},
    {"thrust", "::", LIBRARIES, false},
    {"cuda", "::", LIBRARIES, false},
    {"cooperative_groups", "*", GROUPS, false},
    {"cg", "::", GROUPS, false},
    {"texture", "<", TEXTURES, false},
    {"surface", "<", TEXTURES, false},
    {"cudaTextureObject_t", "*", TEXTURES, false},
    {"cudaSurfaceObject_t", "*", TEXTURES, false},
    {"tex1D*", "*", TEXTURES, false},
    {"tex2D*", "*", TEXTURES, false},
    {"tex3D*", "*", TEXTURES, false},
    {"template", "<", TEMPLATES, true},
    {"using", "namespace", "C has no namespaces; leave this out", false},
    {"using", "$", "C has no 'using'; write a typedef", false},
    {"namespace", "*",
     "C has no namespaces; take the code out of this one, and give its names a prefix", true},
    {"class", "$", "C has no classes; use a struct, and functions that take a pointer to it", true},
    {"std", "::",
     "C has no 'std::'; the maths functions, min and max need no prefix, and follow "
     "their arguments' types",
     false},
    {"__managed__", "*",
     "gpucc has no managed memory; use a __device__ variable, which the host "
     "reaches with gpucc_variable_read and gpucc_variable_write",
     false},
};

// The tokens of the line that a place is on, as they are written.
class Line {
public:
  Line(const SourceManager &sources, const LangOptions &language, SourceLocation place) {
    auto [file, offset] = sources.getDecomposedLoc(place);
    StringRef text = sources.getBufferData(file);
    size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
    size_t start = offset - (sources.getColumnNumber(file, offset) - 1);
    Lexer lexer(sources.getLocForStartOfFile(file), language, text.begin(), text.begin() + start,
                text.end());
    Token token;
    for (lexer.LexFromRawLexer(token); sources.getFileOffset(token.getLocation()) < end;
         lexer.LexFromRawLexer(token)) {
      marked = token.getLocation() <= place ? tokens.size() : marked;
      tokens.push_back(token);
      spellings.push_back(
          text.substr(sources.getFileOffset(token.getLocation()), token.getLength()));
    }
  }

  StringRef at(size_t index) const {
    return index < spellings.size() ? spellings[index] : "";
  }

  bool matches(size_t index, StringRef pattern) const {
    if (pattern == "$") {
      return index < tokens.size() && tokens[index].is(tok::raw_identifier);
    }
    return pattern.consume_back("*") ? at(index).starts_with(pattern) : at(index) == pattern;
  }

  // The first of the tokens from `start` on that is `wanted`, outside any new brackets.
  std::optional<size_t> find(size_t start, StringRef wanted) const {
    int depth = 0;
    for (size_t i = start; i < tokens.size() && depth >= 0; i++) {
      if (depth == 0 && at(i) == wanted) {
        return i;
      }
      depth += static_cast<int>(at(i) == "(") - static_cast<int>(at(i) == ")");
    }
    return std::nullopt;
  }

  SmallVector<Token> tokens;
  size_t marked = 0; // the token that the error is at

private:
  SmallVector<StringRef> spellings;
};

std::optional<Hint> explain_named_cast(const Line &line, size_t i) {
  if (!llvm::is_contained({"static_cast", "reinterpret_cast", "const_cast"}, line.at(i)) ||
      line.at(i + 1) != "<") {
    return std::nullopt;
  }
  Hint hint{line.tokens[i].getLocation(), ("C has no '" + line.at(i) + "'; write a C cast").str()};
  if (std::optional<size_t> close = line.find(i, ">")) {
    hint.fixes = {FixItHint::CreateReplacement({hint.place, line.tokens[i + 1].getLocation()}, "("),
                  FixItHint::CreateReplacement(line.tokens[*close].getLocation(), ")")};
  }
  return hint;
}

std::optional<Hint> explain_anywhere(const Line &line) {
  for (const Pattern &pattern : PATTERNS) {
    for (size_t i = 0; i < line.tokens.size(); i++) {
      // Without a second token to go by, only the name that Clang complains of counts.
      bool is_relevant = StringRef(pattern.second) != "*" || i == line.marked || i == 0 ||
                         line.at(0) == "namespace" || line.at(0) == "using" ||
                         line.at(0) == "__device__";
      if (is_relevant && line.matches(i, pattern.first) && line.matches(i + 1, pattern.second)) {
        return Hint{line.tokens[i].getLocation(), pattern.message, {}, pattern.derails};
      }
    }
  }
  for (size_t i = line.marked; i < line.tokens.size(); i++) {
    if (std::optional<Hint> hint = explain_named_cast(line, i)) {
      return hint;
    }
  }
  return std::nullopt;
}

Hint explain_function_style_cast(const Line &line) {
  const Token &type = line.tokens[line.marked];
  if (line.at(line.marked + 1) == "(" && line.find(line.marked + 2, ",")) {
    return {type.getLocation(), ("C has no constructors; write a compound literal, as in (" +
                                 line.at(line.marked) + "){x, y}")
                                    .str()};
  }
  return {
      type.getLocation(),
      "in C, a type before a value needs parentheses around it",
      {FixItHint::CreateReplacement(type.getLocation(), ("(" + line.at(line.marked) + ")").str())}};
}

std::optional<Hint> explain_marked(const Line &line, unsigned error) {
  SourceLocation place = line.tokens[line.marked].getLocation();
  StringRef token = line.at(line.marked);
  StringRef next = line.at(line.marked + 1);
  bool is_type =
      error == diag::err_unexpected_typedef ||
      (error == diag::err_expected_expression &&
       llvm::is_contained({"bool", "char", "short", "int", "long", "unsigned", "float", "double"},
                          token));
  if (is_type && (next == "(" || next == "{")) {
    return explain_function_style_cast(line);
  }
  if (is_type && line.matches(line.marked - 2, "$") && line.at(line.marked - 1) == "<") {
    return Hint{place, TEMPLATES};
  }
  bool wants_declarator = error == diag::err_expected || error == diag::err_expected_either ||
                          error == diag::err_expected_member_name_or_semi;
  if (wants_declarator && token == "&" && line.matches(line.marked + 1, "$")) {
    return Hint{place, "C has no references; use a pointer", {}, true};
  }
  if (token == "operator" || line.at(line.marked - 1) == "operator") {
    return Hint{place, "C cannot overload operators; write a function with a name", {}, true};
  }
  bool is_undeclared = error == diag::err_undeclared_var_use ||
                       error == diag::err_unknown_typename ||
                       error == diag::ext_implicit_function_decl_c99;
  if (is_undeclared && token.size() > 4 && token.starts_with("cuda") && isUppercase(token[4])) {
    return Hint{place, ("'" + token + "' is part of CUDA's runtime: " + HOST_CODE).str(), {}, true};
  }
  if (is_undeclared && token == "assert") {
    return Hint{place, "'assert' needs #include <assert.h>"};
  }
  return std::nullopt;
}

// Clang's words for these speak of how the language is built.
std::optional<Hint> explain_misuse(const Line &line, unsigned error) {
  SourceLocation place = line.tokens[line.marked].getLocation();
  StringRef token = line.at(line.marked);
  if ((error == diag::err_ovl_ambiguous_call ||
       error == diag::err_ovl_no_viable_function_in_call) &&
      (token.starts_with("atomic") || token.starts_with("__"))) {
    return Hint{place, ("'" + token +
                        "' has no form for this number and these types of arguments; the manual's "
                        "page on the language lists its forms")
                           .str()};
  }
  if (error == diag::err_vla_decl_has_static_storage && line.find(0, "__shared__")) {
    return Hint{place, "a __shared__ array needs a constant size; to choose it at the launch, "
                       "declare it 'extern __shared__' with []"};
  }
  if (error == diag::err_conflicting_types && line.find(0, "__device__")) {
    return Hint{place, ("conflicting types for '" + token +
                        "'; C has no overloading, so give each function its own name")
                           .str()};
  }
  return std::nullopt;
}

const char *why_no_header(StringRef name) {
  if (name.starts_with("cub/") || name.starts_with("thrust/") || name.starts_with("cuda/")) {
    return LIBRARIES;
  }
  if (name.starts_with("cooperative_groups")) {
    return GROUPS;
  }
  if (name == "mma.h") {
    return "wmma is a C++ library; use gpucc_tile_load and its kin, which need no header";
  }
  if (name.contains("texture") || name.starts_with("surface_")) {
    return TEXTURES;
  }
  if (!name.contains('.')) {
    return "a kernel file is C, and has no C++ headers; gpucc-extract takes the kernels out of a "
           "CUDA file";
  }
  return "kernel files do not see the system's headers; if only host code needs this one, put it "
         "under #ifndef __GPUCC__, and otherwise give its directory with -I";
}

} // namespace

std::optional<Hint> explain_error(const Diagnostic &error, const LangOptions &language) {
  if (!error.hasSourceManager() || error.getLocation().isInvalid()) {
    return std::nullopt;
  }
  const SourceManager &sources = error.getSourceManager();
  Line line(sources, language, sources.getSpellingLoc(error.getLocation()));
  if (line.tokens.empty()) {
    return std::nullopt;
  }
  if (error.getID() == diag::err_pp_file_not_found) {
    SmallString<0> message;
    error.FormatDiagnostic(message);
    StringRef name = message.str().drop_front().rsplit('\'').first;
    if (line.at(line.marked) != "<" && name.contains('.') && !name.contains("cub/")) {
      return std::nullopt;
    }
    return Hint{error.getLocation(), (message + ": " + why_no_header(name)).str()};
  }
  std::optional<Hint> hint = explain_anywhere(line);
  hint = hint ? hint : explain_marked(line, error.getID());
  return hint ? hint : explain_misuse(line, error.getID());
}
