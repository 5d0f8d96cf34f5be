// Usage: check_metadata FATBIN...
// Compares what AMD's comgr reads in each code object with what the fat binary says of it, and
// prints how many entry points that was.
#include "fatbin/fatbin.h"
#include "fatbin/log.h"
#include "tests/runtime/inputs/metadata.h"

enum { MAX_FILE_BYTES = 256 << 20, USUAL_MAX_BLOCK_THREADS = 1024 };

// HIP fills these in at no cost. The others bring in hostcall, which needs atomics on the bus, a
// heap, or queues.
static bool is_harmless(const char *kind) {
  static const char *const HARMLESS[] = {"hidden_block_count_", "hidden_group_size_",
                                         "hidden_remainder_",   "hidden_global_offset_",
                                         "hidden_grid_dims",    "hidden_dynamic_lds_size"};
  for (size_t i = 0; i < LENGTH(HARMLESS); i++) {
    if (strncmp(kind, HARMLESS[i], strlen(HARMLESS[i])) == 0) {
      return true;
    }
  }
  return false;
}

// Returns where the arguments end.
static size_t check_merge_arguments(const FatbinKernel *kernel, const KernelMetadata *metadata) {
  size_t end = kernel->argument_bytes;
  for (size_t i = kernel->parameter_count; i < metadata->explicit_count; i++) {
    end += -end % sizeof(uint32_t);
    SAME(metadata->arguments[i].offset, end);
    SAME(metadata->arguments[i].size, sizeof(uint32_t));
    end += sizeof(uint32_t);
  }
  return end;
}

static void check_arguments(const FatbinKernel *kernel, bool is_merged,
                            const KernelMetadata *metadata) {
  SAME(metadata->explicit_count,
       kernel->parameter_count + (is_merged ? FATBIN_MERGE_ARGUMENT_COUNT : 0));
  for (size_t i = 0; i < kernel->parameter_count; i++) {
    const ArgumentMetadata *argument = &metadata->arguments[i];
    SAME(argument->offset, kernel->parameters[i].offset);
    SAME(argument->size, kernel->parameters[i].size);
    bool is_pointer = kernel->parameters[i].kind == GPUCC_KIND_POINTER;
    EXPECT(strcmp(argument->kind, "by_value") == 0 ||
               (is_pointer && strcmp(argument->kind, "global_buffer") == 0),
           "argument %zu is a %s", i, argument->kind);
  }
  size_t end = check_merge_arguments(kernel, metadata);
  for (size_t i = metadata->explicit_count; i < metadata->argument_count; i++) {
    EXPECT(is_harmless(metadata->arguments[i].kind), "it asks for %s", metadata->arguments[i].kind);
    EXPECT(metadata->arguments[i].offset >= end, "arguments overlap");
  }
  EXPECT(metadata->segment_bytes >= end, "its arguments have too little room");
}

static void check_variant(const Fatbin *fatbin, const FatbinVariant *variant,
                          const CodeObject *object) {
  const FatbinKernel *kernel = &fatbin->kernels[variant->kernel];
  const KernelMetadata *metadata = code_object_kernel(object, variant->symbol);
  EXPECT(metadata, "it has no metadata");
  check_arguments(kernel, variant->merged_x * variant->merged_y > 1, metadata);
  SAME(metadata->shared_bytes, variant->shared_bytes);
  SAME(metadata->max_block_threads,
       kernel->max_block_threads > 0 ? kernel->max_block_threads : USUAL_MAX_BLOCK_THREADS);
  EXPECT(!metadata->uses_dynamic_stack, "it asks for a dynamic stack");
  EXPECT(code_object_variable(object, metadata->descriptor) > 0, "it has no descriptor");
  if (variant->flags & FATBIN_USES_LOG) {
    SAME(code_object_variable(object, LOG_SYMBOL), sizeof(Log *));
  }
}

static char subject[4 * TEXT_BYTES];

static void name_subject(void) {
  fputs(subject, stderr);
}

static size_t check_image(const char *path, const Fatbin *fatbin, size_t index) {
  const FatbinImage *image = &fatbin->images[index];
  snprintf(subject, sizeof subject, "in %s, for %s\n", path, image->processor);
  CodeObject object = code_object_read(image->bytes, image->size);
  for (size_t i = 0; i < fatbin->variable_count; i++) {
    SAME(code_object_variable(&object, fatbin->variables[i].symbol), fatbin->variables[i].size);
  }
  size_t count = 0;
  for (size_t i = 0; i < fatbin->variant_count; i++) {
    const FatbinVariant *variant = &fatbin->variants[i];
    if (variant->image == index) {
      snprintf(subject, sizeof subject, "in %s, for %s: %s\n", path, image->processor,
               variant->symbol);
      check_variant(fatbin, variant, &object);
      count++;
    }
  }
  SAME(count, object.kernel_count);
  code_object_release(&object);
  return count;
}

static size_t check_file(const char *path) {
  static _Alignas(FATBIN_ALIGNMENT) char bytes[MAX_FILE_BYTES];
  FILE *file = fopen(path, "rb");
  EXPECT(file, "cannot open %s", path);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  Fatbin fatbin;
  EXPECT(fatbin_read(&fatbin, bytes, size) == FATBIN_OK, "cannot read %s", path);
  size_t count = 0;
  for (size_t i = 0; i < fatbin.image_count; i++) {
    count += strcmp(fatbin.images[i].backend, "amdgcn") == 0 ? check_image(path, &fatbin, i) : 0;
  }
  EXPECT(count > 0, "%s has no kernel for AMD", path);
  fatbin_release(&fatbin);
  return count;
}

int main(int count, char **arguments) {
  EXPECT(atexit(name_subject) == 0, "out of memory");
  size_t kernels = 0;
  for (int i = 1; i < count; i++) {
    kernels += check_file(arguments[i]);
  }
  *subject = '\0';
  printf("%zu entry points agree\n", kernels);
}
