// Settings from the environment.
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

// As getenv, but null in a program that has more rights than its user.
const char *trusted_setting(const char *variable);

// Whether a value is "0", "off", "no" or "false", in either case.
bool means_off(const char *value);

// Whether it is one of their opposites.
bool means_only_on(const char *value);

// Whether it is anything but null, empty or off.
bool means_on(const char *value);

// A positive number, which K, M or G may follow. Anything else gives `usual`.
uint64_t bytes_setting(const char *variable, uint64_t usual);

#endif
