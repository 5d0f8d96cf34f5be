// Plans by name, as in `threads_4x2` and `blocks_4x1_of_256`, and in words.
#include "ir/variants/draft.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

const char *name_of_plan(const Plan *plan) {
  const char *kind = plan->spends_registers ? "sparse" : "apart";
  kind = plan->aligns_pointers ? "aligned" : kind;
  if (plan->merging != MERGE_NOTHING) {
    kind = format("%s_%ux%u", plan->merging == MERGE_BLOCKS ? "blocks" : "threads",
                  plan->factors[0], plan->factors[1]);
  }
  return plan->block_size > 0 ? format("%s_of_%u", kind, plan->block_size) : kind;
}

// Gives 0 unless the text has a prefix and then a number up to a limit.
static unsigned take_number(const char **text, const char *prefix, unsigned limit) {
  const char *digits = after_prefix(*text, prefix);
  if (!digits || !isdigit((unsigned char)*digits)) {
    return 0;
  }
  char *end = NULL;
  unsigned long number = strtoul(digits, &end, 10);
  *text = end;
  return number <= limit ? (unsigned)number : 0;
}

bool plan_from_name(Plan *plan, const char *name) {
  *plan = (Plan){.factors = {1, 1}, .is_apart = true};
  const char *rest = name;
  if (starts_with(name, "blocks_") || starts_with(name, "threads_")) {
    plan->merging = starts_with(name, "blocks_") ? MERGE_BLOCKS : MERGE_THREADS;
    plan->factors[0] =
        take_number(&rest, plan->merging == MERGE_BLOCKS ? "blocks_" : "threads_", MAX_FACTOR);
    plan->factors[1] = take_number(&rest, "x", MAX_FACTOR);
    plan->aligns_pointers = true;
    plan->aligns_strides = plan->merging == MERGE_THREADS;
    if (lanes_of(plan) < 2 || lanes_of(plan) > MAX_LANES ||
        __builtin_popcount(lanes_of(plan)) > 1) {
      return false;
    }
  } else {
    plan->aligns_pointers = plan->aligns_strides = starts_with(name, "aligned");
    plan->spends_registers = starts_with(name, "sparse");
    rest = after_prefix(name, name_of_plan(plan));
  }
  plan->block_size = rest ? take_number(&rest, "_of_", MAX_BLOCK_SIZE) : 0;
  return equal(name_of_plan(plan), name);
}

bool check_variant_name(const char *name) {
  Plan plan;
  return plan_from_name(&plan, name) || equal(name, VECTORS_VARIANT) ||
         report_error(
             NOWHERE,
             "--variants does not take '%s'; it takes vectors, apart, aligned, sparse, blocks_XxY "
             "and threads_XxY, where X and Y are powers of two up to %d whose product is 2 to %d, "
             "and all but the first may end in a block size, as in apart_of_256",
             name, MAX_FACTOR, MAX_LANES);
}

static const char *describe_condition(const Draft *draft, const FatbinCondition *condition) {
  char axis = "xyz"[condition->subject % 3];
  switch (condition->kind) {
  case FATBIN_ARGUMENT_MULTIPLE:
    return format("%s is a multiple of %" PRIu64, argument_name(draft->kernel, condition->subject),
                  condition->value);
  case FATBIN_BLOCK_SIZE:
    return format("blockDim.%c is %" PRIu64, axis, condition->value);
  case FATBIN_GRID_MULTIPLE:
    return format("gridDim.%c is a multiple of %" PRIu64, axis, condition->value);
  default:
    return NULL;
  }
}

static const char *describe_work(const Draft *draft) {
  const Plan *plan = &draft->plan;
  const char *width = draft->widening ? ", with wider accesses," : "";
  if (plan->merging == MERGE_NOTHING) {
    const char *otherwise =
        plan->spends_registers ? "spends registers on early loads" : "may move and reuse loads";
    return draft->widening ? "has wider accesses" : otherwise;
  }
  return format(plan->merging == MERGE_BLOCKS
                    ? "gives each block the work of %u by %u%s"
                    : "gives each thread the work of %u by %u neighbours%s",
                plan->factors[0], plan->factors[1], width);
}

const char *describe_variant(const Draft *draft) {
  Strings apart = {0};
  Strings clauses = {0};
  FOR_EACH (condition, draft->conditions) {
    if (condition->kind == FATBIN_READS_APART || condition->kind == FATBIN_WRITES_APART) {
      PUSH(apart, argument_name(draft->kernel, condition->subject));
    }
  }
  if (apart.count > 0) {
    PUSH(clauses,
         format(apart.count > 1 ? "%s are apart" : "%s is from gpucc_alloc", join(&apart, ", ")));
  }
  FOR_EACH (condition, draft->conditions) {
    if (describe_condition(draft, condition)) {
      PUSH(clauses, describe_condition(draft, condition));
    }
  }
  if (draft->plan.advice.count > 0) {
    PUSH(clauses,
         draft->plan.merging == MERGE_NOTHING ? "the grid is small" : "the grid is large enough");
  }
  return format("%s %s", describe_work(draft),
                clauses.count > 0 ? format("if %s", join(&clauses, "; ")) : "in any launch");
}
