# clang-format and clang-tidy on all C and C++, and ruff and mypy on all Python.

.PHONY: lint lint-format lint-python

CODE := $(shell find bench codegen driver examples fatbin frontend include ir libs macos \
  runtime support tests tools -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.inc' | sort)
PYTHON := $(shell find bench examples tests -name '*.py' | sort)

lint-format:
	$(LLVM_BIN)/clang-format --dry-run --Werror $(CODE)

$(BUILD)/venv/bin/mypy:
	python3 -m venv $(BUILD)/venv
	$(BUILD)/venv/bin/pip install --quiet ruff==0.14.0 mypy==1.18.2

lint-python: $(BUILD)/venv/bin/mypy
	$(BUILD)/venv/bin/ruff format --no-cache --diff $(PYTHON)
	$(BUILD)/venv/bin/ruff check --no-cache $(PYTHON)
	for file in $(PYTHON); do $(BUILD)/venv/bin/mypy --cache-dir=$(BUILD)/mypy $$file || exit 1; done

# Each file is checked as what it is compiled as. A run test is both a kernel file and a host file.
RUN_SOURCES := $(wildcard tests/run/*.c)
KERNEL_SOURCES += $(addprefix bench/,kernels.c ordinary.c tuned.c one_kernel.c harness_kernels.c) \
  $(wildcard examples/*/kernels.c tests/codegen/*.c tests/frontend/*.c) \
  tests/runtime/inputs/variant_kernels.c
KERNEL_SOURCES += tests/runtime/inputs/vector_kernels.c tests/codegen/inputs/amd_matrix_units.c
HOST_SOURCES := $(filter-out $(KERNEL_SOURCES) $(DEVICE_SOURCES) $(UNBUILT_SOURCES) \
  $(if $(HAS_MPI),,$(MPI_SOURCES)),$(filter %.c,$(CODE)))

TIDY_CHECKS := $(addprefix tidy-host/,$(HOST_SOURCES)) \
  $(addprefix tidy-bridge/,$(filter %.cpp,$(CODE))) \
  $(addprefix tidy-device/,$(DEVICE_SOURCES)) \
  $(addprefix tidy-kernel/,$(KERNEL_SOURCES) $(RUN_SOURCES))
TIDY = $(call SAY_ONLY,TIDY) $(LLVM_BIN)/clang-tidy --quiet $< $(TIDY_OPTIONS) --

tidy-host/%: % run-tests $(BUILD)/examples/dot/kernels.o \
    $(BUILD)/bench/one_kernel.o $(BUILD)/bench/harness_kernels.o $(TIDY_PREREQUISITES)
	$(TIDY) $(C_LANGUAGE) $(MPI_INCLUDES) $(TIDY_INCLUDES) \
	  $(addprefix -iquote $(BUILD)/,$(<D) kernels/$(<D) tests/debug)

# OpenCL's stand-ins define what Khronos's headers declare, and get addresses as integers.
tidy-host/tests/runtime/inputs/opencl_%: TIDY_OPTIONS := --checks=-misc-unused-parameters,$\
  -readability-inconsistent-declaration-parameter-name,-readability-non-const-parameter,$\
  -performance-no-int-to-ptr

# LLVM keeps a node's operands before its address, which the analyser takes for an underrun, and
# its enums hold sets of flags.
tidy-bridge/%: TIDY_OPTIONS := --checks=-clang-analyzer-security.ArrayBound,$\
  -clang-analyzer-optin.core.EnumCastOutOfRange
tidy-bridge/%: %
	$(TIDY) $(CXX_LANGUAGE)

# The compiler looks a library's functions up by name.
tidy-device/%: TIDY_OPTIONS := --checks=-misc-use-internal-linkage
tidy-device/%: %
	$(TIDY) $(DEVICE_LANGUAGE)

# Kernels index with int and mix it with threadIdx's unsigned, as is usual on GPUs.
KERNEL_CHECKS := -bugprone-narrowing-conversions,$\
  -bugprone-implicit-widening-of-multiplication-result,-misc-use-internal-linkage
tidy-kernel/%: TIDY_OPTIONS := --checks=$(KERNEL_CHECKS)
# The conformance tests hide pointers in integers, and make many checks by macro. The analyser sees
# one thread, with shared memory on its stack, and takes minutes to follow it past every check.
tidy-kernel/tests/conformance/%: TIDY_OPTIONS := --checks=$(KERNEL_CHECKS),$\
  -performance-no-int-to-ptr,-readability-function-size,-clang-analyzer-*
tidy-kernel/tests/codegen/inputs/%: TIDY_OPTIONS := --checks=$(KERNEL_CHECKS),$\
  -bugprone-suspicious-include,-readability-function-size,-clang-analyzer-*
tidy-kernel/%: % $(COMPILER)
	$(TIDY) -std=gnu23 -D__GPUCC__ -fno-builtin -nostdlibinc -I. -I$(BUILD)/include $(TIDY_FLAGS) \
	  $(addprefix -isystem $(BUILD)/include/gpucc/device/,libc cuda) \
	  -include $(BUILD)/include/gpucc/device/language.h

lint: lint-format lint-python $(TIDY_CHECKS)
