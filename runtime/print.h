// Prints what a kernel has passed to printf.
#ifndef RUNTIME_PRINT_H
#define RUNTIME_PRINT_H

#include "fatbin/log.h"

#include <stdio.h>

// It trusts only the record's size, and prints nothing of one that is unfinished.
void print_record(FILE *stream, const LogRecord *record);

#endif
