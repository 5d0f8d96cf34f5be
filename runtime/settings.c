// Settings from the environment.
#include "runtime/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

const char *trusted_setting(const char *variable) {
#ifdef __APPLE__
  return issetugid() ? NULL : getenv(variable);
#else
  return secure_getenv(variable);
#endif
}

bool means_off(const char *value) {
  return strcmp(value, "0") == 0 || strcasecmp(value, "off") == 0 || strcasecmp(value, "no") == 0 ||
         strcasecmp(value, "false") == 0;
}

bool means_only_on(const char *value) {
  return strcmp(value, "1") == 0 || strcasecmp(value, "on") == 0 || strcasecmp(value, "yes") == 0 ||
         strcasecmp(value, "true") == 0;
}

bool means_on(const char *value) {
  return value && *value && !means_off(value);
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
