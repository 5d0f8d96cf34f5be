// Reads UTF-8 that may be ill-formed. It needs only libc, so the runtime uses it too.
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  unsigned code;
  size_t length;
  bool is_plain; // it is valid, and neither drives a terminal nor reorders or breaks a line
} Character;

static inline bool is_control_character(unsigned code) {
  static const struct {
    unsigned first, last;
  } RANGES[] = {
      {0x00, 0x1f},     {0x7f, 0x9f},     // C0, delete and C1
      {0x061c, 0x061c}, {0x200e, 0x200f}, // marks of direction
      {0x2028, 0x202e}, {0x2066, 0x2069}, // separators of lines, and changes of direction
  };
  for (size_t i = 0; i < sizeof RANGES / sizeof RANGES[0]; i++) {
    if (code >= RANGES[i].first && code <= RANGES[i].last) {
      return true;
    }
  }
  return false;
}

// A byte that does not begin a well-formed sequence gives U+FFFD, with a length of 1.
static inline Character first_character(const char *string) {
  static const unsigned LEAST_CODES[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  const Character invalid = {0xfffd, 1, false};
  const unsigned char *bytes = (const unsigned char *)string;
  if (*bytes < 0xc0 || *bytes >= 0xf8) {
    return *bytes < 0x80 ? (Character){*bytes, 1, !is_control_character(*bytes)} : invalid;
  }
  size_t length = 2U + (*bytes >= 0xe0) + (*bytes >= 0xf0);
  unsigned code = *bytes & 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) {
      return invalid;
    }
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  bool is_valid = code >= LEAST_CODES[length] && code <= 0x10ffff && !is_surrogate;
  return is_valid ? (Character){code, length, !is_control_character(code)} : invalid;
}

#endif
