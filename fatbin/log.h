// The log: the one buffer through which kernels print, and tell of a failed assertion. Device code
// appends to it, and the runtime empties it while no kernel runs. This is part of the fat binary's
// format.
#ifndef FATBIN_LOG_H
#define FATBIN_LOG_H

#include <stdint.h>

// A pointer variable in each image that uses the log. The runtime sets it.
#define LOG_SYMBOL "gpucc_log"

enum { LOG_ASSERTION_BYTES = 768, LOG_WORD_BYTES = 8 };

typedef enum { LOG_NO_ASSERTION, LOG_ASSERTION_CLAIMED, LOG_ASSERTION_WRITTEN } LogAssertionState;

// What the compiler knows of an argument of printf. Each takes a word, with a float in its low
// half.
typedef enum {
  LOG_INT = 'i',
  LOG_LONG = 'l',
  LOG_FLOAT = 'f',
  LOG_DOUBLE = 'd',
  LOG_POINTER = 'p',
  LOG_STRING = 's', // in a record, a pointer that %s prints; the word is the text's offset there
} LogKind;

// One call of printf. The words are followed by a kind for each, a zero byte, the format, and the
// strings, each with its zero byte.
typedef struct {
  uint32_t size;  // of all that, in bytes; a whole number of words
  uint32_t ready; // written last: the number of arguments, plus 1
  uint64_t words[];
} LogRecord;

// Some devices have no atomics on more than 32 bits.
typedef struct {
  uint64_t capacity;   // for records, in bytes
  uint32_t used_words; // may go past the capacity
  uint32_t dropped[2]; // calls that found no room, low half first
  // Only the first assertion to fail is kept, and there is always room for it.
  uint32_t assertion_state;
  uint32_t block[3], thread[3];
  char assertion[LOG_ASSERTION_BYTES];
  uint64_t records[];
} Log;

// Steps over text and `%%` to just after the next `%`, or to the end.
static inline const char *log_next_conversion(const char *format) {
  while (*format != '\0' && (*format != '%' || format[1] == '%')) {
    format += *format == '%' ? 2 : 1;
  }
  return *format == '%' ? format + 1 : format;
}

// Whether a character may stand between the `%` and the letter that ends a conversion.
static inline int log_is_modifier(char character) {
  for (const char *known = "0123456789.*-+ #'hlLqjzt"; *known != '\0'; known++) {
    if (*known == character) {
      return 1;
    }
  }
  return 0;
}

#endif
