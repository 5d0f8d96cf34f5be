// Carries out a plan on a copy of a kernel.
#include "ir/variants/draft.h"

#include "ir/modules.h"
#include "ir/polynomial.h"
#include "ir/rewriting.h"

// More would need a later PTX for the whole image, and more than some drivers take.
enum { MAX_MERGED_ARGUMENT_BYTES = 4096 - 16 };

// LLVM cannot tell one lane's addresses from another's. So what it can do only knowing that, such
// as keeping a sum in a register, must come before merging. Short loops are unrolled so that their
// accesses can be shared.
#define SIMPLIFY                                                                                   \
  "early-cse,simplifycfg," INSTCOMBINE ",loop-mssa(loop-rotate,licm),simplifycfg,"                 \
  "loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound>,sroa<modify-cfg>,"               \
  "simplifycfg,early-cse<memssa>," INSTCOMBINE ",dse,loop-mssa(licm),"                             \
  "simplifycfg<hoist-common-insts;sink-common-insts>,adce"

void simplify_draft(const Draft *draft) {
  run_llvm_function_pipeline(draft->unit, draft->function, SIMPLIFY);
}

static const char *place_lanes(Draft *draft) {
  const Plan *plan = &draft->plan;
  if (draft->kernel->argument_bytes > MAX_MERGED_ARGUMENT_BYTES ||
      draft->kernel->parameters.count + FATBIN_MERGE_ARGUMENT_COUNT > FATBIN_MAX_PARAMETERS) {
    return "has too many bytes of arguments";
  }
  draft->is_cooperative = is_cooperative(draft->function);
  if (plan->merging == MERGE_BLOCKS) {
    return NULL;
  }
  if (draft->is_cooperative) {
    return "has shared memory, barriers or warp operations";
  }
  // Along y, neighbouring blocks will do for a kernel that is merged along x too.
  llvm_sort_blocks(draft->function);
  for (unsigned axis = 0; axis < MERGED_AXES; axis++) {
    if (plan->factors[axis] > 1 && !use_grid_index(draft, axis) && !draft->is_adjacent[0]) {
      char name = "xy"[axis];
      return format(
          "uses blockIdx.%c or threadIdx.%c other than in blockIdx.%c * blockDim.%c + threadIdx.%c",
          name, name, name, name, name);
    }
  }
  return NULL;
}

const char *start_draft(Draft *draft, LLVMValueRef general) {
  const Plan *plan = &draft->plan;
  bool is_merged = plan->merging != MERGE_NOTHING;
  draft->function = llvm_clone_function(general);
  const char *obstacle = is_merged ? place_lanes(draft) : NULL;
  if (obstacle) {
    return obstacle;
  }
  if (plan->block_size > 0) {
    assume_block_size(draft, 0, plan->block_size);
  }
  if (plan->is_apart) {
    assume_apart(draft);
  }
  if (is_merged || plan->aligns_pointers) {
    simplify_draft(draft);
  }
  obstacle = is_merged ? find_obstacle(draft->function) : NULL;
  if (is_merged && !obstacle && !draft->is_cooperative) {
    assume_bounds(draft);
  }
  if (plan->aligns_pointers) {
    assume_alignment(draft);
  }
  return is_merged && !obstacle ? prepare_merge(draft) : obstacle;
}

void discard_draft(Draft *draft) {
  LLVMDeleteFunction(draft->function);
  if (draft->one_lane) {
    LLVMDeleteFunction(draft->one_lane);
  }
}

static const Signature *create_signature(const Draft *draft) {
  static const Type NUMBER = {
      .kind = TYPE_INTEGER, .name = "unsigned", .is_complete = true, .size = 4, .alignment = 4};
  Signature *signature = NEW(Signature, 1);
  *signature = *draft->kernel;
  signature->name = format("%s__%s", draft->kernel->name, name_of_plan(&draft->plan));
  while (LLVMGetNamedFunction(draft->unit->module, signature->name) ||
         LLVMGetNamedGlobal(draft->unit->module, signature->name)) {
    signature->name = format("%s_", signature->name);
  }
  if (draft->plan.merging != MERGE_NOTHING) {
    signature->parameters = (__typeof__(signature->parameters)){0};
    FOR_EACH (parameter, draft->kernel->parameters) {
      PUSH(signature->parameters, *parameter);
    }
    for (unsigned i = 0; i < FATBIN_MERGE_ARGUMENT_COUNT; i++) {
      PUSH(signature->parameters, (Parameter){.name = "", .type = &NUMBER});
    }
    signature_lay_out(signature);
    // With more work in each, fewer blocks need fit at once.
    signature->min_resident_blocks = 0;
  }
  if (draft->plan.spends_registers && signature->max_block_threads == 0) {
    signature->max_block_threads = MAX_BLOCK_SIZE;
    signature->min_resident_blocks = 1;
  }
  return signature;
}

Specialized finish_draft(Draft *draft) {
  const Plan *plan = &draft->plan;
  if (plan->merging != MERGE_NOTHING) {
    merge_lanes(draft);
    run_llvm_function_pipeline(draft->unit, draft->function, "simplifycfg");
  }
  relate_addresses(draft->function);
  Specialized specialized = {.variant = {.kernel = draft->kernel,
                                         .name = name_of_plan(plan),
                                         .merged = {plan->factors[0], plan->factors[1]}},
                             .signature = create_signature(draft),
                             .function = draft->function};
  rename_value(draft->function, specialized.signature->name);
  // The runtime tests them in order, and advice is the cheapest to test.
  const Conditions *lists[] = {&plan->advice, &draft->conditions};
  for (size_t i = 0; i < LENGTH(lists); i++) {
    FOR_EACH (condition, *lists[i]) {
      PUSH(specialized.variant.conditions, *condition);
    }
  }
  return specialized;
}
