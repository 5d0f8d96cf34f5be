// Files in memory, which catch what a process or a library writes.
#ifndef SUPPORT_MEMORY_FILE_H
#define SUPPORT_MEMORY_FILE_H

#include "support/text.h"

// Gives a descriptor, or -1.
int create_memory_file(void);

void read_from_start(int file, Text *contents);

#endif
