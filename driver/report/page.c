// Fills in page/page.html: a line `@include NAME` takes a file from beside it, and `@data` the
// data.
#include "driver/report/report.h"

#include "support/escape.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>

const char *name_on_page(const Compilation *compilation, const char *path) {
  FOR_EACH (source, compilation->sources) {
    if (is_same_file(path, source->path)) {
      return source->path;
    }
  }
  FOR_EACH (header, compilation->headers) {
    if (is_same_file(path, *header)) {
      return *header;
    }
  }
  return path;
}

const char *location_as_json(const Compilation *compilation, Location location) {
  const char *file = location.file ? name_on_page(compilation, location.file) : "";
  return format("[%s,%u]", json_string(file), location.line);
}

size_t portable_number(const Compilation *compilation, const Translation *translation) {
  size_t number = 0;
  while (compilation->translations.items[number] != translation) {
    number++;
  }
  return number;
}

// Clang takes a zero byte in a header for a space.
static const char *file_as_json(const char *path, const Text *contents) {
  char *text = copy_string(contents->bytes, contents->size);
  for (size_t i = 0; i < contents->size; i++) {
    if (text[i] == '\0') {
      text[i] = ' ';
    }
  }
  return format("{\"name\":%s,\"text\":%s}", json_string(path), json_string(text));
}

// A header that was a pipe has nothing more to give.
static const char *files_as_json(const Compilation *compilation) {
  Strings files = {0};
  FOR_EACH (source, compilation->sources) {
    PUSH(files, file_as_json(source->path, &source->contents));
  }
  FOR_EACH (header, compilation->headers) {
    Text contents = {0};
    if (name_on_page(compilation, *header) == *header && is_regular_file(*header) &&
        read_file(*header, &contents)) {
      PUSH(files, file_as_json(*header, &contents));
    }
  }
  return join(&files, ",");
}

static const char *kernels_as_json(const Compilation *compilation) {
  Strings kernels = {0};
  FOR_EACH (kernel, compilation->interface.kernels) {
    PUSH(kernels, format("{\"name\":%s,\"location\":%s}", json_string(kernel->name),
                         location_as_json(compilation, kernel->location)));
  }
  return join(&kernels, ",");
}

static bool describe_compilation(Text *packed, const Compilation *compilation,
                                 const TargetReports *targets) {
  Strings summaries = {0};
  FOR_EACH (target, *targets) {
    PUSH(summaries, text_string(&target->summary));
  }
  Text json = {0};
  text_print(&json, "{\"files\":[%s],\"kernels\":[%s],\"targets\":[%s]}",
             files_as_json(compilation), kernels_as_json(compilation), join(&summaries, ","));
  return pack_json(&json, packed);
}

static void print_block(Text *page, const char *name, const Text *packed) {
  text_print(page, "<script type=\"application/octet-stream\" id=\"%s\">", name);
  text_append(page, packed->bytes, packed->size);
  text_print(page, "</script>\n");
}

static bool print_data(Text *page, const Compilation *compilation, const TargetReports *targets) {
  Text index = {0};
  if (!describe_compilation(&index, compilation, targets)) {
    return false;
  }
  print_block(page, "index", &index);
  for (size_t i = 0; i < compilation->translations.count; i++) {
    const Translation *translation = compilation->translations.items[i];
    if (portable_number(compilation, translation) == i) {
      Text packed = {0};
      if (!describe_portable_ir(&packed, compilation, translation)) {
        return false;
      }
      print_block(page, format("portable-%zu", i), &packed);
    }
  }
  for (size_t i = 0; i < targets->count; i++) {
    print_block(page, format("target-%zu", i), &targets->items[i].code);
  }
  return true;
}

static bool append_installed(Text *text, const char *name) {
  const char *path = installed_path(format("lib/gpucc/report/%s", name));
  return read_file(path, text) ||
         report_error(NOWHERE, "cannot read '%s', which --report needs: %s", path, strerror(errno));
}

bool print_report(Text *page, const Compilation *compilation, const TargetReports *targets) {
  Text frame = {0};
  bool succeeded = append_installed(&frame, "page.html");
  Strings lines = split(text_string(&frame), '\n');
  for (size_t i = 0; succeeded && i < lines.count; i++) {
    const char *line = lines.items[i];
    if (starts_with(line, "@include ")) {
      succeeded = append_installed(page, after_prefix(line, "@include "));
    } else if (equal(line, "@data")) {
      succeeded = print_data(page, compilation, targets);
    } else if (*line) {
      text_print(page, "%s\n", line);
    }
  }
  return succeeded;
}
