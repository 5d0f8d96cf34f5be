// Settings from the environment.
#include "runtime/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *trusted_setting(const char *variable) {
#ifdef __APPLE__
  return issetugid() ? NULL : getenv(variable);
#else
  return secure_getenv(variable);
#endif
}

uint64_t bytes_setting(const char *variable, uint64_t usual) {
  static const char UNITS[] = "KMG";
  const char *setting = trusted_setting(variable);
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
