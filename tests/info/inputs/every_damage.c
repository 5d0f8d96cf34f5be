// Usage: every_damage FILE
// Flips each bit of the fat binary of the kernel `bad`, and cuts the file at each byte from there
// to that fat binary's end. The runtime and gpucc-info's search must refuse it every time.
#include "support/file.h"
#include "tools/info/search.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  char *bytes;
  size_t size;
  size_t start, end; // of the fat binary to damage
  size_t others;     // how many more the file has
} Subject;

static void require(bool holds, const char *what, size_t offset) {
  if (!holds) {
    fprintf(stderr, "%s, with damage at offset %zu\n", what, offset);
    exit(EXIT_FAILURE);
  }
}

static Findings search(const Subject *subject, size_t size) {
  return search_file((Input){"file", {subject->bytes, size}});
}

// Returns how many sound fat binaries are left.
static size_t require_refusal(const Subject *subject, size_t size, size_t offset) {
  gpucc_module module;
  size_t end = size < subject->end ? size : subject->end;
  gpucc_status status =
      gpucc_module_load(&module, subject->bytes + subject->start, end - subject->start);
  require(status == GPUCC_ERROR_BAD_FATBIN, "the runtime does not refuse it", offset);

  Findings findings = search(subject, size);
  require(findings.faults.count > 0 && !strstr(findings.faults.items[0], "holds no"),
          "the search sees no damage", offset);
  size_t sound = findings.fatbins.count;
  release_findings(&findings);
  release_arena();
  return sound;
}

static Subject read_subject(const char *path) {
  Text text = {0};
  require(read_file(path, &text), "cannot read the file", 0);
  Subject subject = {.bytes = malloc(text.size), .size = text.size};
  require(subject.bytes, "out of memory", 0);
  memcpy(subject.bytes, text.bytes, text.size);

  Findings findings = search(&subject, subject.size);
  FOR_EACH (found, findings.fatbins) {
    if (equal(found->fatbin.kernels[0].name, "bad")) {
      subject.start = found->offset;
      subject.end = found->offset + found->fatbin.size;
    }
  }
  require(findings.faults.count == 0 && subject.end > 0, "the file is not sound to begin with", 0);
  subject.others = findings.fatbins.count - 1;
  release_findings(&findings);
  return subject;
}

int main(int count, char **arguments) {
  require(count == 2, "usage: every_damage FILE", 0);
  Subject subject = read_subject(arguments[1]);
  for (size_t offset = subject.start; offset < subject.end; offset++) {
    unsigned char *byte = (unsigned char *)subject.bytes + offset;
    for (int bit = 0; bit < CHAR_BIT; bit++) {
      *byte ^= 1U << bit;
      require(require_refusal(&subject, subject.size, offset) == subject.others,
              "a sound fat binary is lost", offset);
      *byte ^= 1U << bit;
    }
    if (offset > 0) {
      require_refusal(&subject, offset, offset);
    }
  }
  free(subject.bytes);
  return 0;
}
