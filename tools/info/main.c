// gpucc-info: lists this machine's devices, or what a file holds, and extracts images.
#include "support/diagnostic.h"
#include "support/escape.h"
#include "tools/info/devices.h"
#include "tools/info/extract.h"
#include "tools/info/listing.h"

#include <gpucc/runtime.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const char HELP[] =
    "Usage: gpucc-info [options] [FILE]\n"
    "\n"
    "Lists the kernels and images in a fat binary, object, archive, library or program. '-' is\n"
    "standard input. Without a file it lists the back ends and devices, and says why one is "
    "missing.\n"
    "\n"
    "  --json              print JSON\n"
    "  --from=NAME         take only the fat binaries of this source file or archive member\n"
    "  --extract=IMAGES    write images to files: a number, BACKEND[:PROCESSOR[:FORMAT]] or all\n"
    "  --folder=DIR        write them in DIR, and not in the current folder\n"
    "  -o FILE             write the one image to FILE, or with '-' to standard output\n"
    "  --targets           print the gpucc --target for each kind of device present\n"
    "  --version           print the version\n"
    "  --help              print this text\n";

typedef struct {
  const char *path, *from, *images, *folder, *output;
  bool as_json, lists_targets;
} Options;

// Takes "NAME VALUE" or "NAME=VALUE". Returns false if the argument is not this option.
static bool take_value(char ***next, const char *name, const char **value) {
  const char *rest = after_prefix(**next, name);
  if (!rest || (*rest != '\0' && *rest != '=')) {
    return false;
  }
  if (*rest == '=') {
    *value = rest + 1;
  } else {
    *value = (*next)[1] ? *++*next : "";
  }
  if (**value == '\0') {
    report_error(NOWHERE, "%s needs a value", name);
  }
  return true;
}

static bool take_option(char ***next, Options *options) {
  if (equal(**next, "--json")) {
    options->as_json = true;
    return true;
  }
  if (equal(**next, "--targets")) {
    options->lists_targets = true;
    return true;
  }
  return take_value(next, "--from", &options->from) ||
         take_value(next, "--extract", &options->images) ||
         take_value(next, "--folder", &options->folder) || take_value(next, "-o", &options->output);
}

static bool check_combination(const Options *options) {
  const struct {
    bool is_broken;
    const char *rule;
  } rules[] = {
      {options->lists_targets && (options->path || options->as_json), "--targets stands alone"},
      {(options->from || options->images) && !options->path, "--from and --extract need a file"},
      {(options->output || options->folder) && !options->images, "-o and --folder need --extract"},
      {options->output && options->folder, "give -o or --folder, and not both"},
      {options->images && options->as_json, "give --extract or --json, and not both"},
  };
  for (size_t i = 0; i < LENGTH(rules); i++) {
    if (rules[i].is_broken) {
      return report_error(NOWHERE, "%s", rules[i].rule);
    }
  }
  return true;
}

static bool parse(char **arguments, Options *options) {
  for (char **next = arguments; *next && error_count() == 0; next++) {
    bool is_option = **next == '-' && !equal(*next, "-");
    if (!is_option && !options->path) {
      options->path = *next;
    } else if (!is_option || !take_option(&next, options)) {
      report_error(NOWHERE, "unexpected argument '%s'; --help lists the options",
                   terminal_string(*next));
    }
  }
  return error_count() == 0 && check_combination(options);
}

static void print_listing(const Findings *findings, bool as_json) {
  Text text = {0};
  (as_json ? list_as_json : list_as_text)(&text, findings);
  fputs(text_string(&text), stdout);
  fflush(stdout);
}

// Nothing is extracted from a file with a fault: the images may not have their usual numbers.
static bool inspect(const Options *options) {
  Input input = {.path = options->path};
  const char *cause = load_input(&input);
  Findings findings = {.path = input.path};
  if (cause) {
    PUSH(findings.faults, format("cannot read '%s': %s", input.path, cause));
  } else {
    findings = search_file(input);
  }
  if (options->from) {
    keep_findings_from(&findings, options->from);
  }
  if (!options->images) {
    print_listing(&findings, options->as_json);
  }
  FOR_EACH (fault, findings.faults) {
    report_error(NOWHERE, "%s", terminal_string(*fault));
  }
  bool succeeded = findings.faults.count == 0;
  if (succeeded && options->output) {
    succeeded = extract_to_file(&findings, options->images, options->output);
  } else if (succeeded && options->images) {
    succeeded =
        extract_to_folder(&findings, options->images, options->folder ? options->folder : ".");
  }
  release_findings(&findings);
  return succeeded;
}

static int finish(bool succeeded) {
  if (fflush(stdout) != 0 || ferror(stdout)) {
    succeeded = report_error(NOWHERE, "cannot write to standard output: %s", strerror(errno));
  }
  return succeeded ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    if (equal(arguments[i], "--help") || equal(arguments[i], "--version")) {
      fputs(equal(arguments[i], "--help") ? HELP : "gpucc-info " GPUCC_VERSION "\n", stdout);
      return finish(true);
    }
  }
  Options options = {0};
  if (count > 1 && !parse(arguments + 1, &options)) {
    return EXIT_BAD_COMMAND;
  }
  if (options.path) {
    return finish(inspect(&options));
  }
  return finish(options.lists_targets ? print_device_targets() : print_devices(options.as_json));
}
