// Reads the command line.
#include "tools/extract/options.h"

#include "support/diagnostic.h"

#include <gpucc/runtime.h>

#include <ctype.h>
#include <string.h>

static const char HELP[] =
    "Usage: gpucc-extract [OPTION...] FILE.cu\n"
    "Writes the kernels of a CUDA file, and what they need, as C for gpucc.\n"
    "\n"
    "  -o FILE            the output; '-', the default, is standard output\n"
    "  -I DIRECTORY       look for headers there\n"
    "  -D NAME[=VALUE]    define a macro; the output has it as a default\n"
    "  -U NAME            undefine a macro\n"
    "  -k, --kernel=LIST  take only these kernels, and fail if one cannot be converted\n"
    "  --help, --version\n";

// A kernel takes the branches that it would under nvcc, on a GPU that has all of the language.
static const char *const NVCC_MACROS[] = {
    "__CUDACC__",
    "__NVCC__",
    "__CUDACC_VER_MAJOR__=12",
    "CUDA_VERSION=12000",
    "__CUDACC_VER_MINOR__=0",
    "CUDART_VERSION=12000",
    "__linux__",
    "__unix__",
#ifdef __aarch64__
    "__aarch64__",
#else
    "__x86_64__",
#endif
    (CPLUSPLUS_STAND_IN "=202002L"),
};

static const char *macro_name(const char *definition) {
  return copy_string(definition, strcspn(definition, "=("));
}

static bool is_macro(const char *definition) {
  const char *name = macro_name(definition);
  size_t length = 0;
  while (isalnum((unsigned char)name[length]) || name[length] == '_') {
    length++;
  }
  return length > 0 && !name[length] && !isdigit((unsigned char)*name) && !strchr(definition, '\n');
}

static void undefine(Strings *macros, const char *name) {
  Strings others = {0};
  FOR_EACH (macro, *macros) {
    if (!equal(macro_name(*macro), name)) {
      PUSH(others, *macro);
    }
  }
  *macros = others;
}

static const char *as_source(const Strings *macros) {
  Text text = {0};
  FOR_EACH (macro, *macros) {
    int length = (int)strcspn(*macro, "=");
    // gpucc has its own value for this one, which a default would not replace.
    bool is_default = !equal(macro_name(*macro), "__CUDA_ARCH__");
    text_print(&text, "#%s %s\n#define %.*s %s\n%s", is_default ? "ifndef" : "undef",
               macro_name(*macro), length, *macro, (*macro)[length] ? *macro + length + 1 : "1",
               is_default ? "#endif\n" : "");
  }
  return text_string(&text);
}

static bool apply(Options *options, Strings *macros, char letter, const char *value) {
  if (letter == 'o') {
    options->output = value;
  } else if (letter == 'I') {
    PUSH(options->include_directories, value);
  } else if (letter == 'k') {
    Strings names = split(value, ',');
    strings_extend(&options->kernels, names.items, names.count);
  } else if (!is_macro(value)) {
    return report_error(NOWHERE, "'-%c' needs the name of a macro, not '%s'", letter, value);
  } else {
    undefine(macros, macro_name(value));
    if (letter == 'D') {
      PUSH(*macros, value);
    }
  }
  return true;
}

static bool set_input(Options *options, const char *argument) {
  if (argument[0] == '-') {
    return report_error(NOWHERE, "unknown option '%s'; see --help", argument);
  }
  if (options->input) {
    return report_error(NOWHERE, "more than one input: '%s' and '%s'", options->input, argument);
  }
  options->input = argument;
  return true;
}

static const char *in_short_form(const char *argument) {
  const char *list = after_prefix(argument, "--kernel=");
  return list || equal(argument, "--kernel") ? format("-k%s", list ? list : "") : argument;
}

bool options_parse(Options *options, int count, char **arguments) {
  *options = (Options){.output = "-"};
  Strings macros = {0};
  strings_extend(&macros, NVCC_MACROS, LENGTH(NVCC_MACROS));
  for (int i = 1; i < count; i++) {
    const char *given = arguments[i];
    const char *argument = in_short_form(given);
    if (equal(argument, "--help") || equal(argument, "--version")) {
      options->answer = equal(argument, "--help") ? HELP : "gpucc-extract " GPUCC_VERSION "\n";
      return true;
    }
    if (argument[0] != '-' || !argument[1] || !strchr("oIDUk", argument[1])) {
      if (!set_input(options, argument)) {
        return false;
      }
      continue;
    }
    const char *value = argument[2] ? argument + 2 : arguments[++i];
    if (!value || !*value) {
      return report_error(NOWHERE, "'%s' needs a value", given);
    }
    if (!apply(options, &macros, argument[1], value)) {
      return false;
    }
  }
  options->definitions = as_source(&macros);
  return options->input || report_error(NOWHERE, "no input file; see --help");
}
