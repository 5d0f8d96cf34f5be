# The conformance suite, and the random programs.

.PHONY: conformance conformance-nvcc random-programs

# ---- The suite ----

# Each topic is built in these ways, and its own "// FLAGS:" line adds to them. A build whose
# name ends in @BACKEND differs only for that back end, and runs only there.
CONFORMANCE_FLAGS.optimized := --target=all,ptx:sm_90
CONFORMANCE_FLAGS.debug := -O0 -g
CONFORMANCE_FLAGS.no-toolkit@cuda := --target=ptx --cuda-toolkit=none
CONFORMANCE_FLAGS.checked@cpu := --target=cpu --check -O0
CONFORMANCE_BUILDS := optimized debug no-toolkit@cuda checked@cpu

CONFORMANCE_SOURCES := $(wildcard tests/conformance/*.c)
CONFORMANCE_HEADERS := $(wildcard tests/conformance/*.h)
CONFORMANCE_TOPICS := $(basename $(notdir $(CONFORMANCE_SOURCES)))
CONFORMANCE := $(BUILD)/conformance/run $(foreach build,$(CONFORMANCE_BUILDS),\
  $(CONFORMANCE_TOPICS:%=$(BUILD)/conformance/$(build)/%.fatbin))

# Newer GPUs would otherwise never run the code for Volta's matrix units.
CONFORMANCE_FLAGS.sm_70@cuda := --target=ptx:sm_70 --cuda-toolkit=none
CONFORMANCE += $(patsubst %,$(BUILD)/conformance/sm_70@cuda/%.fatbin,async_copies tiles)

define CONFORMANCE_RULE
$(BUILD)/conformance/$(1)/%.fatbin: tests/conformance/%.c $(CONFORMANCE_HEADERS) $(COMPILER)
	$$(call SAY,GPUCC) $(GPUCC) $(CONFORMANCE_FLAGS.$(1)) $$$$(sed -n 's|^// FLAGS:||p' $$<) -Werror \
	  --emit=fatbin $$< -o $$@
endef
$(foreach build,$(CONFORMANCE_BUILDS) sm_70@cuda,$(eval $(call CONFORMANCE_RULE,$(build))))

$(BUILD)/conformance/run: $(wildcard tests/conformance/runner/*) tests/conformance/protocol.h \
    $(call objects,fatbin/read.c fatbin/checksum.c) $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) -I. $(filter %.c %.o,$^) $(HOST_LIBRARIES) -o $@

conformance test: $(CONFORMANCE)

# ---- The same tests from nvcc, which confirm the expected values ----

CONFORMANCE_ARCH ?= sm_90
CONFORMANCE_CUBINS := $(CONFORMANCE_TOPICS:%=$(BUILD)/conformance/nvcc@cuda/%.cubin)

$(BUILD)/conformance/nvcc@cuda/%.cubin: tests/conformance/%.c $(CONFORMANCE_HEADERS)
	$(call SAY,NVCC) $(NVCC) -x cu -std=c++20 -arch=$(CONFORMANCE_ARCH) -cubin \
	  --expt-relaxed-constexpr -Wno-deprecated-declarations $$(sed -n 's|^// NVCC:||p' $<) $< -o $@

conformance-nvcc: $(BUILD)/conformance/run $(CONFORMANCE_CUBINS)

PACKED += $(CONFORMANCE) $(if $(shell command -v $(NVCC)),$(CONFORMANCE_CUBINS))
KERNEL_SOURCES += $(CONFORMANCE_SOURCES)

# ---- Random programs ----

RANDOM_PROGRAMS ?= 500
RANDOM_TARGET ?= ptx,spirv,air,cpu

$(BUILD)/random/run: tests/random/run.c $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) $< $(HOST_LIBRARIES) -o $@

test: $(BUILD)/random/run

random-programs: $(BUILD)/random/run $(COMPILER)
	tests/random/generate.py --gpucc $(abspath $(GPUCC)) --target $(RANDOM_TARGET) \
	  --jobs $$(nproc) $(BUILD)/random $$(seq $(RANDOM_PROGRAMS))
