// Walks through an archive. It trusts no size or offset.
#include "tools/info/archive.h"

#include "support/file.h"

#include <ar.h>
#include <ctype.h>

// A thin archive has its own tables, and only the headers of its members. Their names are paths.
#define THIN_MAGIC "!<thin>\n"

// BSD's way with a long name: this and its length, and the name at the start of the contents.
#define BSD_NAME_PREFIX "#1/"

// GNU's way is "/OFFSET" in the member with this name. A thin archive has "/OFFSET:PLACE" for the
// member at that place in another archive.
#define NAME_TABLE "//"

enum { MAX_NUMBER_DIGITS = 16, MAX_NAME_BYTES = 4096 };

typedef struct {
  Input file;
  bool is_thin;
  Bytes names;
} Archive;

typedef struct {
  const char *name; // null for one of the archive's own tables
  Bytes contents;
  uint64_t inner_place; // or 0
  size_t next;
} Header;

bool is_archive(Bytes contents) {
  return bytes_start_with(contents, ARMAG) || bytes_start_with(contents, THIN_MAGIC);
}

// Returns what follows the number, or null if there is none.
static const char *read_decimal(const char *text, uint64_t *number) {
  size_t length = 0;
  for (*number = 0; length < MAX_NUMBER_DIGITS && isdigit((unsigned char)text[length]); length++) {
    *number = *number * 10 + (uint64_t)(text[length] - '0');
  }
  return length > 0 ? text + length : NULL;
}

static const char *without_ending(const char *start, size_t length, char ending) {
  while (length > 0 && start[length - 1] == ending) {
    length--;
  }
  return copy_string(start, length);
}

static bool read_gnu_name(const Archive *archive, const char *reference, Header *header) {
  uint64_t offset = 0;
  const char *rest = read_decimal(reference, &offset);
  if (!rest || offset >= archive->names.size ||
      (*rest == ':' && !read_decimal(rest + 1, &header->inner_place))) {
    return false;
  }
  Bytes name = bytes_from(archive->names, offset);
  const char *end =
      memchr(name.start, '\n', name.size < MAX_NAME_BYTES ? name.size : MAX_NAME_BYTES);
  header->name = end ? without_ending(name.start, (size_t)(end - name.start), '/') : NULL;
  return end != NULL;
}

static bool read_bsd_name(const char *reference, Header *header) {
  uint64_t length = 0;
  if (!read_decimal(reference, &length) || length > header->contents.size ||
      length > MAX_NAME_BYTES) {
    return false;
  }
  header->name = copy_string(header->contents.start, length);
  header->contents = bytes_from(header->contents, length);
  return true;
}

static bool read_name(const Archive *archive, const char *field, Header *header) {
  if (field[0] == '/') {
    return read_gnu_name(archive, field + 1, header);
  }
  if (starts_with(field, BSD_NAME_PREFIX) && !equal(field, BSD_NAME_PREFIX)) {
    return read_bsd_name(field + strlen(BSD_NAME_PREFIX), header);
  }
  header->name = without_ending(field, strlen(field), '/');
  return true;
}

// Returns null, or what completes "the member ...".
static const char *read_header(Archive *archive, size_t place, Header *header) {
  Bytes rest = bytes_from(archive->file.contents, place);
  struct ar_hdr fields;
  if (rest.size < sizeof fields) {
    return "is cut short";
  }
  memcpy(&fields, rest.start, sizeof fields);
  rest = bytes_from(rest, sizeof fields);
  uint64_t size = 0;
  const char *end = read_decimal(without_ending(fields.ar_size, sizeof fields.ar_size, ' '), &size);
  if (!end || *end != '\0' || memcmp(fields.ar_fmag, ARFMAG, sizeof fields.ar_fmag) != 0) {
    return "has a malformed header";
  }

  const char *name = without_ending(fields.ar_name, sizeof fields.ar_name, ' ');
  bool is_table = name[0] == '/' && !isdigit((unsigned char)name[1]);
  size = archive->is_thin && !is_table ? 0 : size;
  if (size > rest.size) {
    return "is cut short";
  }
  *header =
      (Header){.contents = {rest.start, size}, .next = place + sizeof fields + align_up(size, 2)};
  if (equal(name, NAME_TABLE)) {
    archive->names = header->contents;
  }
  return is_table || read_name(archive, name, header) ? NULL : "has a malformed name";
}

// Narrows a member that is a whole archive to the one at `place` in it.
static bool enter_inner_archive(Member *member, uint64_t place) {
  Archive inner = {.file = member->file};
  Header header = {.next = SARMAG};
  if (!bytes_start_with(member->contents, ARMAG) || place >= member->contents.size) {
    return false;
  }
  // The table of names comes before the first member.
  while (!header.name && header.next < place) {
    if (read_header(&inner, header.next, &header)) {
      return false;
    }
  }
  if (read_header(&inner, place, &header) || !header.name) {
    return false;
  }
  member->name = header.name;
  member->contents = header.contents;
  return true;
}

// Returns null, or why it cannot.
static const char *load_thin_member(const Archive *archive, const Header *header, Member *member) {
  const char *directory = path_directory(archive->file.path);
  bool is_whole_path = header->name[0] == '/' || equal(directory, ".");
  member->file.path = is_whole_path ? header->name : format("%s/%s", directory, header->name);
  const char *cause = load_member(&member->file);
  member->contents = member->file.contents;
  if (!cause && header->inner_place > 0 && !enter_inner_archive(member, header->inner_place)) {
    return "it has changed since the thin archive was made";
  }
  return cause;
}

Members archive_members(Input file, Strings *faults) {
  Archive archive = {file, bytes_start_with(file.contents, THIN_MAGIC), {0}};
  Members members = {0};
  Header header = {0};
  for (size_t place = SARMAG; place < file.contents.size; place = header.next) {
    const char *fault = read_header(&archive, place, &header);
    if (fault) {
      PUSH(*faults, format("the member at offset %zu of '%s' %s", place, file.path, fault));
      break;
    }
    if (!header.name) {
      continue;
    }
    Member member = {header.name, file, header.contents};
    const char *cause = archive.is_thin ? load_thin_member(&archive, &header, &member) : NULL;
    if (cause) {
      PUSH(*faults,
           format("cannot read '%s', a member of '%s': %s", member.file.path, file.path, cause));
    } else {
      PUSH(members, member);
    }
  }
  return members;
}
