# The conformance suite, and the random programs.

.PHONY: random-programs

# ---- Random programs ----

RANDOM_PROGRAMS ?= 500
RANDOM_TARGET ?= ptx,cpu

$(BUILD)/random/run: tests/random/run.c $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) $< $(HOST_LIBRARIES) -o $@

test: $(BUILD)/random/run

random-programs: $(BUILD)/random/run $(COMPILER)
	tests/random/generate.py --gpucc $(abspath $(GPUCC)) --target $(RANDOM_TARGET) \
	  --jobs $$(nproc) $(BUILD)/random $$(seq $(RANDOM_PROGRAMS))
