// printf and assert, for any target. A record holds its own format and strings, so both may be made
// at run time, and the host needs no table to print it.
#include "fatbin/log.h"

#include <gpucc/device/builtins.h>

#include <stdbool.h>

Log *log_address __asm__(LOG_SYMBOL);

// Where a trap ends only its own thread, every thread finishes what it writes, and none need wait.
#ifndef TRAP_ENDS_ALL
#define TRAP_ENDS_ALL true
#endif

static void publish(void) {
  if (TRAP_ENDS_ALL) {
    __gpucc_builtin_system_fence();
  }
}

// It goes over a call twice: to measure its record, and to write it.
typedef struct {
  LogRecord *record; // null while measuring
  uint64_t size, limit;
} Writer;

static void put_byte(Writer *writer, char byte) {
  // Another thread may have made a string longer since it was measured.
  if (writer->record && writer->size < writer->limit) {
    ((char *)writer->record)[writer->size] = byte;
  }
  writer->size++;
}

// With a precision, a string needs no zero byte.
static void put_text(Writer *writer, const char *text, uint32_t precision) {
  for (uint32_t i = 0; i < precision && text[i] != '\0'; i++) {
    put_byte(writer, text[i]);
  }
  put_byte(writer, '\0');
}

typedef struct {
  const char *kinds;
  const unsigned long *values;
  uint32_t count, next;
} Arguments;

// Steps over the modifiers and the arguments that their stars take. No precision gives UINT32_MAX.
static uint32_t read_precision(const char **format, Arguments *arguments) {
  uint32_t number = 0;
  bool has_precision = false;
  for (char character = **format; log_is_modifier(character); character = *++*format) {
    if (character == '.') {
      has_precision = true;
      number = 0;
    } else if (character == '*' && arguments->next < arguments->count) {
      number = (uint32_t)arguments->values[arguments->next++];
    } else if (character >= '0' && character <= '9') {
      number = number * 10 + (uint32_t)(character - '0');
    }
  }
  return has_precision ? number : UINT32_MAX;
}

static void put_strings(Writer *writer, const char *format, Arguments arguments) {
  while (*(format = log_next_conversion(format)) != '\0') {
    uint32_t precision = read_precision(&format, &arguments);
    uint32_t i = arguments.next++;
    if (*format == '\0' || i >= arguments.count) {
      return;
    }
    if (*format++ == 's' && arguments.kinds[i] == LOG_POINTER && arguments.values[i] != 0) {
      if (writer->record) {
        writer->record->words[i] = writer->size;
        ((char *)&writer->record->words[arguments.count])[i] = LOG_STRING;
      }
      // NOLINTNEXTLINE(performance-no-int-to-ptr): every argument comes as a word.
      put_text(writer, (const char *)arguments.values[i], precision);
    }
  }
}

static void put_call(Writer *writer, const char *format, Arguments arguments) {
  for (uint32_t i = 0; writer->record && i < arguments.count; i++) {
    writer->record->words[i] = arguments.values[i];
  }
  writer->size = sizeof(LogRecord) + (uint64_t)arguments.count * LOG_WORD_BYTES;
  put_text(writer, arguments.kinds, UINT32_MAX);
  put_text(writer, format, UINT32_MAX);
  put_strings(writer, format, arguments);
}

// A full log counts no further, so that its count cannot wrap.
static LogRecord *reserve(Log *log, uint64_t words) {
  uint64_t capacity = log->capacity / LOG_WORD_BYTES;
  uint64_t start = __atomic_load_n(&log->used_words, __ATOMIC_RELAXED);
  if (start + words <= capacity) {
    start = __atomic_fetch_add(&log->used_words, (uint32_t)words, __ATOMIC_RELAXED);
  }
  if (start + words <= capacity) {
    return (LogRecord *)&log->records[start];
  }
  if (__atomic_fetch_add(&log->dropped[0], 1, __ATOMIC_RELAXED) == UINT32_MAX) {
    __atomic_fetch_add(&log->dropped[1], 1, __ATOMIC_RELAXED);
  }
  return nullptr;
}

void __gpucc_builtin_print(const char *format, const char *kinds, const unsigned long *values) {
  if (!format) {
    return;
  }
  Arguments arguments = {.kinds = kinds, .values = values};
  while (kinds[arguments.count] != '\0') {
    arguments.count++;
  }
  Writer writer = {};
  put_call(&writer, format, arguments);

  uint64_t size = (writer.size + LOG_WORD_BYTES - 1) / LOG_WORD_BYTES * LOG_WORD_BYTES;
  LogRecord *record = reserve(log_address, size / LOG_WORD_BYTES);
  if (!record) {
    return;
  }
  record->size = (uint32_t)size;
  put_call(&(Writer){.record = record, .limit = size}, format, arguments);
  // Another thread's fault may end this one at any point.
  publish();
  *(volatile uint32_t *)&record->ready = arguments.count + 1;
  publish();
}

// The caller traps next, which may end all threads. So none goes on until the first has had its
// say.
void __gpucc_builtin_fail_assertion(const char *text, unsigned block_x, unsigned block_y,
                                    unsigned block_z, unsigned thread_x, unsigned thread_y,
                                    unsigned thread_z) {
  volatile Log *log = log_address;
  uint32_t state = LOG_NO_ASSERTION;
  if (__atomic_compare_exchange_n(&log_address->assertion_state, &state, LOG_ASSERTION_CLAIMED,
                                  false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    log->block[0] = block_x;
    log->block[1] = block_y;
    log->block[2] = block_z;
    log->thread[0] = thread_x;
    log->thread[1] = thread_y;
    log->thread[2] = thread_z;
    for (unsigned i = 0; i < LOG_ASSERTION_BYTES - 1 && text[i] != '\0'; i++) {
      log->assertion[i] = text[i];
    }
    publish();
    log->assertion_state = LOG_ASSERTION_WRITTEN;
    publish();
  }
  while (TRAP_ENDS_ALL && log->assertion_state == LOG_ASSERTION_CLAIMED) {
  }
}
