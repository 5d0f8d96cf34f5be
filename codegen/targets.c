// The table of back ends, and the names of targets.
#include "codegen/codegen.h"

#include <stdio.h>
#include <string.h>

enum { NAME_COLUMNS = 24 };

static const Backend *const BACKENDS[] = {&PTX_BACKEND, &AMDGCN_BACKEND, &SPIRV_BACKEND,
                                          &AIR_BACKEND, &CPU_BACKEND};

void targets_add_once(Targets *targets, Target target) {
  FOR_EACH (known, *targets) {
    if (known->backend == target.backend && equal(known->processor, target.processor)) {
      known->name = target.has_processor ? target.name : known->name;
      known->is_named |= target.is_named;
      known->has_processor |= target.has_processor;
      known->is_default |= target.is_default;
      return;
    }
  }
  PUSH(*targets, target);
}

static bool add_backend(Targets *targets, const Backend *backend, const char *processor,
                        bool is_named) {
  Targets selected = {0};
  const char *choices = backend->select(processor, &selected);
  if (choices) {
    return report_error(NOWHERE, "unknown target '%s:%s'; %s", backend->name, processor, choices);
  }
  FOR_EACH (target, selected) {
    target->backend = backend;
    target->name = processor ? format("%s:%s", backend->name, processor) : backend->name;
    target->is_named = is_named;
    target->has_processor = processor != NULL;
    target->is_default = processor == NULL;
    targets_add_once(targets, *target);
  }
  return true;
}

bool targets_add(Targets *targets, const char *item) {
  const char *colon = strchrnul(item, ':');
  const char *name = copy_string(item, (size_t)(colon - item));
  Strings names = {0};
  for (size_t i = 0; i < LENGTH(BACKENDS); i++) {
    if (equal(name, BACKENDS[i]->name)) {
      return add_backend(targets, BACKENDS[i], *colon ? colon + 1 : NULL, true);
    }
    if (equal(item, "all")) {
      add_backend(targets, BACKENDS[i], NULL, false);
    }
    if (*item && !BACKENDS[i]->select(item, &(Targets){0})) {
      return report_error(NOWHERE, "unknown target '%s'; write '%s:%s'", item, BACKENDS[i]->name,
                          item);
    }
    PUSH(names, BACKENDS[i]->name);
  }
  return equal(item, "all") ||
         report_error(NOWHERE, "unknown target '%s'; this version has %s, native and all", item,
                      join(&names, ", "));
}

bool target_for_tiles(const Target *target, Target *better) {
  const Backend *backend = target->backend;
  Targets selected = {0};
  if (!target->is_default || !backend->processor_for_tiles ||
      backend->select(backend->processor_for_tiles, &selected)) {
    return false;
  }
  *better = (Target){.backend = backend,
                     .name = backend->name,
                     .processor = selected.items[0].processor,
                     .details = selected.items[0].details,
                     .is_named = target->is_named};
  return true;
}

static void print_backend(const Backend *backend) {
  Targets defaults = {0};
  backend->select(NULL, &defaults);
  Strings processors = backend->list_processors ? backend->list_processors() : (Strings){0};
  Strings chosen = {0};
  FOR_EACH (target, defaults) {
    PUSH(chosen, target->processor);
  }
  printf("%-*s %s%s\n", NAME_COLUMNS, backend->name, backend->description,
         processors.count > 0 ? format(": %s", join(&chosen, ", ")) : "");
  FOR_EACH (processor, processors) {
    printf("%s:%s\n", backend->name, *processor);
  }
}

void print_targets(void) {
  printf("%-*s %s\n", NAME_COLUMNS, "all", "each back end's default processors");
  printf("%-*s %s\n", NAME_COLUMNS, "native", "this machine's devices");
  for (size_t i = 0; i < LENGTH(BACKENDS); i++) {
    print_backend(BACKENDS[i]);
  }
}

Strings target_macros(void) {
  Strings macros = {0};
  for (size_t i = 0; i < LENGTH(BACKENDS); i++) {
    PUSH(macros, BACKENDS[i]->macro);
  }
  return macros;
}
