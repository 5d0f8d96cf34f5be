// Maps a file where it can, since a program may have gigabytes, and otherwise reads it.
#include "tools/info/input.h"

#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_descriptor(int descriptor, Bytes *contents) {
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    return false;
  }
  size_t size = (size_t)status.st_size;
  *contents = (Bytes){mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0), size};
  return contents->start != MAP_FAILED;
}

static const char *read_to_end(int descriptor, Bytes *contents) {
  Text text = {0};
  bool is_read = read_descriptor(descriptor, &text);
  *contents = (Bytes){text_string(&text), text.size};
  return is_read ? NULL : strerror(errno);
}

static const char *load_path(Input *input) {
  int descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return strerror(errno);
  }
  Bytes *contents = &input->contents;
  const char *cause =
      map_descriptor(descriptor, contents) ? NULL : read_to_end(descriptor, contents);
  close(descriptor);
  return cause;
}

const char *load_input(Input *input) {
  return equal(input->path, "-") ? read_to_end(STDIN_FILENO, &input->contents) : load_path(input);
}

const char *load_member(Input *input) {
  bool is_special = access(input->path, F_OK) == 0 && !is_regular_file(input->path);
  return is_special ? "it is not a regular file" : load_path(input);
}
