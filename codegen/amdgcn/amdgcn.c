// The back end for AMD GPUs: an HSA code object, which HIP loads.
#include "codegen/amdgcn/passes.h"
#include "codegen/machine.h"

// A generic target needs version 6, and ROCm 6.4. The others stay with what older ones can load.
enum { CODE_OBJECT_VERSION = 5, GENERIC_CODE_OBJECT_VERSION = 6, VERSION_FLAG_SCALE = 100 };

enum { FIRST_WITH_GENERIC_POINTERS = 7 };

// The hardware allows a thread nearly 128 KiB, and registers that spill need some of that.
enum { MAX_STATIC_SHARED_BYTES = 64 * 1024, MAX_PRIVATE_BYTES = 120 * 1024 };

// The outputs for one target show the first.
static const char *const DEFAULT_PROCESSORS[] = {
    "gfx942", "gfx90a", "gfx950", "gfx10-3-generic", "gfx11-generic", "gfx12-generic"};

static const AmdProcessors *all_processors(void) {
  static AmdProcessors processors;
  if (processors.count == 0) {
    amdgcn_list_processors(&processors);
  }
  return &processors;
}

static bool is_usable(const AmdProcessor *processor) {
  return processor->generation >= FIRST_WITH_GENERIC_POINTERS;
}

static Strings list_processors(void) {
  Strings names = {0};
  FOR_EACH (processor, *all_processors()) {
    if (is_usable(processor)) {
      PUSH(names, processor->name);
    }
  }
  return names;
}

static const char *select_processor(const char *name, Targets *targets) {
  FOR_EACH (processor, *all_processors()) {
    if (equal(name, processor->name)) {
      if (!is_usable(processor)) {
        return "it has no flat addressing, which HSA and C's pointers need; gfx700 is the first";
      }
      PUSH(*targets, (Target){.processor = processor->name, .details = processor});
      return NULL;
    }
  }
  Strings names = list_processors();
  return format("the processors are %s", join(&names, ", "));
}

static const char *select_targets(const char *name, Targets *targets) {
  for (size_t i = 0; !name && i < LENGTH(DEFAULT_PROCESSORS); i++) {
    select_processor(DEFAULT_PROCESSORS[i], targets);
  }
  return name ? select_processor(name, targets) : NULL;
}

static unsigned code_object_version(const Target *target) {
  const AmdProcessor *processor = target->details;
  return processor->is_generic ? GENERIC_CODE_OBJECT_VERSION : CODE_OBJECT_VERSION;
}

// With no word on xnack and sramecc, the code suits a device in either mode.
static void configure(Build *build) {
  const AmdProcessor *processor = build->target->details;
  MachineChoice choice = {.triple = "amdgcn-amd-amdhsa",
                          .processor = processor->name,
                          .features =
                              processor->has_32_lanes ? "+wavefrontsize32" : "+wavefrontsize64"};
  // A kernel gets the shared memory that it uses, and no more: a launch may ask for all the rest.
  PUSH_STRINGS(choice.llvm_options, "-disable-promote-alloca-to-lds",
               "-amdgpu-lower-module-lds-strategy=table", "-amdgpu-super-align-lds-globals=false");
  // What a kernel needs at launch is known only once all builtins are defined.
  PUSH(choice.llvm_options, "-amdgpu-attributor-enable=false");

  Unit *unit = &build->unit;
  lower_layout(unit);
  machine_configure(build, choice);
  amdgcn_place_objects(unit);
  static const char FLAG[] = "amdhsa_code_object_version";
  LLVMValueRef version =
      constant_i32((uint64_t)code_object_version(build->target) * VERSION_FLAG_SCALE);
  LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorError, FLAG, sizeof FLAG - 1,
                    LLVMValueAsMetadata(version));
}

static void make_images(Build *build) {
  Text object = {0};
  Text image = {0};
  machine_emit_object(build, &object);
  if (error_count() == 0 && amdgcn_link_image(build, &object, &image)) {
    FatbinImage contents = {.backend = "amdgcn",
                            .processor = build->target->processor,
                            .format = "hsaco",
                            .format_version = code_object_version(build->target),
                            .maths = build->maths,
                            .bytes = image.bytes,
                            .size = image.size};
    PUSH(build->images, (Image){contents, build->entries});
  }
}

// Not measured: NVIDIA's figures, but for the registers and the shared memory that a compute unit
// has. Each processor of a default build compiles each variant, so there are few.
static Costs costs(const Target *target) {
  (void)target;
  return (Costs){.fusion = FUSES_HALF_TOO,
                 .has_approximate_maths = true,
                 .variety = VARIETY_FEW,
                 .max_lanes = 16,
                 .max_registers = 64,
                 .max_shared_bytes = 8 * 1024,
                 .threads_per_unit = 2048,
                 .bytes_in_flight = 16,
                 .load_cost = 6,
                 .shared_load_cost = 3,
                 .barrier_cost = 8};
}

const Backend AMDGCN_BACKEND = {
    .name = "amdgcn",
    .description = "AMD GPUs",
    .macro = "__GPUCC_AMDGCN__",
    .max_static_shared_bytes = MAX_STATIC_SHARED_BYTES,
    .max_stack_bytes = MAX_PRIVATE_BYTES,
    .select = select_targets,
    .list_processors = list_processors,
    .refuse = refuse_inline_assembly,
    .library_for_tiles = amdgcn_library_for_tiles,
    .costs = costs,
    .configure = configure,
    .lower = amdgcn_lower,
    .optimize = amdgcn_optimize,
    .print_assembly = machine_print_assembly,
    .make_images = make_images,
};
