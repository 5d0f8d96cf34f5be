# libgpucc-grid, with its tests. It is left out where there is no MPI.

# ---- Finding MPI ----

MPICC ?= mpicc
ifeq ($(MPI),no)
override MPI_LIBS :=
else ifndef MPI_LIBS
# A wrapper shows the compiler, and then its flags.
MPI_FLAGS := $(shell $(MPICC) -show 2>/dev/null || for name in mpi-c ompi-c mpich; do \
  pkg-config --cflags --libs $$name 2>/dev/null && break; done)
MPI_CFLAGS := $(filter -I% -pthread,$(MPI_FLAGS))
COMMA := ,
MPI_LIBS := $(filter -L% -l% -Wl$(COMMA)% -pthread,$(MPI_FLAGS))
# Debian's wrapper comes with mpirun, and answers even without the headers.
ifeq ($(shell $(CC) $(MPI_CFLAGS) -E -include mpi.h -x c /dev/null >/dev/null 2>&1 && echo found),)
MPI_LIBS :=
endif
endif
HAS_MPI := $(strip $(MPI_LIBS))
MPI_INCLUDES := $(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$(MPI_CFLAGS)))

# Usage: $(call stamp,NAME,TEXT). Gives a file that is new whenever the text changes. It is made at
# once, since under .SECONDARY a missing prerequisite is no reason to build again.
stamp = $(shell file=$(BUILD)/objects/$(1)-$$(echo '$(subst ',,$(2))' | cksum | cut -d' ' -f1); \
  [ -e $$file ] || { mkdir -p $(BUILD)/objects; rm -f $(BUILD)/objects/$(1)-*; touch $$file; }; \
  echo $$file)

# Each MPI has its own ABI, so with another, all that uses it is built again.
MPI_CHOICE := $(call stamp,mpi,$(MPI_CFLAGS) $(MPI_LIBS))

# ---- The library ----

GRID_SONAME := libgpucc-grid.so.0
GRID_SOURCES := $(filter-out %/kernels.c,$(call sources,libs/grid))
GRID_OBJECTS := $(call objects,$(GRID_SOURCES))
GRID_KERNELS := $(BUILD)/kernels/libs/grid/kernels.o
GRID_BINARIES := $(if $(HAS_MPI),lib/libgpucc-grid.a lib/$(GRID_SONAME))

# The kernel is small, so it is built for every AMD processor: a user's kernels may be for any.
GRID_TARGETS ?= all,$$($(GPUCC) --list-targets | grep -o '^amdgcn:gfx[^ ]*' | paste -sd,)

# With one variant, the kernel that an exchange loads when it is made serves all its updates.
$(GRID_KERNELS): private KERNEL_FLAGS = -fno-specialize --target=$(GRID_TARGETS)
$(GRID_KERNELS): $(call stamp,grid-targets,$(value GRID_TARGETS))

$(GRID_OBJECTS): $(MPI_CHOICE)
$(GRID_OBJECTS): private C_LANGUAGE += $(MPI_INCLUDES) -iquote $(dir $(GRID_KERNELS))
$(call objects,libs/grid/update.c): $(GRID_KERNELS)
-include $(GRID_OBJECTS:.o=.d)

GRID_EXPORTS := gpucc_grid_*
$(BUILD)/objects/gpucc-grid.o: $(GRID_OBJECTS) $(GRID_KERNELS)
	$(call SAY,LINK) $(CC) -r -nostdlib $^ -o $@ && \
	  $(LLVM_BIN)/llvm-objcopy --wildcard $(GRID_EXPORTS:%=--keep-global-symbol='%') $@

$(BUILD)/lib/libgpucc-grid.a: $(BUILD)/objects/gpucc-grid.o
	$(call SAY,AR) rm -f $@; $(AR) rcsD $@ $<

$(BUILD)/lib/$(GRID_SONAME): $(BUILD)/objects/gpucc-grid.o $(BUILD)/lib/$(SONAME)
	$(call SAY,LINK) $(CC) -shared -Wl,-soname,$(GRID_SONAME) -Wl,-rpath,'$$ORIGIN' $(CFLAGS) \
	  $(LDFLAGS) $^ $(MPI_LIBS) -pthread -ldl -o $@

$(BUILD)/lib/libgpucc-grid.so: $(BUILD)/lib/$(GRID_SONAME)
	@ln -sf $(GRID_SONAME) $@

# Usage, in a recipe: $(LINK_WITH_GRID). Each object's folder has the header of its kernels.
GRID := $(BUILD)/lib/libgpucc-grid.a $(RUNTIME)
LINK_WITH_GRID = $(call SAY,CC) $(HOST_CC) $(MPI_INCLUDES) -I. \
  $(addprefix -iquote ,$(dir $(filter %.o,$^))) $(filter %.c %.o,$^) \
  $(BUILD)/lib/libgpucc-grid.a $(HOST_LIBRARIES) $(MPI_LIBS) -o $@

# ---- Its tests and its benchmark ----

GRID_TESTS := $(addprefix $(BUILD)/grid/,halos errors)
$(GRID_TESTS): $(BUILD)/grid/%: tests/grid/%.c $(BUILD)/kernels/tests/grid/kernels.o \
    tests/run/harness.h $(GRID)
	$(LINK_WITH_GRID)
$(BUILD)/grid/errors: private HOST_LIBRARIES += -Wl,--wrap=calloc,--wrap=gpucc_get_device_info

$(BUILD)/grid/ranks: tests/grid/ranks
	$(COPY)

$(BUILD)/bench/grid_step: bench/grid_step.c bench/measure.c bench/measure.h \
    $(BUILD)/kernels/examples/diffusion/kernels.o $(GRID)
	$(LINK_WITH_GRID)
tidy-host/bench/grid_step.c: TIDY_INCLUDES := -iquote $(BUILD)/kernels/examples/diffusion

KERNEL_SOURCES += libs/grid/kernels.c tests/grid/kernels.c
MPI_SOURCES := $(wildcard libs/grid/*.c tests/grid/*.c tests/grid/*/*.c examples/diffusion/*.c) \
  bench/grid_step.c

ifdef HAS_MPI
all: $(addprefix $(BUILD)/,$(GRID_BINARIES) lib/libgpucc-grid.so lib/pkgconfig/gpucc-grid.pc)
test: $(GRID_TESTS) $(BUILD)/bench/grid_step
PACKED += $(GRID_TESTS) $(BUILD)/grid/ranks $(BUILD)/bench/grid_step
TIDY_PREREQUISITES += $(GRID_KERNELS) $(BUILD)/kernels/tests/grid/kernels.o
else
.PHONY: without-grid
all examples: without-grid
without-grid:
	@rm -f $(BUILD)/lib/libgpucc-grid.* $(BUILD)/lib/pkgconfig/gpucc-grid.pc
	@echo "Note: libgpucc-grid and its examples are left out, as they need MPI. See docs/grid.md."
endif
