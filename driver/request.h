// What a command line asks the compiler to do.
#ifndef DRIVER_REQUEST_H
#define DRIVER_REQUEST_H

#include "driver/options.h"

// Fills in the targets and the outputs' names. Returns false after reporting what is wrong.
bool complete_request(Options *options);

#endif
