// Prepares a kernel's variants for the choice at each launch, and loads each when it is first
// taken.
#include "runtime/variants.h"

#include "runtime/error.h"
#include "runtime/locks.h"

#include <stdlib.h>
#include <string.h>

typedef struct Name {
  struct Name *next;
  char text[];
} Name;

static Name *names; // guarded by tables_lock

const char *variant_name(const char *name) {
  pthread_mutex_lock(&tables_lock);
  Name **link = &names;
  while (*link && strcmp((*link)->text, name) != 0) {
    link = &(*link)->next;
  }
  if (!*link) {
    size_t bytes = strlen(name) + 1;
    *link = calloc(1, sizeof(Name) + bytes);
    if (*link) {
      memcpy((*link)->text, name, bytes);
    }
  }
  const char *text = *link ? (*link)->text : NULL;
  pthread_mutex_unlock(&tables_lock);
  return text;
}

static ArgumentPlace place_of(const FatbinKernel *kernel, uint32_t subject) {
  const FatbinParameter *parameter = fatbin_parameter_at(kernel, subject);
  return (ArgumentPlace){(uint32_t)(parameter - kernel->parameters), subject - parameter->offset};
}

// The set of just this pointer, or the empty one if the kernel has too many.
static PointerSet add_pointer(Variants *variants, uint32_t subject) {
  uint32_t index = 0;
  while (index < variants->pointer_count && variants->pointers[index].subject != subject) {
    index++;
  }
  if (index == MAX_POINTERS) {
    return 0;
  }
  if (index == variants->pointer_count) {
    Pointer *pointer = &variants->pointers[variants->pointer_count++];
    pointer->subject = subject;
    pointer->place = place_of(variants->general.function.kernel, subject);
  }
  return (PointerSet)1 << index;
}

static bool add_condition(Variants *variants, Candidate *candidate,
                          const FatbinCondition *condition) {
  const FatbinKernel *kernel = variants->general.function.kernel;
  if (!fatbin_condition_is_known(kernel, condition)) {
    return false;
  }
  if (condition->kind == FATBIN_READS_APART || condition->kind == FATBIN_WRITES_APART) {
    PointerSet pointer = add_pointer(variants, condition->subject);
    candidate->apart |= pointer;
    candidate->written |= condition->kind == FATBIN_WRITES_APART ? pointer : 0;
    return pointer != 0;
  }
  if (condition->kind == FATBIN_ARGUMENT_MULTIPLE) {
    candidate->multiples[candidate->multiple_count++] = (Multiple){
        condition->subject, place_of(kernel, condition->subject), (uint32_t)condition->value - 1};
  }
  return true;
}

static bool add_merge_parameters(FatbinKernel *merged, const FatbinKernel *kernel) {
  *merged = *kernel;
  merged->parameter_count += FATBIN_MERGE_ARGUMENT_COUNT;
  merged->parameters = calloc(merged->parameter_count, sizeof(FatbinParameter));
  if (!merged->parameters) {
    return false;
  }
  memcpy(merged->parameters, kernel->parameters, kernel->parameter_count * sizeof(FatbinParameter));
  const uint32_t size = sizeof(uint32_t);
  merged->argument_bytes += -kernel->argument_bytes % size;
  for (uint32_t i = kernel->parameter_count; i < merged->parameter_count; i++) {
    merged->parameters[i] =
        (FatbinParameter){"", "uint32_t", GPUCC_KIND_INTEGER, merged->argument_bytes, size};
    merged->argument_bytes += size;
  }
  return true;
}

// Loading the general variant has attached the log and set the index, if any variant needs them.
static bool is_like_general(const Variants *variants, const Candidate *candidate) {
  uint32_t own_flags =
      candidate->function.variant->flags & ~variants->general.function.variant->flags;
  return !(own_flags & (FATBIN_USES_LOG | FATBIN_USES_DEVICE_INDEX)) &&
         candidate->function.kernel->argument_bytes <= FATBIN_MAX_ARGUMENT_BYTES;
}

// Returns false if the host is out of memory.
static bool add_candidate(Variants *variants, const FatbinVariant *variant) {
  const Function *general = &variants->general.function;
  Candidate *candidate = &variants->candidates[variants->count++];
  candidate->name = variant_name(variant->name);
  candidate->merged_x = variant->merged_x;
  candidate->merged_y = variant->merged_y;
  candidate->multiples = calloc(variant->condition_count + 1, sizeof(Multiple));
  candidate->function = (Function){
      .kernel = is_merged(candidate) ? &candidate->merged_kernel : general->kernel,
      .variant = variant,
      .max_block_threads = variants->device->info.max_block_threads,
      .static_shared_bytes = variant->shared_bytes,
      .data = general->data,
  };
  if (!candidate->name || !candidate->multiples ||
      (is_merged(candidate) && !add_merge_parameters(&candidate->merged_kernel, general->kernel))) {
    return false;
  }
  bool is_understood = is_like_general(variants, candidate);
  for (uint32_t i = 0; is_understood && i < variant->condition_count; i++) {
    is_understood = add_condition(variants, candidate, &variant->conditions[i]);
  }
  candidate->state = is_understood ? CANDIDATE_UNLOADED : CANDIDATE_NOT_UNDERSTOOD;
  return true;
}

static bool is_sibling(const FatbinVariant *variant, const FatbinVariant *general) {
  return variant->kernel == general->kernel && variant->image == general->image;
}

Variants *variants_create(const Fatbin *fatbin, const Device *device, void *image,
                          const Function *general) {
  size_t count = 0;
  for (const FatbinVariant *variant = fatbin->variants; variant < general->variant; variant++) {
    count += is_sibling(variant, general->variant);
  }
  count = count < MAX_CANDIDATES ? count : MAX_CANDIDATES;
  Variants *variants = calloc(1, sizeof *variants + count * sizeof(Candidate));
  if (!variants) {
    return NULL;
  }
  static uint64_t last_serial;
  variants->serial = ++last_serial;
  variants->device = device;
  variants->image = image;
  variants->pointers = count > 0 ? calloc(MAX_POINTERS, sizeof(Pointer)) : NULL;
  variants->general = (Candidate){.name = FATBIN_GENERAL,
                                  .state = CANDIDATE_LOADED,
                                  .merged_x = 1,
                                  .merged_y = 1,
                                  .function = *general};
  variants->reach = reach_create(general->kernel);
  bool has_memory = variants->reach && (count == 0 || variants->pointers);
  for (const FatbinVariant *variant = fatbin->variants; has_memory && variants->count < count;
       variant++) {
    has_memory = !is_sibling(variant, general->variant) || add_candidate(variants, variant);
  }
  if (!has_memory) {
    variants_destroy(variants);
    return NULL;
  }
  return variants;
}

void variants_destroy(Variants *variants) {
  if (!variants) {
    return;
  }
  for (uint32_t i = 0; i < variants->count; i++) {
    free(variants->candidates[i].multiples);
    free(variants->candidates[i].merged_kernel.parameters);
  }
  free(variants->pointers);
  reach_destroy(variants->reach);
  free(variants);
}

void variants_load(const Variants *variants, Candidate *candidate) {
  KEEP_MESSAGE();
  const Device *device = variants->device;
  pthread_mutex_lock(&loading_lock);
  if (candidate->state == CANDIDATE_UNLOADED) {
    gpucc_status status =
        device->driver->load_function(device, variants->image, &candidate->function);
    candidate->state = status == GPUCC_OK ? CANDIDATE_LOADED : CANDIDATE_REFUSED;
  }
  pthread_mutex_unlock(&loading_lock);
}
