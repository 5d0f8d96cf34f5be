// Decodes a fat binary. It trusts no count, size or index, even under a good checksum.
#include "fatbin/fatbin.h"
#include "fatbin/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// After the first fault, which `result` keeps, every read gives zero or an empty string.
typedef struct {
  const unsigned char *bytes;
  size_t position, end;
  FatbinResult result;
} Reader;

static void reject(Reader *reader, FatbinResult result) {
  if (reader->result == FATBIN_OK) {
    reader->result = result;
  }
}

static const unsigned char *take(Reader *reader, uint64_t size) {
  if (size > reader->end - reader->position) {
    reject(reader, FATBIN_MALFORMED);
  }
  if (reader->result != FATBIN_OK) {
    return NULL;
  }
  reader->position += size;
  return reader->bytes + reader->position - size;
}

static uint32_t take_u32(Reader *reader) {
  return (uint32_t)number_at(take(reader, sizeof(uint32_t)), sizeof(uint32_t));
}

static uint64_t take_u64(Reader *reader) {
  return number_at(take(reader, sizeof(uint64_t)), sizeof(uint64_t));
}

static const char *take_string(Reader *reader) {
  const char *start = (const char *)reader->bytes + reader->position;
  return take(reader, strnlen(start, reader->end - reader->position) + 1) ? start : "";
}

static void take_padding(Reader *reader) {
  take(reader, -reader->position % FATBIN_ALIGNMENT);
}

// Reads a count and allocates that many elements. Each takes a byte of input at least, which bounds
// the allocation.
static void *take_list(Reader *reader, uint32_t *count, size_t element_size) {
  *count = take_u32(reader);
  if (*count > reader->end - reader->position) {
    reject(reader, FATBIN_MALFORMED);
  }
  void *list = reader->result == FATBIN_OK ? calloc((size_t)*count + 1, element_size) : NULL;
  if (!list) {
    reject(reader, FATBIN_OUT_OF_MEMORY);
    *count = 0;
  }
  return list;
}

// Reads a record's header, steps over the record, and returns a reader for its payload.
static Reader take_record(Reader *reader, uint32_t *tag) {
  *tag = take_u32(reader);
  uint32_t flags = take_u32(reader);
  uint64_t size = take_u64(reader);
  size_t start = reader->position;
  take(reader, size);
  size_t end = reader->position;
  take_padding(reader);
  if ((*tag < RECORD_ORIGIN || *tag > RECORD_DATA) && (flags & RECORD_REQUIRED)) {
    reject(reader, FATBIN_UNKNOWN_RECORD);
  }
  return (Reader){reader->bytes, start, end, reader->result};
}

static bool is_room_for_member_pointer(const FatbinKernel *kernel, uint32_t offset) {
  const FatbinParameter *parameter = fatbin_parameter_at(kernel, offset);
  return parameter && parameter->kind == GPUCC_KIND_AGGREGATE &&
         parameter->size - (offset - parameter->offset) >= sizeof(uint64_t);
}

static void read_member_pointers(Reader *reader, FatbinKernel *kernel) {
  kernel->member_pointers = take_list(reader, &kernel->member_pointer_count, sizeof(FatbinPointer));
  if (kernel->member_pointer_count > FATBIN_MAX_MEMBER_POINTERS) {
    reject(reader, FATBIN_MALFORMED);
  }
  for (uint32_t i = 0; i < kernel->member_pointer_count && reader->result == FATBIN_OK; i++) {
    FatbinPointer *pointer = &kernel->member_pointers[i];
    pointer->name = take_string(reader);
    pointer->offset = take_u32(reader);
    if (!is_room_for_member_pointer(kernel, pointer->offset)) {
      reject(reader, FATBIN_MALFORMED);
    }
  }
}

static void read_kernel(Reader *reader, FatbinKernel *kernel) {
  kernel->name = take_string(reader);
  kernel->argument_bytes = take_u32(reader);
  kernel->parameters = take_list(reader, &kernel->parameter_count, sizeof(FatbinParameter));
  if (kernel->argument_bytes > FATBIN_MAX_ARGUMENT_BYTES ||
      kernel->parameter_count > FATBIN_MAX_PARAMETERS) {
    reject(reader, FATBIN_MALFORMED);
  }
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    FatbinParameter *parameter = &kernel->parameters[i];
    parameter->name = take_string(reader);
    parameter->type = take_string(reader);
    parameter->kind = take_u32(reader);
    parameter->offset = take_u32(reader);
    parameter->size = take_u32(reader);
    if ((uint64_t)parameter->offset + parameter->size > kernel->argument_bytes) {
      reject(reader, FATBIN_MALFORMED);
    }
  }
  kernel->max_block_threads = take_u32(reader);
  // The first release's records end here.
  if (reader->position < reader->end) {
    read_member_pointers(reader, kernel);
  }
}

static void read_variable(Reader *reader, FatbinVariable *variable) {
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): allocate_tables has counted the records.
  variable->name = take_string(reader);
  variable->type = take_string(reader);
  variable->symbol = take_string(reader);
  variable->size = take_u64(reader);
}

static void read_image(Reader *reader, FatbinImage *image) {
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): allocate_tables has counted the records.
  image->backend = take_string(reader);
  image->processor = take_string(reader);
  image->format = take_string(reader);
  image->format_version = take_u32(reader);
  image->maths = take_string(reader);
  image->size = take_u64(reader);
  take_padding(reader);
  image->bytes = (const char *)take(reader, image->size);
  if (*take_string(reader) != '\0') {
    reject(reader, FATBIN_MALFORMED);
  }
}

static bool is_merge_factor(uint32_t blocks) {
  return blocks >= 1 && blocks <= FATBIN_MAX_MERGED;
}

static void read_resources(Reader *reader, FatbinResources *resources) {
  for (uint32_t left = take_u32(reader); left > 0 && reader->result == FATBIN_OK; left--) {
    uint32_t kind = take_u32(reader);
    uint32_t value = take_u32(reader);
    if (kind < FATBIN_RESOURCE_COUNT) {
      resources->of[kind] = (FatbinAmount){true, value};
    }
  }
}

static void read_variant(Reader *reader, const Fatbin *fatbin, FatbinVariant *variant) {
  variant->kernel = take_u32(reader);
  variant->image = take_u32(reader);
  variant->symbol = take_string(reader);
  variant->shared_bytes = take_u64(reader);
  variant->scratch_bytes = take_u64(reader);
  variant->conditions = take_list(reader, &variant->condition_count, sizeof(FatbinCondition));
  for (uint32_t i = 0; i < variant->condition_count; i++) {
    variant->conditions[i].kind = take_u32(reader);
    variant->conditions[i].subject = take_u32(reader);
    variant->conditions[i].value = take_u64(reader);
  }
  variant->flags = take_u32(reader);
  variant->name = take_string(reader);
  variant->merged_x = take_u32(reader);
  variant->merged_y = take_u32(reader);
  read_resources(reader, &variant->resources);
  if (variant->kernel >= fatbin->kernel_count || variant->image >= fatbin->image_count ||
      !is_merge_factor(variant->merged_x) || !is_merge_factor(variant->merged_y)) {
    reject(reader, FATBIN_MALFORMED);
  }
}

static void require_inside(Reader *reader, const FatbinData *data, uint64_t offset, uint64_t size) {
  if (offset > data->size || size > data->size - offset) {
    reject(reader, FATBIN_MALFORMED);
  }
}

static void read_data(Reader *reader, const Fatbin *fatbin, FatbinData *data) {
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): allocate_tables has counted the records.
  data->backend = take_string(reader);
  if (fatbin->data_count > FATBIN_MAX_DATA || fatbin_data_of(fatbin, data->backend) != data) {
    reject(reader, FATBIN_MALFORMED);
  }
  data->size = take_u64(reader);
  data->alignment = take_u64(reader);
  if (data->alignment == 0 || (data->alignment & (data->alignment - 1)) != 0 ||
      data->size > UINT64_MAX - data->alignment) {
    reject(reader, FATBIN_MALFORMED);
  }
  data->initial_size = take_u64(reader);
  data->bytes = (const char *)take(reader, data->initial_size);
  require_inside(reader, data, 0, data->initial_size);
  data->pointers = take_list(reader, &data->pointer_count, sizeof(uint64_t));
  for (uint32_t i = 0; i < data->pointer_count; i++) {
    data->pointers[i] = take_u64(reader);
    require_inside(reader, data, data->pointers[i], sizeof(uint64_t));
  }
  data->symbols = take_list(reader, &data->symbol_count, sizeof(FatbinSymbol));
  for (uint32_t i = 0; i < data->symbol_count; i++) {
    data->symbols[i].name = take_string(reader);
    data->symbols[i].offset = take_u64(reader);
    require_inside(reader, data, data->symbols[i].offset, 0);
  }
}

static void read_record(Reader *reader, Fatbin *fatbin) {
  uint32_t tag = 0;
  Reader payload = take_record(reader, &tag);
  switch (tag) {
  case RECORD_ORIGIN:
    fatbin->producer = take_string(&payload);
    fatbin->source = take_string(&payload);
    break;
  case RECORD_KERNEL:
    read_kernel(&payload, &fatbin->kernels[fatbin->kernel_count++]);
    break;
  case RECORD_IMAGE:
    read_image(&payload, &fatbin->images[fatbin->image_count++]);
    break;
  case RECORD_VARIANT:
    read_variant(&payload, fatbin, &fatbin->variants[fatbin->variant_count++]);
    break;
  case RECORD_VARIABLE:
    read_variable(&payload, &fatbin->variables[fatbin->variable_count++]);
    break;
  case RECORD_DATA:
    read_data(&payload, fatbin, &fatbin->data[fatbin->data_count++]);
    break;
  default:
    break;
  }
  reject(reader, payload.result);
}

// Walks the records once, to give each table room for all of its kind.
static FatbinResult allocate_tables(Reader reader, Fatbin *fatbin) {
  size_t kernels = 0;
  size_t images = 0;
  size_t variants = 0;
  size_t variables = 0;
  size_t data = 0;
  while (reader.result == FATBIN_OK && reader.position < reader.end) {
    uint32_t tag = 0;
    fatbin->fault_offset = reader.position;
    take_record(&reader, &tag);
    kernels += tag == RECORD_KERNEL;
    images += tag == RECORD_IMAGE;
    variants += tag == RECORD_VARIANT;
    variables += tag == RECORD_VARIABLE;
    data += tag == RECORD_DATA;
  }
  fatbin->kernels = calloc(kernels + 1, sizeof(FatbinKernel));
  fatbin->images = calloc(images + 1, sizeof(FatbinImage));
  fatbin->variants = calloc(variants + 1, sizeof(FatbinVariant));
  fatbin->variables = calloc(variables + 1, sizeof(FatbinVariable));
  fatbin->data = calloc(data + 1, sizeof(FatbinData));
  if (!fatbin->kernels || !fatbin->images || !fatbin->variants || !fatbin->variables ||
      !fatbin->data) {
    return FATBIN_OUT_OF_MEMORY;
  }
  return reader.result;
}

static FatbinResult read_header(Fatbin *fatbin, const unsigned char *bytes, size_t size) {
  if (size == 0 || memcmp(bytes, FATBIN_MAGIC, size < MAGIC_BYTES ? size : MAGIC_BYTES) != 0) {
    return FATBIN_NOT_A_FATBIN;
  }
  fatbin->fault_offset = size;
  if (size < HEADER_BYTES) {
    return FATBIN_TRUNCATED;
  }
  fatbin->version = (uint32_t)number_at(bytes + VERSION_OFFSET, sizeof(uint32_t));
  fatbin->size = number_at(bytes + SIZE_OFFSET, sizeof(uint64_t));
  if (fatbin->version > FATBIN_VERSION) {
    return FATBIN_TOO_NEW;
  }
  if (fatbin->version == 0 || fatbin->size < HEADER_BYTES) {
    return FATBIN_BAD_HEADER;
  }
  if (fatbin->size > size) {
    return FATBIN_TRUNCATED;
  }
  uint64_t checksum = number_at(bytes + CHECKSUM_OFFSET, sizeof(uint32_t));
  return checksum == fatbin_checksum(bytes, fatbin->size) ? FATBIN_OK : FATBIN_BAD_CHECKSUM;
}

FatbinResult fatbin_read(Fatbin *fatbin, const void *bytes, size_t size) {
  *fatbin = (Fatbin){.producer = "", .source = ""};
  FatbinResult result = read_header(fatbin, bytes, size);
  if (result != FATBIN_OK) {
    return result;
  }
  Reader reader = {.bytes = bytes, .position = HEADER_BYTES, .end = fatbin->size};
  reader.result = allocate_tables(reader, fatbin);
  while (reader.result == FATBIN_OK && reader.position < reader.end) {
    fatbin->fault_offset = reader.position;
    read_record(&reader, fatbin);
  }
  if (reader.result != FATBIN_OK) {
    fatbin_release(fatbin);
  }
  return reader.result;
}

void fatbin_release(Fatbin *fatbin) {
  for (size_t i = 0; i < fatbin->kernel_count; i++) {
    free(fatbin->kernels[i].parameters);
    free(fatbin->kernels[i].member_pointers);
  }
  for (size_t i = 0; i < fatbin->variant_count; i++) {
    free(fatbin->variants[i].conditions);
  }
  for (size_t i = 0; i < fatbin->data_count; i++) {
    free(fatbin->data[i].pointers);
    free(fatbin->data[i].symbols);
  }
  free(fatbin->kernels);
  free(fatbin->images);
  free(fatbin->variants);
  free(fatbin->variables);
  free(fatbin->data);
  *fatbin = (Fatbin){
      .version = fatbin->version, .size = fatbin->size, .fault_offset = fatbin->fault_offset};
}

const FatbinParameter *fatbin_parameter_at(const FatbinKernel *kernel, uint32_t offset) {
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    if (offset >= parameter->offset && offset - parameter->offset < parameter->size) {
      return parameter;
    }
  }
  return NULL;
}

const FatbinData *fatbin_data_of(const Fatbin *fatbin, const char *backend) {
  for (size_t i = 0; i < fatbin->data_count; i++) {
    if (strcmp(fatbin->data[i].backend, backend) == 0) {
      return &fatbin->data[i];
    }
  }
  return NULL;
}

const char *fatbin_result_text(FatbinResult result) {
  static const char *const TEXTS[] = {
      [FATBIN_OK] = "is a fat binary",
      [FATBIN_NOT_A_FATBIN] = "is not a gpucc fat binary",
      [FATBIN_TOO_NEW] = "needs a later version of gpucc",
      [FATBIN_UNKNOWN_RECORD] = "needs a later version of gpucc",
      [FATBIN_TRUNCATED] = "is cut short",
      [FATBIN_BAD_HEADER] = "is damaged: its header is malformed",
      [FATBIN_BAD_CHECKSUM] = "is damaged: its checksum is wrong",
      [FATBIN_MALFORMED] = "is damaged: a record is malformed",
      [FATBIN_OUT_OF_MEMORY] = "cannot be read: out of host memory",
  };
  return TEXTS[result];
}

FatbinFault fatbin_fault(const Fatbin *fatbin, FatbinResult result) {
  FatbinFault fault;
  size_t length = (size_t)snprintf(fault.text, sizeof fault.text, "%s", fatbin_result_text(result));
  char *rest = fault.text + length;
  size_t room = sizeof fault.text - length;
  if (result == FATBIN_TOO_NEW) {
    snprintf(rest, room, ": its format is version %u, and gpucc %s reads up to version %d",
             fatbin->version, GPUCC_VERSION, FATBIN_VERSION);
  } else if (result == FATBIN_UNKNOWN_RECORD) {
    snprintf(rest, room, ": gpucc %s does not know the record at its byte %zu", GPUCC_VERSION,
             fatbin->fault_offset);
  } else if (result == FATBIN_TRUNCATED && fatbin->size > 0) {
    snprintf(rest, room, ": it has %zu of its %zu bytes", fatbin->fault_offset, fatbin->size);
  } else if (result == FATBIN_MALFORMED) {
    snprintf(rest, room, ", at its byte %zu", fatbin->fault_offset);
  }
  return fault;
}
