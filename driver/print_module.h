// LLVM IR as text.
#ifndef DRIVER_PRINT_MODULE_H
#define DRIVER_PRINT_MODULE_H

#include "ir/portable.h"

// Drops the module's debug information first, unless the settings keep it.
void print_module(const Unit *unit, Text *text);

#endif
