# What the installed tree has for other tools: build systems, editors, man and shells.

FILL_IN = sed 's/@VERSION@/$(VERSION)/' $< >$@

CMAKE_PACKAGE := $(patsubst share/cmake/%,$(BUILD)/lib/cmake/gpucc/%,$(patsubst %.in,%,$(wildcard \
  share/cmake/*)))

$(BUILD)/lib/cmake/gpucc/%: share/cmake/%
	@mkdir -p $(@D); cp $< $@

$(BUILD)/lib/cmake/gpucc/%: share/cmake/%.in include/gpucc/runtime.h
	@mkdir -p $(@D); $(FILL_IN)

$(BUILD)/lib/pkgconfig/gpucc.pc: make/gpucc.pc.in include/gpucc/runtime.h
	@mkdir -p $(@D); $(FILL_IN)

$(BUILD)/share/gpucc/%: share/%
	@mkdir -p $(@D); cp $< $@

runtime: $(CMAKE_PACKAGE) $(BUILD)/lib/pkgconfig/gpucc.pc
all: $(addprefix $(BUILD)/share/gpucc/,gpucc.mk clang.cfg)
