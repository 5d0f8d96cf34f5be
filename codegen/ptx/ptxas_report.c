// Reads what `ptxas --verbose` prints. A cubin does not record its spills. For each function:
//
//   ptxas info    : Function properties for scale
//       16 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads
//   ptxas info    : Used 64 registers, used 0 barriers, 48 bytes cumulative stack size
//
// The last line is only there for a kernel, and its last part only for one that has a stack.
#include "codegen/ptx/ptxas_report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define INFORMATION "ptxas info"
#define FUNCTION_HEADING "Function properties for "
#define STACK_FRAME " bytes stack frame"

// The words that follow each number. A later one replaces an earlier one.
static const struct {
  const char *words;
  FatbinResource resource;
} FIGURES[] = {
    {STACK_FRAME, FATBIN_STACK_BYTES},
    {" bytes spill stores", FATBIN_SPILL_STORE_BYTES},
    {" bytes spill loads", FATBIN_SPILL_LOAD_BYTES},
    {" registers", FATBIN_REGISTERS},
    {" bytes cumulative stack size", FATBIN_STACK_BYTES},
};

static bool is_information(const char *line) {
  return starts_with(line, INFORMATION) || (line[0] == ' ' && strstr(line, STACK_FRAME));
}

static void read_figures(const char *line, FatbinResources *resources) {
  for (size_t i = 0; i < LENGTH(FIGURES); i++) {
    const char *words = strstr(line, FIGURES[i].words);
    const char *number = words;
    while (number && number > line && isdigit((unsigned char)number[-1])) {
      number--;
    }
    if (number != words) {
      resources->of[FIGURES[i].resource] =
          (FatbinAmount){true, (uint32_t)strtoul(number, NULL, 10)};
    }
  }
}

void ptxas_read_resources(const char *report, Entries *entries) {
  EntryIndex index = index_entries(entries);
  Entry *entry = NULL;
  Strings lines = split(report, '\n');
  FOR_EACH (line, lines) {
    const char *heading = strstr(*line, FUNCTION_HEADING);
    if (heading) {
      entry = entry_with_symbol(&index, heading + strlen(FUNCTION_HEADING));
    } else if (entry && is_information(*line)) {
      read_figures(*line, &entry->resources);
    }
  }
}

const char *ptxas_complaints(const char *report) {
  Strings lines = split(report, '\n');
  Strings kept = {0};
  FOR_EACH (line, lines) {
    if (!is_information(*line)) {
      PUSH(kept, *line);
    }
  }
  return join(&kept, "\n");
}
