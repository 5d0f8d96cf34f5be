// Strings and growing byte buffers, in the arena.
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/memory.h"

#include <stdarg.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// All zeros is an empty one. Once it has bytes, a zero byte follows them.
typedef struct {
  char *bytes;
  size_t size, capacity;
} Text;

typedef ARRAY(const char *) Strings;

void text_append(Text *text, const void *bytes, size_t size);
__attribute__((format(printf, 2, 3))) void text_print(Text *text, const char *pattern, ...);
__attribute__((format(printf, 2, 0))) void text_vprint(Text *text, const char *pattern,
                                                       va_list arguments);

// The bytes as a string, also when there are none.
const char *text_string(const Text *text);

__attribute__((format(printf, 1, 2))) const char *format(const char *pattern, ...);
char *copy_string(const char *bytes, size_t size);

bool equal(const char *left, const char *right);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);

// What follows `prefix` in `string`, or null if it does not start so.
const char *after_prefix(const char *string, const char *prefix);

// The parts between separators, empty ones included.
Strings split(const char *string, char separator);
const char *join(const Strings *strings, const char *separator);
bool strings_contain(const Strings *strings, const char *string);
bool list_contains(const char *const *list, size_t count, const char *string);
void strings_extend(Strings *strings, const char *const *more, size_t count);

#define IS_AMONG(string, fixed_array) list_contains((fixed_array), LENGTH(fixed_array), (string))

#define PUSH_STRINGS(strings, ...)                                                                 \
  strings_extend(&(strings), (const char *const[]){__VA_ARGS__},                                   \
                 LENGTH(((const char *const[]){__VA_ARGS__})))

#ifdef __cplusplus
}
#endif

#endif
