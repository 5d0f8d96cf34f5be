# The tests of the array library's scans and sorts, and its benchmark.

# ---- The tests ----

POSING := -Wl,--wrap=gpucc_get_device_info
$(addprefix $(BUILD)/array/,scan sort): private HOST_LIBRARIES += $(POSING)
$(BUILD)/array/scan_sort_errors: private HOST_LIBRARIES += -Wl,--wrap=gpucc_alloc_async

# The same tests on the CPU under --check, which there also has the kernels for GPUs.
CHECKED_NAMES := scan_columns scan_rows sort_narrow sort_serial sort_wide
CHECKED_KERNELS := $(CHECKED_NAMES:%=$(BUILD)/kernels/checked/%_kernels.o)
$(CHECKED_KERNELS): $(BUILD)/kernels/checked/%_kernels.o: libs/array/kernels/%.c $(COMPILER)
	$(call SAY,GPUCC) $(GPUCC) --check -O1 --target=cpu -DGPU_KERNELS_ON_CPU -I. -c $< -o $@ -MD -MP
-include $(CHECKED_KERNELS:.o=.d)

CHECKED_TESTS := $(addprefix $(BUILD)/checked/,scan sort)
$(CHECKED_TESTS): $(BUILD)/checked/%: tests/array/%.c tests/array/ordering.h $(CHECKED_KERNELS) \
    $(filter-out $(CHECKED_NAMES:%=$(ARRAY_KERNEL_FOLDER)/%_kernels.o),$(ARRAY_KERNELS)) \
    $(ARRAY_OBJECTS) $(RUNTIME)
	$(call SAY,CC) $(HOST_CC) -I. $(filter %.c %.o,$^) $(HOST_LIBRARIES) $(POSING) -o $@
test: $(CHECKED_TESTS)

# ---- The benchmark ----

$(BUILD)/bench/array_peer.o: bench/array_peer.cu bench/array_peer.h $(HEADERS)
	$(call SAY,NVCC) $(NVCC) -O3 -arch=$(BENCH_ARCH) -I. -I$(BUILD)/include -c $< -o $@

$(BUILD)/bench/array_speed: private HOST_LIBRARIES += $(CUDA_LIBRARY_FOLDERS) -lcudart_static -lrt \
  -lstdc++
$(BUILD)/bench/array_speed: $(wildcard bench/array_*.[ch]) bench/measure.c bench/measure.h \
    $(BUILD)/bench/array_peer.o $(BUILD)/bench/pattern_kernels.o $(ARRAY)
	$(LINK_WITH_ARRAY)

bench: $(BUILD)/bench/array_speed
PACKED += $(if $(shell command -v $(NVCC)),$(BUILD)/bench/array_speed)
$(BUILD)/bench/pattern_kernels.o: bench/patterns.h
KERNEL_SOURCES += bench/pattern_kernels.c
TIDY_PREREQUISITES += $(BUILD)/bench/pattern_kernels.o
