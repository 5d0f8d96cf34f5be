// The two reports of gpucc-info. Each returns false after reporting an error.
#ifndef TOOLS_INFO_INFO_H
#define TOOLS_INFO_INFO_H

#include "fatbin/fatbin.h"
#include "support/text.h"

#include <stdbool.h>

bool print_devices(bool as_json);

// One --target item for each kind of device present, a line each.
bool print_device_targets(void);

bool print_file(const char *path, bool as_json);

// A string as a JSON value. A byte that is not part of valid UTF-8 becomes U+FFFD.
const char *json_string(const char *string);

// Each completes the sentence "it is taken if ...".
Strings conditions_in_words(const FatbinKernel *kernel, const FatbinVariant *variant);

#endif
