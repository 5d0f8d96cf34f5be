// Settings, failures on demand, the end for whoever breaks a rule, and lists.
#include "tests/metal/stand_in/stand_in.h"
#include "tests/runtime/inputs/injection.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USUAL_MACOS = 15, VARIABLE_BYTES = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t process;
static _Thread_local const char *current_call;

const char *text_setting(const char *name, const char *usual) {
  char variable[VARIABLE_BYTES];
  snprintf(variable, sizeof variable, "METAL_STAND_IN_%s", name);
  const char *value = getenv(variable);
  return value ? value : usual;
}

long setting(const char *name, long usual) {
  const char *value = text_setting(name, NULL);
  return value ? strtol(value, NULL, 10) : usual;
}

long macos_version(void) {
  return setting("MACOS", USUAL_MACOS);
}

void breach(const char *format, ...) {
  fflush(stdout);
  fprintf(stderr, "Metal stand-in: %s: ", current_call);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  abort();
}

__attribute__((constructor)) static void note_process(void) {
  process = getpid();
}

bool is_child_of_fork(void) {
  return process != getpid();
}

void begin_call(const char *name) {
  current_call = name;
  REQUIRE(!is_child_of_fork(), "called in a child of fork");
  pthread_mutex_lock(&lock);
}

Word end_call(Word result) {
  pthread_mutex_unlock(&lock);
  return result;
}

bool is_told_to_fail(void) {
  static long calls;
  if (strcmp(text_setting("FAIL", ""), current_call) != 0) {
    return is_injected(current_call);
  }
  calls++;
  bool fails = setting("FAIL_AT", calls) == calls;
  if (fails) {
    fprintf(stderr, "Metal stand-in fails %s\n", current_call);
  }
  return fails;
}

void *resize(void *memory, size_t bytes) {
  void *resized = realloc(memory, bytes > 0 ? bytes : 1);
  REQUIRE(resized, "the stand-in is out of memory");
  return resized;
}

// The room doubles whenever the count is a power of two.
void list_add(List *list, void *item) {
  if ((list->count & (list->count - 1)) == 0) {
    list->items = (void **)resize((void *)list->items, (2 * list->count + 1) * sizeof item);
  }
  list->items[list->count++] = item;
}

bool list_remove(List *list, const void *item) {
  for (size_t i = 0; i < list->count; i++) {
    if (list->items[i] == item) {
      memmove((void *)&list->items[i], (void *)&list->items[i + 1],
              (--list->count - i) * sizeof item);
      return true;
    }
  }
  return false;
}

void list_clear(List *list) {
  free((void *)list->items);
  *list = (List){0};
}

void list_release(List *list) {
  for (size_t i = 0; i < list->count; i++) {
    release(list->items[i]);
  }
  list_clear(list);
}
