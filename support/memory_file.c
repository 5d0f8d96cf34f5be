// Files in memory.
#include "support/memory_file.h"

#include "support/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

// If a standard stream is closed, this must not take its place.
int create_memory_file(void) {
  int file = memfd_create("gpucc", MFD_CLOEXEC);
  int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(file);
  return moved;
}

void read_from_start(int file, Text *contents) {
  lseek(file, 0, SEEK_SET);
  read_descriptor(file, contents);
}
