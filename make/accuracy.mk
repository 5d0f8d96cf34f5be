# The measurement of the maths functions' accuracy.

.PHONY: accuracy

ACCURACY_HEADERS := $(wildcard tests/run/maths/*) tests/run/harness.h
ACCURACY_FLAGS.libdevice := --target=ptx:sm_90 --cuda-toolkit=require
ACCURACY_FLAGS.portable := --target=ptx,cpu --cuda-toolkit=none
ACCURACY_FATBINS := $(patsubst %,$(BUILD)/bench/accuracy-%.fatbin,$(if $(shell command -v \
  $(NVCC)),libdevice) portable)

$(BUILD)/bench/accuracy-%.fatbin: bench/accuracy_kernels.c $(ACCURACY_HEADERS) $(COMPILER)
	$(call SAY,GPUCC) $(GPUCC) $(ACCURACY_FLAGS.$*) --emit=fatbin $< -o $@

$(BUILD)/bench/accuracy: bench/accuracy.c $(ACCURACY_HEADERS) $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) -I. $< $(HOST_LIBRARIES) -o $@

bench: accuracy
accuracy: $(BUILD)/bench/accuracy $(ACCURACY_FATBINS)
	$^ 2>$(BUILD)/bench/accuracy.log

$(foreach build,optimized debug no-toolkit,$(addprefix $(BUILD)/tests/$(build)/,maths.o \
  maths_parts.o)): $(ACCURACY_HEADERS)

PACKED += $(BUILD)/bench/accuracy $(ACCURACY_FATBINS)
KERNEL_SOURCES += bench/accuracy_kernels.c
