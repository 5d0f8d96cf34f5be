// Makes the variants that the costs or the user ask for, and says what has been done.
#include "ir/bridge.h"
#include "ir/variants/draft.h"

// A larger kernel has little to gain, and each variant takes as long to compile again.
enum { MAX_INSTRUCTIONS = 5000, MAX_MERGED_INSTRUCTIONS = 20000 };

// Whatever the processors could use, all targets allow this much.
enum { MAX_STATIC_SHARED_BYTES = 32 * 1024, MAX_STACK_BYTES = 16 * 1024 };

static size_t count_copies(const Draft *draft) {
  size_t count = 0;
  FOR_EACH_INSTRUCTION (instruction, draft->function) {
    count += copies_for(&draft->plan, spread_of(draft, instruction));
  }
  return count;
}

static const char *find_excess(const Draft *draft) {
  if (draft->plan.merging == MERGE_NOTHING) {
    return NULL;
  }
  if (merged_shared_bytes(draft) > MAX_STATIC_SHARED_BYTES) {
    return "would need too much shared memory";
  }
  if (stack_bytes(draft->function) * lanes_of(&draft->plan) > MAX_STACK_BYTES) {
    return "would need too much memory for its threads' variables";
  }
  return count_copies(draft) > MAX_MERGED_INSTRUCTIONS ? "would be too large" : NULL;
}

static Plans plans_by_name(const Strings *names) {
  Plans plans = {0};
  Strings seen = {0};
  FOR_EACH (name, *names) {
    Plan plan;
    if (!strings_contain(&seen, *name) && plan_from_name(&plan, *name)) {
      PUSH(seen, *name);
      PUSH(plans, plan);
    }
  }
  return plans;
}

static void carry_out(Draft *general, const Plan *plan, Specializations *made) {
  Draft draft = {.unit = general->unit, .kernel = general->kernel, .plan = *plan};
  const char *obstacle = start_draft(&draft, general->function);
  obstacle = obstacle ? obstacle : find_excess(&draft);
  if (obstacle) {
    PUSH(general->remarks, format("has no variant %s: it %s", name_of_plan(plan), obstacle));
    discard_draft(&draft);
    return;
  }
  PUSH(general->remarks,
       format("has the variant %s, which %s", name_of_plan(plan), describe_variant(&draft)));
  // The variant without conditions is the general one.
  if (draft.conditions.count + plan->advice.count == 0) {
    add_condition(&draft.plan.advice, FATBIN_MIN_BLOCKS, 0, 1);
  }
  PUSH(*made, finish_draft(&draft));
}

static Plans find_plans(Draft *general, const Costs *costs) {
  const Settings *settings = general->unit->settings;
  if (count_copies(general) > MAX_INSTRUCTIONS) {
    PUSH(general->remarks, "has no variants: it is too large");
    return (Plans){0};
  }
  if (costs->has_approximate_maths && !settle_constant_maths(general)) {
    PUSH(general->remarks, "has no variants: one might find a maths function's argument to be a "
                           "constant, and round it differently");
    return (Plans){0};
  }
  return settings->variants.count > 0 ? plans_by_name(&settings->variants)
                                      : choose_plans(general, costs);
}

static const char *why_not_at_all(const Settings *settings) {
  if (!settings->specialize) {
    return "-fno-specialize is given";
  }
  if (settings->check) {
    return "--check is given";
  }
  return settings->optimization < 3 ? "they need -O3" : NULL;
}

Specializations specialize(Unit *unit, LLVMValueRef function, const Signature *kernel,
                           const Costs *costs, const char *target) {
  Draft general = {.unit = unit, .kernel = kernel, .function = function, .plan.factors = {1, 1}};
  Specializations made = {0};
  const char *reason = why_not_at_all(unit->settings);
  if (reason) {
    PUSH(general.remarks, format("has no variants: %s", reason));
  } else {
    // LLVM's options are the process's, and an earlier target may have set others.
    llvm_set_options((const char *[]){"-unroll-threshold-aggressive=600"}, 1);
    // Reading one index reads all three.
    run_llvm_function_pipeline(unit, function, "dce");
    Plans plans = find_plans(&general, costs);
    FOR_EACH (plan, plans) {
      carry_out(&general, plan, &made);
    }
  }
  FOR_EACH (remark, general.remarks) {
    const char *text = format("for %s, '%s' %s", target, kernel->name, *remark);
    if (unit->settings->remarks && begin_topic(format("%s:%s", kernel->location.file, text))) {
      report_remark(kernel->location, "%s", text);
      end_topic();
    }
  }
  return made;
}
