// What the page says of a target beside its code.
#include "driver/pack.h"
#include "driver/report/report.h"
#include "fatbin/words/words.h"
#include "support/escape.h"

#include <inttypes.h>

static void add_amount(Strings *facts, FatbinAmount amount, const char *what) {
  if (amount.is_known) {
    PUSH(*facts, format("%" PRIu32 " %s", amount.value, what));
  }
}

static Strings facts_of(const Entry *entry) {
  Strings facts = {0};
  const FatbinResources *resources = &entry->resources;
  add_amount(&facts, resources->of[FATBIN_REGISTERS], "registers");
  add_amount(&facts, resources->of[FATBIN_SCALAR_REGISTERS], "scalar registers");
  PUSH(facts, format("%" PRIu64 " bytes of static shared memory", entry->shared_bytes));
  add_amount(&facts, resources->of[FATBIN_STACK_BYTES], "bytes of stack");
  if (spills_in_words(resources)) {
    PUSH(facts, format("spills: %s", spills_in_words(resources)));
  }
  FatbinVariant variant = {.conditions = entry->variant.conditions.items,
                           .condition_count = (uint32_t)entry->variant.conditions.count};
  FatbinKernel kernel = describe_kernel(entry->variant.kernel);
  Strings conditions = conditions_in_words(&kernel, &variant);
  if (conditions.count > 0) {
    PUSH(facts, format("taken if %s", join(&conditions, "; ")));
  }
  return facts;
}

static const char *variant_as_json(const Entry *entry, const char *processor, Strings facts) {
  FOR_EACH (fact, facts) {
    *fact = json_string(*fact);
  }
  return format("{\"kernel\":%s,\"name\":%s,\"symbol\":%s,\"processor\":%s,\"facts\":[%s]}",
                json_string(entry->variant.kernel->name), json_string(entry->variant.name),
                json_string(entry->symbol), json_string(processor), join(&facts, ","));
}

// Only the making of an image tells what a variant takes.
static const char *variants_as_json(const Build *build) {
  Strings variants = {0};
  FOR_EACH (image, build->images) {
    FOR_EACH (entry, image->entries) {
      PUSH(variants, variant_as_json(entry, image->contents.processor, facts_of(entry)));
    }
  }
  if (build->images.count == 0) {
    FOR_EACH (entry, build->entries) {
      PUSH(variants, variant_as_json(entry, build->target->processor, (Strings){0}));
    }
  }
  return join(&variants, ",");
}

static const char *omissions_as_json(const Compilation *compilation, const Build *build) {
  Strings omissions = {0};
  FOR_EACH (omission, build->omissions) {
    PUSH(omissions,
         format("{\"kernel\":%s,\"reason\":%s,\"location\":%s}", json_string(omission->kernel),
                json_string(omission->reason), location_as_json(compilation, omission->location)));
  }
  return join(&omissions, ",");
}

void report_summary(TargetReport *report, const Compilation *compilation,
                    const Translation *translation, const Build *build) {
  const Target *target = build->target;
  text_print(&report->summary,
             "{\"backend\":%s,\"processor\":%s,\"macro\":%s,\"portable\":%zu,\"variants\":[%s],"
             "\"omissions\":[%s]}",
             json_string(target->backend->name), json_string(target->processor),
             json_string(target->backend->macro), portable_number(compilation, translation),
             variants_as_json(build), omissions_as_json(compilation, build));
}
