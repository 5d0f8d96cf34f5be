// Looks for fat binaries by their contents, so any kind of program or object serves, stripped or
// not. It must also find a damaged one, and pass over the magic number in a copy of the runtime.
#include "tools/info/search.h"

#include "fatbin/format.h"
#include "support/file.h"
#include "tools/info/archive.h"
#include "tools/info/objects.h"

#define PRODUCER_PREFIX "gpucc "

enum {
  PRODUCER_OFFSET = HEADER_BYTES + RECORD_HEADER_BYTES,
  // Each may cost a checksum of all the rest of the file.
  MAX_FAULTS = 20,
};

// The origin record comes first, and shows a fat binary whatever has become of its header.
static bool has_origin(Bytes bytes) {
  if (bytes.size <= PRODUCER_OFFSET || bytes.start[PRODUCER_OFFSET] != PRODUCER_PREFIX[0]) {
    return false;
  }
  const unsigned char *record = (const unsigned char *)bytes.start + HEADER_BYTES;
  return bytes_start_with(bytes_from(bytes, PRODUCER_OFFSET), PRODUCER_PREFIX) &&
         number_at(record, sizeof(uint32_t)) == RECORD_ORIGIN &&
         number_at(record + sizeof(uint32_t), sizeof(uint32_t)) == RECORD_REQUIRED;
}

// Every version has this header. One that the file's end cuts off gets the benefit of the doubt.
static bool has_header(Bytes bytes) {
  if (bytes.start[0] != FATBIN_MAGIC[0] || !bytes_start_with(bytes, FATBIN_MAGIC)) {
    return false;
  }
  if (bytes.size < HEADER_BYTES) {
    return true;
  }
  const unsigned char *header = (const unsigned char *)bytes.start;
  uint64_t version = number_at(header + VERSION_OFFSET, sizeof(uint32_t));
  uint64_t size = number_at(header + SIZE_OFFSET, sizeof(uint64_t));
  return version > 0 && version <= UCHAR_MAX && size >= HEADER_BYTES &&
         size % FATBIN_ALIGNMENT == 0 && number_at(header + RESERVED_OFFSET, sizeof(uint64_t)) == 0;
}

// At the start of a file, as much of the magic number as there is room for is enough.
static bool has_magic(Bytes bytes) {
  return memcmp(bytes.start, FATBIN_MAGIC, bytes.size < MAGIC_BYTES ? bytes.size : MAGIC_BYTES) ==
         0;
}

static const char *place_of(const Findings *findings, const Member *part) {
  return part->name ? format("%s(%s)", findings->path, part->name) : findings->path;
}

static size_t next_image_number(const Findings *findings) {
  if (findings->fatbins.count == 0) {
    return 0;
  }
  const Found *last = &findings->fatbins.items[findings->fatbins.count - 1];
  return last->first_image + last->fatbin.image_count;
}

// Returns the size of the fat binary, or 0 if it is refused.
static size_t read_at(Findings *findings, const Member *part, size_t offset) {
  Bytes bytes = bytes_from(part->contents, offset);
  Found found = {.member = part->name,
                 .file = part->file,
                 .offset = (size_t)(bytes.start - part->file.contents.start),
                 .first_image = next_image_number(findings)};
  FatbinResult result = fatbin_read(&found.fatbin, bytes.start, bytes.size);
  if (result == FATBIN_OK) {
    PUSH(findings->fatbins, found);
    return found.fatbin.size;
  }
  FatbinFault fault = fatbin_fault(&found.fatbin, result);
  PUSH(
      findings->faults,
      format("the fat binary at offset %zu of '%s' %s", offset, place_of(findings, part),
             result == FATBIN_NOT_A_FATBIN ? "is damaged: its magic number is wrong" : fault.text));
  return 0;
}

static void search_part(Findings *findings, const Member *part) {
  size_t bare_end = 0; // of the fat binaries that the part starts with
  for (size_t offset = 0; offset < part->contents.size && findings->faults.count < MAX_FAULTS;) {
    Bytes rest = bytes_from(part->contents, offset);
    bool is_bare = offset == bare_end;
    bool is_start = (is_bare && has_magic(rest)) || has_header(rest) || has_origin(rest);
    size_t size = is_start ? read_at(findings, part, offset) : 0;
    bare_end += is_bare ? size : 0;
    offset += size > 0 ? size : 1;
  }
  if (is_cut_short_elf(part->contents)) {
    PUSH(findings->faults, format("'%s' is cut short", place_of(findings, part)));
  }
}

Findings search_file(Input file) {
  Findings findings = {.path = file.path};
  Members parts = {0};
  if (is_archive(file.contents)) {
    parts = archive_members(file, &findings.faults);
  } else {
    PUSH(parts, (Member){NULL, file, file.contents});
  }
  FOR_EACH (part, parts) {
    search_part(&findings, part);
  }

  if (findings.faults.count >= MAX_FAULTS) {
    findings.faults.count = MAX_FAULTS;
    PUSH(findings.faults, format("'%s' has too many faults to go on", file.path));
  }
  if (findings.fatbins.count == 0 && findings.faults.count == 0) {
    bool may_hide_one = false;
    FOR_EACH (part, parts) {
      may_hide_one |= is_lto_object(part->contents);
    }
    PUSH(findings.faults,
         format("'%s' holds no gpucc fat binary%s", file.path,
                may_hide_one
                    ? " that can be seen: -flto encodes data, so look in the linked program"
                    : ""));
  }
  return findings;
}

void release_findings(Findings *findings) {
  FOR_EACH (found, findings->fatbins) {
    fatbin_release(&found->fatbin);
  }
  findings->fatbins.count = 0;
}

void keep_findings_from(Findings *findings, const char *name) {
  size_t kept = 0;
  FOR_EACH (found, findings->fatbins) {
    const char *member = found->member;
    if (equal(found->fatbin.source, name) ||
        (member && (equal(member, name) || equal(path_name(member), name)))) {
      findings->fatbins.items[kept++] = *found;
    } else {
      fatbin_release(&found->fatbin);
    }
  }
  findings->fatbins.count = kept;
  if (kept == 0 && findings->faults.count == 0) {
    PUSH(findings->faults, format("'%s' holds no fat binary from '%s'", findings->path, name));
  }
}

const char *origin_of(const Found *found) {
  return found->member ? format("%s in %s", found->fatbin.source, found->member)
                       : found->fatbin.source;
}
