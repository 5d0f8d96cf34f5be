// Prints, for --resource-report, a table of what each variant in an image takes of a device.
#include "codegen/codegen.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  Strings cells; // the first is the heading
  bool is_text;
} Column;

typedef ARRAY(Column) Columns;

static const char *const HEADINGS[FATBIN_RESOURCE_COUNT] = {
    [FATBIN_REGISTERS] = "registers",
    [FATBIN_SCALAR_REGISTERS] = "scalar",
    [FATBIN_STACK_BYTES] = "stack",
    [FATBIN_SPILL_STORE_BYTES] = "spill stores",
    [FATBIN_SPILL_LOAD_BYTES] = "spill loads",
    [FATBIN_SPILLED_REGISTERS] = "spilled",
    [FATBIN_SPILLED_SCALAR_REGISTERS] = "spilled scalar",
};

static void add_resource(Columns *columns, const Entries *entries, FatbinResource resource) {
  Column column = {0};
  PUSH(column.cells, HEADINGS[resource]);
  bool is_any_known = false;
  FOR_EACH (entry, *entries) {
    FatbinAmount amount = entry->resources.of[resource];
    PUSH(column.cells, amount.is_known ? format("%" PRIu32, amount.value) : "-");
    is_any_known |= amount.is_known;
  }
  if (is_any_known) {
    PUSH(*columns, column);
  }
}

static Columns tabulate(const Entries *entries) {
  Column kernels = {.is_text = true};
  Column variants = {.is_text = true};
  Column shared = {0};
  PUSH(kernels.cells, "kernel");
  PUSH(variants.cells, "variant");
  PUSH(shared.cells, "shared");
  FOR_EACH (entry, *entries) {
    PUSH(kernels.cells, entry->variant.kernel->name);
    PUSH(variants.cells, entry->variant.name);
    PUSH(shared.cells, format("%" PRIu64, entry->shared_bytes));
  }
  Columns columns = {0};
  PUSH(columns, kernels);
  PUSH(columns, variants);
  PUSH(columns, shared);
  for (FatbinResource resource = 0; resource < FATBIN_RESOURCE_COUNT; resource++) {
    add_resource(&columns, entries, resource);
  }
  return columns;
}

static void print_table(const Columns *columns, size_t row_count) {
  Text *rows = NEW(Text, row_count);
  FOR_EACH (column, *columns) {
    unsigned width = 0;
    FOR_EACH (cell, column->cells) {
      width = larger(width, (unsigned)strlen(*cell));
    }
    for (size_t i = 0; i < row_count; i++) {
      text_print(&rows[i], column->is_text ? "  %-*s" : "  %*s", (int)width,
                 column->cells.items[i]);
    }
  }
  for (size_t i = 0; i < row_count; i++) {
    fprintf(stderr, "%s\n", rows[i].bytes);
  }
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
      Columns columns = tabulate(&image->entries);
      print_table(&columns, image->entries.count + 1);
    }
  }
}
