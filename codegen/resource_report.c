// Prints, for --resource-report, a table of what each variant in an image takes of a device.
#include "codegen/codegen.h"
#include "support/table.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_RESOURCE = 3, INDENT = 2 };

static const Column COLUMNS[FIRST_RESOURCE + FATBIN_RESOURCE_COUNT] = {
    {"kernel", false},
    {"variant", false},
    {"shared", true},
    [FIRST_RESOURCE + FATBIN_REGISTERS] = {"registers", true},
    [FIRST_RESOURCE + FATBIN_SCALAR_REGISTERS] = {"scalar", true},
    [FIRST_RESOURCE + FATBIN_STACK_BYTES] = {"stack", true},
    [FIRST_RESOURCE + FATBIN_SPILL_STORE_BYTES] = {"spill stores", true},
    [FIRST_RESOURCE + FATBIN_SPILL_LOAD_BYTES] = {"spill loads", true},
    [FIRST_RESOURCE + FATBIN_SPILLED_REGISTERS] = {"spilled", true},
    [FIRST_RESOURCE + FATBIN_SPILLED_SCALAR_REGISTERS] = {"spilled scalar", true},
};

static void print_entries(const Entries *entries) {
  Strings cells = {0};
  FOR_EACH (entry, *entries) {
    PUSH_STRINGS(cells, entry->variant.kernel->name, entry->variant.name,
                 format("%" PRIu64, entry->shared_bytes));
    for (size_t i = 0; i < FATBIN_RESOURCE_COUNT; i++) {
      FatbinAmount amount = entry->resources.of[i];
      PUSH(cells, amount.is_known ? format("%" PRIu32, amount.value) : NULL);
    }
  }
  Text table = {0};
  print_table(&table, INDENT, COLUMNS, LENGTH(COLUMNS), &cells);
  fputs(text_string(&table), stderr);
}

// A cubin follows the PTX that it is made from, and says all that the PTX does.
static bool is_superseded(const Build *build, const Image *image) {
  return image + 1 < build->images.items + build->images.count &&
         equal(image->contents.processor, image[1].contents.processor);
}

void print_resource_report(const Build *build) {
  FOR_EACH (image, build->images) {
    if (!is_superseded(build, image)) {
      const FatbinImage *contents = &image->contents;
      fprintf(stderr, "%s:%s, %s of %zu bytes%s\n", contents->backend, contents->processor,
              contents->format, contents->size,
              equal(contents->format, "ptx")
                  ? "; registers are known only with ptx:sm_NN and the CUDA toolkit"
                  : "");
      print_entries(&image->entries);
    }
  }
}
