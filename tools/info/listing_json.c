// What a file holds, as JSON. docs/info.md lists the fields.
#include "fatbin/words/words.h"
#include "support/escape.h"
#include "tools/info/listing.h"

#include <inttypes.h>

static const char *kind_name(uint32_t kind) {
  static const char *const NAMES[] = {"unknown", "integer", "float", "pointer", "aggregate"};
  return NAMES[kind < LENGTH(NAMES) ? kind : 0];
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
  return format(
      "\n      {\"name\": %s, \"image\": %u, \"symbol\": %s, \"shared_bytes\": %" PRIu64
      ", \"scratch_bytes\": %" PRIu64
      ",\n       \"merged\": [%u, %u], \"conditions\": [%s], \"checked\": %s,\n       %s}",
      json_string(variant->name), variant->image, json_string(variant->symbol),
      variant->shared_bytes, variant->scratch_bytes, variant->merged_x, variant->merged_y,
      join(&conditions, ", "), variant->flags & FATBIN_IS_CHECKED ? "true" : "false",
      resources_json(&variant->resources));
}

static const char *member_pointers_json(const FatbinKernel *kernel) {
  Strings pointers = {0};
  for (uint32_t i = 0; i < kernel->member_pointer_count; i++) {
    const FatbinPointer *pointer = &kernel->member_pointers[i];
    PUSH(pointers, format("\n      {\"name\": %s, \"offset\": %u}", json_string(pointer->name),
                          pointer->offset));
  }
  return join(&pointers, ",");
}

static const char *kernel_json(const FatbinKernel *kernel, const Variants *own) {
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
  FOR_EACH (variant, *own) {
    PUSH(variants, variant_json(kernel, *variant));
  }
  return format("\n    {\"name\": %s, \"argument_bytes\": %u, \"max_block_threads\": %s,\n     "
                "\"parameters\": [%s],\n"
                "     \"member_pointers\": [%s],\n"
                "     \"variants\": [%s]}",
                json_string(kernel->name), kernel->argument_bytes,
                kernel->max_block_threads > 0 ? format("%u", kernel->max_block_threads) : "null",
                join(&parameters, ","), member_pointers_json(kernel), join(&variants, ","));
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

static const char *images_json(const Found *found) {
  Strings images = {0};
  for (size_t i = 0; i < found->fatbin.image_count; i++) {
    const FatbinImage *image = &found->fatbin.images[i];
    PUSH(images,
         format("\n    {\"number\": %zu, \"backend\": %s, \"processor\": %s, \"format\": %s, "
                "\"format_version\": %u, \"maths\": %s, \"offset\": %td, \"bytes\": %zu}",
                found->first_image + i, json_string(image->backend), json_string(image->processor),
                json_string(image->format), image->format_version, json_string(image->maths),
                image->bytes - found->file.contents.start, image->size));
  }
  return join(&images, ",");
}

static const char *kernels_json(const Fatbin *fatbin) {
  const Variants *variants = variants_by_kernel(fatbin);
  Strings kernels = {0};
  for (size_t i = 0; i < fatbin->kernel_count; i++) {
    PUSH(kernels, kernel_json(&fatbin->kernels[i], &variants[i]));
  }
  return join(&kernels, ",");
}

static const char *variables_json(const Fatbin *fatbin) {
  Strings variables = {0};
  for (size_t i = 0; i < fatbin->variable_count; i++) {
    const FatbinVariable *variable = &fatbin->variables[i];
    PUSH(variables,
         format("\n    {\"name\": %s, \"type\": %s, \"bytes\": %" PRIu64 "}",
                json_string(variable->name), json_string(variable->type), variable->size));
  }
  return join(&variables, ",");
}

static const char *fatbin_json(const Found *found) {
  const Fatbin *fatbin = &found->fatbin;
  return format("\n  {\"source\": %s, \"producer\": %s, \"format_version\": %u,\n"
                "   \"member\": %s, \"file\": %s, \"offset\": %zu, \"bytes\": %zu,\n"
                "   \"images\": [%s],\n   \"kernels\": [%s],\n   \"variables\": [%s],\n"
                "   \"data\": [%s]}",
                json_string(fatbin->source), json_string(fatbin->producer), fatbin->version,
                found->member ? json_string(found->member) : "null", json_string(found->file.path),
                found->offset, fatbin->size, images_json(found), kernels_json(fatbin),
                variables_json(fatbin), data_json(fatbin));
}

void list_as_json(Text *text, const Findings *findings) {
  Strings fatbins = {0};
  FOR_EACH (found, findings->fatbins) {
    PUSH(fatbins, fatbin_json(found));
  }
  Strings faults = {0};
  FOR_EACH (fault, findings->faults) {
    PUSH(faults, json_string(*fault));
  }
  text_print(text, "{\"file\": %s, \"errors\": [%s], \"fatbins\": [%s]}\n",
             json_string(findings->path), join(&faults, ", "), join(&fatbins, ","));
}
