// Arguments of the form @FILE.
#ifndef DRIVER_RESPONSE_FILES_H
#define DRIVER_RESPONSE_FILES_H

#include "support/text.h"

// Adds `argument` to `arguments`, or if it names a response file, what that holds. Reports errors.
void expand_response_file(const char *argument, Strings *arguments);

#endif
