// The little that gpucc-info needs to know of objects and programs, to explain what it cannot find.
#ifndef TOOLS_INFO_OBJECTS_H
#define TOOLS_INFO_OBJECTS_H

#include "tools/info/input.h"

// Whether it is a little-endian, 64-bit ELF file that ends before its table of sections does.
bool is_cut_short_elf(Bytes contents);

// Whether it has Clang's or GCC's form for link-time optimisation.
bool is_lto_object(Bytes contents);

#endif
