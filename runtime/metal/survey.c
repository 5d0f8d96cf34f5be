// Asks macOS about itself and about a GPU.
#include "runtime/metal/survey.h"

#include <stdio.h>
#include <string.h>

enum {
  OLDEST_MACOS = 14,
  MACOS_WITH_ALL_KERNELS = 15, // the others lack fences
  MACOS_WITH_RESIDENCY_SETS = 15,
  MACOS_BEFORE_LEAP = 15,
  MACOS_AFTER_LEAP = 26,
  LAST_IMAGINABLE_MACOS = 99,
  MAX_THREADS = 1024, // of a threadgroup, in every family from Apple4 on
  FEWEST_CORES = 7,   // of any M1
};

// Less than OLDEST_MACOS stands for any older one.
static unsigned macos_version(void) {
  Object process = SEND(metal.objc_getClass("NSProcessInfo"), process_info);
  NSOperatingSystemVersion next = {.major = OLDEST_MACOS};
  while (next.major <= LAST_IMAGINABLE_MACOS && SEND(process, is_at_least, next)) {
    next.major++;
  }
  // To a program that was linked with an older SDK, macOS 26 calls itself 16.
  unsigned major = (unsigned)next.major - 1;
  return major > MACOS_BEFORE_LEAP && major < MACOS_AFTER_LEAP ? MACOS_AFTER_LEAP : major;
}

// Metal does not tell. Programs size their grids by it, so a guess is better than none.
static unsigned count_cores(void) {
  IoObject gpu = metal.IOServiceGetMatchingService(kIOMainPortDefault,
                                                   metal.IOServiceMatching("AGXAccelerator"));
  if (!gpu) {
    return FEWEST_CORES;
  }
  Object property =
      metal.IORegistryEntryCreateCFProperty(gpu, metal_string("gpu-core-count"), NULL, 0);
  bool is_number = SEND(property, responds_to, metal.unsigned_value.selector);
  unsigned cores = is_number ? SEND(property, unsigned_value) : 0;
  SEND(property, release);
  metal.IOObjectRelease(gpu);
  return cores > 0 ? cores : FEWEST_CORES;
}

// A virtual machine's GPU is Apple's underneath, but claims an older family than it has.
static const char *find_obstacle(const MetalFacts *facts, bool is_virtual) {
  if (facts->macos < OLDEST_MACOS) {
    return "needs macOS 14 or later";
  }
  if (!SEND(facts->handle, supports_family, MTLGPUFamilyApple1)) {
    return "is not one of Apple's own GPUs";
  }
  if (is_virtual) {
    return facts->macos > OLDEST_MACOS ? NULL : "is virtual, and so needs macOS 15 or later";
  }
  return SEND(facts->handle, supports_family, MTLGPUFamilyApple7) ? NULL : "is older than the M1";
}

const char *metal_survey(MetalFacts *facts, Device *device) {
  const char *name = SEND(SEND(facts->handle, name), text);
  snprintf(device->name, sizeof device->name, "%s", name ? name : "a Metal device");
  bool is_virtual = strstr(device->name, "Paravirtual") != NULL;
  facts->macos = macos_version();
  const char *obstacle = find_obstacle(facts, is_virtual);
  if (obstacle) {
    return obstacle;
  }
  facts->max_buffer_bytes = SEND(facts->handle, max_buffer_bytes);
  facts->has_residency_sets = facts->macos >= MACOS_WITH_RESIDENCY_SETS && !is_virtual;
  snprintf(device->target, sizeof device->target, "%s",
           facts->macos >= MACOS_WITH_ALL_KERNELS ? "air" : "air:macos14");
  device->info.memory_bytes = SEND(facts->handle, working_set_bytes);
  device->info.compute_units = count_cores();
  device->info.max_block_threads = MAX_THREADS;
  device->info.max_shared_bytes = SEND(facts->handle, max_shared_bytes);
  device->info.has_managed_memory = device->info.reaches_pinned_memory = true;
  limit_dimensions_as_cuda(&device->info);
  return NULL;
}
