// The extensions that other tools expect of images' files.
#include "fatbin/words/words.h"

const char *file_extension_of(const FatbinImage *image) {
  if (equal(image->format, "spirv")) {
    return "spv";
  }
  return equal(image->format, "elf") ? "so" : image->format;
}
