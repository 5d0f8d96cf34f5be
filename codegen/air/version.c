// The versions that Apple's own compiler writes. macOS 13 has an older dialect of bitcode.
#include "codegen/air/version.h"

const AirVersion AIR_VERSIONS[AIR_VERSION_COUNT] = {
    {14, {2, 6}, {3, 1}, {1, 2, 7}, "air64-apple-macosx14.0.0"},
    {15, {2, 7}, {3, 2}, {1, 2, 8}, "air64_v27-apple-macosx15.0.0"},
    {26, {2, 8}, {4, 0}, {1, 2, 9}, "air64_v28-apple-macosx26.0.0"},
};
