# The tests under sanitizers: see docs/hardening.md. Each kind has a tree, $(BUILD)/sanitized/KIND,
# which a second make builds by the usual rules, with SANITIZER set.

SANITIZED_RUN_TESTS := $(addprefix tests/optimized/,$(RUN_NAMES))
SANITIZED_KERNELS := $(if $(HAS_MPI),kernels/libs/grid/kernels.o kernels/tests/grid/kernels.o) \
  $(patsubst $(BUILD)/%,%,$(ARRAY_KERNELS) $(ARRAY_TEST_KERNELS) $(GEMM_KERNELS))

ifndef SANITIZER

.PHONY: sanitize sanitize-quick
SANITIZED := $(BUILD)/sanitized
# A driver's function is called by a type that only has the same ABI as its own.
SANITIZER_FLAGS.address := -fsanitize=address,undefined -fno-sanitize=function -fno-sanitize-recover=all
SANITIZER_FLAGS.thread := -fsanitize=thread

# The tests build their programs and stand-ins with `cc` and `c++`, so each tree has its own.
# Warnings are the usual tree's business, and a test's own choice of sanitizer gives way.
# One test computes its references in each rounding mode.
$(SANITIZED)/%/bin/cc:
	$(call SAY,SCRIPT) printf '#!/bin/sh\nexec %s "$$@" %s\n' \
	  '$(LLVM_BIN)/clang -B$(LLVM_BIN) -fuse-ld=lld -gline-tables-only -fno-omit-frame-pointer' \
	  '-w -frounding-math -fno-sanitize=all $(SANITIZER_FLAGS.$*)' >$@ && chmod +x $@

$(SANITIZED)/%/bin/c++: $(SANITIZED)/%/bin/cc
	$(call SAY,SCRIPT) sed 's|/clang |/clang++ |; s|-frounding-math||' $< >$@ && chmod +x $@

# What has no host code comes from the usual tree, and so does the stand-in for Metal.
sanitized-tree-%: $(SANITIZED)/%/bin/cc $(SANITIZED)/%/bin/c++ all metal-stand-in \
    $(BUILD)/tests/optimized/by_name.fatbin $(SANITIZED_RUN_TESTS:%=$(BUILD)/%.o) \
    $(SANITIZED_KERNELS:%=$(BUILD)/%)
	@mkdir -p $(SANITIZED)/$*/lib && cp -Rpu $(BUILD)/lib/gpucc $(SANITIZED)/$*/lib
	@ln -sfn ../../metal $(SANITIZED)/$*/metal && ln -sfn ../../conformance $(SANITIZED)/$*/conformance
	@$(MAKE) -f make/build.mk SANITIZER=$* USUAL=$(BUILD) BUILD=$(SANITIZED)/$* CC=$< CFLAGS=-O1 \
	  CXX=$(word 2,$^) CXXFLAGS=-O0 sanitized-tree

# Usage: $(call run_sanitized,KIND,FOLDERS)
run_sanitized = LIT_FOLDERS='$(addprefix tests/,$(2))' scripts/run-lit $(LLVM_BIN) $(SANITIZED)/$(1) \
  --param sanitizer=$(1) $(if $(FILTER),--filter='$(FILTER)' --allow-empty-runs)

LIBRARY_TESTS := grid/short.test array/short.test

sanitize: sanitized-tree-address sanitized-tree-thread $(CONFORMANCE)
	@$(call run_sanitized,address,frontend codegen driver report info runtime run $(LIBRARY_TESTS))
	@$(call run_sanitized,thread,runtime run array/short.test)

# For CI's time, this goes without real drivers, the tests that mostly run LLVM, those that
# `make test` already builds with ASan, and the thousands of processes of runtime/failures.test.
SLOW_TESTS := @(?!cpu)|codegen/(air|amdgcn|builtins|ptx_on_host).*test|driver/(debugger|limits)|$\
  runtime/((failures|metal|opencl|variants)\.test)|$\
  runtime/(hip_metadata|kernel_speed|vectors_|check_is_quiet|.*_consumers)

sanitize-quick: sanitized-tree-address sanitized-tree-thread
	@$(call run_sanitized,address,frontend codegen driver runtime run $(LIBRARY_TESTS)) \
	  --filter-out='$(SLOW_TESTS)'
	@$(call run_sanitized,thread,runtime run array/short.test) --filter-out='$(SLOW_TESTS)'

else

.PHONY: sanitized-tree
sanitized-tree: $(RUNTIME) $(BUILD)/bin/gpucc-info $(addprefix $(BUILD)/,\
  $(SANITIZED_RUN_TESTS) tests/optimized/by_name.fatbin examples/gemm)
sanitized-tree: $(addprefix $(BUILD)/array/,arithmetic copies errors own printing resources values \
  views)

$(addprefix $(BUILD)/,$(SANITIZED_RUN_TESTS:=.o) tests/optimized/by_name.fatbin): $(BUILD)/%: \
    $(USUAL)/%
	@mkdir -p $(@D); cp $< $@

# Their headers name others by relative paths.
HOST_LANGUAGE += -iquote $(USUAL)/tests/optimized

# So do these, and they stay where they are.
$(SANITIZED_KERNELS:%=$(BUILD)/%): $(BUILD)/%.o: $(USUAL)/%.o
	@mkdir -p $(@D); cp $< $@; echo '#include "$(abspath $(<:.o=.h))"' >$(@:.o=.h)

$(addprefix $(BUILD)/objects/,gpucc.o gpucc-array.o gpucc-grid.o): private override CC += \
  -fno-sanitize-link-runtime
# ASan has a common symbol, which cannot be made local.
GRID_EXPORTS += ___asan_*
ARRAY_EXPORTS += ___asan_*

ifeq ($(SANITIZER),address)
sanitized-tree: $(GPUCC) $(if $(HAS_MPI),$(GRID_TESTS))
$(BUILD)/objects/%.cpp.o: CPPFLAGS += -include tests/sanitizers/bridge_prelude.h
$(GPUCC): $(call objects,tests/sanitizers/compiler_options.c)
else
# The compiler's workers are processes, so this tree has the usual compiler.
sanitized-tree:
	@cp -pu $(USUAL)/bin/gpucc $(GPUCC)
endif

endif
