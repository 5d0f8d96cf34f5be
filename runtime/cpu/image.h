// Opens a CPU image, which is a shared object, from memory.
#ifndef RUNTIME_CPU_IMAGE_H
#define RUNTIME_CPU_IMAGE_H

#include "fatbin/fatbin.h"

#include <sys/stat.h>

typedef struct {
  void *library;
  int descriptor; // stays open, for debuggers and profilers
  struct stat file;
} OpenImage;

// After a failure there is nothing to close.
gpucc_status image_open(OpenImage *opened, const FatbinImage *image);
void image_close(const OpenImage *opened);

#endif
