// Settings from the environment.
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <stdint.h>

// A positive number, which K, M or G may follow. Anything else gives `usual`.
uint64_t bytes_setting(const char *variable, uint64_t usual);

#endif
