// Strings for JSON and for terminals.
#include "support/escape.h"

#include "support/text.h"

enum { FIRST_BEYOND_ASCII = 0x80, REPLACEMENT_CHARACTER = 0xfffd };

typedef struct {
  unsigned code;
  size_t length;
  bool is_plain; // it is valid, and only stands for itself
} Character;

// The length of the valid UTF-8 sequence of two or more bytes at `bytes`, or 0. The ranges are
// those of the Unicode standard's table of well-formed sequences.
static size_t sequence_length(const unsigned char *bytes) {
  static const struct {
    unsigned char first_low, first_high, second_low, second_high, length;
  } FORMS[] = {
      {0xc2, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3}, {0xe1, 0xec, 0x80, 0xbf, 3},
      {0xed, 0xed, 0x80, 0x9f, 3}, {0xee, 0xef, 0x80, 0xbf, 3}, {0xf0, 0xf0, 0x90, 0xbf, 4},
      {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4},
  };
  for (size_t i = 0; i < LENGTH(FORMS); i++) {
    if (bytes[0] >= FORMS[i].first_low && bytes[0] <= FORMS[i].first_high &&
        bytes[1] >= FORMS[i].second_low && bytes[1] <= FORMS[i].second_high) {
      size_t length = 2;
      while (length < FORMS[i].length && (bytes[length] & 0xc0) == 0x80) {
        length++;
      }
      return length == FORMS[i].length ? length : 0;
    }
  }
  return 0;
}

static bool is_control(unsigned code) {
  static const struct {
    unsigned first, last;
  } RANGES[] = {
      {0x00, 0x1f},     {0x7f, 0x9f},     // C0, delete and C1
      {0x061c, 0x061c}, {0x200e, 0x200f}, // marks of direction
      {0x2028, 0x202e}, {0x2066, 0x2069}, // separators of lines, and changes of direction
  };
  for (size_t i = 0; i < LENGTH(RANGES); i++) {
    if (code >= RANGES[i].first && code <= RANGES[i].last) {
      return true;
    }
  }
  return false;
}

static Character first_character(const char *string) {
  const unsigned char *bytes = (const unsigned char *)string;
  if (bytes[0] < FIRST_BEYOND_ASCII) {
    return (Character){bytes[0], 1, !is_control(bytes[0])};
  }
  size_t length = sequence_length(bytes);
  if (length == 0) {
    return (Character){REPLACEMENT_CHARACTER, 1, false};
  }
  unsigned code = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  return (Character){code, length, !is_control(code)};
}

const char *json_string(const char *string) {
  Text text = {0};
  text_print(&text, "\"");
  for (Character character; *string; string += character.length) {
    character = first_character(string);
    if (!character.is_plain) {
      text_print(&text, "\\u%04x", character.code);
    } else if (*string == '"' || *string == '\\') {
      text_print(&text, "\\%c", *string);
    } else {
      text_append(&text, string, character.length);
    }
  }
  text_print(&text, "\"");
  return text.bytes;
}

const char *terminal_string(const char *string) {
  Text text = {0};
  while (*string) {
    Character character = first_character(string);
    if (character.is_plain) {
      text_append(&text, string, character.length);
      string += character.length;
    } else {
      text_print(&text, "\\x%02x", (unsigned char)*string++);
    }
  }
  return text_string(&text);
}
