// The versions of Apple's formats that go with a version of macOS.
#ifndef CODEGEN_AIR_VERSION_H
#define CODEGEN_AIR_VERSION_H

#include <stdint.h>

typedef struct {
  uint16_t macos;
  uint16_t air[2], language[2], container[3]; // each from its major number on
  const char *triple;
} AirVersion;

// From the oldest on. A newer macOS loads what is made for an older one.
enum { AIR_OLDEST = 0, AIR_WITH_FENCES = 1, AIR_VERSION_COUNT = 3 };
extern const AirVersion AIR_VERSIONS[AIR_VERSION_COUNT];

#endif
