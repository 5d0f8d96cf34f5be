// Writes the images that --extract selects.
#include "tools/info/extract.h"

#include "support/diagnostic.h"
#include "support/escape.h"
#include "support/outputs.h"
#include "support/temporary.h"
#include "tools/info/selection.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LISTED_IMAGES = 32 };

static void note_images(const Selection *selection) {
  for (size_t i = 0; i < selection->count && i < MAX_LISTED_IMAGES; i++) {
    const Selected *selected = &selection->items[i];
    const FatbinImage *image = selected->image;
    report_note(
        NOWHERE, "%s",
        terminal_string(format("image %zu is %s:%s:%s, from %s", selected->number, image->backend,
                               image->processor, image->format, origin_of(selected->found))));
  }
  if (selection->count > MAX_LISTED_IMAGES) {
    report_note(NOWHERE, "there are %zu more", selection->count - MAX_LISTED_IMAGES);
  }
}

static bool select_some(const Findings *findings, const char *pattern, Selection *selection) {
  *selection = select_images(findings, pattern);
  if (selection->count == 0) {
    report_error(NOWHERE, "no image of '%s' matches '%s'", terminal_string(findings->path),
                 terminal_string(pattern));
    Selection all = select_images(findings, "all");
    note_images(&all);
  }
  return selection->count > 0;
}

static Output output_of(const Selected *selected, const char *path) {
  return (Output){
      .path = path,
      .contents = {.bytes = (char *)selected->image->bytes, .size = selected->image->size}};
}

static bool write_all(const Findings *findings, const Outputs *outputs) {
  Strings inputs = {0};
  PUSH(inputs, findings->path);
  FOR_EACH (found, findings->fatbins) {
    if (found->file.path != findings->path) {
      PUSH(inputs, found->file.path);
    }
  }
  // The paths differ, so each can be checked alone, which is much quicker for thousands.
  FOR_EACH (output, *outputs) {
    if (!outputs_check(&(Outputs){.items = output, .count = 1}, &inputs)) {
      return false;
    }
  }
  return outputs_write(outputs);
}

static bool is_plain_text(const FatbinImage *image) {
  for (size_t i = 0; i < image->size; i++) {
    char byte = image->bytes[i];
    if ((byte < ' ' || byte > '~') && byte != '\n' && byte != '\t') {
      return false;
    }
  }
  return true;
}

bool extract_to_file(const Findings *findings, const char *pattern, const char *path) {
  Selection selection;
  if (!select_some(findings, pattern, &selection)) {
    return false;
  }
  if (selection.count > 1) {
    report_error(NOWHERE, "-o takes one image, and %zu match '%s'; give a number, or use --folder",
                 selection.count, terminal_string(pattern));
    note_images(&selection);
    return false;
  }
  const Selected *selected = selection.items;
  if (equal(path, "-") && isatty(STDOUT_FILENO) && !is_plain_text(selected->image)) {
    return report_error(NOWHERE, "image %zu is not plain text, and standard output is a terminal",
                        selected->number);
  }
  Outputs outputs = {0};
  PUSH(outputs, output_of(selected, path));
  return write_all(findings, &outputs);
}

bool extract_to_folder(const Findings *findings, const char *pattern, const char *folder) {
  Selection selection;
  if (!select_some(findings, pattern, &selection)) {
    return false;
  }
  Outputs outputs = {0};
  FOR_EACH (selected, selection) {
    const char *path =
        format("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", file_name_for(selected));
    // A link would lead out of the folder.
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
      return report_error(NOWHERE, "'%s' is in the way, and is not a regular file",
                          terminal_string(path));
    }
    PUSH(outputs, output_of(selected, path));
  }

  bool is_new = mkdir(folder, ACCESSPERMS) == 0;
  if (!is_new && errno != EEXIST) {
    const char *cause = strerror(errno);
    return report_error(NOWHERE, "cannot make the folder '%s': %s", terminal_string(folder), cause);
  }
  if (!write_all(findings, &outputs)) {
    remove_temporaries();
    if (is_new) {
      rmdir(folder);
    }
    return false;
  }
  FOR_EACH (output, outputs) {
    puts(terminal_string(output->path));
  }
  return true;
}
