// The Objective-C runtime: messages, reference counts and autorelease pools. A dead object's memory
// is never used again, so any later use of it is noticed.
#include "tests/metal/stand_in/metal.h"
#include "tests/runtime/inputs/injection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The caller finds a result in the register for integers or in that for doubles, by its type.
#ifdef __x86_64__
typedef struct {
  Word word;
  double number;
} Reply;

static Reply reply(Word word) {
  Reply both = {.word = word};
  memcpy(&both.number, &word, sizeof word);
  return both;
}
#else
typedef Word Reply;

static Reply reply(Word word) {
  __asm__ volatile("fmov d0, %0" : : "r"(word) : "d0");
  return word;
}
#endif

EXPORTED const void *objc_getClass(const char *name);
EXPORTED const char *sel_registerName(const char *name);
EXPORTED Reply objc_msgSend(Object *receiver, const char *selector, ...);
EXPORTED void *objc_autoreleasePoolPush(void);
EXPORTED void objc_autoreleasePoolPop(void *token);

typedef struct Pool {
  struct Pool *outer;
  List objects;
} Pool;

static const Class *const NAMED_CLASSES[] = {
    &STRING, &URL, &PROCESS_INFO, &RESIDENCY_DESCRIPTOR, &CAPTURE_MANAGER, &CAPTURE_DESCRIPTOR,
};

static Object *newest;
static List selectors;
static long open_pools; // of all threads
static _Thread_local Pool *innermost;

void *create(const Class *class) {
  Object *object = memset(resize(NULL, class->bytes), 0, class->bytes);
  *object = (Object){class, newest, 1};
  count_object(class->name, 1);
  return newest = object;
}

static Object *living(Object *object) {
  REQUIRE(object->references > 0, "%s used after its last release", object->class->name);
  return object;
}

void *retain(void *object) {
  living(object)->references++;
  return object;
}

void release(void *object) {
  Object *released = object;
  if (!released || --living(released)->references > 0) {
    return;
  }
  count_object(released->class->name, -1);
  if (released->class->destroy) {
    released->class->destroy(released);
  }
}

void *autorelease(void *object) {
  REQUIRE(innermost, "no autorelease pool");
  list_add(&innermost->objects, object);
  return object;
}

void *expect(void *object, const Class *class) {
  REQUIRE(object && ((Object *)object)->class == class, "an argument is no %s", class->name);
  return living(object);
}

void *objc_autoreleasePoolPush(void) {
  begin_call(__func__);
  Pool *pool = resize(NULL, sizeof *pool);
  *pool = (Pool){.outer = innermost};
  innermost = pool;
  open_pools++;
  end_call(0);
  return pool;
}

void objc_autoreleasePoolPop(void *token) {
  begin_call(__func__);
  Pool *pool = innermost;
  REQUIRE(pool && pool == token, "not this thread's innermost pool");
  list_release(&pool->objects);
  innermost = pool->outer;
  open_pools--;
  free(pool);
  end_call(0);
}

const void *objc_getClass(const char *name) {
  for (size_t i = 0; i < sizeof NAMED_CLASSES / sizeof(Class *); i++) {
    const Class *class = NAMED_CLASSES[i];
    if (strcmp(class->name, name) == 0) {
      return class->since_macos <= macos_version() ? class : NULL;
    }
  }
  begin_call(__func__);
  breach("unknown class %s", name);
}

const char *sel_registerName(const char *name) {
  begin_call(__func__);
  char *selector = memcpy(resize(NULL, strlen(name) + 1), name, strlen(name) + 1);
  list_add(&selectors, selector);
  end_call(0);
  return selector;
}

static Implementation *find_method(const Method *methods, const char *selector) {
  for (const Method *method = methods; method && method->selector; method++) {
    if (strcmp(method->selector, selector) == 0) {
      return method->since_macos <= macos_version() ? method->implementation : NULL;
    }
  }
  return NULL;
}

METHOD(retain_method) {
  return (Word)retain(self);
}

METHOD(release_method) {
  release(self);
  return 0;
}

METHOD(responds_to_selector) {
  const Object *object = self;
  return find_method(object->class->methods, NEXT(const char *)) != NULL;
}

static const Method COMMON_METHODS[] = {
    {"retain", retain_method, 0},
    {"release", release_method, 0},
    {"respondsToSelector:", responds_to_selector, 0},
    {0},
};

static Word deliver(Object *receiver, const char *selector, va_list *arguments) {
  const Class *class = receiver->class ? living(receiver)->class : (const Class *)receiver;
  Implementation *method =
      find_method(receiver->class ? class->methods : class->class_methods, selector);
  method = method || !receiver->class ? method : find_method(COMMON_METHODS, selector);
  REQUIRE(method, "unrecognized selector sent to %s", class->name);
  // Which of Apple's methods put something in the pool is their own affair.
  REQUIRE(innermost, "no autorelease pool");
  if (setting("TRACE", 0)) {
    fprintf(stderr, "[%s %s]\n", class->name, selector);
  }
  return method(receiver, arguments);
}

// Linux passes variable arguments just as it does others, on x86-64 and on AArch64.
Reply objc_msgSend(Object *receiver, const char *selector, ...) {
  if (!receiver) {
    return reply(0);
  }
  begin_call(selector);
  va_list arguments;
  va_start(arguments, selector);
  Word result = deliver(receiver, selector, &arguments);
  va_end(arguments);
  return reply(end_call(result));
}

static void print_census(void) {
  List classes = {0};
  for (const Object *object = newest; object; object = object->older) {
    list_remove(&classes, object->class);
    list_add(&classes, (void *)object->class);
  }
  for (size_t i = classes.count; i-- > 0;) {
    const Class *class = classes.items[i];
    long count = 0;
    for (const Object *object = newest; object; object = object->older) {
      count += object->class == class && object->references > 0;
    }
    if (count > 0) {
      fprintf(stderr, "left: %ld %s\n", count, class->name);
    }
  }
  list_clear(&classes);
}

// While another thread is in the middle of a call, nothing can be said.
__attribute__((destructor)) static void check_at_exit(void) {
  if (is_child_of_fork()) {
    return;
  }
  begin_call("exit");
  REQUIRE(!innermost, "an autorelease pool is still open");
  REQUIRE(!is_capturing(), "the capture was never stopped");
  for (const Object *object = newest; object && open_pools == 0; object = object->older) {
    REQUIRE(object->references == 0 || object->class->may_outlive_calls, "%s leaked",
            object->class->name);
  }
  if (setting("CENSUS", 0)) {
    print_census();
  }
  end_call(0);
}
