// SPIR-V's warp operations serve whichever lanes are there. PoCL builds them on barriers of the
// whole work-group instead, so a kernel for which that matters gets a second form.
#include "codegen/machine.h"
#include "codegen/spirv/passes.h"
#include "ir/modules.h"
#include "ir/waits.h"

static Entry make_lockstep_form(const Entry *entry) {
  Entry copy = *entry;
  copy.function = llvm_clone_function(entry->function);
  copy.symbol = plain_symbol(LOCKSTEP_PREFIX, entry->signature->name);
  rename_value(copy.function, copy.symbol);
  Values plan = plan_turns(copy.function, WAITS_IN_LOCKSTEP);
  lower_turns(copy.function, &plan);
  return copy;
}

void spirv_lower_waits(Build *build) {
  inline_waits(&build->unit);
  size_t count = build->entries.count;
  for (size_t i = 0; i < count; i++) {
    Entry entry = build->entries.items[i];
    spirv_hide_uniform_loads(entry.function);
    Values plan = plan_turns(entry.function, WAITS_BY_WARP);
    if (!build->options->wants_one_image &&
        plan_turns(entry.function, WAITS_IN_LOCKSTEP).count > plan.count) {
      PUSH(build->entries, make_lockstep_form(&entry));
    }
    lower_turns(entry.function, &plan);
  }
  link_turns(&build->unit);
}

// The limit is that of GPUs, which never get a lockstep form.
void spirv_refuse_large_shared_memory(Build *build) {
  Entries lockstep = {0};
  Entries others = {0};
  FOR_EACH (entry, build->entries) {
    Entries *list = starts_with(entry->symbol, LOCKSTEP_PREFIX) ? &lockstep : &others;
    PUSH(*list, *entry);
  }
  build->entries = others;
  refuse_large_shared_memory(build);
  FOR_EACH (entry, lockstep) {
    PUSH(build->entries, *entry);
  }
}
