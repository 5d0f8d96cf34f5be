# The tests that force each variant: random kernels, and the conformance suite.

.PHONY: random-variants conformance-variants

# Merged variants take long to compile, so the CPU gets one image where that is easy to choose.
VARIANT_TARGET ?= $(if $(shell grep -slw avx2 /proc/cpuinfo),cpu:x86-64-v3,cpu)
VARIANT_FOLDER := $(BUILD)/variants/$(subst :,-,$(VARIANT_TARGET))

# ---- Random kernels ----

RANDOM_KERNELS ?= 1000

$(BUILD)/variants/compare: $(wildcard tests/variants/compare/*) tests/run/harness.h \
    $(call objects,fatbin/read.c fatbin/checksum.c) $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) -I. $(filter %.c %.o,$^) $(HOST_LIBRARIES) -o $@

test: $(BUILD)/variants/compare

random-variants: $(BUILD)/variants/compare $(COMPILER)
	rm -rf $(VARIANT_FOLDER)/random
	tests/variants/generator/generate.py --gpucc $(GPUCC) --target $(VARIANT_TARGET) \
	  --jobs $$(nproc) $(VARIANT_FOLDER)/random $$(seq $(RANDOM_KERNELS))
	$< --take-all $(VARIANT_FOLDER)/random/*.plan

# ---- The conformance suite ----

# tests/conformance/copies.h explains the macros.
VARIANT_FLAGS.unmerged := --variants=apart,aligned
VARIANT_FLAGS.blocks := --variants=blocks_4x1 -DCOPIES=4
VARIANT_FLAGS.threads := --variants=threads_4x1 -DCOPIES=4 -DONE_INDEX
VARIANT_BUILDS := unmerged blocks threads

define VARIANT_RULE
$(VARIANT_FOLDER)/$(1)/%.fatbin: tests/conformance/%.c $(CONFORMANCE_HEADERS) $(COMPILER)
	$$(call SAY,GPUCC) $(GPUCC) --target=$(VARIANT_TARGET) $(VARIANT_FLAGS.$(1)) \
	  $$$$(sed -n 's|^// FLAGS:||p' $$<) -Werror --emit=fatbin $$< -o $$@
endef
$(foreach build,$(VARIANT_BUILDS),$(eval $(call VARIANT_RULE,$(build))))

# `make test` takes the topics that have most to do with each kind of variant.
QUICK_VARIANTS := $(addprefix unmerged/,memory ordering pointers qualifiers) \
  $(addprefix blocks/,barriers control indices shared votes) \
  $(addprefix threads/,control data indices memory)

test: $(QUICK_VARIANTS:%=$(VARIANT_FOLDER)/%.fatbin)

conformance-variants: $(BUILD)/conformance/run $(BUILD)/bin/gpucc-info \
    $(foreach build,$(VARIANT_BUILDS),$(CONFORMANCE_TOPICS:%=$(VARIANT_FOLDER)/$(build)/%.fatbin))
	tests/variants/force.py --jobs $$(nproc) $(BUILD) $(filter %.fatbin,$^)
