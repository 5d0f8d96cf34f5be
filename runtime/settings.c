// Settings from the environment.
#include "runtime/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

uint64_t bytes_setting(const char *variable, uint64_t usual) {
  static const char UNITS[] = "KMG";
  const char *setting = secure_getenv(variable);
  char *end = NULL;
  long long number = setting ? strtoll(setting, &end, 10) : 0;
  if (number <= 0 || *end == '\0') {
    return number > 0 ? (uint64_t)number : usual;
  }
  const char *unit = strchr(UNITS, toupper((unsigned char)*end));
  if (!unit || end[1] != '\0') {
    return usual;
  }
  unsigned shift = 10 * (unsigned)(unit - UNITS + 1);
  return (uint64_t)number <= UINT64_MAX >> shift ? (uint64_t)number << shift : UINT64_MAX;
}
