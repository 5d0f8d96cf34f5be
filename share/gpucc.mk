# Rules for GNU Make that compile kernel files. building.md in gpucc's manual describes them.
#
#   include $(shell pkg-config --variable=makefile gpucc)
#
#   app: main.o kernels.o
#   	$(CC) $^ $(GPUCC_LIBS) -o $@
#   main.o: kernels.h
#   CPPFLAGS += $(GPUCC_CFLAGS)
#   $(call gpucc_kernels,kernels.o,kernels.c)

PKG_CONFIG ?= pkg-config
ifndef GPUCC
GPUCC := $(shell $(PKG_CONFIG) --variable=gpucc gpucc)
endif
GPUCC_CFLAGS := $(shell $(PKG_CONFIG) --cflags gpucc)
GPUCC_LIBS := $(shell $(PKG_CONFIG) --libs gpucc)

# $(call gpucc_kernels,OBJECT,SOURCES[,HEADERS])
# Without HEADERS, each source has a header of its name beside the object.
gpucc_kernels = $(eval $(call gpucc_rules,$(strip $(1)),$(strip $(2)),$(strip $(or $(3),$(call \
  gpucc_headers_beside,$(1),$(2))))))

gpucc_headers_beside = $(patsubst ./%,%,$(patsubst %,$(dir $(1))%.h,$(basename $(notdir $(2)))))
gpucc_depfile = $(basename $(1)).d
# GPUCC_CFLAGS are for the host: under /usr they name the folder of the C library's headers.
gpucc_cppflags = $(subst $(strip $(GPUCC_CFLAGS)),,$(CPPFLAGS))

# gpucc leaves a header alone if its text has not changed, so only the object's time says whether
# the command is due. The headers have a recipe that does nothing, after which make reads their
# times again; with its +, make -n and -q do so too. A missing header forces the command.
# None of these rules becomes the default goal.
define gpucc_rules
gpucc_goal := $$(.DEFAULT_GOAL)
$(1): $(2) $(if $(filter-out $(wildcard $(3)),$(3)),gpucc-missing-header)
	@mkdir -p $(sort $(dir $(1) $(3)))
	$$(GPUCC) $$(gpucc_cppflags) $$(GPUCC_FLAGS) $(2) -o $$@ $(3:%=--header=%) -MD -MP -MF $(call gpucc_depfile,$(1))
$(3): $(1) ; +
.PHONY: gpucc-missing-header
-include $(call gpucc_depfile,$(1))
GPUCC_OUTPUTS += $(1) $(3) $(call gpucc_depfile,$(1))
.DEFAULT_GOAL := $$(gpucc_goal)
endef
