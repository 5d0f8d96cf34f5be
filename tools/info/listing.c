// What a file holds, as text.
#include "tools/info/listing.h"

#include "fatbin/words/words.h"
#include "support/escape.h"
#include "support/table.h"

#include <inttypes.h>
#include <stdlib.h>

enum { INDENT = 2 };

const Variants *variants_by_kernel(const Fatbin *fatbin) {
  Variants *lists = NEW(Variants, fatbin->kernel_count);
  for (size_t i = 0; i < fatbin->variant_count; i++) {
    PUSH(lists[fatbin->variants[i].kernel], &fatbin->variants[i]);
  }
  return lists;
}

// An image is named again for each kernel, so a name of absurd length is cut.
static const char *target_of(const FatbinImage *image) {
  return format("%.32s:%.32s", image->backend, image->processor);
}

static void list_images(Text *text, const Found *found) {
  static const Column COLUMNS[] = {
      {"Image", true}, {"Target", false}, {"Format", false}, {"Bytes", true}, {"Maths", false}};
  Strings cells = {0};
  for (size_t i = 0; i < found->fatbin.image_count; i++) {
    const FatbinImage *image = &found->fatbin.images[i];
    PUSH_STRINGS(cells, format("%zu", found->first_image + i), target_of(image), image->format,
                 format("%zu", image->size), image->maths);
  }
  text_print(text, "%s", cells.count > 0 ? "\n" : "");
  print_table(text, INDENT, COLUMNS, LENGTH(COLUMNS), &cells);
}

static const char *amount_of(const FatbinVariant *variant, FatbinResource resource) {
  FatbinAmount amount = variant->resources.of[resource];
  return amount.is_known ? format("%u", amount.value) : NULL;
}

static void list_resources(Text *text, const Found *found, const Variants *variants) {
  static const Column COLUMNS[] = {{"Image", true},    {"Target", false}, {"Format", false},
                                   {"Variant", false}, {"Shared", true},  {"Registers", true},
                                   {"Scalar", true},   {"Stack", true},   {"Spills", false}};
  Strings cells = {0};
  const FatbinImage *previous = NULL;
  FOR_EACH (next, *variants) {
    const FatbinVariant *variant = *next;
    const FatbinImage *image = &found->fatbin.images[variant->image];
    PUSH_STRINGS(
        cells, image == previous ? "" : format("%zu", found->first_image + variant->image),
        image == previous ? "" : target_of(image),
        image == previous ? "" : format("%.32s", image->format),
        format("%s%s", variant->name, variant->flags & FATBIN_IS_CHECKED ? ", checked" : ""),
        format("%" PRIu64, variant->shared_bytes), amount_of(variant, FATBIN_REGISTERS),
        amount_of(variant, FATBIN_SCALAR_REGISTERS), amount_of(variant, FATBIN_STACK_BYTES),
        spills_in_words(&variant->resources));
    previous = image;
  }
  print_table(text, 2 * INDENT, COLUMNS, LENGTH(COLUMNS), &cells);
}

// A special variant as one image has it. Most images agree, and are then listed together.
typedef struct {
  const char *heading, *conditions;
  size_t image;
} Meaning;

static Meaning meaning_of(const Found *found, const FatbinVariant *variant) {
  Text heading = {0};
  text_print(&heading, "variant %s", terminal_string(variant->name));
  if (variant->merged_x * variant->merged_y > 1) {
    text_print(&heading, ", merging %ux%u blocks", variant->merged_x, variant->merged_y);
  }
  Text lines = {0};
  Strings conditions = conditions_in_words(&found->fatbin.kernels[variant->kernel], variant);
  FOR_EACH (condition, conditions) {
    text_print(&lines, "      if %s\n", terminal_string(*condition));
  }
  return (Meaning){heading.bytes, text_string(&lines), found->first_image + variant->image};
}

static int compare_words(const Meaning *left, const Meaning *right) {
  int order = strcmp(left->heading, right->heading);
  return order != 0 ? order : strcmp(left->conditions, right->conditions);
}

static int compare_meanings(const void *left_meaning, const void *right_meaning) {
  const Meaning *left = left_meaning;
  const Meaning *right = right_meaning;
  int order = compare_words(left, right);
  return order != 0 ? order : (left->image > right->image) - (left->image < right->image);
}

static void list_conditions(Text *text, const Found *found, const Variants *variants) {
  Meaning *meanings = NEW(Meaning, variants->count);
  size_t count = 0;
  FOR_EACH (variant, *variants) {
    if (!fatbin_is_general(*variant)) {
      meanings[count++] = meaning_of(found, *variant);
    }
  }
  qsort(meanings, count, sizeof *meanings, compare_meanings);
  text_print(text, "%s", count > 0 ? "\n" : "");
  for (size_t i = 0; i < count;) {
    const Meaning *first = &meanings[i];
    Strings images = {0};
    for (; i < count && compare_words(first, &meanings[i]) == 0; i++) {
      PUSH(images, format("%zu", meanings[i].image));
    }
    text_print(text, "    %s, in image%s %s\n%s", first->heading, images.count > 1 ? "s" : "",
               join(&images, ", "), first->conditions);
  }
}

static void list_signature(Text *text, const FatbinKernel *kernel) {
  Strings parameters = {0};
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    bool needs_space = *parameter->name && !ends_with(parameter->type, "*");
    PUSH(parameters, format("%s%s%s", parameter->type, needs_space ? " " : "", parameter->name));
  }
  text_print(text, "\n  kernel %s(%s)", terminal_string(kernel->name),
             terminal_string(join(&parameters, ", ")));
  if (kernel->max_block_threads > 0) {
    text_print(text, ", for blocks of up to %u threads", kernel->max_block_threads);
  }
  text_print(text, "\n");
}

static void list_variables(Text *text, const Fatbin *fatbin) {
  text_print(text, "%s", fatbin->variable_count + fatbin->data_count > 0 ? "\n" : "");
  for (size_t i = 0; i < fatbin->variable_count; i++) {
    const FatbinVariable *variable = &fatbin->variables[i];
    text_print(text, "  variable %s, of type %s and %" PRIu64 " bytes\n",
               terminal_string(variable->name), terminal_string(variable->type), variable->size);
  }
  for (size_t i = 0; i < fatbin->data_count; i++) {
    const FatbinData *data = &fatbin->data[i];
    text_print(text, "  data for %s, %" PRIu64 " bytes, of which %" PRIu64 " are stored\n",
               terminal_string(data->backend), data->size, data->initial_size);
  }
}

static void list_fatbin(Text *text, const Found *found) {
  const Fatbin *fatbin = &found->fatbin;
  text_print(text, "%s: %zu bytes, format %u, from %s\n", terminal_string(origin_of(found)),
             fatbin->size, fatbin->version, terminal_string(fatbin->producer));
  list_images(text, found);
  list_variables(text, fatbin);
  const Variants *variants = variants_by_kernel(fatbin);
  for (size_t i = 0; i < fatbin->kernel_count; i++) {
    list_signature(text, &fatbin->kernels[i]);
    list_resources(text, found, &variants[i]);
    list_conditions(text, found, &variants[i]);
  }
}

void list_as_text(Text *text, const Findings *findings) {
  FOR_EACH (found, findings->fatbins) {
    text_print(text, "%s", found > findings->fatbins.items ? "\n" : "");
    list_fatbin(text, found);
  }
}
