// Gathers signatures and images into a fat binary.
#include "driver/pack.h"

#include "driver/c_syntax.h"
#include "support/file.h"

#include <inttypes.h>

bool check_argument_limits(const Signatures *kernels) {
  FOR_EACH (kernel, *kernels) {
    const struct {
      const char *what;
      uint64_t value, limit;
    } needs[] = {
        {"the number of its parameters", kernel->parameters.count, FATBIN_MAX_PARAMETERS},
        {"the size of its arguments", kernel->argument_bytes, FATBIN_MAX_ARGUMENT_BYTES},
        {"the alignment of an argument", kernel->argument_alignment, FATBIN_MAX_ARGUMENT_ALIGNMENT},
    };
    for (size_t i = 0; i < LENGTH(needs); i++) {
      if (needs[i].value > needs[i].limit) {
        report_error(kernel->location,
                     "in kernel '%s', %s is %" PRIu64 ", and the limit is %" PRIu64, kernel->name,
                     needs[i].what, needs[i].value, needs[i].limit);
      }
    }
  }
  return error_count() == 0;
}

static gpucc_kind kind_of(const Type *type) {
  switch (type_underlying(type)->kind) {
  case TYPE_INTEGER:
  case TYPE_ENUM:
    return GPUCC_KIND_INTEGER;
  case TYPE_FLOAT:
    return GPUCC_KIND_FLOAT;
  case TYPE_POINTER:
    return GPUCC_KIND_POINTER;
  default:
    return GPUCC_KIND_AGGREGATE;
  }
}

static FatbinKernel describe_kernel(const Signature *signature) {
  FatbinKernel kernel = {.name = signature->name,
                         .argument_bytes = (uint32_t)signature->argument_bytes,
                         .max_block_threads = signature->max_block_threads,
                         .parameters = NEW(FatbinParameter, signature->parameters.count)};
  FOR_EACH (parameter, signature->parameters) {
    kernel.parameters[kernel.parameter_count++] = (FatbinParameter){
        .name = parameter->name,
        .type = c_declaration(parameter->type, ""),
        .kind = kind_of(parameter->type),
        .offset = (uint32_t)parameter->offset,
        .size = (uint32_t)parameter->type->size,
    };
  }
  return kernel;
}

typedef struct {
  ARRAY(FatbinKernel) kernels;
  ARRAY(FatbinImage) images;
  ARRAY(FatbinVariant) variants;
  ARRAY(FatbinVariable) variables;
  ARRAY(FatbinData) data;
  bool *has_variant; // for each kernel
} Tables;

static void add_image(Tables *tables, const Signatures *kernels, const Image *image) {
  FOR_EACH (entry, image->entries) {
    size_t kernel = (size_t)(signature_find(kernels, entry->signature->name) - kernels->items);
    tables->has_variant[kernel] = true;
    PUSH(tables->variants, (FatbinVariant){.kernel = (uint32_t)kernel,
                                           .image = (uint32_t)tables->images.count,
                                           .symbol = entry->symbol,
                                           .shared_bytes = entry->shared_bytes,
                                           .scratch_bytes = entry->scratch_bytes,
                                           .flags = entry->flags});
  }
  PUSH(tables->images, image->contents);
}

bool pack_fatbin(Text *bytes, const char *source, const Interface *interface,
                 const Builds *builds) {
  const Signatures *kernels = &interface->kernels;
  Tables tables = {.has_variant = NEW(bool, kernels->count)};
  FOR_EACH (build, *builds) {
    FOR_EACH (image, build->images) {
      add_image(&tables, kernels, image);
    }
    if (build->data) {
      PUSH(tables.data, *build->data);
    }
  }
  FOR_EACH (kernel, *kernels) {
    if (!tables.has_variant[tables.kernels.count]) {
      report_error(kernel->location, "no target can run kernel '%s'", kernel->name);
    }
    PUSH(tables.kernels, describe_kernel(kernel));
  }
  FOR_EACH (variable, interface->variables) {
    PUSH(tables.variables, (FatbinVariable){variable->name, c_declaration(variable->type, ""),
                                            variable->symbol, variable->type->size});
  }

  Fatbin fatbin = {
      .producer = "gpucc " GPUCC_VERSION,
      .source = path_name(source),
      .kernel_count = tables.kernels.count,
      .image_count = tables.images.count,
      .variant_count = tables.variants.count,
      .variable_count = tables.variables.count,
      .data_count = tables.data.count,
      .kernels = tables.kernels.items,
      .images = tables.images.items,
      .variants = tables.variants.items,
      .variables = tables.variables.items,
      .data = tables.data.items,
  };
  size_t size = fatbin_write(&fatbin, NULL);
  unsigned char *encoded = NEW(unsigned char, size);
  text_append(bytes, encoded, fatbin_write(&fatbin, encoded));
  return error_count() == 0;
}
