# The examples. Each folder also builds by itself, against an installed tree.

.PHONY: demo examples

$(BUILD)/examples/%/kernels.o: examples/%/kernels.c $(COMPILER)
	$(call SAY,GPUCC) $(GPUCC) -c $< -o $@ --header $(@D)/kernels.h

$(BUILD)/examples/%/main: examples/%/main.c $(BUILD)/examples/%/kernels.o $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) -I$(@D) $< $(@D)/kernels.o $(HOST_LIBRARIES) -o $@

demo: all $(BUILD)/examples/dot/main
	$(BUILD)/examples/dot/main

TWO_DEVICES_KERNELS := $(BUILD)/kernels/examples/two_devices/kernels.o
$(BUILD)/examples/two_devices: examples/two_devices/main.c $(TWO_DEVICES_KERNELS) $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) -I$(dir $(TWO_DEVICES_KERNELS)) $< $(TWO_DEVICES_KERNELS) \
	  $(HOST_LIBRARIES) -o $@

DIFFUSIONS := $(addprefix $(BUILD)/examples/,diffusion2d diffusion3d)
DIFFUSION_KERNELS := $(BUILD)/kernels/examples/diffusion/kernels.o
$(DIFFUSIONS): $(BUILD)/examples/%: examples/diffusion/%.c $(wildcard examples/diffusion/*.h) \
    $(addprefix examples/diffusion/,options.c picture.c program.c progress.c report.c) \
    $(DIFFUSION_KERNELS) $(GRID)
	$(LINK_WITH_GRID)

EXAMPLES := $(addprefix $(BUILD)/examples/,dot/main two_devices) $(if $(HAS_MPI),$(DIFFUSIONS))
examples: all $(EXAMPLES)
test: $(EXAMPLES)
PACKED += $(EXAMPLES)
TIDY_PREREQUISITES += $(TWO_DEVICES_KERNELS) $(DIFFUSION_KERNELS)
