// Finds the CUDA toolkit, and runs its assembler.
#include "codegen/ptx/toolkit.h"

#include "codegen/ptx/ptxas_report.h"
#include "support/activity.h"
#include "support/file.h"
#include "support/process.h"
#include "support/temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const Toolkit *look_in(const char *root) {
  // The second is where Debian's package keeps it, under /usr.
  static const char *const LIBDEVICES[] = {"nvvm/libdevice/libdevice.10.bc",
                                           "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"};
  for (size_t i = 0; i < LENGTH(LIBDEVICES); i++) {
    Toolkit *toolkit = NEW(Toolkit, 1);
    *toolkit = (Toolkit){format("%s/bin/ptxas", root), format("%s/%s", root, LIBDEVICES[i])};
    if (is_regular_file(toolkit->ptxas) && is_regular_file(toolkit->libdevice)) {
      return toolkit;
    }
  }
  return NULL;
}

static Strings usual_roots(void) {
  static const char *const VARIABLES[] = {"CUDA_PATH", "CUDA_HOME"};
  Strings roots = {0};
  for (size_t i = 0; i < LENGTH(VARIABLES); i++) {
    const char *root = getenv(VARIABLES[i]);
    if (root && *root) {
      PUSH(roots, root);
    }
  }
  const char *ptxas = find_program("ptxas");
  if (ptxas) {
    PUSH(roots, path_directory(path_directory(path_resolve(ptxas))));
  }
  PUSH_STRINGS(roots, "/usr/local/cuda", "/opt/cuda");
  return roots;
}

const Toolkit *toolkit_find(const CodegenOptions *options) {
  if (options->cuda_toolkit == TOOLKIT_UNUSED) {
    return NULL;
  }
  Strings roots = {0};
  if (options->cuda_path) {
    PUSH(roots, options->cuda_path);
  } else {
    roots = usual_roots();
  }
  FOR_EACH (root, roots) {
    const Toolkit *toolkit = look_in(*root);
    if (toolkit) {
      return toolkit;
    }
  }
  if (options->cuda_path || options->cuda_toolkit == TOOLKIT_REQUIRED) {
    report_error(NOWHERE,
                 "no CUDA toolkit, with bin/ptxas and nvvm/libdevice, is in %s; --cuda-path must "
                 "name one, or --cuda-toolkit=none builds without",
                 join(&roots, " or "));
  }
  return NULL;
}

static void report_failure(const Toolkit *toolkit, const Build *build, const char *messages) {
  const char *processor = build->target->processor;
  bool is_for_other_targets =
      strstr(messages, "option 'gpu-name'") || strstr(messages, "Unsupported .version");
  if (is_for_other_targets && build->options->cuda_toolkit != TOOLKIT_REQUIRED) {
    report_note(NOWHERE, "this toolkit's ptxas does not support %s, so there is PTX but no cubin",
                processor);
  } else if (!strstr(messages, "error") && !strstr(messages, "fatal")) {
    report_error(NOWHERE, "'%s' has failed for %s; --cuda-toolkit=none builds without it%s%s",
                 toolkit->ptxas, processor, *messages ? ":\n" : "", messages);
  } else {
    report_error(NOWHERE,
                 "ptxas refuses the PTX for %s, which --emit=asm shows; look first at any inline "
                 "assembly:\n%s",
                 processor, messages);
  }
}

bool toolkit_assemble(const Toolkit *toolkit, const Build *build, const Text *ptx, Text *cubin,
                      Entries *entries) {
  const char *input = temporary_file("kernels.ptx", ptx->bytes, ptx->size);
  const char *output = input ? temporary_path("kernels.cubin") : NULL;
  if (!output) {
    return false;
  }
  const Settings *settings = build->unit.settings;
  Strings command = {0};
  PUSH_STRINGS(command, toolkit->ptxas, format("--gpu-name=%s", build->target->processor),
               settings->optimization > 0 ? "-O3" : "-O0", input, "-o", output, "--verbose");
  if (settings->debug) {
    PUSH(command, "--generate-line-info");
  }
  Text messages = {0};
  begin_activity("ptxas");
  bool succeeded = run_program(&command, &messages);
  end_activity();
  if (!succeeded) {
    report_failure(toolkit, build, ptxas_complaints(text_string(&messages)));
    return false;
  }
  ptxas_read_resources(text_string(&messages), entries);
  return read_file(output, cubin) ||
         report_error(NOWHERE, "cannot read the output of ptxas: %s", strerror(errno));
}
