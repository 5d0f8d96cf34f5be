// Chooses the variants that pay.
#include "ir/variants/draft.h"

Plans choose_plans(Draft *general, const Costs *costs) {
  Plans plans = {0};
  if (costs->max_variants > 0) {
    PUSH(plans, (Plan){.factors = {1, 1}, .is_apart = true});
  }
  (void)general;
  return plans;
}
