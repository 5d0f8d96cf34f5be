// Printing changes a module, and a copy of one may compile differently. So each listing is made in
// a process of its own, from the very module that the output comes from.
#include "driver/save_temps.h"

#include "codegen/codegen.h"
#include "driver/launchers.h"
#include "driver/print_module.h"
#include "fatbin/words/words.h"
#include "support/workers.h"

static bool print_ir(const void *unit, Text *text) {
  print_module(unit, text);
  return true;
}

static bool print_assembly(const void *context, Text *text) {
  Build build = *(const Build *)context;
  return codegen_print_assembly(&build, text);
}

static bool save(Outputs *files, const char *path, bool (*print)(const void *context, Text *text),
                 const void *context) {
  Output file = {.path = path};
  bool succeeded = run_apart(&(Job){format("printing '%s'", path), print, context, &file.contents});
  PUSH(*files, file);
  return succeeded;
}

static bool is_translated_once(const Compilation *compilation) {
  FOR_EACH (translation, compilation->translations) {
    if (*translation != compilation->translations.items[0]) {
      return false;
    }
  }
  return true;
}

bool save_portable_ir(Compilation *compilation) {
  const Options *options = compilation->options;
  bool is_shared = is_translated_once(compilation);
  Strings paths = {0};
  for (size_t i = 0; i < compilation->targets.count; i++) {
    const char *backend = compilation->targets.items[i].backend->name;
    const char *path = is_shared ? format("%s.portable.ll", options->stem)
                                 : format("%s.%s.portable.ll", options->stem, backend);
    Unit unit = {compilation->translations.items[i]->module, &options->codegen.settings, NULL};
    if (!strings_contain(&paths, path) && !save(&compilation->outputs, path, print_ir, &unit)) {
      return false;
    }
    PUSH(paths, path);
  }
  return true;
}

static const char *target_path(const Options *options, const Target *target, const char *ending) {
  return format("%s.%s-%s.%s", options->stem, target->backend->name, target->processor, ending);
}

bool save_listings(Outputs *files, const Options *options, Build *build) {
  const Target *target = build->target;
  return build->entries.count == 0 ||
         (save(files, target_path(options, target, "ll"), print_ir, &build->unit) &&
          save(files, target_path(options, target, "s"), print_assembly, build));
}

// One target may have images for several processors, and another target may have one of those too.
void save_images(Outputs *files, const Options *options, const Build *build) {
  FOR_EACH (image, build->images) {
    const FatbinImage *contents = &image->contents;
    const char *ending = equal(contents->processor, build->target->processor)
                             ? file_extension_of(contents)
                             : format("%s.%s", contents->processor, file_extension_of(contents));
    Output file = {.path = target_path(options, build->target, ending)};
    text_append(&file.contents, contents->bytes, contents->size);
    PUSH(*files, file);
  }
}

void save_host_files(Compilation *compilation, const Text *fatbin) {
  const Options *options = compilation->options;
  if (options->emit != EMIT_FATBIN) {
    PUSH(compilation->outputs,
         (Output){.path = format("%s.fatbin", options->stem), .contents = *fatbin});
  }
  if (options->emit == EMIT_OBJECT) {
    Output launchers = {.path = format("%s.launchers.c", options->stem)};
    print_launchers_as_c(&launchers.contents, &compilation->interface, fatbin,
                         options->hides_launchers);
    PUSH(compilation->outputs, launchers);
  }
}
