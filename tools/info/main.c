// gpucc-info: lists this machine's devices, or the kernels in a file.
#include "support/diagnostic.h"
#include "support/text.h"
#include "tools/info/info.h"

#include <gpucc/runtime.h>

#include <stdio.h>
#include <stdlib.h>

static const char HELP[] =
    "Usage: gpucc-info [--json]       the back ends and devices, and why one is missing\n"
    "       gpucc-info [--json] FILE  the kernels and images in a program, object or fat binary\n"
    "       gpucc-info --targets      the gpucc --target for each kind of device present\n"
    "       gpucc-info --version\n";

static int finish(bool succeeded) {
  return fflush(stdout) == 0 && succeeded ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}

int main(int count, char **arguments) {
  const char *path = NULL;
  bool as_json = false;
  bool lists_targets = false;
  for (int i = 1; i < count; i++) {
    const char *argument = arguments[i];
    if (equal(argument, "--help") || equal(argument, "--version")) {
      fputs(equal(argument, "--help") ? HELP : "gpucc-info " GPUCC_VERSION "\n", stdout);
      return finish(true);
    }
    if (equal(argument, "--json")) {
      as_json = true;
    } else if (equal(argument, "--targets") && count == 2) {
      lists_targets = true;
    } else if (argument[0] != '-' && !path) {
      path = argument;
    } else {
      report_error(NOWHERE, "unexpected argument '%s'", argument);
      fputs(HELP, stderr);
      return EXIT_BAD_COMMAND;
    }
  }
  if (path) {
    return finish(print_file(path, as_json));
  }
  return finish(lists_targets ? print_device_targets() : print_devices(as_json));
}
