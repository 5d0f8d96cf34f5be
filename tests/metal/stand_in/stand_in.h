// Stands in for the Objective-C runtime, libdispatch, Foundation, IOKit and Metal. It shares no
// declaration with the driver. Like Metal's validation layer it ends the process when a rule is
// broken. It runs work as late as it may, and in no order that has not been asked for.
//
// Its settings are environment variables that begin with METAL_STAND_IN_:
//
//   MACOS=15        the major version
//   GPUS=m1         a list, with commas, of the models in device.c
//   MEBIBYTES       a GPU's working set, of which a buffer may take half
//   CORES           what IOKit tells; 0 for no GPU there, and -1 for something that is no number
//   MISALIGN        bytes by which each buffer's address is off
//   MAX_THREADS, SIMD_WIDTH, EXTRA_SHARED   what compiling does to each pipeline
//   FAIL            a selector or function that is to fail; for `commit`, the work fails
//   FAIL_AT         only at that call of it, from 1
//   TRACE=1         prints each message
//   CENSUS=1        prints at exit how many objects of each class are left
//
// It also heeds injection.h and timeline.h, in tests/runtime/inputs.
#ifndef TESTS_METAL_STAND_IN_STAND_IN_H
#define TESTS_METAL_STAND_IN_STAND_IN_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

// ---- Objects ----

typedef struct Class Class;

// The first member of each object.
typedef struct Object {
  const Class *class; // null in a class itself
  struct Object *older;
  long references;
} Object;

// Any result fits a Word, a double by its bits.
typedef uintptr_t Word;
typedef Word Implementation(void *self, va_list *arguments);

#define METHOD(name)                                                                               \
  static Word name(__attribute__((unused)) void *self, __attribute__((unused)) va_list *arguments)
#define NEXT(Type) va_arg(*arguments, Type)

typedef struct {
  const char *selector;
  Implementation *implementation;
  int since_macos;
} Method;

#define METHODS(...) ((const Method[]){__VA_ARGS__, {0}})

struct Class {
  Object object;
  const char *name;
  size_t bytes;
  int since_macos;
  bool may_outlive_calls; // so that one that is left at exit is no leak
  const Method *methods, *class_methods;
  void (*destroy)(void *self);
};

// The caller owns the object, which is zero.
void *create(const Class *class);
void *retain(void *object);
void release(void *object); // null is ignored
void *autorelease(void *object);

// Returns `object`, which must be a living one of that class.
void *expect(void *object, const Class *class);

// Around each exported function. One call runs at a time.
void begin_call(const char *name);
Word end_call(Word result);
bool is_child_of_fork(void);

// ---- Rules and settings ----

__attribute__((noreturn, format(printf, 1, 2))) void breach(const char *format, ...);
#define REQUIRE(condition, ...) ((condition) ? (void)0 : breach(__VA_ARGS__))

const char *text_setting(const char *name, const char *usual);
long setting(const char *name, long usual);
long macos_version(void);

// Each call that can fail on a Mac asks once.
bool is_told_to_fail(void);

// As realloc, but it does not fail.
void *resize(void *memory, size_t bytes);

typedef struct {
  void **items;
  size_t count;
} List;

void list_add(List *list, void *item);
bool list_remove(List *list, const void *item);
void list_clear(List *list);
void list_release(List *list); // each item, and then clears it

// ---- Foundation and libdispatch ----

// An NSString, an NSURL, an NSError or a dispatch_data_t.
typedef struct {
  Object object;
  char *bytes;
  size_t size;
  long code;
} Text;

extern const Class STRING, URL, DATA, PROCESS_INFO;

// These two belong to the pool.
Text *make_string(const char *text);
Text *make_error(long code, const char *text);

// Gives the error to a caller that wants it, and returns nil.
Word fail_with(Text **error, long code, const char *text);

// The caller owns the array, which retains the objects.
void *create_array(const List *objects);

#endif
