// Fuzzes the runtime from gpucc_module_load to a driver's door: the choice of image and variant,
// blocks of data, variables, and the check of AMD's code objects. No code of the input runs.
#include "runtime/error.h"
#include "runtime/hip/current.h"
#include "runtime/hip/image.h"
#include "runtime/module.h"
#include "tests/fuzz/fuzz.h"

#include <elf.h>
#include <string.h>

enum { MEMORY_BYTES = 64 * 1024, MAX_TRIED = 4 };

// ---- A driver, in the place of NVIDIA's, that touches all that it is given ----

static gpucc_status open_device(Device *devices, int room, int *count) {
  static HipDevice state = {.processor = "gfx942"};
  *count = room > 0;
  *devices = (Device){.info = {.memory_bytes = MEMORY_BYTES,
                               .compute_units = 1,
                               .max_block_threads = 1024,
                               .max_shared_bytes = MEMORY_BYTES},
                      .state = &state};
  limit_dimensions_as_cuda(&devices->info);
  return GPUCC_OK;
}

static gpucc_status allocate_on_host(const Device *device, void **pointer, size_t bytes) {
  (void)device;
  REQUIRE(posix_memalign(pointer, ALLOCATION_ALIGNMENT, bytes) == 0);
  memset(*pointer, 0, bytes);
  return GPUCC_OK;
}

static gpucc_status allocate(const Device *device, gpucc_memory_kind kind, void **pointer,
                             size_t bytes) {
  (void)kind;
  return allocate_on_host(device, pointer, bytes);
}

static gpucc_status release(const Device *device, gpucc_memory_kind kind, void *pointer,
                            size_t bytes) {
  (void)device, (void)kind, (void)bytes;
  free(pointer);
  return GPUCC_OK;
}

static gpucc_status copy(const Device *device, void *queue, const Box *box, bool blocks,
                         Timer *timer) {
  (void)device, (void)queue, (void)blocks, (void)timer;
  box_copy(box);
  return GPUCC_OK;
}

static gpucc_status synchronize(const Device *device, void *queue) {
  (void)device, (void)queue;
  return GPUCC_OK;
}

static bool wait_for_device(const Device *device, void *queue) {
  (void)device, (void)queue;
  return true;
}

static unsigned rank_image(const Device *device, const FatbinImage *image) {
  return strcmp(image->backend, "amdgcn") == 0 ? hip_rank_image(device, image) : 1;
}

static void touch(const char *start, uint64_t size) {
  free(exact_copy(start, size));
}

// HIP follows a code object's tables, and is not told where it ends.
static void follow_tables(const char *bytes) {
  Elf64_Ehdr header;
  memcpy(&header, bytes, sizeof header);
  for (size_t i = 0; i < header.e_shnum; i++) {
    Elf64_Shdr section;
    memcpy(&section, bytes + header.e_shoff + i * header.e_shentsize, sizeof section);
    touch(bytes + section.sh_offset, section.sh_type == SHT_NOBITS ? 0 : section.sh_size);
  }
  for (size_t i = 0; i < header.e_phnum; i++) {
    Elf64_Phdr segment;
    memcpy(&segment, bytes + header.e_phoff + i * header.e_phentsize, sizeof segment);
    touch(bytes + segment.p_offset, segment.p_filesz);
  }
}

static gpucc_status load_image(const Device *device, const FatbinImage *image, void **loaded) {
  REQUIRE(image->bytes[image->size] == '\0');
  char *bytes = exact_copy(image->bytes, image->size);
  if (strcmp(image->backend, "amdgcn") == 0) {
    FatbinImage alone = *image;
    alone.bytes = bytes;
    gpucc_status status = hip_check_image(device, &alone);
    if (status != GPUCC_OK) {
      free(bytes);
      return status;
    }
    follow_tables(bytes);
  }
  *loaded = bytes;
  return GPUCC_OK;
}

static gpucc_status unload_image(const Device *device, void *loaded) {
  (void)device;
  free(loaded);
  return GPUCC_OK;
}

static gpucc_status load_function(const Device *device, void *loaded, Function *function) {
  (void)device, (void)loaded;
  return *function->variant->symbol ? GPUCC_OK : FAIL(GPUCC_ERROR_NO_IMAGE, "it has no symbol");
}

static gpucc_status launch(const Device *device, void *queue, const Function *function,
                           const gpucc_config *config, const void *const *arguments, Timer *timer) {
  (void)queue, (void)timer;
  const FatbinKernel *kernel = function->kernel;
  REQUIRE(kernel->argument_bytes <= FATBIN_MAX_ARGUMENT_BYTES && config->grid.x > 0 &&
          config->grid.y > 0);
  REQUIRE(function->static_shared_bytes <= device->info.max_shared_bytes &&
          config->shared_bytes <= device->info.max_shared_bytes - function->static_shared_bytes);
  char block[FATBIN_MAX_ARGUMENT_BYTES];
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    REQUIRE((uint64_t)parameter->offset + parameter->size <= kernel->argument_bytes);
    memcpy(block + parameter->offset, arguments[i], parameter->size);
  }
  return GPUCC_OK;
}

const Driver CUDA_DRIVER = {
    .name = "cuda",
    .open = open_device,
    .allocate = allocate,
    .release = release,
    .allocate_on_host = allocate_on_host,
    .copy = copy,
    .sync = synchronize,
    .wait = wait_for_device,
    .rank_image = rank_image,
    .load_image = load_image,
    .unload_image = unload_image,
    .load_function = load_function,
    .launch = launch,
};

// ---- A program that does what the fat binary says it may ----

static void launch_in_several_sizes(gpucc_module module, const FatbinKernel *kernel) {
  static const gpucc_config CONFIGS[] = {
      {.grid = {1}, .block = {1}},
      {.grid = {4096}, .block = {256}},
      {.grid = {64, 64}, .block = {32, 8}, .shared_bytes = 100},
  };
  gpucc_argument arguments[FATBIN_MAX_PARAMETERS];
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    const FatbinParameter *parameter = &kernel->parameters[i];
    arguments[i] = (gpucc_argument){
        .value = calloc(parameter->size, 1), .size = parameter->size, .kind = parameter->kind};
  }
  for (size_t i = 0; i < sizeof CONFIGS / sizeof *CONFIGS; i++) {
    gpucc_launch(module, kernel->name, CONFIGS[i], arguments, kernel->parameter_count);
  }
  for (uint32_t i = 0; i < kernel->parameter_count; i++) {
    free((void *)arguments[i].value);
  }
}

static void read_variable(gpucc_module module, const FatbinVariable *variable) {
  static char contents[MEMORY_BYTES];
  if (variable->size <= sizeof contents) {
    gpucc_variable_read(gpucc_module_variable(module, variable->name), 0, contents, variable->size);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
  setenv("GPUCC_BACKEND", CUDA_DRIVER.name, true);
  void *bytes = sealed_copy(input, size);
  gpucc_module module;
  if (gpucc_module_load(&module, bytes, size) == GPUCC_OK) {
    Fatbin fatbin;
    REQUIRE(fatbin_read(&fatbin, bytes, size) == FATBIN_OK);
    for (size_t i = 0; i < fatbin.kernel_count && i < MAX_TRIED; i++) {
      launch_in_several_sizes(module, &fatbin.kernels[i]);
    }
    for (size_t i = 0; i < fatbin.variable_count && i < MAX_TRIED; i++) {
      read_variable(module, &fatbin.variables[i]);
    }
    gpucc_sync();
    REQUIRE(gpucc_module_unload(module) == GPUCC_OK);
    fatbin_release(&fatbin);
  }
  free(bytes);
  return 0;
}
