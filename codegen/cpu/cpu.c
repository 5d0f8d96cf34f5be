// The back end for CPUs: a shared object whose entry points each run blocks of one kernel.
#include "codegen/codegen.h"
#include "codegen/cpu/kernel.h"
#include "codegen/cpu/link.h"
#include "codegen/machine.h"
#include "ir/debug_info.h"
#include "ir/debug_variables.h"

#include <string.h>

typedef struct {
  const char *name; // as the runtime knows it
  const char *architecture;
  const char *llvm_name, *features, *emulation;
  const VectorUnit *vectors; // null if kernels get no variant with vectors
} Processor;

static const VectorUnit AVX2 = {.register_bytes = 32, .narrowest_masked_bytes = 4};
static const VectorUnit AVX512 = {
    .register_bytes = 64, .narrowest_masked_bytes = 1, .can_scatter = true};

// A triple stands for all the rows of its architecture, and the runtime picks the best. The most
// portable comes first, because the outputs for one target show the first.
static const Processor PROCESSORS[] = {
    {"x86-64", "x86_64", "x86-64", "", "elf_x86_64", NULL},
    // Without that feature, LLVM makes a masked gather of a branch and a load for each lane.
    {"x86-64-v3", "x86_64", "x86-64-v3", "+fast-gather", "elf_x86_64", &AVX2},
    {"x86-64-v4", "x86_64", "x86-64-v4", "", "elf_x86_64", &AVX512},
    {"aarch64", "aarch64", "generic", "", "aarch64linux", NULL},
};

static bool is_named_by(const Processor *processor, const char *name) {
  const char *system = after_prefix(name, processor->architecture);
  bool is_triple =
      system &&
      (*system == '\0' || (*system == '-' && strstr(system, "-linux") && !strstr(system, "32")));
  return is_triple || equal(name, processor->name);
}

static Strings list_processors(void) {
  Strings names = {0};
  for (size_t i = 0; i < LENGTH(PROCESSORS); i++) {
    if (i == 0 || !equal(PROCESSORS[i].architecture, PROCESSORS[i - 1].architecture)) {
      PUSH(names, format("%s-linux-gnu", PROCESSORS[i].architecture));
    }
    PUSH(names, PROCESSORS[i].name);
  }
  return names;
}

static const char *select_targets(const char *name, Targets *targets) {
  for (size_t i = 0; i < LENGTH(PROCESSORS); i++) {
    if (is_named_by(&PROCESSORS[i], name ? name : host_triple())) {
      PUSH(*targets, (Target){.processor = PROCESSORS[i].name, .details = &PROCESSORS[i]});
    }
  }
  return targets->count > 0
             ? NULL
             : "give a Linux triple for x86_64 or aarch64, such as "
               "aarch64-linux-gnu, or one of the levels x86-64, x86-64-v3 and x86-64-v4";
}

static void configure(Build *build) {
  const Processor *processor = build->target->details;
  MachineChoice choice = {.triple = format("%s-unknown-linux-gnu", processor->architecture),
                          .processor = processor->llvm_name,
                          .features = processor->features};
  // Scheduling takes quadratic time in the accesses that it tracks, and unrolled kernels have many.
  PUSH(choice.llvm_options, "-dag-maps-huge-region=100");
  machine_configure(build, choice);
}

// The code generator's own calls to `memcpy` must not find the program's function of that name.
static void avoid_imports(LLVMValueRef global) {
  if (!LLVMIsDeclaration(global) && cpu_is_imported(name_of(global))) {
    rename_value(global, format("%s.own", name_of(global)));
  }
}

static void lower(Build *build) {
  Unit *unit = &build->unit;
  bool is_checked = unit->settings->check;
  begin_pass("add-vectors");
  FOR_EACH_FUNCTION (function, unit->module) {
    if (shows_variables(unit->settings)) {
      llvm_move_variables_to_stack(function);
    }
  }
  link_portable_maths(build);
  cpu_saturate_conversions(unit);
  LLVMValueRef globals = is_checked ? cpu_describe_globals(unit->module) : NULL;
  const Processor *processor = build->target->details;
  CpuKernel *kernels = cpu_add_vector_variants(build, processor->vectors);
  if (!finish_pass(unit)) {
    return;
  }
  begin_pass("expose-waits");
  cpu_expose_waits(unit, kernels, build->entries.count);
  if (!finish_pass(unit)) {
    return;
  }
  begin_pass("lower-yields");
  for (size_t i = 0; i < build->entries.count; i++) {
    cpu_create_step(&kernels[i]);
    cpu_lower_yields(&kernels[i], unit->settings);
    if (is_checked) {
      kernels[i].entry->flags |= FATBIN_IS_CHECKED;
      kernels[i].checked_objects = cpu_describe_objects(&kernels[i], globals);
    }
    if (shows_variables(unit->settings)) {
      cpu_describe_variables(&kernels[i]);
    }
    cpu_lower_shared(&kernels[i]);
  }
  llvm_forget_globals(unit->module, SPACE_SHARED);
  if (!finish_pass(unit)) {
    return;
  }
  run_llvm_pipeline(unit, "function(sroa)");
  cpu_create_entries(unit, kernels, build->entries.count);
  link_log(build, "log");
  link_device_index(build);
  link_library(unit, "cpu-builtins");
  cpu_support_half(unit);
  FOR_EACH_FUNCTION (function, unit->module) {
    avoid_imports(function);
  }
  FOR_EACH_GLOBAL (global, unit->module) {
    avoid_imports(global);
  }
}

// Under -ffast-math, x86 would refine an estimate in a way that makes 1 / sqrtf(0) a NaN.
static void forbid_estimates(LLVMModuleRef module) {
  FOR_EACH_FUNCTION (function, module) {
    LLVMAddTargetDependentFunctionAttr(function, "reciprocal-estimates", "none");
  }
}

// The host writes these, so they cannot go in the image's read-only part.
static void make_constants_writable(LLVMModuleRef module) {
  FOR_EACH_GLOBAL (global, module) {
    LLVMSetSection(global, "");
    if (LLVMIsExternallyInitialized(global)) {
      LLVMSetGlobalConstant(global, false);
    }
  }
}

// Optimised, a kernel has several copies of each line, of which a launch runs only some. gdb sets a
// breakpoint at just one of those that it takes to be in the same call.
static void expose_copies_of_lines(Unit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (unit->settings->debug && unit->settings->optimization > 0) {
      llvm_separate_inlined_blocks(function);
    }
  }
}

static void optimize(Build *build) {
  const Processor *processor = build->target->details;
  machine_optimize(&build->unit);
  if (processor->vectors != &AVX512) {
    cpu_opt_masked_accesses(&build->unit);
  }
  cpu_order_zeros(&build->unit);
  cpu_round_bfloat16(&build->unit);
  forbid_estimates(build->unit.module);
  make_constants_writable(build->unit.module);
  expose_copies_of_lines(&build->unit);
}

static void make_images(Build *build) {
  const Processor *processor = build->target->details;
  Text object = {0};
  Text image = {0};
  machine_emit_object(build, &object);
  if (error_count() == 0 && cpu_link(&object, processor->emulation, &image)) {
    FatbinImage contents = {.backend = "cpu",
                            .processor = processor->name,
                            .format = "elf",
                            .format_version = CPU_IMAGE_VERSION,
                            .maths = build->maths,
                            .bytes = image.bytes,
                            .size = image.size};
    PUSH(build->images, (Image){contents, build->entries});
  }
}

static const char *library_for_tiles(const Target *target) {
  (void)target;
  return "cpu";
}

static Costs costs(const Target *target) {
  return (Costs){.fusion =
                     equal(target->processor, "x86-64") ? FUSES_NOTHING : FUSES_FLOAT_AND_DOUBLE};
}

const Backend CPU_BACKEND = {
    .name = "cpu",
    .description = "CPUs",
    .macro = "__GPUCC_CPU__",
    .max_static_shared_bytes = CPU_MAX_SHARED_BYTES,
    .max_stack_bytes = CPU_MAX_PRIVATE_BYTES,
    .can_check = true,
    .select = select_targets,
    .list_processors = list_processors,
    .refuse = refuse_inline_assembly,
    .library_for_tiles = library_for_tiles,
    .costs = costs,
    .configure = configure,
    .lower = lower,
    .optimize = optimize,
    .print_assembly = machine_print_assembly,
    .make_images = make_images,
};
