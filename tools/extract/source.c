// Joins the input and its headers. A first parse tells which of them the preprocessor enters.
#include "tools/extract/source.h"

#include "support/file.h"
#include "tools/extract/libclang.h"

#include <errno.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

typedef struct {
  CXFile file;
  unsigned depth;
  unsigned offset; // of its name, in the file that includes it
} Inclusion;

typedef struct {
  Source *source;
  CXTranslationUnit unit;
  ARRAY(Inclusion) inclusions; // in the order of entry
  size_t next;
} Joiner;

static bool is_part_of_gpucc(const char *path) {
  return starts_with(path, installed_path("include/gpucc/")) ||
         starts_with(path, installed_path("lib/gpucc/"));
}

static void add_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  Inclusion inclusion = {file, depth, 0};
  if (depth > 0) {
    clang_getExpansionLocation(stack[0], NULL, NULL, NULL, &inclusion.offset);
  }
  if (depth == 0 || !is_part_of_gpucc(take_string(clang_getFileName(file)))) {
    PUSH(((Joiner *)data)->inclusions, inclusion);
  }
}

static void append_part(Joiner *joiner, CXFile file, const char *bytes, size_t start, size_t end) {
  Source *source = joiner->source;
  const char *path = take_string(clang_getFileName(file));
  Location origin = {.file = starts_with(path, "./") ? path + 2 : path};
  clang_getFileLocation(clang_getLocationForOffset(joiner->unit, file, (unsigned)start), NULL,
                        &origin.line, NULL, NULL);
  PUSH(source->segments, (Segment){source->text.size, origin, start <= strlen(BYTE_ORDER_MARK)});
  for (size_t i = start; i < end; i++) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') {
      text_append(&source->text, bytes[i] == '\r' ? "\n" : &bytes[i], 1);
    }
  }
}

// A macro may stand for the name.
static size_t header_name_length(const char *name) {
  if (*name != '"' && *name != '<') {
    return strcspn(name, "\r\n");
  }
  return strcspn(name + 1, *name == '"' ? "\"" : ">") + 2;
}

static void append_file(Joiner *joiner) {
  const Inclusion *current = &joiner->inclusions.items[joiner->next++];
  size_t size = 0;
  const char *bytes = clang_getFileContents(joiner->unit, current->file, &size);
  if (!bytes) {
    return;
  }
  PUSH(joiner->source->files, take_string(clang_getFileName(current->file)));
  size_t done = starts_with(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
  while (joiner->next < joiner->inclusions.count) {
    const Inclusion *header = &joiner->inclusions.items[joiner->next];
    if (header->depth != current->depth + 1 || header->offset < done || header->offset >= size) {
      break;
    }
    const char *hash = memrchr(bytes + done, '#', header->offset - done);
    append_part(joiner, current->file, bytes, done, hash ? (size_t)(hash - bytes) : done);
    append_file(joiner);
    done = header->offset + header_name_length(bytes + header->offset);
  }
  append_part(joiner, current->file, bytes, done, size);
  text_print(&joiner->source->text, "\n");
}

// Libraries' headers are expected to be missing. One of the program's own may hold a macro that
// decides a conditional, which no later error would reveal.
static void note_missing_headers(CXTranslationUnit unit) {
  ParseErrors errors = errors_of(unit);
  FOR_EACH (error, errors) {
    CXFile file = NULL;
    Location place = {0};
    unsigned offset = 0;
    clang_getFileLocation(error->location, &file, &place.line, &place.column, &offset);
    const char *bytes = file ? clang_getFileContents(unit, file, NULL) : NULL;
    if (bytes && ends_with(error->message, "file not found") && bytes[offset] == '"') {
      place.file = take_string(clang_getFileName(file));
      report_note(place, "%s; if the kernels need it, add its directory with -I", error->message);
    }
  }
}

bool source_read(Source *source, const Options *options) {
  Text contents = {0};
  if (!read_file(options->input, &contents)) {
    return report_error(NOWHERE, "cannot read '%s': %s", options->input, strerror(errno));
  }
  if (strlen(text_string(&contents)) < contents.size) {
    return report_error(NOWHERE, "'%s' is not text in ASCII or UTF-8", options->input);
  }
  Joiner joiner = {.source = source};
  joiner.unit = parse_cuda(&(Parse){.path = options->input,
                                    .contents = &contents,
                                    .preface = options->definitions,
                                    .include_directories = options->include_directories,
                                    .skips_bodies = true});
  if (!joiner.unit) {
    return false;
  }
  note_missing_headers(joiner.unit);
  PUSH(source->segments, (Segment){.origin = {.file = "<command line>", .line = 1}});
  text_print(&source->text, "%s\n", options->definitions);
  clang_getInclusions(joiner.unit, add_inclusion, &joiner);
  if (joiner.inclusions.count > 0) {
    append_file(&joiner);
  }
  clang_disposeTranslationUnit(joiner.unit);
  return true;
}

void source_insert(Source *source, size_t offset, char character) {
  Text *text = &source->text;
  text_append(text, &character, 1);
  memmove(text->bytes + offset + 1, text->bytes + offset, text->size - offset - 1);
  text->bytes[offset] = character;
  FOR_EACH (segment, source->segments) {
    segment->offset += segment->offset > offset;
  }
}

const Segment *segment_at(const Source *source, size_t offset) {
  const Segment *segment = &source->segments.items[source->segments.count - 1];
  while (segment->offset > offset) {
    segment--;
  }
  return segment;
}

Location location_at(const Source *source, size_t offset) {
  const Segment *segment = segment_at(source, offset);
  Location location = segment->origin;
  location.column = 1;
  for (size_t i = segment->offset; i < offset; i++) {
    bool ends_line = source->text.bytes[i] == '\n';
    location.line += ends_line;
    location.column = ends_line ? 1 : location.column + 1;
  }
  return location;
}
