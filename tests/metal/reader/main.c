// Usage: read-metallib FILE
// Checks a library's container, and describes it: a line for the whole, and one for each function.
#include "support/file.h"
#include "tests/metal/common/container.h"

#include <stdio.h>
#include <stdlib.h>

static void describe(const Container *container, Span file) {
  printf("%u.%u ", container->macos.major, container->macos.minor);
  for (unsigned i = 0; container->uuid && i < UUID_BYTES; i++) {
    printf("%02x", container->uuid[i]);
  }
  puts(container->uuid ? "" : "none");
  for (size_t i = 0; i < container->function_count; i++) {
    const ContainerFunction *function = &container->functions[i];
    printf("%u %u.%u %u.%u %td %zu %s\n", function->type, function->air.major, function->air.minor,
           function->language.major, function->language.minor, function->module.bytes - file.bytes,
           (size_t)function->module.size, function->name);
  }
}

int main(int count, char **arguments) {
  Text contents = {0};
  if (count != 2 || !read_file(arguments[1], &contents)) {
    fputs("usage: read-metallib FILE, which must be readable\n", stderr);
    return EXIT_FAILURE;
  }
  Span file = {(const unsigned char *)contents.bytes, contents.size};
  Container container;
  ExecutorError error;
  bool is_valid = read_container(file, &container, &error);
  if (is_valid) {
    describe(&container, file);
  } else {
    fprintf(stderr, "%s\n", error.text);
  }
  free(container.functions);
  return is_valid ? EXIT_SUCCESS : EXIT_FAILURE;
}
