# What the tests have in place of a Mac: a stand-in for Metal, and the executor behind it.

.PHONY: metal-stand-in

METAL_STAND_IN := $(BUILD)/metal/libmetal_stand_in.so
METAL_EXECUTOR_SOURCES := $(call sources,tests/metal/executor tests/metal/common) fatbin/sha256.c
METAL_STAND_IN_SOURCES := $(call sources,tests/metal/stand_in) $(METAL_EXECUTOR_SOURCES)

$(METAL_STAND_IN): $(call objects,$(METAL_STAND_IN_SOURCES))
	$(call SAY,LINK) $(CC) -shared $(CFLAGS) $(LDFLAGS) $^ -pthread -ldl -lm -o $@

# The runtime opens Apple's libraries by these names.
APPLE_LIBRARIES := $(addprefix $(BUILD)/metal/,libobjc.A.dylib libSystem.B.dylib Foundation \
  CoreGraphics IOKit Metal)
$(APPLE_LIBRARIES): | $(METAL_STAND_IN)
	@ln -sf $(notdir $(METAL_STAND_IN)) $@

METAL_TRANSLATOR_SOURCES := $(call sources,tests/metal/translator support) ir/llvm.c \
  tests/metal/common/maths.c
METAL_READER_SOURCES := $(call sources,tests/metal/reader support) tests/metal/common/container.c \
  fatbin/sha256.c

# What an older translator made is stale.
$(BUILD)/metal/translate: $(call objects,$(METAL_TRANSLATOR_SOURCES))
	$(call SAY,LINK) rm -rf $(@D)/cache; $(CXX) -B$(LLVM_BIN) -fuse-ld=lld -no-pie -pthread \
	  -Wl,--gc-sections -Wl,--as-needed $(LDFLAGS) $^ -L$(LLVM_LIB) \
	  $(shell $(LLVM_CONFIG) --link-static --libs nativecodegen bitreader) -lz -lzstd -o $@

$(BUILD)/metal/read-metallib: $(call objects,$(METAL_READER_SOURCES))
	$(call SAY,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread -o $@

metal-stand-in: $(METAL_STAND_IN) $(APPLE_LIBRARIES) $(BUILD)/metal/translate \
  $(BUILD)/metal/read-metallib
test: metal-stand-in

-include $(patsubst %.o,%.d,$(call objects,$(METAL_STAND_IN_SOURCES) \
  $(METAL_TRANSLATOR_SOURCES) $(METAL_READER_SOURCES)))
