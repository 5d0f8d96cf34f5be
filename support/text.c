// Strings and growing byte buffers.
#include "support/text.h"

#include <stdio.h>
#include <string.h>

// Makes room for `size` more bytes and a zero, and returns where they go.
static char *extend(Text *text, size_t size) {
  if (!text->bytes || text->size + size >= text->capacity) {
    text->capacity = 2 * text->size + size + 1;
    text->bytes = memcpy(allocate(text->capacity, 1), text_string(text), text->size);
  }
  text->size += size;
  return text->bytes + text->size - size;
}

void text_append(Text *text, const void *bytes, size_t size) {
  char *end = extend(text, size);
  if (size > 0) {
    memcpy(end, bytes, size);
  }
}

void text_vprint(Text *text, const char *pattern, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, pattern, arguments);
  if (length >= 0) {
    vsnprintf(extend(text, (size_t)length), (size_t)length + 1, pattern, again);
  }
  va_end(again);
}

void text_print(Text *text, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(text, pattern, arguments);
  va_end(arguments);
}

const char *text_string(const Text *text) {
  return text->bytes ? text->bytes : "";
}

const char *format(const char *pattern, ...) {
  Text text = {0};
  va_list arguments;
  va_start(arguments, pattern);
  text_vprint(&text, pattern, arguments);
  va_end(arguments);
  return text_string(&text);
}

char *copy_string(const char *bytes, size_t size) {
  Text text = {0};
  text_append(&text, bytes, size);
  return text.bytes;
}

bool equal(const char *left, const char *right) {
  return strcmp(left, right) == 0;
}

bool starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string);
  return length >= strlen(suffix) && equal(string + length - strlen(suffix), suffix);
}

const char *after_prefix(const char *string, const char *prefix) {
  return starts_with(string, prefix) ? string + strlen(prefix) : NULL;
}

Strings split(const char *string, char separator) {
  Strings parts = {0};
  for (;;) {
    const char *end = string + strcspn(string, (const char[]){separator, '\0'});
    PUSH(parts, copy_string(string, (size_t)(end - string)));
    if (*end == '\0') {
      return parts;
    }
    string = end + 1;
  }
}

const char *join(const Strings *strings, const char *separator) {
  Text text = {0};
  for (size_t i = 0; i < strings->count; i++) {
    text_print(&text, "%s%s", i > 0 ? separator : "", strings->items[i]);
  }
  return text_string(&text);
}

bool list_contains(const char *const *list, size_t count, const char *string) {
  for (size_t i = 0; i < count; i++) {
    if (equal(list[i], string)) {
      return true;
    }
  }
  return false;
}

bool strings_contain(const Strings *strings, const char *string) {
  return list_contains(strings->items, strings->count, string);
}

void strings_extend(Strings *strings, const char *const *more, size_t count) {
  for (size_t i = 0; i < count; i++) {
    PUSH(*strings, more[i]);
  }
}
