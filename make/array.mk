# libgpucc-array, with its example and its tests.

.PHONY: array array-tests

# ---- The library ----

ARRAY_SONAME := libgpucc-array.so.0
ARRAY_BINARIES := lib/libgpucc-array.a lib/$(ARRAY_SONAME)
ARRAY_OBJECTS := $(call objects,$(call sources,libs/array))
ARRAY_KERNEL_SOURCES := $(call sources,libs/array/kernels)
ARRAY_KERNEL_FOLDER := $(BUILD)/kernels/libs/array
ARRAY_KERNELS := $(ARRAY_KERNEL_SOURCES:libs/array/kernels/%.c=$(ARRAY_KERNEL_FOLDER)/%_kernels.o)

# From sm_80 on, NVIDIA's GPUs have instructions for bfloat16.
ARRAY_TARGETS ?= all,ptx:sm_80
ARRAY_CHOICE := $(call stamp,array-targets,$(ARRAY_TARGETS))

# Usage, in a recipe: $(call COMPILE_ARRAY_KERNELS_AS,FORMAT,TARGETS). A file's own "// FLAGS:" line
# adds to the options. That Metal goes without the kernels for double is meant, and needs no note.
COMPILE_ARRAY_KERNELS_AS = $(call SAY,GPUCC) $(GPUCC) --emit=$(1) --target=$(2) $(WERROR) -I. \
  $$(sed -n 's|^// FLAGS:||p' $<) $< -o $@ --header $(basename $@).h -MD -MP 2>$@.log || \
  { cat $@.log >&2; exit 1; }; sed -n '/Metal has no double/d; /warning:\| is left out /p' $@.log >&2
COMPILE_ARRAY_KERNELS = $(call COMPILE_ARRAY_KERNELS_AS,obj,$(ARRAY_TARGETS))

ifndef SANITIZER
# The launchers of kernels/NAME.c are declared in NAME_kernels.h.
$(ARRAY_KERNELS): $(ARRAY_KERNEL_FOLDER)/%_kernels.o: libs/array/kernels/%.c $(ARRAY_CHOICE) $(COMPILER)
	$(COMPILE_ARRAY_KERNELS)
endif

$(ARRAY_OBJECTS): private C_LANGUAGE += -iquote $(ARRAY_KERNEL_FOLDER)
$(ARRAY_OBJECTS): | $(ARRAY_KERNELS)
$(ARRAY_KERNELS:.o=.h): %.h: %.o ;
-include $(ARRAY_OBJECTS:.o=.d) $(ARRAY_KERNELS:.o=.d)

ARRAY_EXPORTS := gpucc_array_* gpucc_type_*
$(BUILD)/objects/gpucc-array.o: $(ARRAY_OBJECTS) $(ARRAY_KERNELS)
	$(call SAY,LINK) $(CC) -r -nostdlib $^ -o $@ && \
	  $(LLVM_BIN)/llvm-objcopy --wildcard $(ARRAY_EXPORTS:%=--keep-global-symbol='%') $@

$(BUILD)/lib/libgpucc-array.a: $(BUILD)/objects/gpucc-array.o
	$(call SAY,AR) rm -f $@; $(AR) rcsD $@ $<

$(BUILD)/lib/$(ARRAY_SONAME): $(BUILD)/objects/gpucc-array.o $(BUILD)/lib/$(SONAME)
	$(call SAY,LINK) $(CC) -shared -Wl,-soname,$(ARRAY_SONAME) -Wl,-rpath,'$$ORIGIN' $(CFLAGS) \
	  $(LDFLAGS) $^ -pthread -ldl -o $@

$(BUILD)/lib/libgpucc-array.so: $(BUILD)/lib/$(ARRAY_SONAME)
	@ln -sf $(ARRAY_SONAME) $@

array: $(addprefix $(BUILD)/,$(ARRAY_BINARIES) lib/libgpucc-array.so lib/pkgconfig/gpucc-array.pc)
all: array

# Usage, in a recipe: $(LINK_WITH_ARRAY). Each object's folder has the header of its kernels.
ARRAY := $(BUILD)/lib/libgpucc-array.a $(RUNTIME)
LINK_WITH_ARRAY = $(call SAY,CC) $(HOST_CC) -I. $(addprefix -iquote ,$(dir $(filter %.o,$^))) \
  $(filter %.c %.o,$^) $(BUILD)/lib/libgpucc-array.a $(HOST_LIBRARIES) -o $@

# ---- Its example ----

ARRAY_EXAMPLE := $(BUILD)/examples/array/main
$(ARRAY_EXAMPLE): examples/array/main.c $(BUILD)/kernels/examples/array/kernels.o $(ARRAY)
	$(LINK_WITH_ARRAY)

$(BUILD)/bench/array_speed: $(BUILD)/kernels/examples/array/kernels.o
tidy-host/bench/array_arithmetic.c: TIDY_INCLUDES := -iquote $(BUILD)/kernels/examples/array

examples test: $(ARRAY_EXAMPLE)
PACKED += $(ARRAY_EXAMPLE)
TIDY_PREREQUISITES += $(BUILD)/kernels/examples/array/kernels.o

# ---- Its tests ----

# Each tests/array/NAME.c is a program, which also gets tests/array/kernels/NAME.c if that exists.
ARRAY_TESTS := $(patsubst tests/%.c,$(BUILD)/%,$(call sources,tests/array))
ARRAY_TEST_KERNEL_SOURCES := $(call sources,tests/array/kernels)
ARRAY_TEST_FOLDER := $(BUILD)/kernels/tests/array
ARRAY_TEST_KERNELS := $(patsubst tests/array/kernels/%.c,$(ARRAY_TEST_FOLDER)/%_kernels.o,\
  $(ARRAY_TEST_KERNEL_SOURCES))

ifndef SANITIZER
$(ARRAY_TEST_KERNELS): $(ARRAY_TEST_FOLDER)/%_kernels.o: tests/array/kernels/%.c $(ARRAY_CHOICE) \
    $(COMPILER)
	$(COMPILE_ARRAY_KERNELS)
-include $(ARRAY_TEST_KERNELS:.o=.d)
endif

$(ARRAY_TEST_KERNELS:$(ARRAY_TEST_FOLDER)/%_kernels.o=$(BUILD)/array/%): $(BUILD)/array/%: \
  $(ARRAY_TEST_FOLDER)/%_kernels.o
$(ARRAY_TESTS): tests/run/harness.h $(wildcard tests/array/*.h) $(ARRAY)
$(BUILD)/array/%: tests/array/%.c
	$(LINK_WITH_ARRAY)

$(BUILD)/array/resources: private HOST_LIBRARIES += \
  -Wl,--wrap=gpucc_alloc_async,--wrap=gpucc_copy_async,--wrap=realloc

array-tests: $(ARRAY_TESTS)
test: array-tests
PACKED += $(ARRAY_TESTS)
KERNEL_SOURCES += $(ARRAY_KERNEL_SOURCES) $(ARRAY_TEST_KERNEL_SOURCES)
TIDY_PREREQUISITES += $(ARRAY_KERNELS) $(ARRAY_TEST_KERNELS)
