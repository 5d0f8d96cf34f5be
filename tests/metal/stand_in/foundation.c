// Strings, errors, arrays, the system's version, dispatch data and IOKit's registry.
#include "tests/metal/stand_in/stand_in.h"

#include <stdlib.h>
#include <string.h>

EXPORTED void *dispatch_data_create(const void *bytes, size_t size, void *queue, void *destructor);
EXPORTED void dispatch_release(void *object);
EXPORTED void *IOServiceMatching(const char *name);
EXPORTED uint32_t IOServiceGetMatchingService(uint32_t port, void *matching);
EXPORTED void *IORegistryEntryCreateCFProperty(uint32_t entry, void *key, void *allocator,
                                               uint32_t options);
EXPORTED int IOObjectRelease(uint32_t entry);

enum { USUAL_CORES = 8, GPU_ENTRY = 0x1303 };

static Text *create_text(const Class *class, const void *bytes, size_t size) {
  Text *text = create(class);
  text->bytes = memcpy(resize(NULL, size + 1), bytes, size);
  text->bytes[size] = '\0';
  text->size = size;
  return text;
}

// Whoever has kept the characters sees that they are gone.
static void destroy_text(void *self) {
  Text *text = self;
  explicit_bzero(text->bytes, text->size);
  free(text->bytes);
}

Text *make_string(const char *text) {
  return autorelease(create_text(&STRING, text, strlen(text)));
}

// These bytes are never part of UTF-8.
METHOD(string_with_utf8) {
  const char *text = NEXT(const char *);
  REQUIRE(text, "the text is null");
  return strpbrk(text, "\xc0\xc1\xfe\xff") ? 0 : (Word)make_string(text);
}

METHOD(utf8_string) {
  return (Word)((Text *)self)->bytes;
}

const Class STRING = {
    .name = "NSString",
    .bytes = sizeof(Text),
    .methods = METHODS({"UTF8String", utf8_string, 0}),
    .class_methods = METHODS({"stringWithUTF8String:", string_with_utf8, 0}),
    .destroy = destroy_text,
};

METHOD(file_url_with_path) {
  const Text *path = expect(NEXT(void *), &STRING);
  return (Word)autorelease(create_text(&URL, path->bytes, path->size));
}

const Class URL = {
    .name = "NSURL",
    .bytes = sizeof(Text),
    .class_methods = METHODS({"fileURLWithPath:", file_url_with_path, 0}),
    .destroy = destroy_text,
};

METHOD(localized_description) {
  return (Word)make_string(((Text *)self)->bytes);
}

METHOD(code) {
  return (Word)((Text *)self)->code;
}

static const Class ERROR = {
    .name = "NSError",
    .bytes = sizeof(Text),
    .methods = METHODS({"localizedDescription", localized_description, 0}, {"code", code, 0}),
    .destroy = destroy_text,
};

Text *make_error(long code, const char *text) {
  Text *error = create_text(&ERROR, text, strlen(text));
  error->code = code;
  return autorelease(error);
}

Word fail_with(Text **error, long code, const char *text) {
  if (error) {
    *error = make_error(code, text);
  }
  return 0;
}

// ---- NSArray ----

typedef struct {
  Object object;
  List items;
} Array;

METHOD(count) {
  return ((Array *)self)->items.count;
}

METHOD(object_at_index) {
  const Array *array = self;
  size_t index = NEXT(size_t);
  REQUIRE(index < array->items.count, "index %zu is beyond the array", index);
  return (Word)array->items.items[index];
}

static void destroy_array(void *self) {
  list_release(&((Array *)self)->items);
}

static const Class ARRAY = {
    .name = "NSArray",
    .bytes = sizeof(Array),
    .methods = METHODS({"count", count, 0}, {"objectAtIndex:", object_at_index, 0}),
    .destroy = destroy_array,
};

void *create_array(const List *objects) {
  Array *array = create(&ARRAY);
  for (size_t i = 0; i < objects->count; i++) {
    list_add(&array->items, retain(objects->items[i]));
  }
  return array;
}

// ---- NSProcessInfo ----

METHOD(process_info) {
  return (Word)autorelease(create(&PROCESS_INFO));
}

METHOD(is_at_least_version) {
  typedef struct {
    long major, minor, patch;
  } Version;
  Version version = NEXT(Version);
  return version.major < macos_version() ||
         (version.major == macos_version() && version.minor == 0 && version.patch == 0);
}

const Class PROCESS_INFO = {
    .name = "NSProcessInfo",
    .bytes = sizeof(Object),
    .methods = METHODS({"isOperatingSystemAtLeastVersion:", is_at_least_version, 0}),
    .class_methods = METHODS({"processInfo", process_info, 0}),
};

// ---- libdispatch ----

const Class DATA = {.name = "dispatch_data_t", .bytes = sizeof(Text), .destroy = destroy_text};

void *dispatch_data_create(const void *bytes, size_t size, void *queue, void *destructor) {
  begin_call(__func__);
  REQUIRE(!queue && !destructor, "only the default destructor is known here");
  Text *data = is_told_to_fail() ? NULL : create_text(&DATA, bytes, size);
  end_call(0);
  return data;
}

void dispatch_release(void *object) {
  begin_call(__func__);
  release(expect(object, &DATA));
  end_call(0);
}

// ---- IOKit ----

METHOD(unsigned_int_value) {
  return (Word)setting("CORES", USUAL_CORES);
}

static const Class NUMBER = {
    .name = "NSNumber",
    .bytes = sizeof(Object),
    .methods = METHODS({"unsignedIntValue", unsigned_int_value, 0}),
};
static const Class MATCHING = {
    .name = "CFDictionary", .bytes = sizeof(Text), .destroy = destroy_text};
static const Class ENTRY = {.name = "io_service_t", .bytes = sizeof(Object)};

static Object *gpu_entry;

void *IOServiceMatching(const char *name) {
  begin_call(__func__);
  Text *matching = create_text(&MATCHING, name, strlen(name));
  end_call(0);
  return matching;
}

uint32_t IOServiceGetMatchingService(uint32_t port, void *matching) {
  begin_call(__func__);
  const Text *name = expect(matching, &MATCHING);
  bool is_found =
      port == 0 && strcmp(name->bytes, "AGXAccelerator") == 0 && setting("CORES", USUAL_CORES) != 0;
  release(matching);
  gpu_entry = is_found ? create(&ENTRY) : NULL;
  return (uint32_t)end_call(is_found ? GPU_ENTRY : 0);
}

static Object *expect_entry(uint32_t entry) {
  return expect(entry == GPU_ENTRY ? gpu_entry : NULL, &ENTRY);
}

void *IORegistryEntryCreateCFProperty(uint32_t entry, void *key, void *allocator,
                                      uint32_t options) {
  begin_call(__func__);
  expect_entry(entry);
  REQUIRE(!allocator && options == 0, "only the defaults are known here");
  const Text *name = expect(key, &STRING);
  void *property = NULL;
  if (strcmp(name->bytes, "gpu-core-count") == 0 && !is_told_to_fail()) {
    property = setting("CORES", USUAL_CORES) > 0 ? create(&NUMBER) : create_text(&DATA, "", 0);
  }
  end_call(0);
  return property;
}

int IOObjectRelease(uint32_t entry) {
  begin_call(__func__);
  release(expect_entry(entry));
  return (int)end_call(0);
}
