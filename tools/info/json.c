// JSON strings.
#include "support/text.h"
#include "tools/info/info.h"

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

const char *json_string(const char *string) {
  Text text = {0};
  text_print(&text, "\"");
  for (const unsigned char *byte = (const unsigned char *)string; *byte; byte++) {
    size_t length = sequence_length(byte);
    if (length > 0) {
      text_append(&text, byte, length);
      byte += length - 1;
    } else if (*byte < ' ' || *byte > '~') {
      text_print(&text, "\\u%04x", *byte < 0x80 ? *byte : 0xfffd);
    } else {
      text_print(&text, "%s%c", *byte == '"' || *byte == '\\' ? "\\" : "", *byte);
    }
  }
  text_print(&text, "\"");
  return text.bytes;
}
