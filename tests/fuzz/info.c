// Fuzzes gpucc-info's search of objects and archives, its listings, and its names for images.
#include "tests/fuzz/fuzz.h"
#include "tools/info/listing.h"
#include "tools/info/selection.h"

#include <limits.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

static Bytes whole;

// This takes the place of tools/info/input.c, so that no input can name a real file. A member of a
// thin archive is a plain archive later in the input, or else the input's second half.
const char *load_member(Input *input) {
  const char *inner = memmem(whole.start, whole.size, "!<arch>", strlen("!<arch>"));
  input->contents = bytes_from(whole, inner ? (size_t)(inner - whole.start) : whole.size / 2);
  return strchr(input->path, '?') ? "it is missing" : NULL;
}

// libc is the judge of what is UTF-8, and of what is a control character.
static void require_plain(const Text *text) {
  mbstate_t state = {0};
  for (size_t place = 0; place < text->size;) {
    wchar_t character = 0;
    size_t length = mbrtowc(&character, text->bytes + place, text->size - place, &state);
    REQUIRE(length > 0 && length <= MB_CUR_MAX &&
            (character == '\n' || !iswcntrl((wint_t)character)));
    place += length;
  }
}

static void check_images(const Findings *findings) {
  Selection selection = select_images(findings, "all");
  FOR_EACH (selected, selection) {
    const char *name = file_name_for(selected);
    REQUIRE(!strchr(name, '/') && name[0] >= '0' && name[0] <= '9' && strlen(name) <= NAME_MAX);
    REQUIRE(selected->number == (size_t)(selected - selection.items));
    const FatbinImage *image = selected->image;
    REQUIRE(image->bytes > whole.start && image->bytes + image->size < whole.start + whole.size);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  REQUIRE(MB_CUR_MAX > 1 || setlocale(LC_CTYPE, "C.UTF-8"));
  void *bytes = sealed_copy(input, size);
  whole = (Bytes){bytes, size};
  Findings findings = search_file((Input){"folder/input", whole});
  REQUIRE(findings.fatbins.count > 0 || findings.faults.count > 0);
  check_images(&findings);
  Text text = {0};
  list_as_text(&text, &findings);
  list_as_json(&text, &findings);
  require_plain(&text);
  keep_findings_from(&findings, "k.o");
  release_findings(&findings);
  release_arena();
  free(bytes);
  return 0;
}
