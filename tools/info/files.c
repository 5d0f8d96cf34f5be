// The report on a file. It looks for fat binaries by their contents, so any kind of program, object
// or archive serves, stripped or not.
#include "fatbin/fatbin.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include "tools/info/info.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *kind_name(uint32_t kind) {
  static const char *const NAMES[] = {"unknown", "integer", "float", "pointer", "aggregate"};
  return NAMES[kind < LENGTH(NAMES) ? kind : 0];
}

static void print_variant_text(const FatbinKernel *kernel, const FatbinVariant *variant) {
  printf("      variant %s", variant->name);
  if (variant->merged_x * variant->merged_y > 1) {
    printf(", merging %ux%u blocks", variant->merged_x, variant->merged_y);
  }
  if (variant->shared_bytes > 0) {
    printf(", with %" PRIu64 " bytes of static shared memory", variant->shared_bytes);
  }
  printf("\n");
  Strings conditions = conditions_in_words(kernel, variant);
  FOR_EACH (condition, conditions) {
    printf("        if %s\n", *condition);
  }
}

// Those that come before the general one in its image.
static void print_special_variants_text(const Fatbin *fatbin, const FatbinVariant *general) {
  for (const FatbinVariant *variant = fatbin->variants; variant < general; variant++) {
    if (variant->kernel == general->kernel && variant->image == general->image) {
      print_variant_text(&fatbin->kernels[variant->kernel], variant);
    }
  }
}

static void print_kernel_text(const Fatbin *fatbin, size_t index) {
  const FatbinKernel *kernel = &fatbin->kernels[index];
  Strings parameters = {0};
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    PUSH(parameters, format("%s%s%s", parameter->type, ends_with(parameter->type, "*") ? "" : " ",
                            parameter->name));
  }
  printf("  kernel %s(%s)\n", kernel->name, join(&parameters, ", "));
  for (size_t i = 0; i < fatbin->variant_count; i++) {
    const FatbinVariant *variant = &fatbin->variants[i];
    const FatbinImage *image = &fatbin->images[variant->image];
    if (variant->kernel == index && fatbin_is_general(variant)) {
      printf("    in %s:%s (%s), with %" PRIu64 " bytes of static shared memory%s\n",
             image->backend, image->processor, image->format, variant->shared_bytes,
             variant->flags & FATBIN_IS_CHECKED ? ", checked" : "");
      print_special_variants_text(fatbin, variant);
    }
  }
}

static void print_text(const Fatbin *fatbin) {
  printf("%s: %zu bytes, format %u, from %s\n", fatbin->source, fatbin->size, fatbin->version,
         fatbin->producer);
  for (size_t i = 0; i < fatbin->image_count; i++) {
    const FatbinImage *image = &fatbin->images[i];
    printf("  image %s:%s (%s), %zu bytes, maths from %s\n", image->backend, image->processor,
           image->format, image->size, image->maths);
  }
  for (size_t i = 0; i < fatbin->data_count; i++) {
    const FatbinData *data = &fatbin->data[i];
    printf("  data for %s, %" PRIu64 " bytes, of which %" PRIu64 " are stored\n", data->backend,
           data->size, data->initial_size);
  }
  for (size_t i = 0; i < fatbin->kernel_count; i++) {
    print_kernel_text(fatbin, i);
  }
  for (size_t i = 0; i < fatbin->variable_count; i++) {
    const FatbinVariable *variable = &fatbin->variables[i];
    printf("  variable %s, of type %s and %" PRIu64 " bytes\n", variable->name, variable->type,
           variable->size);
  }
}

static const char *resources_json(const FatbinResources *resources) {
  static const char *const NAMES[FATBIN_RESOURCE_COUNT] = {
      [FATBIN_REGISTERS] = "registers",
      [FATBIN_SCALAR_REGISTERS] = "scalar_registers",
      [FATBIN_STACK_BYTES] = "stack_bytes",
      [FATBIN_SPILL_STORE_BYTES] = "spill_store_bytes",
      [FATBIN_SPILL_LOAD_BYTES] = "spill_load_bytes",
      [FATBIN_SPILLED_REGISTERS] = "spilled_registers",
      [FATBIN_SPILLED_SCALAR_REGISTERS] = "spilled_scalar_registers",
  };
  Strings fields = {0};
  for (size_t i = 0; i < LENGTH(NAMES); i++) {
    FatbinAmount amount = resources->of[i];
    PUSH(fields,
         format("\"%s\": %s", NAMES[i], amount.is_known ? format("%u", amount.value) : "null"));
  }
  return join(&fields, ", ");
}

static const char *variant_json(const FatbinKernel *kernel, const FatbinVariant *variant) {
  Strings conditions = conditions_in_words(kernel, variant);
  FOR_EACH (condition, conditions) {
    *condition = json_string(*condition);
  }
  return format("\n      {\"name\": %s, \"image\": %u, \"symbol\": %s, \"shared_bytes\": %" PRIu64
                ", \"merged\": [%u, %u], \"conditions\": [%s], \"checked\": %s, %s}",
                json_string(variant->name), variant->image, json_string(variant->symbol),
                variant->shared_bytes, variant->merged_x, variant->merged_y,
                join(&conditions, ", "), variant->flags & FATBIN_IS_CHECKED ? "true" : "false",
                resources_json(&variant->resources));
}

static const char *kernel_json(const Fatbin *fatbin, size_t index) {
  const FatbinKernel *kernel = &fatbin->kernels[index];
  Strings parameters = {0};
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    PUSH(parameters,
         format("\n      {\"name\": %s, \"type\": %s, \"kind\": \"%s\", \"offset\": %u, "
                "\"size\": %u}",
                json_string(parameter->name), json_string(parameter->type),
                kind_name(parameter->kind), parameter->offset, parameter->size));
  }
  Strings variants = {0};
  for (size_t i = 0; i < fatbin->variant_count; i++) {
    const FatbinVariant *variant = &fatbin->variants[i];
    if (variant->kernel == index) {
      PUSH(variants, variant_json(kernel, variant));
    }
  }
  return format("\n    {\"name\": %s, \"argument_bytes\": %u,\n     \"parameters\": [%s],\n"
                "     \"variants\": [%s]}",
                json_string(kernel->name), kernel->argument_bytes, join(&parameters, ","),
                join(&variants, ","));
}

static const char *data_json(const Fatbin *fatbin) {
  Strings blocks = {0};
  for (size_t i = 0; i < fatbin->data_count; i++) {
    const FatbinData *data = &fatbin->data[i];
    PUSH(blocks, format("\n    {\"backend\": %s, \"bytes\": %" PRIu64 ", \"alignment\": %" PRIu64
                        ", \"stored_bytes\": %" PRIu64 ", \"pointers\": %u}",
                        json_string(data->backend), data->size, data->alignment, data->initial_size,
                        data->pointer_count));
  }
  return join(&blocks, ",");
}

static const char *fatbin_json(const Fatbin *fatbin, const char *file) {
  Strings images = {0};
  for (size_t i = 0; i < fatbin->image_count; i++) {
    const FatbinImage *image = &fatbin->images[i];
    PUSH(images, format("\n    {\"backend\": %s, \"processor\": %s, \"format\": %s, "
                        "\"format_version\": %u, \"maths\": %s, \"offset\": %td, \"bytes\": %zu}",
                        json_string(image->backend), json_string(image->processor),
                        json_string(image->format), image->format_version,
                        json_string(image->maths), image->bytes - file, image->size));
  }
  Strings kernels = {0};
  for (size_t i = 0; i < fatbin->kernel_count; i++) {
    PUSH(kernels, kernel_json(fatbin, i));
  }
  Strings variables = {0};
  for (size_t i = 0; i < fatbin->variable_count; i++) {
    const FatbinVariable *variable = &fatbin->variables[i];
    PUSH(variables,
         format("\n    {\"name\": %s, \"type\": %s, \"bytes\": %" PRIu64 "}",
                json_string(variable->name), json_string(variable->type), variable->size));
  }
  return format("\n  {\"source\": %s, \"producer\": %s, \"format_version\": %u, \"bytes\": %zu,\n"
                "   \"images\": [%s],\n   \"kernels\": [%s],\n   \"variables\": [%s],\n"
                "   \"data\": [%s]}",
                json_string(fatbin->source), json_string(fatbin->producer), fatbin->version,
                fatbin->size, join(&images, ","), join(&kernels, ","), join(&variables, ","),
                data_json(fatbin));
}

bool print_file(const char *path, bool as_json) {
  Text contents = {0};
  if (!read_file(path, &contents)) {
    return report_error(NOWHERE, "cannot read '%s': %s", path, strerror(errno));
  }
  const unsigned char *start = (const unsigned char *)text_string(&contents);
  const unsigned char *end = start + contents.size;
  Strings described = {0};
  bool has_any = false;
  for (const unsigned char *next = fatbin_find(start, contents.size); next;
       next = fatbin_find(next, (size_t)(end - next))) {
    Fatbin fatbin;
    FatbinResult result = fatbin_read(&fatbin, next, (size_t)(end - next));
    if (result != FATBIN_OK) {
      report_error(NOWHERE, "the fat binary at offset %td of '%s' %s", next - start, path,
                   fatbin_result_text(result));
      next++;
      continue;
    }
    if (as_json) {
      PUSH(described, fatbin_json(&fatbin, (const char *)start));
    } else {
      print_text(&fatbin);
    }
    has_any = true;
    next += fatbin.size;
    fatbin_release(&fatbin);
  }
  if (!has_any && error_count() == 0) {
    return report_error(NOWHERE, "'%s' holds no gpucc fat binary", path);
  }
  if (as_json) {
    printf("{\"file\": %s, \"fatbins\": [%s]}\n", json_string(path), join(&described, ","));
  }
  return error_count() == 0;
}
