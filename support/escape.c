// Strings for JSON and for terminals.
#include "support/escape.h"

#include "support/text.h"
#include "support/utf8.h"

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
