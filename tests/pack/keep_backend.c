// Usage: keep-backend BACKEND INPUT OUTPUT
// Copies a fat binary without the images of other back ends. So a Mac gets the very libraries that
// were tested here, in a small archive.
#include "fatbin/fatbin.h"
#include "support/diagnostic.h"
#include "support/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Fatbin only_backend(const Fatbin *whole, const char *backend) {
  Fatbin part = *whole;
  part.images = allocate(whole->image_count, sizeof *part.images);
  part.variants = allocate(whole->variant_count, sizeof *part.variants);
  part.image_count = part.variant_count = 0;
  for (size_t image = 0; image < whole->image_count; image++) {
    if (!equal(whole->images[image].backend, backend)) {
      continue;
    }
    for (size_t i = 0; i < whole->variant_count; i++) {
      if (whole->variants[i].image == image) {
        part.variants[part.variant_count] = whole->variants[i];
        part.variants[part.variant_count++].image = (uint32_t)part.image_count;
      }
    }
    part.images[part.image_count++] = whole->images[image];
  }
  part.data = (FatbinData *)fatbin_data_of(whole, backend);
  part.data_count = part.data != NULL;
  return part;
}

static bool copy(const char *backend, const char *input, const char *output) {
  Text contents = {0};
  if (!read_file(input, &contents)) {
    return report_error(NOWHERE, "cannot read '%s': %s", input, strerror(errno));
  }
  Fatbin whole;
  FatbinResult result = fatbin_read(&whole, text_string(&contents), contents.size);
  if (result != FATBIN_OK) {
    return report_error(NOWHERE, "'%s' %s", input, fatbin_result_text(result));
  }
  Fatbin part = only_backend(&whole, backend);
  unsigned char *bytes = allocate(fatbin_write(&part, NULL), 1);
  size_t size = fatbin_write(&part, bytes);
  fatbin_release(&whole);
  return write_file(output, bytes, size) ||
         report_error(NOWHERE, "cannot write '%s': %s", output, strerror(errno));
}

int main(int count, char **arguments) {
  if (count != 4) {
    fprintf(stderr, "usage: keep-backend BACKEND INPUT OUTPUT\n");
    return EXIT_BAD_COMMAND;
  }
  return copy(arguments[1], arguments[2], arguments[3]) ? EXIT_SUCCESS : EXIT_INPUT_FAULT;
}
