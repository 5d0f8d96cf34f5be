// Recognises kinds of object. macOS has no <elf.h>.
#include "tools/info/objects.h"

#include "fatbin/format.h"

#define ELF_64_LITTLE_ENDIAN "\177ELF\2\1"
#define BITCODE_MAGIC "BC\xc0\xde"
#define APPLE_BITCODE_MAGIC "\xde\xc0\x17\x0b"
#define GCC_LTO_SECTION ".gnu.lto_"

enum {
  ELF_TYPE_OFFSET = 16,
  ELF_SECTIONS_OFFSET = 40,
  ELF_SECTION_COUNT_OFFSET = 60,
  ELF_HEADER_BYTES = 64,
  ELF_SECTION_HEADER_BYTES = 64,
  ELF_RELOCATABLE = 1,
};

static uint64_t field_of(Bytes contents, size_t offset, size_t width) {
  return number_at((const unsigned char *)contents.start + offset, width);
}

// Assemblers and linkers put that table last, or nearly so.
bool is_cut_short_elf(Bytes contents) {
  if (!bytes_start_with(contents, ELF_64_LITTLE_ENDIAN)) {
    return false;
  }
  if (contents.size < ELF_HEADER_BYTES) {
    return true;
  }
  uint64_t start = field_of(contents, ELF_SECTIONS_OFFSET, sizeof(uint64_t));
  uint64_t count = field_of(contents, ELF_SECTION_COUNT_OFFSET, sizeof(uint16_t));
  return start > contents.size || count * ELF_SECTION_HEADER_BYTES > contents.size - start;
}

bool is_lto_object(Bytes contents) {
  if (bytes_start_with(contents, BITCODE_MAGIC) ||
      bytes_start_with(contents, APPLE_BITCODE_MAGIC)) {
    return true;
  }
  return bytes_start_with(contents, ELF_64_LITTLE_ENDIAN) && contents.size >= ELF_HEADER_BYTES &&
         field_of(contents, ELF_TYPE_OFFSET, sizeof(uint16_t)) == ELF_RELOCATABLE &&
         memmem(contents.start, contents.size, GCC_LTO_SECTION, strlen(GCC_LTO_SECTION));
}
