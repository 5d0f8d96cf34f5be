# The examples that work with other libraries, where those are present, and the matrix product's
# test and benchmark.

# ---- cuFFT and cuSPARSE ----

CUDA_PATH ?= /usr/local/cuda
CUDA_EXAMPLE_NAMES := cufft cusparse
FOUND_CUDA_EXAMPLE_NAMES := $(foreach name,$(CUDA_EXAMPLE_NAMES),$(if $(and \
  $(wildcard $(CUDA_PATH)/include/$(name).h),$(wildcard $(CUDA_PATH)/lib64/lib$(name).so)),$(name)))
CUDA_EXAMPLES := $(FOUND_CUDA_EXAMPLE_NAMES:%=$(BUILD)/examples/%)

$(CUDA_EXAMPLE_NAMES:%=$(BUILD)/kernels/examples/%/kernels.o): private KERNEL_FLAGS := --target=ptx

$(CUDA_EXAMPLES): $(BUILD)/examples/%: examples/%/main.c $(BUILD)/kernels/examples/%/kernels.o \
    $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) -isystem $(CUDA_PATH)/include -iquote $(BUILD)/kernels/examples/$* \
	  $(filter %.c %.o,$^) -L$(CUDA_PATH)/lib64 -Wl,-rpath,$(CUDA_PATH)/lib64 -l$* -lcudart \
	  $(HOST_LIBRARIES) -o $@

$(CUDA_EXAMPLE_NAMES:%=tidy-host/examples/%/main.c): TIDY_INCLUDES := -isystem $(CUDA_PATH)/include
TIDY_PREREQUISITES += $(FOUND_CUDA_EXAMPLE_NAMES:%=$(BUILD)/kernels/examples/%/kernels.o)
UNBUILT_SOURCES += $(patsubst %,examples/%/main.c,\
  $(filter-out $(FOUND_CUDA_EXAMPLE_NAMES),$(CUDA_EXAMPLE_NAMES)))

# ---- DLPack ----

# The header that the tests install is newer than Debian's.
DLPACK_CFLAGS ?= $(patsubst %/dlpack/dlpack.h,-isystem %,\
  $(wildcard $(shell scripts/conda-packages folder)/dlpack/include/dlpack/dlpack.h))
HAS_DLPACK := $(shell $(CC) $(DLPACK_CFLAGS) -E -include dlpack/dlpack.h -x c /dev/null \
  >/dev/null 2>&1 && echo found)
DLPACK_EXAMPLE := $(addprefix $(BUILD)/examples/dlpack/,libcapsules.so gpucc_array.py round_trip.py)

# It holds both libraries, so that the folder can be copied to another machine.
$(BUILD)/examples/dlpack/libcapsules.so: examples/dlpack/capsules.c $(ARRAY)
	$(LINK_WITH_ARRAY) $(DLPACK_CFLAGS) -shared -fPIC

$(BUILD)/examples/dlpack/%.py: examples/dlpack/%.py
	$(COPY)

tidy-host/examples/dlpack/capsules.c tidy-host/tests/array/inputs/dlpack.c: \
  TIDY_INCLUDES = $(DLPACK_CFLAGS)
# Python looks its functions up by name.
tidy-host/examples/dlpack/capsules.c: TIDY_OPTIONS := --checks=-misc-use-internal-linkage

INTEROP_EXAMPLES := $(CUDA_EXAMPLES) $(if $(HAS_DLPACK),$(DLPACK_EXAMPLE))
examples test: $(INTEROP_EXAMPLES)
PACKED += $(INTEROP_EXAMPLES)

# ---- The matrix product ----

$(BUILD)/array/matmul_memory: private HOST_LIBRARIES += -Wl,--wrap=gpucc_alloc_async

$(BUILD)/bench/matmul_speed: $(addprefix bench/,matmul_speed.c measure.c measure.h) $(ARRAY)
	$(LINK_WITH_ARRAY)

bench: $(BUILD)/bench/matmul_speed
PACKED += $(BUILD)/bench/matmul_speed
