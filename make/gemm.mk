# The example of a matrix product, and its benchmark.

GEMM_FOLDER := $(BUILD)/kernels/examples/gemm
GEMM_KERNELS := $(GEMM_FOLDER)/kernels.o $(GEMM_FOLDER)/hopper.o
GEMM := examples/gemm/launch.c $(wildcard examples/gemm/*.h) $(GEMM_KERNELS) $(RUNTIME)
LINK_WITH_GEMM = $(call SAY,CC) $(HOST_CC) -I. -iquote $(GEMM_FOLDER) $(filter %.c %.o,$^) \
  $(HOST_LIBRARIES) -o $@

$(GEMM_FOLDER)/kernels.o: private KERNEL_FLAGS := --target=all,ptx:sm_90

ifndef SANITIZER
$(GEMM_FOLDER)/hopper.o: examples/gemm/hopper.c $(wildcard examples/gemm/*.h) $(COMPILER)
	$(call SAY,GPUCC) $(GPUCC) --target=ptx:sm_90a -c $< -o $@ --header $(@:.o=.h)
endif

$(BUILD)/examples/gemm: examples/gemm/main.c $(GEMM)
	$(LINK_WITH_GEMM)

$(BUILD)/bench/gemm_speed: $(addprefix bench/,gemm_speed.c measure.c measure.h peer.c peer.h) $(GEMM)
	$(LINK_WITH_GEMM)

$(BUILD)/bench/gemm_wmma.cubin: bench/gemm_wmma.cu examples/gemm/kernels.c \
    $(wildcard examples/gemm/*.h) tests/conformance/wmma.h
	$(call SAY,NVCC) $(NVCC) -O3 -arch=$(BENCH_ARCH) -cubin -I. -Iinclude $< -o $@

GEMM_BENCH := $(addprefix $(BUILD)/bench/,gemm_speed gemm_wmma.cubin)
examples test: $(BUILD)/examples/gemm
bench: $(GEMM_BENCH)
PACKED += $(BUILD)/examples/gemm $(if $(shell command -v $(NVCC)),$(GEMM_BENCH))

KERNEL_SOURCES += examples/gemm/hopper.c
tidy-kernel/examples/gemm/hopper.c: TIDY_FLAGS := $(DEVICE_TARGET) -nogpulib
TIDY_PREREQUISITES += $(GEMM_KERNELS)
