// Ranks and checks HSA code objects.
#include "runtime/hip/image.h"

#include "runtime/error.h"
#include "runtime/hip/current.h"

#include <elf.h>
#include <string.h>

enum { RANK_OF_FAMILY = 1, RANK_OF_PROCESSOR = 2, MAX_FAMILY_MEMBERS = 8 };
enum { USUAL_VERSION = 5, GENERIC_VERSION = 6, ABI_VERSION_BELOW_VERSION = 2 };
enum { GENERIC_ROCM_MAJOR = 6, GENERIC_ROCM_MINOR = 4 };
enum { HSA_OS_ABI = 64, AMDGPU_MACHINE = 224 };

static const struct {
  const char *name;
  const char *members[MAX_FAMILY_MEMBERS + 1];
} FAMILIES[] = {
    {"gfx9-generic", {"gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"}},
    {"gfx9-4-generic", {"gfx942", "gfx950"}},
    {"gfx10-1-generic", {"gfx1010", "gfx1011", "gfx1012", "gfx1013"}},
    {"gfx10-3-generic",
     {"gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"}},
    {"gfx11-generic",
     {"gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153"}},
    {"gfx12-generic", {"gfx1200", "gfx1201"}},
};

static bool is_in_family(const char *processor, const char *family) {
  for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++) {
    for (const char *const *member = FAMILIES[i].members; *member; member++) {
      if (strcmp(*member, processor) == 0) {
        return strcmp(FAMILIES[i].name, family) == 0;
      }
    }
  }
  return false;
}

unsigned hip_rank_image(const Device *device, const FatbinImage *image) {
  if (strcmp(image->backend, "amdgcn") != 0 || strcmp(image->format, "hsaco") != 0 ||
      (image->format_version != USUAL_VERSION && image->format_version != GENERIC_VERSION)) {
    return 0;
  }
  const HipDevice *state = device->state;
  if (strcmp(image->processor, state->processor) == 0) {
    return RANK_OF_PROCESSOR;
  }
  return is_in_family(state->processor, image->processor) ? RANK_OF_FAMILY : 0;
}

static bool holds(const FatbinImage *image, uint64_t offset, uint64_t bytes) {
  return offset <= image->size && bytes <= image->size - offset;
}

static bool is_code_object(const FatbinImage *image, const Elf64_Ehdr *header) {
  return memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_ident[EI_CLASS] == ELFCLASS64 &&
         header->e_ident[EI_DATA] == ELFDATA2LSB && header->e_ident[EI_OSABI] == HSA_OS_ABI &&
         header->e_ident[EI_ABIVERSION] == image->format_version - ABI_VERSION_BELOW_VERSION &&
         header->e_type == ET_DYN && header->e_machine == AMDGPU_MACHINE;
}

static bool holds_sections(const FatbinImage *image, const Elf64_Ehdr *header) {
  Elf64_Shdr section;
  bool is_sound = header->e_shentsize == sizeof section && header->e_shstrndx < header->e_shnum &&
                  holds(image, header->e_shoff, header->e_shnum * sizeof section);
  for (size_t i = 0; is_sound && i < header->e_shnum; i++) {
    memcpy(&section, image->bytes + header->e_shoff + i * sizeof section, sizeof section);
    is_sound = holds(image, section.sh_offset, section.sh_type == SHT_NOBITS ? 0 : section.sh_size);
  }
  return is_sound;
}

static bool holds_segments(const FatbinImage *image, const Elf64_Ehdr *header) {
  Elf64_Phdr segment;
  bool is_sound = header->e_phentsize == sizeof segment &&
                  holds(image, header->e_phoff, header->e_phnum * sizeof segment);
  for (size_t i = 0; is_sound && i < header->e_phnum; i++) {
    memcpy(&segment, image->bytes + header->e_phoff + i * sizeof segment, sizeof segment);
    is_sound = holds(image, segment.p_offset, segment.p_filesz);
  }
  return is_sound;
}

// HIP is not told an image's size. It works that out from the tables in it.
static bool is_sound(const FatbinImage *image) {
  Elf64_Ehdr header;
  if (!holds(image, 0, sizeof header)) {
    return false;
  }
  memcpy(&header, image->bytes, sizeof header);
  return is_code_object(image, &header) && holds_sections(image, &header) &&
         holds_segments(image, &header);
}

gpucc_status hip_check_image(const Device *device, const FatbinImage *image) {
  bool knows_families = hip.major > GENERIC_ROCM_MAJOR || hip.minor >= GENERIC_ROCM_MINOR;
  if (!knows_families && hip_rank_image(device, image) == RANK_OF_FAMILY) {
    return FAIL(GPUCC_ERROR_NO_IMAGE,
                "its image for %s needs ROCm %d.%d, and this is %d.%d. Update ROCm, or add %s to "
                "--target",
                image->processor, GENERIC_ROCM_MAJOR, GENERIC_ROCM_MINOR, hip.major, hip.minor,
                device->target);
  }
  return is_sound(image) ? GPUCC_OK
                         : FAIL(GPUCC_ERROR_BAD_FATBIN,
                                "its image for %s is not a sound code object of version %u",
                                image->processor, image->format_version);
}
