# The kit that runs the example and the tests on a Mac. It has gpucc's output for them, and the
# sources of all that the Mac's own compiler must build.

.PHONY: mac-kit

MAC ?= $(BUILD)/mac
MAC_KIT := $(MAC)/gpucc-mac-kit
MAC_TOPICS ?= $(CONFORMANCE_TOPICS)
MAC_RUN_NAMES ?= $(RUN_NAMES)
# Under --target=air, a kernel that Metal cannot run would be an error.
MAC_RUN_FLAGS ?= --target=all

$(BUILD)/keep-backend: $(call objects,tests/pack/keep_backend.c $(call sources,fatbin support))
	$(call SAY,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@
-include $(BUILD)/objects/tests/pack/keep_backend.c.d

test: $(BUILD)/keep-backend

$(MAC)/conformance/%.fatbin: $(BUILD)/conformance/%.fatbin $(BUILD)/keep-backend
	$(call SAY,KEEP) $(BUILD)/keep-backend air $< $@

MAC_GPUCC = $(GPUCC) $(MAC_RUN_FLAGS) --cuda-toolkit=none $$(sed -n 's|^// FLAGS:||p' $<) \
  -Werror -I$(BUILD)/include -Itests/run $< -o $@

$(MAC)/tests/optimized/%.gpucc.c: tests/run/%.c $(wildcard tests/run/maths/*) $(COMPILER)
	$(call SAY,GPUCC) $(MAC_GPUCC) --emit=c --header $(@D)/$*.h

$(MAC)/tests/optimized/%.fatbin: tests/run/%.c $(COMPILER)
	$(call SAY,GPUCC) $(MAC_GPUCC) --emit=fatbin

$(MAC)/examples/%.gpucc.c: examples/%.c $(COMPILER)
	$(call SAY,GPUCC) $(GPUCC) --target=air --emit=c $< -o $@ --header $(@:.gpucc.c=.h)

MAC_LAUNCHERS := $(MAC_RUN_NAMES:%=tests/optimized/%) examples/dot/kernels
MAC_MADE := $(MAC_LAUNCHERS:=.gpucc.c) tests/optimized/by_name.fatbin \
  $(foreach build,optimized debug,$(MAC_TOPICS:%=conformance/$(build)/%.fatbin))
# The topics' sources are there for the line numbers of failures.
MAC_SOURCES := LICENSE examples fatbin include macos make/gpucc.pc.in runtime share/cmake support \
  tools/info tests/conformance tests/pack tests/run

mac-kit: $(addprefix $(MAC)/,$(MAC_MADE))
	@rm -rf $(MAC_KIT) && mkdir -p $(MAC_KIT)/sources
	@cd $(MAC) && cp --parents $(MAC_MADE) $(MAC_LAUNCHERS:=.h) $(notdir $(MAC_KIT))
	@cp -R --parents $(MAC_SOURCES) $(MAC_KIT)/sources
	@cp tests/run-packed $(MAC_KIT)
	@for script in compile test; do cp tests/pack/mac-$$script $(MAC_KIT)/$$script; done
	@echo $(VERSION) $$(git describe --always --dirty 2>/dev/null) >$(MAC_KIT)/version
	@tar -C $(MAC) --owner=0 --group=0 -czf $(MAC_KIT).tar.gz $(notdir $(MAC_KIT))
	@echo "Copy $(MAC_KIT).tar.gz to a Mac, and there run:"
	@echo "  tar -xf gpucc-mac-kit.tar.gz && sh gpucc-mac-kit/test"

# ---- The array library's kernels, with which macos/build also builds that library ----

.PHONY: mac-array
MAC_ARRAY_TARGETS ?= all
MAC_ARRAY := $(ARRAY_KERNEL_SOURCES:libs/array/kernels/%.c=$(MAC)/array-kernels/%_kernels.c)

$(MAC_ARRAY): $(MAC)/array-kernels/%_kernels.c: libs/array/kernels/%.c \
    $(ARRAY_KERNEL_FOLDER)/%_kernels.o
	$(call COMPILE_ARRAY_KERNELS_AS,c,$(MAC_ARRAY_TARGETS) --cuda-toolkit=none -fvisibility=hidden)

mac-array: $(MAC_ARRAY)
	@tar -C $(MAC) --owner=0 --group=0 -czf $(MAC)/gpucc-mac-array.tar.gz \
	  $(patsubst $(MAC)/%,%,$^ $(^:.c=.h))
	@echo "Unpack $(MAC)/gpucc-mac-array.tar.gz in a copy of these sources on a Mac, and run make there."
