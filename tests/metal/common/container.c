// Reads and checks a .metallib.
#include "tests/metal/common/container.h"

#include "tests/metal/common/failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  HEADER_BYTES = 88,
  MAJOR_FOR_MACOS = 0x8001,
  CONTAINER_MINOR = 2,
  FIRST_PATCH_WITH_PLATFORM = 6,
  FILE_EXECUTABLE = 0,
  PLATFORM_MACOS_64 = 0x81,
  TAG_BYTES = 4,
  SMALLEST_ENTRY_BYTES = 8,
  WRAPPER_MAGIC = 0x0B17C0DE,
  WRAPPER_BYTES = 20,
  MODULE_ALIGNMENT = 16,
  ANY_LENGTH = 0,
};

typedef struct {
  unsigned macos, air_minor, first_patch, last_patch;
  Version language;
} Release;

static const Release RELEASES[] = {
    {10, 2, 2, 4, {2, 2}}, {11, 3, 5, 5, {2, 3}}, {12, 4, 6, 6, {2, 4}}, {13, 5, 7, 7, {3, 0}},
    {14, 6, 7, 7, {3, 1}}, {15, 7, 7, 8, {3, 2}}, {26, 8, 9, 9, {4, 0}}, {0},
};

typedef struct {
  const char *name;
  unsigned length;
  bool is_required;
} TagRule;

enum { NAME, TYPE, HASH, OFFT, VERS, MDSZ, RFLT, SOFF, FUNCTION_TAG_COUNT };
static const TagRule FUNCTION_TAGS[] = {
    [NAME] = {"NAME", ANY_LENGTH, true},
    [TYPE] = {"TYPE", 1, true},
    [HASH] = {"HASH", DIGEST_BYTES, true},
    [OFFT] = {"OFFT", 24, true},
    [VERS] = {"VERS", 8, true},
    [MDSZ] = {"MDSZ", 8, false},
    [RFLT] = {"RFLT", 8, false},
    [SOFF] = {"SOFF", 8, false},
    {0},
};

// All but the first locate a section after the modules.
enum { UUID, EXTENSION_TAG_COUNT = 7 };
static const TagRule EXTENSION_TAGS[] = {
    [UUID] = {"UUID", UUID_BYTES, false},
    {"RLST", 16, false},
    {"HDYN", 16, false},
    {"HSRC", 16, false},
    {"HSRD", 16, false},
    {"ILST", 16, false},
    {"SLST", 16, false},
    {0},
};

// The sections that have a part for each function, in the order of the header and of OFFT.
enum { PUBLIC_METADATA, PRIVATE_METADATA, MODULES, SECTION_COUNT };
static const char *const SECTION_NAMES[] = {"public metadata", "private metadata", "modules"};

typedef struct {
  Span file, list, extension, extras;
  Span sections[SECTION_COUNT]; // what no function has claimed yet
  uint64_t claimed[SECTION_COUNT];
  const Release *release; // null if the header names none
  Container *container;
  ExecutorError *error;
} Reader;

static bool take(Span *span, uint64_t size, Span *part) {
  if (size > span->size) {
    return false;
  }
  *part = (Span){span->bytes, size};
  *span = (Span){span->bytes + size, span->size - size};
  return true;
}

// Gives 0 at the end of the span.
static uint64_t take_number(Span *span, unsigned size) {
  Span part = {0};
  uint64_t number = 0;
  for (unsigned i = take(span, size, &part) ? size : 0; i > 0; i--) {
    number = number << 8 | part.bytes[i - 1];
  }
  return number;
}

static Version take_version(Span *span) {
  unsigned major = take_number(span, 2);
  return (Version){major, take_number(span, 2)};
}

static bool is_later(Version left, Version right) {
  return left.major != right.major ? left.major > right.major : left.minor > right.minor;
}

static const Release *release_of_air(Version air) {
  for (const Release *release = RELEASES; release->macos; release++) {
    if (!is_later(air, (Version){2, release->air_minor})) {
      return release;
    }
  }
  return NULL;
}

unsigned macos_of_air(Version air) {
  const Release *release = release_of_air(air);
  return release ? release->macos : 0;
}

// ---- Tags ----

static bool file_tag(Reader *reader, const char *name, Span payload, const TagRule *rules,
                     Span *payloads) {
  for (size_t i = 0; rules[i].name; i++) {
    if (memcmp(name, rules[i].name, TAG_BYTES) != 0) {
      continue;
    }
    if (payloads[i].bytes) {
      return FAIL(reader->error, "the tag %.4s is repeated", name);
    }
    if (rules[i].length != ANY_LENGTH && payload.size != rules[i].length) {
      return FAIL(reader->error, "the tag %.4s has %" PRIu64 " bytes, not %u", name, payload.size,
                  rules[i].length);
    }
    payloads[i] = payload;
    return true;
  }
  return FAIL(reader->error, "the tag %.4s is unknown", name);
}

// Reads up to and including ENDT. Without rules, any tag will do.
static bool take_tags(Reader *reader, Span *span, const TagRule *rules, Span *payloads) {
  Span name;
  Span payload;
  while (take(span, TAG_BYTES, &name)) {
    if (memcmp(name.bytes, "ENDT", TAG_BYTES) == 0) {
      return true;
    }
    if (!take(span, take_number(span, 2), &payload)) {
      return FAIL(reader->error, "the tag %.4s runs past its section", name.bytes);
    }
    if (rules && !file_tag(reader, (const char *)name.bytes, payload, rules, payloads)) {
      return false;
    }
  }
  return FAIL(reader->error, "a group of tags has no ENDT");
}

// ---- The header ----

static bool read_platform(Reader *reader, Span *header) {
  Container *container = reader->container;
  unsigned platform = take_number(header, 1);
  container->macos.major = take_number(header, 2);
  container->macos.minor = take_number(header, 1);
  unsigned rest = take_number(header, 1) | container->macos.minor | container->macos.major;
  if (container->patch < FIRST_PATCH_WITH_PLATFORM) {
    return (platform | rest) == 0 ||
           FAIL(reader->error, "a container of version 1.2.%u names a platform", container->patch);
  }
  if (platform != PLATFORM_MACOS_64) {
    return FAIL(reader->error, "the platform %#x is not 64-bit macOS", platform);
  }
  for (const Release *release = RELEASES; release->macos; release++) {
    if (release->macos == container->macos.major && container->patch >= release->first_patch &&
        container->patch <= release->last_patch) {
      reader->release = release;
      return true;
    }
  }
  return FAIL(reader->error, "macOS %u has no containers of version 1.2.%u", container->macos.major,
              container->patch);
}

static uint64_t offset_of(const Reader *reader, Span part) {
  return part.bytes - reader->file.bytes;
}

static bool read_layout(Reader *reader, Span *header, Span rest) {
  uint64_t size = take_number(header, 8);
  if (size != reader->file.size) {
    return FAIL(reader->error, "the header says %" PRIu64 " bytes, and the file has %" PRIu64, size,
                reader->file.size);
  }
  uint64_t offset = take_number(header, 8);
  size = take_number(header, 8);
  reader->container->function_count = take_number(&rest, 4); // which the size leaves out
  if (offset != HEADER_BYTES || !take(&rest, size, &reader->list)) {
    return FAIL(reader->error, "the function list is misplaced");
  }
  for (unsigned i = 0; i < SECTION_COUNT; i++) {
    offset = take_number(header, 8);
    size = take_number(header, 8);
    if (i == 0) {
      take(&rest, offset - offset_of(reader, rest), &reader->extension);
    }
    if (offset != offset_of(reader, rest) || !take(&rest, size, &reader->sections[i])) {
      return FAIL(reader->error, "the section of %s is misplaced", SECTION_NAMES[i]);
    }
  }
  reader->extras = rest;
  return true;
}

static bool read_header(Reader *reader) {
  Span rest = reader->file;
  Span header;
  Span magic;
  if (!take(&rest, HEADER_BYTES, &header) || !take(&header, TAG_BYTES, &magic) ||
      memcmp(magic.bytes, "MTLB", TAG_BYTES) != 0) {
    return FAIL(reader->error, "this is not a Metal library");
  }
  Version version = take_version(&header);
  reader->container->patch = take_number(&header, 2);
  if (version.major != MAJOR_FOR_MACOS || version.minor != CONTAINER_MINOR) {
    return FAIL(reader->error, "the container's version %#x.%u is not macOS's", version.major,
                version.minor);
  }
  if (take_number(&header, 1) != FILE_EXECUTABLE) {
    return FAIL(reader->error, "the library is not an executable one");
  }
  return read_platform(reader, &header) && read_layout(reader, &header, rest);
}

static bool read_extension(Reader *reader) {
  Span payloads[EXTENSION_TAG_COUNT] = {0};
  if (reader->extension.size > 0 &&
      !take_tags(reader, &reader->extension, EXTENSION_TAGS, payloads)) {
    return false;
  }
  if (reader->extension.size > 0) {
    return FAIL(reader->error, "bytes follow the header extension");
  }
  reader->container->uuid = payloads[UUID].bytes;
  uint64_t total = 0;
  for (unsigned i = UUID + 1; i < EXTENSION_TAG_COUNT; i++) {
    uint64_t start = take_number(&payloads[i], 8) - offset_of(reader, reader->extras);
    uint64_t size = take_number(&payloads[i], 8);
    if (size > 0 && (start > reader->extras.size || size > reader->extras.size - start)) {
      return FAIL(reader->error, "the section %s is misplaced", EXTENSION_TAGS[i].name);
    }
    total += size;
  }
  return total == reader->extras.size ||
         FAIL(reader->error, "the header does not account for what follows the modules");
}

// ---- Functions ----

// Files without a UUID leave the size itself out of the count.
static bool take_metadata(Reader *reader, Span *section) {
  Span start = *section;
  uint64_t size = take_number(section, 4);
  if (!take_tags(reader, section, NULL, NULL)) {
    return false;
  }
  return size + (reader->container->uuid ? 0 : 4) == start.size - section->size ||
         FAIL(reader->error, "a group of metadata has the wrong size");
}

static bool take_module(Reader *reader, Span *section, ContainerFunction *function) {
  Span wrapper = *section;
  uint64_t magic = take_number(&wrapper, 4);
  uint64_t version = take_number(&wrapper, 4);
  uint64_t offset = take_number(&wrapper, 4);
  if (magic != WRAPPER_MAGIC || version != 0 || offset != WRAPPER_BYTES) {
    return FAIL(reader->error, "the module of %s has no wrapper", function->name);
  }
  uint64_t size = take_number(&wrapper, 4);
  uint64_t padding = -(WRAPPER_BYTES + size) % MODULE_ALIGNMENT;
  Span bitstream;
  if (take_number(&wrapper, 4) != UINT32_MAX || size == 0 || size % 4 != 0 ||
      !take(&wrapper, size, &bitstream) ||
      !take(section, WRAPPER_BYTES + size + padding, &function->module)) {
    return FAIL(reader->error, "the wrapper of %s is wrong", function->name);
  }
  if (memcmp(bitstream.bytes, "BC\xC0\xDE", 4) != 0) {
    return FAIL(reader->error, "the module of %s is not bitcode", function->name);
  }
  for (uint64_t i = 0; i < padding; i++) {
    if (wrapper.bytes[i] != 0) {
      return FAIL(reader->error, "the module of %s is not padded with zeros", function->name);
    }
  }
  return true;
}

static bool claim_parts(Reader *reader, Span offsets, ContainerFunction *function) {
  for (unsigned i = 0; i < SECTION_COUNT; i++) {
    Span *section = &reader->sections[i];
    uint64_t before = section->size;
    if (take_number(&offsets, 8) != reader->claimed[i]) {
      return FAIL(reader->error, "%s has the wrong offset into the %s", function->name,
                  SECTION_NAMES[i]);
    }
    if (!(i == MODULES ? take_module(reader, section, function) : take_metadata(reader, section))) {
      return false;
    }
    reader->claimed[i] += before - section->size;
  }
  return true;
}

static bool check_module(Reader *reader, Span *tags, ContainerFunction *function) {
  bool needs_size = reader->container->patch >= FIRST_PATCH_WITH_PLATFORM;
  if ((tags[MDSZ].bytes || needs_size) && take_number(&tags[MDSZ], 8) != function->module.size) {
    return FAIL(reader->error, "MDSZ is not the size of the module of %s", function->name);
  }
  function->hash = sha256(&(Piece){function->module.bytes, function->module.size}, 1);
  return memcmp(function->hash.bytes, tags[HASH].bytes, DIGEST_BYTES) == 0 ||
         FAIL(reader->error, "HASH is not that of the module of %s", function->name);
}

static bool read_versions(Reader *reader, Span payload, ContainerFunction *function) {
  function->air = take_version(&payload);
  function->language = take_version(&payload);
  const Release *release = release_of_air(function->air);
  if (!release || (reader->release && release > reader->release)) {
    return FAIL(reader->error, "AIR %u.%u, of %s, is too new for the library's macOS",
                function->air.major, function->air.minor, function->name);
  }
  return !is_later(function->language, release->language) ||
         FAIL(reader->error, "Metal %u.%u, of %s, is too new for its AIR", function->language.major,
              function->language.minor, function->name);
}

static bool read_name(Reader *reader, Span payload, ContainerFunction *function) {
  function->name = (const char *)payload.bytes;
  if (payload.size < 2 || strnlen(function->name, payload.size) != payload.size - 1) {
    return FAIL(reader->error, "a function's name is not one string");
  }
  for (const ContainerFunction *other = reader->container->functions; other < function; other++) {
    if (strcmp(other->name, function->name) == 0) {
      return FAIL(reader->error, "two functions are named %s", function->name);
    }
  }
  return true;
}

static bool read_function(Reader *reader, ContainerFunction *function) {
  Span tags[FUNCTION_TAG_COUNT] = {0};
  uint64_t before = reader->list.size;
  uint64_t size = take_number(&reader->list, 4);
  if (!take_tags(reader, &reader->list, FUNCTION_TAGS, tags)) {
    return false;
  }
  if (size != before - reader->list.size) {
    return FAIL(reader->error, "an entry of the function list has the wrong size");
  }
  for (unsigned i = 0; i < FUNCTION_TAG_COUNT; i++) {
    if (FUNCTION_TAGS[i].is_required && !tags[i].bytes) {
      return FAIL(reader->error, "a function has no tag %s", FUNCTION_TAGS[i].name);
    }
  }
  function->type = take_number(&tags[TYPE], 1);
  return read_name(reader, tags[NAME], function) && read_versions(reader, tags[VERS], function) &&
         claim_parts(reader, tags[OFFT], function) && check_module(reader, tags, function);
}

static bool read_functions(Reader *reader) {
  Container *container = reader->container;
  if (container->function_count > reader->list.size / SMALLEST_ENTRY_BYTES) {
    return FAIL(reader->error, "the function list is too short for its count");
  }
  container->functions = calloc(container->function_count + 1, sizeof *container->functions);
  if (!container->functions) {
    return FAIL(reader->error, "out of memory");
  }
  for (size_t i = 0; i < container->function_count; i++) {
    if (!read_function(reader, &container->functions[i])) {
      return false;
    }
  }
  for (unsigned i = 0; i < SECTION_COUNT; i++) {
    if (reader->sections[i].size > 0) {
      return FAIL(reader->error, "some of the %s belong to no function", SECTION_NAMES[i]);
    }
  }
  return reader->list.size == 0 || FAIL(reader->error, "bytes follow the last function's entry");
}

bool read_container(Span file, Container *container, ExecutorError *error) {
  *container = (Container){0};
  Reader reader = {.file = file, .container = container, .error = error};
  return read_header(&reader) && read_extension(&reader) && read_functions(&reader);
}
