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

metal-stand-in: $(METAL_STAND_IN) $(APPLE_LIBRARIES)
test: metal-stand-in

-include $(patsubst %.o,%.d,$(call objects,$(METAL_STAND_IN_SOURCES)))
