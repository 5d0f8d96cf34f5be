# The tests that force each variant: random kernels, and the conformance suite.

.PHONY: random-variants conformance-variants

VARIANT_TARGET ?= cpu
VARIANT_FOLDER := $(BUILD)/variants/$(VARIANT_TARGET)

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
