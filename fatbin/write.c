// Encodes a fat binary.
#include "fatbin/fatbin.h"
#include "fatbin/format.h"

#include <limits.h>
#include <string.h>

typedef struct {
  unsigned char *bytes; // null while measuring
  size_t size;
} Writer;

static void set_number(Writer *writer, size_t offset, uint64_t value, size_t width) {
  for (size_t i = 0; writer->bytes && i < width; i++) {
    writer->bytes[offset + i] = (unsigned char)(value >> (i * CHAR_BIT));
  }
}

static void put_number(Writer *writer, uint64_t value, size_t width) {
  set_number(writer, writer->size, value, width);
  writer->size += width;
}

static void put_u32(Writer *writer, uint32_t value) {
  put_number(writer, value, sizeof value);
}

static void put_u64(Writer *writer, uint64_t value) {
  put_number(writer, value, sizeof value);
}

static void put_bytes(Writer *writer, const void *bytes, size_t size) {
  if (writer->bytes && size > 0) {
    memcpy(writer->bytes + writer->size, bytes, size);
  }
  writer->size += size;
}

static void put_string(Writer *writer, const char *string) {
  put_bytes(writer, string, strlen(string) + 1);
}

static void put_padding(Writer *writer) {
  while (writer->size % FATBIN_ALIGNMENT != 0) {
    put_number(writer, 0, 1);
  }
}

// Returns where the payload starts, for end_record.
static size_t begin_record(Writer *writer, RecordTag tag) {
  put_u32(writer, tag);
  // A reader that does not know a data record cannot run the images that need it either.
  put_u32(writer, tag == RECORD_DATA ? 0 : RECORD_REQUIRED);
  put_u64(writer, 0);
  return writer->size;
}

static void end_record(Writer *writer, size_t payload) {
  set_number(writer, payload - sizeof(uint64_t), writer->size - payload, sizeof(uint64_t));
  put_padding(writer);
}

static void put_origin(Writer *writer, const Fatbin *fatbin) {
  size_t payload = begin_record(writer, RECORD_ORIGIN);
  put_string(writer, fatbin->producer);
  put_string(writer, fatbin->source);
  end_record(writer, payload);
}

static void put_kernel(Writer *writer, const FatbinKernel *kernel) {
  size_t payload = begin_record(writer, RECORD_KERNEL);
  put_string(writer, kernel->name);
  put_u32(writer, kernel->argument_bytes);
  put_u32(writer, kernel->parameter_count);
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    put_string(writer, parameter->name);
    put_string(writer, parameter->type);
    put_u32(writer, parameter->kind);
    put_u32(writer, parameter->offset);
    put_u32(writer, parameter->size);
  }
  put_u32(writer, kernel->max_block_threads);
  put_u32(writer, kernel->member_pointer_count);
  for (uint32_t i = 0; i < kernel->member_pointer_count; i++) {
    put_string(writer, kernel->member_pointers[i].name);
    put_u32(writer, kernel->member_pointers[i].offset);
  }
  end_record(writer, payload);
}

static void put_image(Writer *writer, const FatbinImage *image) {
  size_t payload = begin_record(writer, RECORD_IMAGE);
  put_string(writer, image->backend);
  put_string(writer, image->processor);
  put_string(writer, image->format);
  put_u32(writer, image->format_version);
  put_string(writer, image->maths);
  put_u64(writer, image->size);
  put_padding(writer);
  put_bytes(writer, image->bytes, image->size);
  put_string(writer, "");
  end_record(writer, payload);
}

static void put_resources(Writer *writer, const FatbinResources *resources) {
  uint32_t count = 0;
  for (uint32_t kind = 0; kind < FATBIN_RESOURCE_COUNT; kind++) {
    count += resources->of[kind].is_known;
  }
  put_u32(writer, count);
  for (uint32_t kind = 0; kind < FATBIN_RESOURCE_COUNT; kind++) {
    if (resources->of[kind].is_known) {
      put_u32(writer, kind);
      put_u32(writer, resources->of[kind].value);
    }
  }
}

static void put_variant(Writer *writer, const FatbinVariant *variant) {
  size_t payload = begin_record(writer, RECORD_VARIANT);
  put_u32(writer, variant->kernel);
  put_u32(writer, variant->image);
  put_string(writer, variant->symbol);
  put_u64(writer, variant->shared_bytes);
  put_u64(writer, variant->scratch_bytes);
  put_u32(writer, variant->condition_count);
  for (uint32_t i = 0; i < variant->condition_count; i++) {
    put_u32(writer, variant->conditions[i].kind);
    put_u32(writer, variant->conditions[i].subject);
    put_u64(writer, variant->conditions[i].value);
  }
  put_u32(writer, variant->flags);
  put_string(writer, variant->name);
  put_u32(writer, variant->merged_x);
  put_u32(writer, variant->merged_y);
  put_resources(writer, &variant->resources);
  end_record(writer, payload);
}

static void put_variable(Writer *writer, const FatbinVariable *variable) {
  size_t payload = begin_record(writer, RECORD_VARIABLE);
  put_string(writer, variable->name);
  put_string(writer, variable->type);
  put_string(writer, variable->symbol);
  put_u64(writer, variable->size);
  end_record(writer, payload);
}

static void put_data(Writer *writer, const FatbinData *data) {
  size_t payload = begin_record(writer, RECORD_DATA);
  put_string(writer, data->backend);
  put_u64(writer, data->size);
  put_u64(writer, data->alignment);
  put_u64(writer, data->initial_size);
  put_bytes(writer, data->bytes, data->initial_size);
  put_u32(writer, data->pointer_count);
  for (uint32_t i = 0; i < data->pointer_count; i++) {
    put_u64(writer, data->pointers[i]);
  }
  put_u32(writer, data->symbol_count);
  for (uint32_t i = 0; i < data->symbol_count; i++) {
    put_string(writer, data->symbols[i].name);
    put_u64(writer, data->symbols[i].offset);
  }
  end_record(writer, payload);
}

size_t fatbin_write(const Fatbin *fatbin, unsigned char *bytes) {
  Writer writer = {.bytes = bytes};
  put_bytes(&writer, FATBIN_MAGIC, MAGIC_BYTES);
  put_u32(&writer, FATBIN_VERSION);
  put_u32(&writer, 0); // the checksum
  put_u64(&writer, 0); // the size
  put_padding(&writer);

  put_origin(&writer, fatbin);
  for (size_t i = 0; i < fatbin->kernel_count; i++) {
    put_kernel(&writer, &fatbin->kernels[i]);
  }
  for (size_t i = 0; i < fatbin->variable_count; i++) {
    put_variable(&writer, &fatbin->variables[i]);
  }
  for (size_t i = 0; i < fatbin->data_count; i++) {
    put_data(&writer, &fatbin->data[i]);
  }
  for (size_t i = 0; i < fatbin->image_count; i++) {
    put_image(&writer, &fatbin->images[i]);
  }
  for (size_t i = 0; i < fatbin->variant_count; i++) {
    put_variant(&writer, &fatbin->variants[i]);
  }

  if (bytes) {
    set_number(&writer, SIZE_OFFSET, writer.size, sizeof(uint64_t));
    set_number(&writer, CHECKSUM_OFFSET, fatbin_checksum(bytes, writer.size), sizeof(uint32_t));
  }
  return writer.size;
}
