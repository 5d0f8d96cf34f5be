// The .metallib: a header, a list of functions, an extension of the header, two sections of
// metadata, and the modules.
#include "codegen/air/format/bitcode.h"
#include "fatbin/sha256.h"

#include <string.h>

enum {
  HEADER_BYTES = 88,
  UUID_BYTES = 16,
  TAG_BYTES = 4,
  CONTAINER_FOR_MACOS = 0x8000,
  FILE_EXECUTABLE = 0,
  PLATFORM_MACOS_64_BIT = 0x81,
  FUNCTION_KERNEL = 2,
};

typedef struct {
  Text functions, extension, modules;
  Text metadata; // has nothing to say, so the public and the private one are the same
} Sections;

static void put_number(Text *text, uint64_t number, size_t size) {
  for (size_t i = 0; i < size; i++) {
    const uint8_t byte = number >> (8 * i);
    text_append(text, &byte, 1);
  }
}

static void put_text(Text *text, const Text *more) {
  text_append(text, more->bytes, more->size);
}

// The payload is to follow.
static void start_tag(Text *text, const char *tag, size_t size) {
  text_append(text, tag, TAG_BYTES);
  put_number(text, size, sizeof(uint16_t));
}

static void put_tag(Text *text, const char *tag, const void *payload, size_t size) {
  start_tag(text, tag, size);
  text_append(text, payload, size);
}

static void put_numbers_tag(Text *text, const char *tag, const uint64_t *numbers, size_t count,
                            size_t size) {
  start_tag(text, tag, count * size);
  for (size_t i = 0; i < count; i++) {
    put_number(text, numbers[i], size);
  }
}

static void end_tags(Text *text) {
  text_append(text, "ENDT", TAG_BYTES);
}

// A group's size counts itself and the end.
static void put_group(Text *text, const Text *tags) {
  put_number(text, sizeof(uint32_t) + tags->size + TAG_BYTES, sizeof(uint32_t));
  put_text(text, tags);
  end_tags(text);
}

static void add_function(Sections *sections, const AirVersion *version, const TypedModule *module) {
  const Text bitcode = air_write_bitcode(module);
  const uint8_t type = FUNCTION_KERNEL;
  const Digest hash = sha256(&(Piece){bitcode.bytes, bitcode.size}, 1);
  const uint64_t offsets[] = {sections->metadata.size, sections->metadata.size,
                              sections->modules.size};
  const uint64_t versions[] = {version->air[0], version->air[1], version->language[0],
                               version->language[1]};
  const uint64_t size = bitcode.size;
  Text tags = {0};
  put_tag(&tags, "NAME", module->name, strlen(module->name) + 1);
  put_tag(&tags, "TYPE", &type, sizeof type);
  put_tag(&tags, "HASH", hash.bytes, sizeof hash.bytes);
  put_numbers_tag(&tags, "OFFT", offsets, LENGTH(offsets), sizeof(uint64_t));
  put_numbers_tag(&tags, "VERS", versions, LENGTH(versions), sizeof(uint16_t));
  put_numbers_tag(&tags, "MDSZ", &size, 1, sizeof size);
  put_group(&sections->functions, &tags);
  put_group(&sections->metadata, &(Text){0});
  put_text(&sections->modules, &bitcode);
}

// Metal may take the UUID as the key of its cache. The list of functions has each module's hash.
static void add_uuid(Sections *sections) {
  const Digest hash =
      sha256(&(Piece){text_string(&sections->functions), sections->functions.size}, 1);
  put_tag(&sections->extension, "UUID", hash.bytes, UUID_BYTES);
  end_tags(&sections->extension);
}

static void put_header(Text *library, const AirVersion *version, const Sections *sections) {
  text_append(library, "MTLB", TAG_BYTES);
  put_number(library, version->container[0] | CONTAINER_FOR_MACOS, sizeof(uint16_t));
  put_number(library, version->container[1], sizeof(uint16_t));
  put_number(library, version->container[2], sizeof(uint16_t));
  put_number(library, FILE_EXECUTABLE, sizeof(uint8_t));
  put_number(library, PLATFORM_MACOS_64_BIT, sizeof(uint8_t));
  put_number(library, version->macos, sizeof(uint16_t));
  put_number(library, 0, 2 * sizeof(uint8_t)); // its minor and patch numbers

  // The size of the list leaves out the count that it starts with.
  const uint64_t public_metadata =
      HEADER_BYTES + sizeof(uint32_t) + sections->functions.size + sections->extension.size;
  const uint64_t private_metadata = public_metadata + sections->metadata.size;
  const uint64_t modules = private_metadata + sections->metadata.size;
  const uint64_t places[][2] = {{HEADER_BYTES, sections->functions.size},
                                {public_metadata, sections->metadata.size},
                                {private_metadata, sections->metadata.size},
                                {modules, sections->modules.size}};
  put_number(library, modules + sections->modules.size, sizeof(uint64_t));
  for (size_t i = 0; i < LENGTH(places); i++) {
    put_number(library, places[i][0], sizeof(uint64_t));
    put_number(library, places[i][1], sizeof(uint64_t));
  }
}

void air_write_library(const AirVersion *version, TypedModule *const *modules, size_t count,
                       Text *library) {
  Sections sections = {0};
  for (size_t i = 0; i < count; i++) {
    add_function(&sections, version, modules[i]);
  }
  add_uuid(&sections);
  put_header(library, version, &sections);
  put_number(library, count, sizeof(uint32_t));
  put_text(library, &sections.functions);
  put_text(library, &sections.extension);
  put_text(library, &sections.metadata);
  put_text(library, &sections.metadata);
  put_text(library, &sections.modules);
}
