// Hands the C library one conversion at a time, rebuilt so that it always matches its argument.
#include "runtime/print.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char FLAGS[] = "-+ #0'";

typedef struct {
  const LogRecord *record;
  const char *kinds;
  uint32_t count, next;
} Arguments;

typedef struct {
  char flags[sizeof FLAGS];
  int width, precision; // a negative precision is none
  unsigned bits;        // of an integer
  char letter;
} Conversion;

static int read_number(const char **format, Arguments *arguments) {
  if (**format == '*') {
    ++*format;
    return arguments->next < arguments->count ? (int)arguments->record->words[arguments->next++]
                                              : 0;
  }
  size_t digits = strspn(*format, "0123456789");
  long number = digits > 0 ? strtol(*format, NULL, 10) : 0;
  *format += digits;
  return number < INT_MAX ? (int)number : INT_MAX;
}

static Conversion read_conversion(const char **format, Arguments *arguments) {
  Conversion conversion = {.precision = -1, .bits = 32};
  for (; **format != '\0' && strchr(FLAGS, **format); ++*format) {
    if (!strchr(conversion.flags, **format)) {
      conversion.flags[strlen(conversion.flags)] = **format;
    }
  }
  conversion.width = read_number(format, arguments);
  if (**format == '.') {
    ++*format;
    conversion.precision = read_number(format, arguments);
  }
  for (; log_is_modifier(**format); ++*format) {
    conversion.bits = **format == 'h' && conversion.bits > CHAR_BIT ? conversion.bits / 2 : 64;
  }
  conversion.letter = **format;
  *format += **format != '\0';
  return conversion;
}

static double as_double(uint64_t word, char kind) {
  union {
    uint64_t word;
    double wide;
    float narrow;
  } value = {word};
  if (kind == LOG_FLOAT) {
    return value.narrow;
  }
  return kind == LOG_DOUBLE ? value.wide : (double)(int64_t)word;
}

// A string that has grown since the kernel measured it may run up to the end of the record.
static const char *as_string(const LogRecord *record, uint64_t word, char kind) {
  const char *bytes = (const char *)record;
  if (kind == LOG_STRING && word < record->size &&
      memchr(bytes + word, '\0', record->size - word)) {
    return bytes + word;
  }
  return word == 0 ? "(null)" : "(not a string)";
}

// Returns false for a conversion that it does not know. That includes %n, which would write.
static bool print_conversion(FILE *stream, const Conversion *conversion, const LogRecord *record,
                             uint64_t word, char kind) {
  char letter = conversion->letter;
  bool is_integer = strchr("diouxXbB", letter) != NULL;
  char pattern[sizeof "%" + sizeof FLAGS + sizeof "*.*llx"];
  snprintf(pattern, sizeof pattern, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "",
           letter);
#define PRINT(value) fprintf(stream, pattern, conversion->width, conversion->precision, value)
  unsigned unused_bits = 64 - conversion->bits;
  if (letter == 'd' || letter == 'i') {
    PRINT((long long)(word << unused_bits) >> unused_bits);
  } else if (is_integer) {
    PRINT((unsigned long long)(word << unused_bits) >> unused_bits);
  } else if (strchr("fFeEgGaA", letter)) {
    PRINT(as_double(word, kind));
  } else if (letter == 'c') {
    PRINT((int)word);
  } else if (letter == 's') {
    PRINT(as_string(record, word, kind));
  } else if (letter == 'p') {
    PRINT((void *)word); // NOLINT(performance-no-int-to-ptr): it is only printed.
  } else {
    return false;
  }
  return true;
}

// Prints up to the next conversion, and returns its `%`, or the end.
static const char *print_text(FILE *stream, const char *format) {
  while (*format != '\0' && (*format != '%' || format[1] == '%')) {
    fputc(*format, stream);
    format += *format == '%' ? 2 : 1;
  }
  return format;
}

// A conversion that is unknown, or has no argument, is printed as it stands.
static void print_format(FILE *stream, const char *format, Arguments arguments) {
  while (*(format = print_text(stream, format)) != '\0') {
    const char *start = format++;
    Conversion conversion = read_conversion(&format, &arguments);
    uint32_t i = arguments.next++;
    if (i >= arguments.count || conversion.letter == '\0' ||
        !print_conversion(stream, &conversion, arguments.record, arguments.record->words[i],
                          arguments.kinds[i])) {
      fwrite(start, 1, (size_t)(format - start), stream);
    }
  }
}

void print_record(FILE *stream, const LogRecord *record) {
  uint32_t count = record->ready - 1;
  uint64_t format_offset = sizeof *record + (uint64_t)count * (LOG_WORD_BYTES + 1) + 1;
  const char *bytes = (const char *)record;
  if (format_offset < record->size &&
      memchr(bytes + format_offset, '\0', record->size - format_offset)) {
    flockfile(stream);
    print_format(stream, bytes + format_offset,
                 (Arguments){record, (const char *)&record->words[count], count, 0});
    funlockfile(stream);
  }
}
