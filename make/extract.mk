# gpucc-extract.

EXTRACT_SOURCES := $(call sources,tools/extract support)
EXTRACT_PRELUDE := $(BUILD)/lib/gpucc/prelude.hpp

# libclang's C API comes only as a shared library.
$(BUILD)/bin/gpucc-extract: $(call objects,$(EXTRACT_SOURCES))
	$(call SAY,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ -L$(LLVM_LIB) -Wl,-rpath,$(LLVM_LIB) -lclang -o $@

$(EXTRACT_PRELUDE): tools/extract/prelude.hpp
	@mkdir -p $(@D); cp $< $@

all: $(BUILD)/bin/gpucc-extract $(EXTRACT_PRELUDE)

-include $(patsubst %.o,%.d,$(call objects,$(call sources,tools/extract)))
